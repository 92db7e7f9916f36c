//go:build noasm || !(amd64 || arm64)

package kernel

func assemblyTiers() []*Tier { return nil }
