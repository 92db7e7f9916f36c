//go:build mpi

package mpi

/*
#cgo linux,amd64 CFLAGS: -isystem /usr/include/x86_64-linux-gnu/mpi
#cgo linux,arm64 CFLAGS: -isystem /usr/include/aarch64-linux-gnu/mpi
#cgo LDFLAGS: -lmpi
#include <mpi.h>
#include <unistd.h>

// MPI's handles are macros, of other types in each implementation, so they stay on this side.

static int start(int *threads, int *rank, int *size, int *neighbours) {
	MPI_Comm machine;
	int code = MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, threads);
	if (!code) code = MPI_Comm_rank(MPI_COMM_WORLD, rank);
	if (!code) code = MPI_Comm_size(MPI_COMM_WORLD, size);
	if (!code) code = MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
	if (!code) code = MPI_Comm_size(machine, neighbours);
	return code ? code : MPI_Comm_free(&machine);
}

static int sum(float *values, int n) {
	return MPI_Allreduce(MPI_IN_PLACE, values, n, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}

static int gather_sizes(long long own, long long *all) {
	return MPI_Allgather(&own, 1, MPI_LONG_LONG, all, 1, MPI_LONG_LONG, MPI_COMM_WORLD);
}

static int gather_bytes(void *all, int *sizes, int *starts) {
	return MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, all, sizes, starts, MPI_BYTE, MPI_COMM_WORLD);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"unsafe"
)

// World is all ranks of the job. It is a [github.com/perceptron/perceptron.Cluster], for one goroutine at a time.
type World struct{ rank, size, neighbours int }

// Init joins the job. A process may do so once, and must call Close from the same goroutine.
func Init() (*World, error) {
	runtime.LockOSThread() // MPI must end on the thread on which it started
	var threads, rank, size, neighbours C.int
	if err := check(C.start(&threads, &rank, &size, &neighbours)); err != nil {
		return nil, err
	}
	if threads < C.MPI_THREAD_SERIALIZED {
		return nil, errors.New("this MPI library takes calls from one thread only, and Go needs MPI_THREAD_SERIALIZED")
	}
	return &World{int(rank), int(size), int(neighbours)}, nil
}

// Close waits for the other ranks, and leaves the job.
func (*World) Close() error {
	defer runtime.UnlockOSThread()
	return check(C.MPI_Finalize())
}

// Rank is this process's number, from 0.
func (w *World) Rank() int { return w.rank }

// Size is the number of ranks.
func (w *World) Size() int { return w.size }

// Cores is this rank's part of its machine's cores, and at least 1.
func (w *World) Cores() int {
	return max(min(int(C.sysconf(C._SC_NPROCESSORS_ONLN))/w.neighbours, runtime.GOMAXPROCS(0)), 1)
}

var errTooLarge = errors.New("MPI cannot send more than 2^31 items at once")

// Sum replaces each value by its sum over the ranks.
func (*World) Sum(values []float32) error {
	if len(values) > math.MaxInt32 {
		return errTooLarge
	}
	return check(C.sum((*C.float)(unsafe.SliceData(values)), C.int(len(values))))
}

// Gather returns every rank's data, in the order of the ranks.
func (w *World) Gather(data []byte) ([][]byte, error) {
	lengths := make([]C.longlong, w.size)
	if err := check(C.gather_sizes(C.longlong(len(data)), &lengths[0])); err != nil {
		return nil, err
	}
	sizes, starts, total := make([]C.int, w.size), make([]C.int, w.size), int64(0)
	for rank, length := range lengths {
		sizes[rank], starts[rank], total = C.int(length), C.int(total), total+int64(length)
	}
	if total > math.MaxInt32 {
		return nil, errTooLarge
	}
	buffer, all := make([]byte, total+1), make([][]byte, w.size)
	for rank, size := range sizes {
		all[rank] = buffer[starts[rank]:][:size:size]
	}
	copy(all[w.rank], data)
	return all, check(C.gather_bytes(unsafe.Pointer(&buffer[0]), &sizes[0], &starts[0]))
}

func check(code C.int) error {
	if code == C.MPI_SUCCESS {
		return nil
	}
	var text [C.MPI_MAX_ERROR_STRING]C.char
	var length C.int
	C.MPI_Error_string(code, &text[0], &length)
	return fmt.Errorf("MPI: %s", C.GoStringN(&text[0], length))
}
