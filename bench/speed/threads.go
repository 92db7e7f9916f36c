package main

import (
	"errors"
	"fmt"

	"github.com/perceptron/perceptron"
)

type threadedJob struct {
	network
	members int
}

var threadedJobs = []threadedJob{{networks[1], 2}, {networks[1], 1}, {networks[2], 1}, {networks[0], 1}}

func (j threadedJob) on(threads int) string { return fmt.Sprint(j.members, " members on ", threads) }

const (
	twoCores = "two cores"
	// manyThreads is more than a small job can use.
	manyThreads = 32
)

func measureThreads(r *results) (err error) {
	r.record(twoCores, peak, peakSeconds(r.tier, 2))
	for _, job := range threadedJobs {
		for _, threads := range []int{1, 2, manyThreads} {
			err = errors.Join(err, r.timeEpoch(job.on(threads), job.network, perceptron.Config{Threads: threads, Members: job.members}, 1))
		}
	}
	return err
}

func printThreads(r *results) {
	peakGain := r.of(r.tier.Name, peak) / r.of(twoCores, peak)
	header("Training on two threads", "Members", "Against one thread", fmt.Sprintf("Of the peak's gain (%.2f x)", peakGain),
		fmt.Sprintf("%d threads, against one", manyThreads))
	for _, job := range threadedJobs {
		gain := r.of(job.on(1), job.String()) / r.of(job.on(2), job.String())
		fmt.Printf("\n| %s | %d | %.2f x | %.0f%% |", job.network, job.members, gain, 100*gain/peakGain)
		fmt.Printf(" %.2f x |", r.of(job.on(1), job.String())/r.of(job.on(manyThreads), job.String()))
	}
}
