package main

import (
	"errors"
	"fmt"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/chart"
)

const (
	inBFloat16 = "bf16"
	// lateEpochs is long enough for the network to learn its random labels, and its gradients to vanish.
	lateEpochs = 60
	late       = "late"
)

func (r *results) timeEpoch(runner string, n network, config perceptron.Config, skippedEpochs int) error {
	seconds, err := n.epochSeconds(config, skippedEpochs)
	r.record(runner, n.String(), seconds)
	return err
}

func measureTraining(r *results) error {
	one := perceptron.Config{Threads: 1}
	var errs []error
	for _, n := range networks {
		errs = append(errs, r.timeEpoch(us, n, one, 1))
		if r.tier.HasBFloat16() {
			errs = append(errs, r.timeEpoch(inBFloat16, n, perceptron.Config{Threads: 1, Precision: "bf16"}, 1))
		}
	}
	return errors.Join(append(errs, r.timePeer("jax", "jax"), r.timePeer("torch", "torch"),
		r.timeEpoch(us, uneven, one, 1), r.timeEpoch(late, uneven, one, lateEpochs))...)
}

func printTraining(r *results) {
	header("Training on one thread", "Rows a second", "Of the peak", "Against JAX", "Against PyTorch")
	row := func(runner string, n network, remark string) {
		seconds := r.of(runner, n.String())
		fmt.Printf("\n| %s, batch %d%s | %.0f | %.0f%% |", n, n.batch, remark, epochRows/seconds, r.shareOfPeak(r.tier.Name, n.epochFlops(), seconds))
		for _, peer := range []string{"jax", "torch"} {
			if theirs := r.of(peer, n.String()); theirs > 0 {
				fmt.Printf(" %.2f x", theirs/seconds)
			}
			fmt.Print(" |")
		}
	}
	for _, n := range networks {
		row(us, n, "")
		if r.tier.HasBFloat16() {
			row(inBFloat16, n, ", bf16")
		}
	}
	row(us, uneven, "")
	row(late, uneven, fmt.Sprintf(", after %d epochs", lateEpochs))
}

func trainingChart(r *results) chart.Figure {
	figure := chart.Figure{Width: 250, Height: 140}
	for _, n := range networks {
		panel := chart.Chart{
			Title: n.String(), X: chart.Axis{Label: "thousands of rows a second"}, Y: chart.Axis{Names: []string{"PyTorch", "JAX", us}},
		}
		for i, runner := range []string{"torch", "jax", us} {
			bar := chart.Series{Mark: chart.Bars, Color: chart.Gray, X: []float64{epochRows / r.of(runner, n.String()) / 1000}, Y: []float64{float64(i)}}
			if runner == us {
				bar.Color = chart.Blue
			}
			panel.Series = append(panel.Series, bar)
		}
		figure.Panels = append(figure.Panels, panel)
	}
	return figure
}
