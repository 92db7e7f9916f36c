package parallel

import (
	"runtime"
	"slices"
	"testing"
)

func TestEachDoesEveryJobOnce(t *testing.T) {
	for _, workers := range []int{1, 3, 200} {
		done, perWorker := make([]int, 100), make([]int, workers)
		Each(workers, len(done), func(worker, job int) {
			done[job]++
			perWorker[worker]++ // a race, if a worker's calls overlapped
		})
		if slices.Min(done) != 1 || slices.Max(done) != 1 {
			t.Errorf("%d workers: jobs were done %v times", workers, done)
		}
	}
}

func TestTeamDoesEveryPartOnce(t *testing.T) {
	team := NewTeam(5)
	defer team.Close()
	got, want := make([]int, team.Size()), make([]int, team.Size())
	for round := range 2000 {
		parts := 1 + round%team.Size()
		team.Run(parts, func(part int) { got[part]++ })
		for part := range parts {
			want[part]++
		}
		if !slices.Equal(got, want) {
			t.Fatalf("round %d: got %v, want %v", round, got, want)
		}
	}
}

func TestSleepingWorkerWakes(_ *testing.T) {
	team := NewTeam(2)
	defer team.Close()
	for !team.workers[0].asleep.Load() {
		runtime.Gosched()
	}
	// The caller's part ends only after the other has started, so this hangs if nobody takes it.
	started := make(chan struct{})
	team.Run(2, func(part int) {
		if part == 1 {
			close(started)
		}
		<-started
	})
}

func TestThreads(t *testing.T) {
	all := runtime.GOMAXPROCS(0)
	if got := []int{Threads(0), Threads(1), Threads(all + 16)}; !slices.Equal(got, []int{all, 1, all}) {
		t.Errorf("got %v with %d processors", got, all)
	}
}
