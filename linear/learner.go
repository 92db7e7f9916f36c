package linear

import (
	"fmt"
	"math"
	"slices"
)

// Counts is what a learner has done since it was new.
type Counts struct {
	Rows     int64 `json:"rows"`     // rows learned from, again in each epoch
	Mistakes int64 `json:"mistakes"` // of those, how many it answered wrongly just before; over Rows, the test-then-train error
	Updates  int64 `json:"updates"`  // of those, how many changed the weights
	Epochs   int64 `json:"epochs"`
}

// A Learner is a rule at work. It is not safe for concurrent use; its models are.
type Learner struct {
	config Config
	space  space
	counts Counts
	raw    weights
	sums   weights // Averaged: each change times the rows before it, so that the mean is raw − sums/rows
	pocket *pocket
	recent *scoreLog // what the probabilities are fitted to

	square, peak float64 // ‖raw‖² now, and at its largest; of use only while a fit watches for cycles

	scores, answer, projection []float64 // scratch
}

// New returns a learner that has seen no rows.
func New(config Config) (*Learner, error) {
	config, err := config.resolved()
	if err != nil {
		return nil, fmt.Errorf("linear: %w", err)
	}
	l := blank(config)
	if config.Mark1 != nil && config.Features > 0 {
		l.space.layer.connect(config.Features)
	}
	l.resize()
	copy(l.raw, config.Biases)
	for output, start := range config.Weights {
		for j, w := range start {
			l.raw[(j+1)*config.outputs()+output] = w
		}
	}
	if l.pocket != nil {
		copy(l.pocket.best, l.raw)
	}
	return l, nil
}

// blank returns a learner with the parts that config calls for, all empty.
func blank(config Config) *Learner {
	config.Weights, config.Biases = nil, nil
	outputs := config.outputs()
	l := &Learner{config: config, scores: make([]float64, outputs), answer: make([]float64, outputs)}
	l.space.features = config.Features
	if config.Kernel != nil {
		l.space.supports = &supports{Kernel: *config.Kernel}
	}
	if config.Mark1 != nil {
		l.space.layer = &layer{Mark1: *config.Mark1}
	}
	if config.Rule == Pocket {
		l.pocket = &pocket{}
	}
	if config.hasProbabilities() {
		l.recent = &scoreLog{outputs: outputs}
	}
	return l
}

// Counts returns the totals so far.
func (l *Learner) Counts() Counts { return l.counts }

// Update answers the row as the current model would, then learns from it, and returns that answer.
// A row that it refuses teaches it nothing.
func (l *Learner) Update(row Row) (predicted int, err error) {
	predicted, bad := l.step(&row)
	if bad != nil {
		return 0, bad
	}
	return predicted, nil
}

func (l *Learner) step(row *Row) (int, *InputError) {
	weight, err := l.config.weigh(row)
	if err != nil {
		return 0, err
	}
	input := &row.X
	if l.space.mapped() || !l.raw.score(l.scores, input) {
		admitted, err := l.admit(row.X)
		if err != nil {
			return 0, err
		}
		input = &admitted
	}
	predicted, answer := winner(l.scores), l.scores
	wrong := predicted != row.Class
	if l.config.Rule == Averaged || l.pocket != nil {
		if answer = l.answer; !l.modelScores(answer, input) {
			return 0, row.X.overflow()
		}
		predicted = winner(answer)
	}
	if rival, gap := lead(l.scores, row.Class); wrong || gap < l.config.Margin {
		if !l.correct(row, input, rival, gap, weight) {
			return 0, row.X.overflow()
		}
	} else if l.pocket != nil {
		l.pocket.run += weight
	}
	if l.recent != nil {
		l.recent.keep(l.counts.Rows, answer, row.Class, weight)
	}
	l.counts.Rows++
	if predicted != row.Class {
		l.counts.Mistakes++
	}
	return predicted, nil
}

