package main

import (
	"math"
	"time"

	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/parallel"
)

// The rounds are those of peers/speed.py.
const (
	rounds       = 8
	roundSeconds = 0.1
)

// peak is the work of one floating-point operation, at the core's limit.
const peak = "peak"

func meanSeconds(work func(), calls int) float64 {
	start := time.Now()
	for range calls {
		work()
	}
	return time.Since(start).Seconds() / float64(calls)
}

func callsPerRound(seconds float64) int { return max(1, int(roundSeconds/seconds)) }

func bestSeconds(work func()) float64 {
	work()
	calls, best := callsPerRound(meanSeconds(work, 1)), math.Inf(1)
	for range rounds {
		best = min(best, meanSeconds(work, calls))
	}
	return best
}

func peakSeconds(tier *kernel.Tier, threads int) float64 {
	const calls = 200
	flops := threads * calls * tier.Peak()
	return bestSeconds(func() { parallel.Each(threads, threads*calls, func(int, int) { tier.Peak() }) }) / float64(flops)
}

// shareOfPeak returns the percentage of a tier's peak at which that much work was done.
func (r *results) shareOfPeak(tier string, flops int, seconds float64) float64 {
	return 100 * float64(flops) * r.of(tier, peak) / seconds
}
