package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/perceptron/perceptron/bench/internal/suite"
	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/internal/fit"
)

const yardstick = "catboost"

// rivals are the peers that each preset is meant to match. Of several, the best on each table counts.
var rivals = map[string][]string{"plain": {"sklearn_mlp"}, "fast": {"lightgbm"}, "best": {"catboost", "lightgbm"}}

func (r *run) score(t suite.Table, model string) suite.Score {
	return r.Scores[suite.Key{Table: t.Name, Split: split, Model: model}]
}

// against compares a model with the best of some others. The time is that of the first of them.
func (r *run) against(model string, others ...string) (ratios suite.Ratios) {
	for _, t := range r.tables {
		best := r.score(t, others[0])
		for _, other := range others[1:] {
			s := r.score(t, other)
			best.Error, best.LogLoss = min(best.Error, s.Error), min(best.LogLoss, s.LogLoss)
		}
		ratios.Add(r.score(t, model), best)
	}
	return ratios
}

func (r *run) print() {
	fmt.Println("| Model | Against | Error: mean | median | Tables won | Log loss | Time: mean | median |\n|---|---|---|---|---|---|---|---|")
	for _, model := range r.models {
		if model != yardstick {
			r.printRatios(model, yardstick)
		}
		if others := rivals[model]; others != nil {
			r.printRatios(model, others...)
		}
	}
	r.printTable("Error", func(s suite.Score) float64 { return s.Error }, 4)
	r.printTable("Log loss", func(s suite.Score) float64 { return s.LogLoss }, 3)
	r.printTable("Seconds", func(s suite.Score) float64 { return s.Seconds }, 2)
}

func (r *run) printRatios(model string, others ...string) {
	if slices.ContainsFunc(others, func(other string) bool { return !slices.Contains(r.models, other) }) {
		return
	}
	x := r.against(model, others...)
	fmt.Printf("| %s | %s | %.3f | %.3f | %d | %.3f | %.2f | %.2f |\n", model, strings.Join(others, " or "),
		suite.Mean(x.Error), suite.Median(x.Error), x.Wins(), suite.Mean(x.LogLoss), suite.Mean(x.Seconds), suite.Median(x.Seconds))
}

func (r *run) printTable(title string, figure func(suite.Score) float64, digits int) {
	fmt.Printf("\n| %s | %s |\n|---|%s\n", title, strings.Join(r.models, " | "), strings.Repeat("---|", len(r.models)))
	for _, t := range r.tables {
		if math.IsNaN(figure(r.score(t, r.models[0]))) {
			continue
		}
		fmt.Printf("| %s |", t.Name)
		for _, model := range r.models {
			x := figure(r.score(t, model))
			decimals := max(digits-1-int(math.Floor(math.Log10(max(x, 1e-9)))), 0)
			fmt.Printf(" %s |", strconv.FormatFloat(x, 'f', decimals, 64))
		}
		fmt.Println()
	}
}

func (r *run) chart() chart.Figure {
	figure := chart.Figure{Width: 380, Height: 300}
	for _, average := range []struct {
		name string
		of   func([]float64) float64
	}{{"Geometric mean", suite.Mean}, {"Median", suite.Median}} {
		panel := chart.Chart{
			Title: average.name + " over the tables",
			X:     chart.Axis{Label: "time, against CatBoost", Log: true}, Y: chart.Axis{Label: "error, against CatBoost"},
		}
		used := map[chart.Mark]chart.Color{}
		for _, model := range r.models {
			x, mark := r.against(model, yardstick), chart.Crosses
			if slices.Contains(fit.Presets, model) {
				mark = chart.Dots
			}
			panel.Series = append(panel.Series, chart.Series{
				Name: model, Mark: mark, Color: used[mark], X: []float64{average.of(x.Seconds)}, Y: []float64{average.of(x.Error)},
			})
			used[mark]++
		}
		figure.Panels = append(figure.Panels, panel)
	}
	return figure
}
