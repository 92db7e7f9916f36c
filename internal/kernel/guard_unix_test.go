//go:build unix

package kernel

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// guarded returns at least n floats between two pages that fault when touched, and a way to free them.
func guarded(t testing.TB, n int) ([]float32, func()) {
	page := os.Getpagesize()
	size := ceilDiv(4*n+1, page) * page
	memory, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	if err := unix.Mprotect(memory[page:page+size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return unsafe.Slice((*float32)(unsafe.Pointer(&memory[page])), size/4), func() { _ = unix.Munmap(memory) }
}
