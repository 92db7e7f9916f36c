package table

import (
	"sync"
	"sync/atomic"
)

// forEach calls do with each number below n, on up to the given number of goroutines, of which the caller is one.
func forEach(n, threads int, do func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var others sync.WaitGroup
	for range min(n, threads) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
