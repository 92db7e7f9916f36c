package kernel

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestElementwiseKernelsMatchTheirTwins(t *testing.T) {
	twin := portable.NewCore()
	kernels := map[string]func(c *Core, dst, a, b Matrix){
		"add": (*Core).Add, "mul": (*Core).Mul, "gate": (*Core).Gate,
		"copy":       func(c *Core, dst, a, _ Matrix) { c.Copy(dst, a) },
		"add scaled": func(c *Core, dst, a, _ Matrix) { c.AddScaled(dst.Row(0), a.Row(0), -1.5) },
	}
	onEachTier(t, func(f *fixture) {
		for name, run := range kernels {
			for n := range tails {
				dst, a, b := f.matrix(3, n), f.matrix(3, n), f.matrix(3, n)
				want := clone(dst)
				run(twin, want, a, b)
				run(f.core, dst, a, b)
				f.agree(name, dst, want, 3e-7)
				f.release()
			}
		}
	})
}

func TestTranspose(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		for rows := 1; rows <= 34; rows++ {
			for columns := 1; columns <= 34; columns++ {
				dst, a := f.matrix(columns, rows), f.matrix(rows, columns)
				f.core.Transpose(dst, a)
				for i := range rows {
					for j, x := range a.Row(i) {
						f.near("transpose", dst.Row(j)[i], float64(x), 0)
					}
				}
				f.release()
			}
		}
	})
}

var exactFunctions = [functionCount]func(float64) float64{
	ReLU:    func(x float64) float64 { return max(x, 0) },
	Sigmoid: func(x float64) float64 { return 1 / (1 + math.Exp(-x)) },
	Tanh:    math.Tanh,
	SiLU:    func(x float64) float64 { return x / (1 + math.Exp(-x)) },
	GELU:    func(x float64) float64 { return x * (1 + math.Erf(x/math.Sqrt2)) / 2 },
}

func TestActivationsAndSlopes(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		for function, exact := range exactFunctions {
			for _, n := range append(slices.Collect(tails), elementsPerCall+5) {
				y, slope, x := f.vector(n), f.vector(n), f.vector(n)
				for i := range x {
					x[i] *= []float32{1, 4, 200}[i%3]
				}
				dropout := NewDropout(float64(n%2)*0.3, uint64(n), 1)
				f.core.Activate(y, slope, x, Function(function), dropout)
				for i := range x {
					at, factor := float64(x[i]), float64(dropout.Factor(i))
					f.near("value", y[i], factor*exact(at), 2e-6)
					f.near("slope", slope[i], factor*(exact(at+1e-7)-exact(at-1e-7))/2e-7, 4e-6)
				}
				f.core.Activate(x, nil, x, Function(function), dropout)
				f.agree("in place, with no slope", row(x), row(y), 0)
				f.release()
			}
		}
	})
}

func TestActivationsPassNaNOn(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		for function := range functionCount {
			x := []float32{float32(math.NaN())}
			if f.core.Activate(x, nil, x, function, Dropout{}); !math.IsNaN(float64(x[0])) {
				f.Errorf("function %d turned NaN into %g", function, x[0])
			}
		}
	})
}

func TestDropoutDropsItsShareIndependently(t *testing.T) {
	const n, share = 200_000, 0.2
	a, b := NewDropout(share, 7, 1), NewDropout(share, 8, 1)
	var dropped, withNeighbour, withNextKey float64
	for i := range n {
		if a.Factor(i) == 0 {
			dropped++
			withNeighbour += float64(1 - min(a.Factor(i+128), 1))
			withNextKey += float64(1 - min(b.Factor(i), 1))
		}
	}
	for _, got := range []float64{dropped / n, withNeighbour / dropped, withNextKey / dropped} {
		if math.Abs(got-share) > 0.008 {
			t.Errorf("dropped a share of %g, want %g", got, share)
		}
	}
}

func TestSoftmax(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		for n := range tails {
			probabilities, totals, logits := f.matrix(3, n), f.matrix(3, 2), f.matrix(3, n)
			logits.Row(1)[n/2] = 1000
			for j := range n {
				logits.Row(2)[j] -= 500
			}
			f.core.Softmax(probabilities, totals, logits)
			for i := range 3 {
				largest, sum := float64(slices.Max(logits.Row(i))), 0.0
				for _, logit := range logits.Row(i) {
					sum += math.Exp(float64(logit) - largest)
				}
				f.near("largest", totals.Row(i)[0], largest, 0)
				f.near("sum", totals.Row(i)[1], sum, 1e-6)
				for j, logit := range logits.Row(i) {
					f.near("probability", probabilities.Row(i)[j], math.Exp(float64(logit)-largest)/sum, 1e-6)
				}
			}
			f.release()
		}
	})
}