// admit is the slow way to a row's scores: it checks x, makes room for it and maps it.
func (l *Learner) admit(x Vector) (Vector, *InputError) {
	features, err := x.width(l.space.features)
	if err != nil {
		return x, err
	}
	if limit := maxWeights / l.config.outputs(); features > limit {
		return x, badInput(features-1, "the limit is %d features; number them without gaps, or hash them", limit)
	}
	if layer := l.space.layer; layer != nil && l.space.features == 0 {
		if !x.dense() {
			return x, badInput(-1, "a Mark I layer needs Config.Features to take sparse rows")
		}
		layer.connect(features)
	}
	if s := l.space.supports; s != nil && s.Gamma == 0 {
		s.chooseGamma(x)
	}
	l.space.features = features
	l.resize()
	input := x
	if l.space.mapped() {
		input = l.space.project(l.projection, x)
		l.projection = input.Values
	}
	if !l.raw.score(l.scores, &input) {
		return x, x.overflow()
	}
	return input, nil
}

// resize gives every set of weights the size of the space.
func (l *Learner) resize() {
	length := (l.space.size() + 1) * l.config.outputs()
	l.raw = l.raw.widened(length)
	if l.config.Rule == Averaged {
		l.sums = l.sums.widened(length)
	}
	if l.pocket != nil {
		l.pocket.best = l.pocket.best.widened(length)
	}
}

// modelScores scores the input as the model would, given the raw scores, without building the model.
func (l *Learner) modelScores(dst []float64, input *Vector) bool {
	if l.pocket != nil {
		return l.pocket.choose(l.raw).score(dst, input)
	}
	ok := l.sums.score(dst, input)
	for k, sum := range dst {
		dst[k] = l.scores[k] - sum/float64(max(1, l.counts.Rows))
	}
	return ok
}

// correct moves the weights towards the row's class and away from its rival. It refuses a move that would overflow.
func (l *Learner) correct(row *Row, input *Vector, rival int, gap, weight float64) bool {
	var x Vector
	var square float64 // ‖(x, 1)‖², in the space of the weights
	if s := l.space.supports; s != nil {
		x = row.X.ordered()
		square = s.own(dot(x.Values, x.Values)) + 1
	} else {
		x = input.ordered()
		square = dot(x.Values, x.Values) + 1
	}
	outputs := len(l.scores)
	if outputs > 1 {
		square *= 2 // two classes' weights move
	}
	step := l.config.Rate * weight
	if l.config.Rule == PassiveAggressive {
		step = min(step, (l.config.Margin-gap)/square)
	} else if outputs == 1 {
		step *= 2 // |d − y|
	}
	if !l.grow(step, gap, square) {
		return false
	}
	if l.pocket != nil {
		l.pocket.endRun(l.raw)
	}
	if l.space.supports != nil {
		x = l.direction(x, input.Values)
	}
	if outputs == 1 {
		l.move(0, math.Copysign(step, float64(row.Class-rival)), &x)
	} else {
		l.move(row.Class, step, &x)
		l.move(rival, -step, &x)
	}
	l.counts.Updates++
	return true
}

// grow accounts for a coming step in ‖raw‖², unless that overflows.
func (l *Learner) grow(step, gap, square float64) bool {
	growth := float64(step * (2*gap + float64(step*square)))
	if !finite(growth) {
		return false
	}
	if l.square += growth; l.square > l.peak {
		l.peak = l.square
	}
	return true
}

func (l *Learner) move(output int, step float64, x *Vector) {
	l.raw.add(len(l.scores), output, step, x)
	if l.sums != nil {
		l.sums.add(len(l.scores), output, step*float64(l.counts.Rows), x)
	}
}

// modelWeights returns the weights that the rule predicts with. They may share the learner's memory.
func (l *Learner) modelWeights() weights {
	switch {
	case l.pocket != nil:
		return l.pocket.choose(l.raw)
	case l.sums != nil:
		mean := make(weights, len(l.raw))
		for i, w := range l.raw {
			mean[i] = w - l.sums[i]/float64(max(1, l.counts.Rows))
		}
		return mean
	}
	return l.raw
}

func (l *Learner) clone() *Learner {
	c := blank(l.config)
	c.space, c.counts = l.space.clone(), l.counts
	c.raw, c.sums = slices.Clone(l.raw), slices.Clone(l.sums)
	if p := l.pocket; p != nil {
		c.pocket = &pocket{best: slices.Clone(p.best), record: p.record, run: p.run}
	}
	if l.recent != nil {
		c.recent.entries = slices.Clone(l.recent.entries)
	}
	return c
}
