package nn

import (
	"cmp"
	"fmt"
	"math"

	"github.com/perceptron/perceptron/internal/graph"
)

// An Optimizer turns gradients into changes of the weights: [SGD], [Adam] or [AdamW]. Weight decay
// spares the parameters with one axis, which are biases and gains.
type Optimizer interface{ rule() rule }

type rule struct {
	method                  graph.Method
	momentum, memory, decay float64
}

// SGD changes the weights by Momentum × the last change − rate × (gradient + WeightDecay × weight).
type SGD struct {
	Momentum    float64
	Nesterov    bool
	WeightDecay float64
}

func (o SGD) rule() rule {
	if o.Nesterov {
		return rule{method: graph.Nesterov, momentum: o.Momentum, decay: o.WeightDecay}
	}
	return rule{method: graph.SGD, momentum: o.Momentum, decay: o.WeightDecay}
}

// Adam is the method of Kingma and Ba, with WeightDecay × weight added to the gradient.
type Adam struct {
	// Beta1 and Beta2 are 0.9 and 0.999 if they are 0.
	Beta1, Beta2 float64
	WeightDecay  float64
}

func (o Adam) rule() rule {
	return rule{graph.Adam, cmp.Or(o.Beta1, 0.9), cmp.Or(o.Beta2, 0.999), o.WeightDecay}
}

// AdamW is [Adam], but shrinks the weights by the share rate × WeightDecay at each step.
type AdamW Adam

func (o AdamW) rule() rule {
	r := Adam(o).rule()
	r.method = graph.AdamW
	return r
}

func (r rule) check() error {
	if !(r.momentum >= 0 && r.momentum < 1 && r.memory >= 0 && r.memory < 1) {
		return fmt.Errorf("nn: the optimizer's momentum and betas must be at least 0 and below 1, not %g and %g", r.momentum, r.memory)
	}
	if !(r.decay >= 0) {
		return fmt.Errorf("nn: WeightDecay must be at least 0, not %g", r.decay)
	}
	return nil
}

func (r rule) optimizer(parameters []graph.Parameter) graph.Optimizer {
	o := graph.Optimizer{Method: r.method, Memory: r.memory, Tuning: map[string]graph.Tuning{}}
	for _, p := range parameters {
		if len(p.Shape) > 1 {
			o.Tuning[p.Name] = graph.Tuning{Decay: r.decay}
		}
	}
	return o
}

// A Schedule gives the learning rate of each update, counted from 0.
type Schedule func(step int) float64

// FixedRate never changes.
func FixedRate(rate float64) Schedule { return func(int) float64 { return rate } }

// LinearRate rises to its peak in the first warmup steps, and falls in a straight line to zero at the end of all steps.
func LinearRate(peak float64, warmup, steps int) Schedule {
	return riseAndFall(peak, warmup, steps, func(done float64) float64 { return 1 - done })
}

// CosineRate is [LinearRate], but falls along half a cosine wave.
func CosineRate(peak float64, warmup, steps int) Schedule {
	return riseAndFall(peak, warmup, steps, func(done float64) float64 { return (1 + math.Cos(math.Pi*done)) / 2 })
}

func riseAndFall(peak float64, warmup, steps int, fall func(done float64) float64) Schedule {
	return func(step int) float64 {
		switch {
		case step >= steps:
			return 0
		case step < warmup:
			return peak * float64(step+1) / float64(warmup)
		}
		return peak * fall(float64(step-warmup)/float64(steps-warmup))
	}
}
