//go:build !unix

package kernel

import "testing"

// guarded has no faulting pages here, so only the sentinels find a stray write.
func guarded(_ testing.TB, n int) ([]float32, func()) { return make([]float32, n+64), func() {} }
