package linear

import (
	"cmp"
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
	if err := m.Score(scores, x); err != nil {
		return Prediction{}, err
	}
	p := Prediction{Class: winner(scores), Scores: scores}
	if config.hasProbabilities() {
		p.Probabilities = make([]float64, config.Classes)
		softmax(spread(p.Probabilities, scores), m.Slope())
	}
	return p, nil
}

// Score writes [Prediction.Scores] to dst, which must have their length. It does not allocate for ordinary rows.
func (m *Model) Score(dst []float64, x Vector) error {
	if want := m.frozen.config.outputs(); len(dst) != want {
		return fmt.Errorf("linear: room for %d scores, but the model has %d", len(dst), want)
	}
	if err := m.frozen.space.score(dst, m.weights, x); err != nil {
		return err
	}
	return nil
}

// Slope returns the factor that turns the scores into log-odds, or 0 if the model has no probabilities.
func (m *Model) Slope() float64 {
	if !m.frozen.config.hasProbabilities() {
		return 0
	}
	return cmp.Or(m.calibration.Slope, 1) // no row has had a score other than 0 yet
}

// Renumber returns the same model over a wider set of features, in which its feature j is places[j].
// The places must rise. The other features have no weight yet.
func (m *Model) Renumber(features int, places []int32) (*Model, error) {
	l := m.frozen.clone()
	outputs, n := l.config.outputs(), len(places)
	if n != l.space.features || !rising(places) || features < n || n > 0 && (places[0] < 0 || int(places[n-1]) >= features) {
		return nil, fmt.Errorf("linear: each of the %d features needs a place below %d, in rising order", l.space.features, features)
	}
	if features > maxWeights/outputs {
		return nil, fmt.Errorf("linear: %d features, and the limit is %d", features, maxWeights/outputs)
	}
	l.space.renumber(features, places)
	if !l.space.mapped() {
		l.raw, l.sums = l.raw.spread(outputs, features, places), l.sums.spread(outputs, features, places)
		if l.pocket != nil {
			l.pocket.best = l.pocket.best.spread(outputs, features, places)
		}
	}
	return freeze(l, m.calibration), nil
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
