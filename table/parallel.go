package table

import (
	"sync"
	"sync/atomic"
)

// together runs work on the given number of goroutines, of which the caller is one, and waits for them.
func together(threads int, work func()) {
	var others sync.WaitGroup
	for range threads - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}

// forEach calls do with each number below n.
func forEach(n, threads int, do func(i int)) {
	var next atomic.Int64
	together(min(n, threads), func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(i)
		}
	})
}
