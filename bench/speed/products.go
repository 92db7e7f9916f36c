package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/internal/kernel"
)

// product is A, m by k, times B, k by n. The form says which of them is stored transposed.
type product struct {
	m, k, n int
	form    string
}

func (p product) String() string { return fmt.Sprintf("%dx%dx%d %s", p.m, p.k, p.n, p.form) }

func products() (list []product) {
	for _, s := range [][3]int{{256, 256, 256}, {128, 784, 256}, {1024, 1024, 1024}} {
		for _, form := range []string{"NN", "NT", "TN"} {
			list = append(list, product{s[0], s[1], s[2], form})
		}
	}
	return list
}

func randomMatrix(rows, columns int, transposed bool) kernel.Matrix {
	if transposed {
		rows, columns = columns, rows
	}
	m := kernel.Dense(kernel.Aligned(rows*columns), rows, columns)
	for i := range m.Data {
		m.Data[i] = float32(rand.NormFloat64())
	}
	return m
}

// timedTiers are those that can measure their own peak.
func timedTiers() []*kernel.Tier {
	return slices.DeleteFunc(kernel.Supported(), func(t *kernel.Tier) bool { return t.Peak() == 0 })
}

func measureProducts(r *results) error {
	for _, tier := range timedTiers() {
		core := tier.NewCore()
		for _, p := range products() {
			job := kernel.Product{TransposeA: p.form[0] == 'T', TransposeB: p.form[1] == 'T', C: randomMatrix(p.m, p.n, false)}
			job.A, job.B = randomMatrix(p.m, p.k, job.TransposeA), randomMatrix(p.k, p.n, job.TransposeB)
			r.record(tier.Name, p.String(), bestSeconds(func() { core.Multiply(&job) }))
		}
		r.record(tier.Name, peak, peakSeconds(tier, 1))
	}
	return r.timePeer("jax", "openblas")
}

func printProducts(r *results) {
	names := []string{"Product", "GFLOP/s", "Against OpenBLAS"}
	for _, tier := range timedTiers() {
		names = append(names, "Of the "+tier.Name+" peak")
	}
	header(names...)
	for _, p := range products() {
		flops, seconds := 2*p.m*p.k*p.n, r.of(r.tier.Name, p.String())
		fmt.Printf("\n| %s | %.0f | %.2f x |", p, float64(flops)/seconds/1e9, r.of("openblas", p.String())/seconds)
		for _, tier := range timedTiers() {
			fmt.Printf(" %.0f%% |", r.shareOfPeak(tier.Name, flops, r.of(tier.Name, p.String())))
		}
	}
}
