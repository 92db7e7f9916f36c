package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/perceptron/perceptron/linear"
)

// cloud draws normal rows, and moves each class to at least gap from a hyperplane; a tenth of the rows lie at just that
// distance. It then spreads the columns' scales over some powers of ten, and flips the first few classes.
func cloud(gap, powers float64, flipped int) []linear.Row {
	const features = 50
	random, rows := rand.New(rand.NewPCG(1, 0)), make([]linear.Row, 20_000)
	for i := range rows {
		x, mean := make([]float64, features), 0.0
		for j := range x {
			x[j] = random.NormFloat64()
			mean += x[j] / features
		}
		away := gap
		if i%20 > 1 {
			away += math.Abs(random.NormFloat64())
		}
		for j := range x {
			x[j] += float64(2*(i%2)-1)*away/math.Sqrt(features) - mean
			x[j] *= math.Pow(10, powers*(float64(j)/(features-1)-0.5))
		}
		if rows[i] = (linear.Row{X: linear.Vector{Values: x}, Class: i % 2}); i >= len(rows)-flipped {
			rows[i].Class = 1 - i%2
		}
	}
	return rows
}

func separable() error {
	fmt.Println("| 20,000 rows of 50 features | Verdict | Novikoff's bound | Seconds |\n|---|---|--:|--:|")
	for _, set := range []struct {
		name string
		rows []linear.Row
	}{
		{"a gap of 0.1", cloud(0.1, 0, 0)},
		{"a gap of 10⁻⁹", cloud(1e-9, 0, 0)},
		{"a gap of 10⁻⁶, scales from 10⁻⁶ to 10⁶", cloud(1e-6, 12, 0)},
		{"a gap of 0.1, one label flipped", cloud(0.1, 0, 1)},
	} {
		var s linear.Separation
		seconds, err := leastSeconds(1, func() (err error) {
			s, err = linear.Separate(context.Background(), set.rows)
			return err
		})
		if err != nil {
			return err
		}
		bound := ""
		if s.Verdict == linear.Separable {
			bound = fmt.Sprintf("%.1e", s.Bound)
			if s.MarginLimit > 1.01*s.Margin {
				bound += " (the margin may not be the largest)"
			}
		}
		fmt.Printf("| %s | `%s` | %s | %.1f |\n", set.name, s.Verdict, bound, seconds)
	}
	return nil
}
