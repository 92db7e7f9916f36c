//go:build unix

package kernel

import (
	"flag"
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A processor reads only the lanes that a masked load selects. QEMU 7.2 reads them all, and so faults on a guard page.
var readableGuards = flag.Bool("readable-guards", false, "let guard pages fault on writes alone, for QEMU's x86")

// guarded returns at least n floats between two pages that fault when touched, and a way to free them.
func guarded(t testing.TB, n int) ([]float32, func()) {
	page := os.Getpagesize()
	size := ceilDiv(4*n+1, page) * page
	guard := unix.PROT_NONE
	if *readableGuards {
		guard = unix.PROT_READ
	}
	memory, err := unix.Mmap(-1, 0, size+2*page, guard, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	if err := unix.Mprotect(memory[page:page+size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return unsafe.Slice((*float32)(unsafe.Pointer(&memory[page])), size/4), func() { _ = unix.Munmap(memory) }
}
