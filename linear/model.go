package linear

import (
	"errors"
	"fmt"
	"slices"
)

// A Model is a learner at one moment. It never changes, and is safe for concurrent use.
type Model struct {
	frozen      *Learner
	weights     weights
	calibration calibration
}

// A Prediction is a model's answer for one vector.
type Prediction struct {
	Class         int
	Scores        []float64 // w·x + b: one for two classes, otherwise one for each
	Probabilities []float64 // one for each class; nil unless the rule is Averaged or PassiveAggressive
}

// Model returns a copy of the learner that predicts. Its probabilities are fitted to the scores that the latest 2,048
// rows had just before they were learned. After several epochs over few rows those flatter it: see [Model.Calibrate].
func (l *Learner) Model() *Model {
	var c calibration
	if l.recent != nil {
		c = l.recent.calibrate(false)
	}
	return freeze(l.clone(), c)
}

func freeze(l *Learner, c calibration) *Model {
	w := l.modelWeights()
	if len(c.Shifts) > 0 {
		w = slices.Clone(w)
		addScaled(w, 1, c.Shifts)
	}
	return &Model{frozen: l, weights: w, calibration: c}
}

// Learner returns a new learner that carries on exactly where the model's own had got to.
func (m *Model) Learner() *Learner { return m.frozen.clone() }

// Counts returns the learner's totals at the time of the model.
func (m *Model) Counts() Counts { return m.frozen.counts }

// Config returns the settings with their defaults filled in, and the present number of features.
func (m *Model) Config() Config {
	l := m.frozen
	c := l.config
	c.Features, c.ClassWeights = l.space.features, slices.Clone(c.ClassWeights)
	if c.Kernel != nil {
		c.Kernel = new(l.space.supports.Kernel)
	}
	if c.Mark1 != nil {
		c.Mark1 = new(l.space.layer.Mark1)
	}
	return c
}

// Weights returns a copy of the weights and biases that the model predicts with: one set for two classes, otherwise
// one for each. A set has a weight for each feature, or for each support vector or Mark I unit.
func (m *Model) Weights() (weights [][]float64, biases []float64) {
	outputs := m.frozen.config.outputs()
	weights = make([][]float64, outputs)
	for output := range weights {
		weights[output] = make([]float64, m.frozen.space.size())
		for j := range weights[output] {
			weights[output][j] = m.weights[(j+1)*outputs+output]
		}
	}
	return weights, slices.Clone(m.weights[:outputs])
}

// Predict answers for x, or returns an [*InputError].
func (m *Model) Predict(x Vector) (Prediction, error) {
	config := &m.frozen.config
	scores := make([]float64, config.outputs())
	if err := m.frozen.space.score(scores, m.weights, x); err != nil {
		return Prediction{}, err
	}
	p := Prediction{Class: winner(scores), Scores: scores}
	if config.hasProbabilities() {
		p.Probabilities = make([]float64, config.Classes)
		softmax(spread(p.Probabilities, scores), m.calibration.Slope)
	}
	return p, nil
}

// Calibrate returns a model whose probabilities are fitted to the rows, which should be ones that it did not learn
// from, by Platt's method. The fit also moves the biases, so that the predicted class stays the most probable one.
// Row and class weights count as they do in learning. What the model's Learner carries on from is not changed.
func (m *Model) Calibrate(rows []Row) (*Model, error) {
	l := m.frozen
	if !l.config.hasProbabilities() {
		return nil, fmt.Errorf("linear: the %s rule has no probabilities: use averaged or passive-aggressive", l.config.Rule)
	}
	if len(rows) == 0 {
		return nil, errors.New("linear: there are no rows to calibrate on")
	}
	log := scoreLog{outputs: l.config.outputs()}
	w, scores := l.modelWeights(), make([]float64, log.outputs)
	for i := range rows {
		weight, err := l.config.weigh(&rows[i])
		if err == nil {
			err = l.space.score(scores, w, rows[i].X)
		}
		if err != nil {
			return nil, err.inRow(i)
		}
		log.add(scores, rows[i].Class, weight)
	}
	return freeze(l, log.calibrate(true)), nil
}
