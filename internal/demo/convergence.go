package demo

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/linear"
)

// A trial is the rule's run on rows that a line parts.
type trial struct {
	rows []linear.Row
	linear.Separation
	linear.Result
}

// parted draws rows that keep a gap from a line, some of them at its very edge, so that the gap decides the margin.
func parted(random *rand.Rand, gap float64) (rows []linear.Row) {
	sin, cos := math.Sincos(0.4 + 0.8*random.Float64())
	for len(rows) < 60 {
		along, away, side := 2.4*random.Float64()-1.2, gap+random.Float64(), float64(2*(len(rows)%2)-1)
		if len(rows) < 8 {
			away = gap
		}
		across := 0.2 + side*away
		if x, y := across*cos-along*sin, across*sin+along*cos; math.Abs(x) < 1 && math.Abs(y) < 1 {
			rows = append(rows, point(x, y, side > 0))
		}
	}
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

func newTrial(ctx context.Context, rows []linear.Row) (t trial, err error) {
	t.rows = rows
	if t.Separation, err = linear.Separate(ctx, rows); err != nil {
		return t, err
	}
	learner, err := linear.New(halfRate)
	if err == nil {
		t.Result, err = learner.Fit(ctx, rows, linear.FitOptions{Epochs: int(t.Bound) + 1})
	}
	return t, err
}

func convergence(ctx context.Context, s *Show, random *rand.Rand) error {
	t, err := newTrial(ctx, parted(random, 0.05))
	if err != nil {
		return err
	}
	updates, err := watch(t.rows, t.Epochs)
	if err != nil {
		return err
	}
	last, best := len(updates)-1, line{t.Weights[0], t.Weights[1], t.Bias}
	s.Facts["updates"], s.Facts["radius"], s.Facts["margin"], s.Facts["bound"] = t.Updates, t.Radius, t.Margin, t.Bound

	s.say("Rosenblatt's rule starts from w = 0, and adds d·(x1, x2, 1) to w = (w1, w2, b) at each mistake. "+
		"On these %d rows it made %d updates, and then no more:", len(t.rows), last)
	s.plot(afterUpdate(t.rows, 1.05, updates, last))
	s.say("It had to stop. No row is longer than R = %.3g, and the unit vector w* = %v clears them all by γ = %.3g. "+
		"So each update adds at least γ to w·w*, and at most R² to |w|². After k updates, kγ ≤ w·w* ≤ |w| ≤ R√k:", t.Radius, best, t.Margin)
	proof := proofChart(t, best, updates, last)
	s.show(chart.Chart{Title: "w·w* rises at least like a line", X: proof.X, Series: proof.Series[2:]}.Text(56, 8))
	s.show(chart.Chart{Title: "|w| rises at most like a square root", X: proof.X, Series: proof.Series[:2]}.Text(56, 8))
	s.say("A line overtakes a square root, here at k = (R/γ)² = %.0f, so there can be no more updates than that. "+
		"As the margin shrinks, the updates grow, and stay under the bound:", t.Bound)
	sweep, err := shrinkMargin(ctx, s, random)
	for _, k := range moments(last) {
		s.frame(afterUpdate(t.rows, 1.05, updates, k), proofChart(t, best, updates, k), sweep)
	}
	return err
}

func proofChart(t trial, best line, updates []update, k int) chart.Chart {
	last := len(updates) - 1
	return chart.Chart{
		Title: "The proof: kγ ≤ w·w* ≤ |w| ≤ R√k", X: chart.Axis{Label: "updates k"},
		Series: []chart.Series{
			curve("R√k", chart.Dashes, chart.Purple, last, func(k int) float64 { return t.Radius * math.Sqrt(float64(k)) }),
			curve("|w|", chart.Line, chart.Purple, k, func(k int) float64 { return updates[k].weights.norm() }),
			curve("w·w*", chart.Line, chart.Green, k, func(k int) float64 { return updates[k].weights.dot(best) }),
			curve("kγ", chart.Dashes, chart.Green, last, func(k int) float64 { return float64(k) * t.Margin }),
		},
	}
}

func shrinkMargin(ctx context.Context, s *Show, random *rand.Rand) (chart.Chart, error) {
	bound, made := chart.Series{Name: "the bound (R/γ)²", Mark: chart.Dashes, Color: chart.Black}, chart.Series{Name: "updates", Mark: chart.Dots}
	rows, seed := [][]string{{"margin γ", "updates", "bound"}}, random.Uint64()
	for _, gap := range []float64{0.3, 0.1, 0.03, 0.01, 0.003, 0.001} {
		t, err := newTrial(ctx, parted(rand.New(rand.NewPCG(seed, 0)), gap))
		if err != nil {
			return chart.Chart{}, err
		}
		bound.X, bound.Y, made.Y = append(bound.X, t.Margin), append(bound.Y, t.Bound), append(made.Y, float64(t.Updates))
		rows = append(rows, cells("%.2g|%d|%.0f", t.Margin, t.Updates, t.Bound))
	}
	made.X = bound.X
	s.table(rows...)
	s.Facts["sweep"] = map[string][]float64{"margin": made.X, "updates": made.Y, "bound": bound.Y}
	return chart.Chart{
		Title: "As the margin shrinks", X: chart.Axis{Label: "margin γ", Log: true}, Y: chart.Axis{Log: true}, Series: []chart.Series{bound, made},
	}, nil
}
