package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/cpu"
)

// Team runs the parts of jobs that take microseconds, for one goroutine at a time. Its workers
// spin between jobs, since waking one takes longer than such a job, and sleep when none comes.
// A nil team is the caller alone.
type Team struct {
	workers []worker
	running sync.WaitGroup
}

const (
	idle = iota
	offered
	taken
	closed
)

// spins is how often a waiting goroutine looks before it gives way: some hundred microseconds.
const spins = 1 << 19

type worker struct {
	state  atomic.Int32
	asleep atomic.Bool
	task   func(part int)
	wake   chan struct{}
	_      cpu.CacheLinePad
}

// NewTeam returns a team of that many goroutines, the caller included. Close it after use.
func NewTeam(size int) *Team {
	t := &Team{workers: make([]worker, max(size-1, 0))}
	for i := range t.workers {
		t.workers[i].wake = make(chan struct{}, 1)
		t.running.Go(func() { t.workers[i].serve(i + 1) })
	}
	return t
}

// Size returns the most parts that a job can have.
func (t *Team) Size() int {
	if t == nil {
		return 1
	}
	return len(t.workers) + 1
}

// Run calls task for each part, and returns when all are done. It does not allocate. A part goes
// to the same worker each time, to find its data in that core's cache, unless the worker is late.
func (t *Team) Run(parts int, task func(part int)) {
	if parts == 1 {
		task(0)
		return
	}
	helpers := t.workers[:parts-1]
	for i := range helpers {
		helpers[i].task = task
		helpers[i].signal(offered)
	}
	task(0)
	for i := range helpers {
		helpers[i].attempt(i + 1)
	}
	for i := range helpers {
		for looks := 1; helpers[i].state.Load() != idle; looks++ {
			if looks%spins == 0 {
				runtime.Gosched()
			}
		}
	}
}

// Close ends the workers and waits for them.
func (t *Team) Close() {
	for i := range t.workers {
		t.workers[i].signal(closed)
	}
	t.running.Wait()
}

func (w *worker) signal(state int32) {
	w.state.Store(state)
	if w.asleep.Load() {
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

// attempt does the worker's part, unless somebody else has taken it.
func (w *worker) attempt(part int) {
	if w.state.Load() == offered && w.state.CompareAndSwap(offered, taken) {
		w.task(part)
		w.state.Store(idle)
	}
}

func (w *worker) serve(part int) {
	for w.await() != closed {
		w.attempt(part)
	}
}

// await returns the state once it calls for action.
func (w *worker) await() int32 {
	for {
		for range spins {
			if state := w.state.Load(); state == offered || state == closed {
				return state
			}
		}
		w.asleep.Store(true)
		if state := w.state.Load(); state != offered && state != closed {
			<-w.wake
		}
		w.asleep.Store(false)
	}
}