func TestOptimizersMatchTheirTwins(t *testing.T) {
	twin := portable.NewCore()
	onEachTier(t, func(f *fixture) {
		for _, run := range []func(*Core, Moving, *Step){(*Core).Adam, (*Core).SGD} {
			for _, n := range append(slices.Collect(tails), elementsPerCall+5) {
				got := Moving{f.vector(n), f.vector(n), f.vector(n), f.vector(n), nil}
				for i, x := range got.Second {
					got.Second[i] = x*x + 0.01
				}
				if f.IntN(2) == 0 {
					got.Average = f.vector(n)
				}
				want := Moving{slices.Clone(got.Weights), got.Gradients, slices.Clone(got.First), slices.Clone(got.Second), slices.Clone(got.Average)}
				step := Step{Rate: 0.1, Momentum: 0.9, Memory: 0.95, Epsilon: 1e-3, Keep: 0.98, Penalty: 0.05, Follow: 0.2, Nesterov: f.IntN(2) == 0}
				run(twin, want, &step)
				run(f.core, got, &step)
				f.agree("weights", row(got.Weights), row(want.Weights), 2e-4) // AVX-512 estimates the root
				f.agree("first", row(got.First), row(want.First), 1e-6)
				f.agree("second", row(got.Second), row(want.Second), 1e-6)
				f.agree("average", row(got.Average), row(want.Average), 5e-5)
				f.release()
			}
		}
	})
}

func TestMomentsOfADeadUnitReachZero(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		defer FlushDenormals().Restore()
		m := Moving{[]float32{1}, []float32{0}, []float32{1}, []float32{1}, nil}
		for range 2000 {
			f.core.Adam(m, &Step{Momentum: 0.9, Memory: 0.95, Epsilon: 1e-8, Keep: 1})
		}
		if math.Float32bits(m.First[0]) != 0 || math.Float32bits(m.Second[0]) != 0 {
			f.Errorf("the moments stayed at %#x and %#x", math.Float32bits(m.First[0]), math.Float32bits(m.Second[0]))
		}
	})
}

func TestPeriodicMatchesItsTwin(t *testing.T) {
	twin := portable.NewCore()
	onEachTier(t, func(f *fixture) {
		for _, rows := range append(slices.Collect(tails), periodicRows+3) {
			columns, size := 1+f.IntN(periodicColumns+3), (1+f.IntN(4))*WaveSize
			numbers, waves := f.matrix(rows, columns), f.matrix(columns, size)
			embedding, gradient := f.matrix(rows, columns*EmbeddingWidth), f.matrix(columns, size)
			wantEmbedding, wantGradient := clone(embedding), clone(gradient)
			twin.Periodic(wantEmbedding, numbers, waves)
			f.core.Periodic(embedding, numbers, waves)
			f.agree("embedding", embedding, wantEmbedding, 2e-5)
			twin.PeriodicGradient(wantGradient, embedding, numbers, waves)
			f.core.PeriodicGradient(gradient, embedding, numbers, waves)
			f.agree("gradient", gradient, wantGradient, 1e-3)
			f.release()
		}
	})
}

func TestChoosingATier(t *testing.T) {
	if tier, err := named("GO"); err != nil || tier.Name != "go" {
		t.Errorf("got %v, %v", tier, err)
	}
	if tier, _ := named(""); tier.Name != Supported()[0].Name {
		t.Errorf("the default is %s", tier.Name)
	}
	if _, err := named("sse"); err == nil || !strings.Contains(err.Error(), "choose from") {
		t.Errorf("got %v", err)
	}
}

func TestListedRowsAgreeWithTwin(t *testing.T) {
	onEachTier(t, func(f *fixture) {
		twin := portable.NewCore()
		for columns := 1; columns < 300; columns += 1 + columns/49*f.IntN(20) {
			from, rows := f.matrix(5, columns), make([]int32, 1+f.IntN(9))
			for i := range rows {
				rows[i] = f.Int32N(5)
			}
			got := f.vector(len(rows) * columns)
			want := make([]float32, len(got))
			f.core.Gather(got, from, rows)
			twin.Gather(want, from, rows)
			f.agree("gathered", row(got), row(want), 0)

			got, factors := f.vector(columns), f.vector(len(rows))
			want = clone(row(got)).Data
			f.core.AddRows(got, from, rows, factors)
			twin.AddRows(want, from, rows, factors)
			f.agree("sum", row(got), row(want), 1e-5)
			f.release()
		}
	})
}
