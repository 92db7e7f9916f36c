package linear_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/perceptron/perceptron/linear"
)

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func rational(v float64) *big.Rat { return new(big.Rat).SetFloat64(v) }

// proved separates dense rows, and checks the proof in rational arithmetic.
func proved(t failer, rows []linear.Row) linear.Separation {
	t.Helper()
	s := must(linear.Separate(context.Background(), rows))
	switch s.Verdict {
	case linear.Separable:
		checkPlane(t, rows, s)
	case linear.NotSeparable:
		checkCertificate(t, rows, s.Certificate)
	}
	return s
}

func checkPlane(t failer, rows []linear.Row, s linear.Separation) {
	t.Helper()
	least, norm := math.Inf(1), s.Bias
	for _, w := range s.Weights {
		norm = math.Hypot(norm, w)
	}
	for _, r := range rows {
		score := rational(s.Bias)
		for j, v := range r.X.Values {
			score.Add(score, new(big.Rat).Mul(rational(v), rational(s.Weights[j])))
		}
		value, _ := score.Float64()
		least = min(least, value*float64(2*r.Class-1))
	}
	if !(least > 0) || math.Abs(norm-1) > 1e-12 || math.Abs(least/s.Margin-1) > 1e-12 || s.MarginLimit < s.Margin {
		t.Fatalf("least score %g and length %g for %+v", least, norm, s)
	}
}

func checkCertificate(t failer, rows []linear.Row, certificate []linear.Share) {
	t.Helper()
	var totals [2]float64
	gap, size := make([]float64, len(rows[0].X.Values)), make([]float64, len(rows[0].X.Values))
	for _, share := range certificate {
		r := rows[share.Row]
		if share.Weight < 0 {
			t.Fatalf("negative weight in %v", certificate)
		}
		totals[r.Class] += share.Weight
		for j, v := range r.X.Values {
			gap[j] += share.Weight * v * float64(2*r.Class-1)
			size[j] += share.Weight * math.Abs(v)
		}
	}
	for j := range gap {
		if math.Abs(gap[j]) > 1e-14*size[j] {
			t.Fatalf("the means differ by %g of %g in feature %d", gap[j], size[j], j)
		}
	}
	if math.Abs(totals[0]-1) > 1e-14 || math.Abs(totals[1]-1) > 1e-14 {
		t.Fatalf("the weights sum to %v", totals)
	}
}

func requireBest(t failer, s linear.Separation) {
	t.Helper()
	if s.Verdict != linear.Separable || s.Margin < 0.99*s.MarginLimit {
		t.Fatalf("%s with margin %g of at most %g", s.Verdict, s.Margin, s.MarginLimit)
	}
}

func TestSeparateByHand(t *testing.T) {
	// The shortest (w, b) that scores every row of AND at least 1 is (2, 2, −3), of length √17.
	s, root := proved(t, and()), math.Sqrt(17)
	requireClose(t, append(s.Weights, s.Bias, s.Radius, s.Margin, s.MarginLimit, s.Bound),
		[]float64{2 / root, 2 / root, -3 / root, math.Sqrt(3), 1 / root, 1 / root, 51}, 1e-13)

	if got := fmt.Sprint(proved(t, xor()).Certificate); got != "[{0 0.5} {1 0.5} {2 0.5} {3 0.5}]" {
		t.Errorf("XOR's certificate is %s", got)
	}
}

func TestSeparateAgreesWithSciPy(t *testing.T) {
	_, problems := expected(t)
	verdicts := map[linear.Verdict]int{}
	for i, p := range problems {
		s := proved(t, must(linear.Dense(p.X, p.Classes)))
		verdicts[s.Verdict]++
		if (s.Verdict == linear.NotSeparable) != (p.Margin == 0) || math.Abs(s.Margin-p.Margin) > 1e-6*p.Margin {
			t.Errorf("problem %d: %s with margin %g, want margin %g", i, s.Verdict, s.Margin, p.Margin)
		}
	}
	if verdicts[linear.Separable] < 5 || verdicts[linear.NotSeparable] < 5 {
		t.Errorf("the problems are one-sided: %v", verdicts)
	}
}

