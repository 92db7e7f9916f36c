package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

// A sentinel is a NaN, so one that is read and used spoils the result.
const sentinelBits = 0x7fc0beef

// fixture hands out seeded operands that lie against a guard page, with sentinels in every gap.
type fixture struct {
	*testing.T
	*rand.Rand
	core    *Core
	checks  []func()
	atStart bool
}

// onEachTier runs a test on each tier, with operands against the upper guard and then the lower.
func onEachTier(t *testing.T, test func(f *fixture)) {
	for _, tier := range Supported() {
		t.Run(tier.Name, func(t *testing.T) {
			for _, atStart := range []bool{false, true} {
				f := &fixture{T: t, Rand: rand.New(rand.NewPCG(1, 2)), core: tier.NewCore(), atStart: atStart}
				test(f)
				f.release()
			}
		})
	}
}

func (f *fixture) matrix(rows, columns int) Matrix {
	return f.strided(rows, columns, columns+f.IntN(3))
}

func (f *fixture) vector(n int) []float32 { return f.strided(1, n, n).Data }

func (f *fixture) strided(rows, columns, stride int) Matrix {
	n := (rows-1)*stride + columns
	memory, free := guarded(f, n)
	start := len(memory) - n
	if f.atStart {
		start = 0
	}
	inside := func(i int) bool { return i >= start && i < start+n && (i-start)%stride < columns }
	for i := range memory {
		if memory[i] = math.Float32frombits(sentinelBits); inside(i) {
			memory[i] = float32(f.NormFloat64())
		}
	}
	f.checks = append(f.checks, func() {
		defer free()
		for i, x := range memory {
			if !inside(i) && math.Float32bits(x) != sentinelBits {
				f.Fatalf("a kernel wrote element %d of a %dx%d matrix with stride %d", i-start, rows, columns, stride)
			}
		}
	})
	return Matrix{Data: memory[start:][:n:n], Rows: rows, Columns: columns, Stride: stride}
}

// release checks the sentinels of all operands and frees them.
func (f *fixture) release() {
	for _, check := range f.checks {
		check()
	}
	f.checks = nil
}

func (f *fixture) near(what string, got float32, want, tolerance float64) {
	if !(math.Abs(float64(got)-want) <= tolerance*(1+math.Abs(want))) {
		f.Helper()
		f.Fatalf("%s: got %g, want %g", what, got, want)
	}
}

func (f *fixture) agree(what string, got, want Matrix, tolerance float64) {
	f.Helper()
	for i := range want.Rows {
		for j, x := range want.Row(i) {
			f.near(what, got.Row(i)[j], float64(x), tolerance)
		}
	}
}

func clone(m Matrix) Matrix {
	m.Data = append([]float32(nil), m.Data...)
	return m
}

func row(s []float32) Matrix { return Dense(s, 1, len(s)) }

// tails lists every length up to three of the widest vectors.
func tails(yield func(int) bool) {
	for n := 1; n <= 3*lineFloats && yield(n); {
		n++
	}
}
