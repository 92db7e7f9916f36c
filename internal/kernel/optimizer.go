package kernel

import "math"

// Moving is a run of weights with what an optimiser keeps beside them, all of one length.
type Moving struct {
	Weights, Gradients []float32
	// First is Adam's first moment, or the last change under SGD.
	First []float32
	// Second is Adam's second moment; SGD has none.
	Second []float32
	// Average is a moving average of the weights; it may be nil.
	Average []float32
}

// Range returns the part from one element up to, but without, another.
func (m Moving) Range(from, to int) Moving {
	part := func(s []float32) []float32 {
		if s == nil {
			return nil
		}
		return s[from:to]
	}
	return Moving{part(m.Weights), part(m.Gradients), part(m.First), part(m.Second), part(m.Average)}
}

// Step holds the coefficients of one optimiser step. With g = gradient + Penalty·w:
//
//	Adam:  first += (1−Momentum)(g − first);  second += (1−Memory)(g² − second)
//	       w = Keep·w − Rate·first / (√second + Epsilon)
//	SGD:   first = Momentum·first − Rate·g
//	       w = Keep·w + first, or with Nesterov  w = Keep·w + Momentum·first − Rate·g
//	both:  average += Follow·(w − average)
type Step struct {
	Rate, Momentum, Memory, Epsilon float32
	Keep, Penalty, Follow           float32
	Nesterov                        bool
}

type update struct {
	moving Moving
	step   Step
}

// Adam takes a step of Adam, weight decay and averaging in one pass.
func (c *Core) Adam(m Moving, step *Step) {
	mustFit(len(m.Second) == len(m.Weights))
	c.move(c.tier.adam, m, step)
}

// SGD takes a step of gradient descent, weight decay and averaging in one pass.
func (c *Core) SGD(m Moving, step *Step) { c.move(c.tier.sgd, m, step) }

func (c *Core) move(run func(*update), m Moving, step *Step) {
	n := len(m.Weights)
	mustFit(len(m.Gradients) == n && len(m.First) == n && (m.Average == nil || len(m.Average) == n))
	raceRead(m.Gradients)
	raceWrite(m.Weights)
	raceWrite(m.First)
	raceWrite(m.Second)
	raceWrite(m.Average)
	c.update.step = *step
	for i := 0; i < n; i += elementsPerCall {
		c.update.moving = m.Range(i, min(i+elementsPerCall, n))
		run(&c.update)
	}
}

func adamGo(u *update) {
	m, s := u.moving, u.step
	for i, w := range m.Weights {
		g := m.Gradients[i] + s.Penalty*w
		m.First[i] = flush(g + s.Momentum*(m.First[i]-g))
		m.Second[i] = flush(g*g + s.Memory*(m.Second[i]-g*g))
		m.Weights[i] = flush(s.Keep*w - s.Rate*m.First[i]/(float32(math.Sqrt(float64(m.Second[i])))+s.Epsilon))
	}
	u.followGo()
}

func sgdGo(u *update) {
	m, s := u.moving, u.step
	for i, w := range m.Weights {
		descent := s.Rate * (m.Gradients[i] + s.Penalty*w)
		change := flush(s.Momentum*m.First[i] - descent)
		m.First[i] = change
		if s.Nesterov {
			change = s.Momentum*change - descent
		}
		m.Weights[i] = flush(s.Keep*w + change)
	}
	u.followGo()
}

func (u *update) followGo() {
	for i, average := range u.moving.Average {
		u.moving.Average[i] = flush(average + u.step.Follow*(u.moving.Weights[i]-average))
	}
}

// flush rounds a denormal number to zero, as FlushDenormals makes the assembly do. The moments of
// a dead unit decay into that range and stay there, where arithmetic can be a hundred times slower.
func flush(x float32) float32 {
	if math.Float32bits(x)&0x7f800000 == 0 {
		return 0
	}
	return x
}
