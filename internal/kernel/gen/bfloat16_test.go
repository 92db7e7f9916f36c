package main

import (
	"encoding/hex"
	"testing"
)

// The expected bytes are GNU as's.
func TestEncode(t *testing.T) {
	for _, c := range []struct {
		instruction        evex
		dst, first, second byte
		want               string
	}{
		{vdpbf16ps, 0, 0, 0, "62f27e4852c0"},
		{vdpbf16ps, 9, 28, 24, "62121e4052c8"},
		{vdpbf16ps, 23, 7, 17, "62a2464852f9"},
		{vcvtne2ps2bf16, 30, 31, 30, "6202074072f6"},
		{vcvtne2ps2bf16, 1, 10, 11, "62d22f4872cb"},
	} {
		code := c.instruction.encode(c.dst, c.first, c.second)
		if got := hex.EncodeToString(code[:]); got != c.want {
			t.Errorf("%s %d, %d, %d: got %s, want %s", c.instruction.name, c.dst, c.first, c.second, got, c.want)
		}
	}
}
