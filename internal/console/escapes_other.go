//go:build !windows

package console

import "os"

func understandsEscapes(*os.File) bool { return os.Getenv("TERM") != "dumb" }