func TestSeparateAtTheEdges(t *testing.T) {
	for name, c := range map[string]struct {
		rows []linear.Row
		want linear.Verdict
	}{
		"one point in both":  {[]linear.Row{row(0, 3, 1), row(1, 5, 5), row(1, 3, 1)}, linear.NotSeparable},
		"touching a segment": {[]linear.Row{row(0, 0, 0), row(0, 3, 3), row(1, 1, 1), row(1, 0, 7)}, linear.NotSeparable},
		"all zeros":          {[]linear.Row{row(0, 0), row(1, 0)}, linear.NotSeparable},
		"tiny overlap":       {[]linear.Row{row(0, 0), row(0, 1+1e-15), row(1, 1), row(1, 2)}, linear.NotSeparable},
		"tiny gap":           {[]linear.Row{row(0, 0), row(0, 1), row(1, 1+1e-15), row(1, 2)}, linear.Separable},
		"gap far below size": {[]linear.Row{row(0, 0), row(1, 1e-100), row(1, 1)}, linear.Separable},
		"huge and small":     {[]linear.Row{row(0, 1e300, 0), row(1, 1e300, 1e-3), row(1, -1e300, 1e-3)}, linear.Separable},
		"huge overlap":       {[]linear.Row{row(0, 1e300), row(1, 1e-300), row(0, -1e300)}, linear.NotSeparable},
		"timestamps":         {[]linear.Row{row(0, 1.7e12), row(1, 1.7e12+1), row(1, 1.8e12)}, linear.Separable},
		"no room in float64": {[]linear.Row{row(0, 0), row(1, 5e-324)}, linear.Undecided},
	} {
		t.Run(name, func(t *testing.T) {
			if got := proved(t, c.rows).Verdict; got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// squeezed returns rows of which a quarter lie gap inside their side of a hyperplane, on columns that span so many powers of ten.
func squeezed(seed uint64, count, features int, gap, decades float64) []linear.Row {
	random := seeded(seed)
	normal := generate(random, 1, features, func([]float64) int { return 0 })[0].X.Values
	normal[0] = 1
	return generate(random, count, features, func(x []float64) int {
		score := 0.5
		for j := range x {
			score += normal[j] * x[j]
		}
		if random.IntN(4) == 0 {
			x[0] += gap*math.Copysign(1, score) - score
		}
		for j := range x {
			x[j] *= math.Pow(10, decades*(float64(j)/float64(features-1)-0.5))
		}
		return class(score > 0)
	})
}

func TestThinMarginsAndMixedScales(t *testing.T) {
	for _, gap := range []float64{1e-2, 1e-6, 1e-11} {
		for _, decades := range []float64{0, 12, 40} {
			t.Run(fmt.Sprint(gap, decades), func(t *testing.T) {
				requireBest(t, proved(t, squeezed(1, 300, 8, gap, decades)))
				if s := proved(t, squeezed(1, 300, 8, -gap, decades)); s.Verdict != linear.NotSeparable {
					t.Errorf("an overlap is %s", s.Verdict)
				}
			})
		}
	}
}

// Small whole numbers give ties, repeats and dependent columns, and a margin wide enough for the rule to finish.
func TestTheRuleObeysBothTheorems(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		features, rows := rapid.IntRange(1, 4).Draw(t, "features"), []linear.Row{}
		for i := range rapid.IntRange(2, 10).Draw(t, "rows") {
			r := row(i % 2)
			for range features {
				r.X.Values = append(r.X.Values, float64(rapid.IntRange(-3, 3).Draw(t, "value")))
			}
			rows = append(rows, r)
		}
		s := proved(t, rows)
		learner := must(linear.New(linear.Config{Rate: rapid.SampledFrom([]float64{0.25, 1, 3}).Draw(t, "rate")}))
		shuffle := s.Verdict == linear.Separable && rapid.Bool().Draw(t, "shuffle")
		result := must(learner.Fit(context.Background(), rows, linear.FitOptions{Epochs: 1e7, Shuffle: shuffle}))
		if s.Verdict == linear.NotSeparable && result.Stop == linear.Cycle {
			return
		}
		requireBest(t, s)
		if result.Stop != linear.Converged || float64(result.Updates) > s.Bound*(1+1e-12) {
			t.Fatalf("%+v against the bound %g", result, s.Bound)
		}
	})
}

func TestScalingColumnsKeepsTheVerdict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		features := rapid.IntRange(1, 6).Draw(t, "features")
		random := seeded(rapid.Uint64().Draw(t, "seed"))
		rows := generate(random, 2*features+2, features, func([]float64) int { return random.IntN(2) })
		rows[0].Class, rows[1].Class = 0, 1
		want := proved(t, rows).Verdict
		for j := range features {
			power := rapid.IntRange(-150, 150).Draw(t, "power")
			for _, r := range rows {
				r.X.Values[j] = math.Ldexp(r.X.Values[j], power)
			}
		}
		if got := proved(t, rows); got.Verdict != want || got.Verdict == linear.Undecided {
			t.Fatalf("%s became %s", want, got.Verdict)
		}
	})
}

func TestSeparateSparseRows(t *testing.T) {
	s := must(linear.Separate(t.Context(), sparse(and())))
	requireClose(t, []float64{s.Bound}, []float64{51}, 1e-12)

	far := []linear.Row{{}, {X: linear.Vector{Indices: []int32{99999, 99999}, Values: []float64{1, 1}}, Class: 1}}
	s = must(linear.Separate(t.Context(), far))
	requireClose(t, []float64{s.Weights[99999], s.Bias}, []float64{math.Sqrt(0.5), -math.Sqrt(0.5)}, 1e-15)
}

func TestSeparateRefuses(t *testing.T) {
	for want, rows := range map[string][]linear.Row{
		"linear: separability needs rows of both classes":      {row(1, 1), row(1, 2)},
		"linear: row 1: the class 2 is not in 0 to 1":          {row(1, 1), row(2, 2)},
		"linear: row 1: feature 0: NaN is not a finite number": {row(1, 1), row(0, math.NaN())},
		"linear: row 1: 2 features, but 1 are expected":        {row(1, 1), row(0, 1, 2)},
	} {
		if _, err := linear.Separate(t.Context(), rows); fmt.Sprint(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := linear.Separate(ctx, and()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func BenchmarkSeparate(b *testing.B) {
	for _, c := range []struct {
		name         string
		gap, decades float64
	}{{"thin", 1e-9, 0}, {"scales", 1e-3, 12}, {"both", 1e-9, 18}, {"overlap", -1e-9, 18}} {
		b.Run(c.name, func(b *testing.B) {
			rows := squeezed(1, 20000, 50, c.gap, c.decades)
			for b.Loop() {
				if s := must(linear.Separate(b.Context(), rows)); c.gap > 0 {
					requireBest(b, s)
				} else if s.Verdict != linear.NotSeparable {
					b.Fatal(s.Verdict)
				}
			}
		})
	}
}
