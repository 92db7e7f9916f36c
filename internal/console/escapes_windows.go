package console

import (
	"os"

	"golang.org/x/sys/windows"
)

// understandsEscapes asks the console for escape sequences, which older ones have turned off.
func understandsEscapes(file *os.File) bool {
	var mode uint32
	handle := windows.Handle(file.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
