// Package parallel runs work on several goroutines: long jobs side by side, and the parts of a
// short one on workers that are kept ready.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Threads returns how many goroutines to use when that many are asked for, or any if 0. It is
// never more than can run at once.
func Threads(asked int) int {
	if available := runtime.GOMAXPROCS(0); asked <= 0 || asked > available {
		return available
	}
	return asked
}

// Each calls do for every job from 0 to jobs-1, on at most that many workers, and returns when all
// are done. Calls with the same worker number never overlap. The caller is worker 0.
func Each(workers, jobs int, do func(worker, job int)) {
	var next atomic.Int64
	work := func(worker int) {
		for job := int(next.Add(1)) - 1; job < jobs; job = int(next.Add(1)) - 1 {
			do(worker, job)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(workers, jobs); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
}
