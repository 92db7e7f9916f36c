package demo

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/linear"
)

// tangled draws whole-numbered rows until the rule goes round on them, in a cycle that is short enough to follow.
func tangled(ctx context.Context, random *rand.Rand) ([]linear.Row, linear.Result, error) {
	for {
		var rows []linear.Row
		for i, cell := range random.Perm(49)[:10] {
			x, y := float64(cell%7-3), float64(cell/7-3)
			rows = append(rows, point(x, y, x+y > 0 != (i == 0)))
		}
		learner, err := linear.New(halfRate)
		if err != nil {
			return nil, linear.Result{}, err
		}
		result, err := learner.Fit(ctx, rows, linear.FitOptions{Epochs: 12})
		if err != nil || result.Stop == linear.Cycle && result.Period >= 3 {
			return rows, result, err
		}
	}
}

func cycling(ctx context.Context, s *Show, random *rand.Rand) error {
	rows, result, err := tangled(ctx, random)
	if err != nil {
		return err
	}
	updates, err := watch(rows, result.Epochs+2*result.Period)
	if err != nil {
		return err
	}
	endOf := func(epoch int) int {
		return slices.IndexFunc(updates, func(u update) bool { return u.epoch > epoch }) - 1
	}
	pocket, err := linear.New(linear.Config{Rule: linear.Pocket, Rate: 0.5})
	if err == nil {
		_, err = pocket.Fit(ctx, rows, linear.FitOptions{Epochs: 100, Shuffle: true})
	}
	if err != nil {
		return err
	}
	kept, from, to := lineOf(pocket.Model()), endOf(result.Epochs-result.Period), endOf(result.Epochs)
	s.Facts["period"], s.Facts["max_norm"] = result.Period, result.MaxNorm
	s.Facts["mistakes"], s.Facts["pocket_mistakes"] = updates[to].weights.mistakes(rows), kept.mistakes(rows)

	s.say("No line parts these %d rows, so the rule always meets a mistake.", len(rows))
	s.plot(plane("The rows", rows, -3.5, 3.5, nil))
	s.say("Yet the weights stay bounded, and as whole numbers they have only so many values. In a fixed order of rows they must repeat:")
	table := [][]string{{"epoch", "(w1, w2, b) at its end", "rows wrong", ""}}
	for epoch := 1; epoch <= result.Epochs; epoch++ {
		w, mark := updates[endOf(epoch)].weights, ""
		if w == updates[to].weights {
			mark = "◀"
		}
		table = append(table, cells("%d|%v|%d|%s", epoch, w, w.mistakes(rows), mark))
	}
	s.table(table...)
	s.say("From there, the same %d updates in %d epochs come round for ever, and |w| never passes %.3g:", to-from, result.Period, result.MaxNorm)
	last := len(updates) - 1
	s.plot(normChart(updates, last, result.MaxNorm))
	s.say("The rule's last weights are a matter of luck. The pocket algorithm keeps the best that it meets: %v, with %d wrong.", kept, kept.mistakes(rows))

	for _, k := range moments(last) {
		s.frame(afterUpdate(rows, 3.5, updates, k), orbitChart(updates, k, from), normChart(updates, k, result.MaxNorm))
	}
	return nil
}

func normChart(updates []update, k int, largest float64) chart.Chart {
	return chart.Chart{Title: "The length of the weights", X: chart.Axis{Label: "updates"}, Series: []chart.Series{
		curve("|w|", chart.Line, chart.Purple, k, func(k int) float64 { return updates[k].weights.norm() }),
		{Name: "its largest", Mark: chart.Dashes, Color: chart.Gray, X: []float64{0, float64(len(updates) - 1)}, Y: []float64{largest, largest}},
	}, Y: chart.Axis{Min: 0, Max: 1.1 * largest}}
}

// orbitChart draws the weights' path up to update k. The cycle starts at update from.
func orbitChart(updates []update, k, from int) chart.Chart {
	path := func(name string, mark chart.Mark, color chart.Color, updates []update) chart.Series {
		s := chart.Series{Name: name, Mark: mark, Color: color}
		for _, u := range updates {
			s.X, s.Y = append(s.X, u.weights[0]), append(s.Y, u.weights[1])
		}
		return s
	}
	return chart.Chart{Title: "The path of the weights", X: chart.Axis{Label: "w1"}, Y: chart.Axis{Label: "w2"}, Series: []chart.Series{
		path("", chart.Specks, chart.Gray, updates),
		path("the way in", chart.Dashes, chart.Gray, updates[:min(k, from)+1]),
		path("the cycle", chart.Line, chart.Purple, updates[min(k+1, from):k+1]),
		path("now", chart.Dots, chart.Black, updates[k:k+1]),
	}}
}
