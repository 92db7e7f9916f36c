package cpu

// Pool adds up the gradients of equal trainers in several processes, between Gradient and Update.
type Pool struct {
	trainer *Trainer
	sum     func([]float32) error
	sparse  []*group
	// Of a row-sparse gradient, only the rows that some trainer used are sent. The marks find those.
	marks, packed []float32
}

// NewPool takes the function that replaces each value by its sum over the processes.
func (t *Trainer) NewPool(sum func([]float32) error) *Pool {
	p := &Pool{trainer: t, sum: sum}
	for i := range t.groups {
		if g := &t.groups[i]; g.used != nil {
			p.sparse, p.marks = append(p.sparse, g), append(p.marks, make([]float32, len(g.used.has))...)
		}
	}
	return p
}

// Abstain stands in for Gradient in a process that has no rows for this step.
func (p *Pool) Abstain() {
	clear(p.trainer.all.Gradients)
	for _, g := range p.sparse {
		clear(g.used.has)
		g.used.list = g.used.list[:0]
	}
}

// Add replaces the trainer's gradient by the sum of all.
func (p *Pool) Add() error {
	if len(p.sparse) == 0 {
		return p.sum(p.trainer.all.Gradients)
	}
	if err := p.uniteRows(); err != nil {
		return err
	}
	p.packed = p.packed[:0]
	p.eachRun(func(run []float32) { p.packed = append(p.packed, run...) })
	err, rest := p.sum(p.packed), p.packed
	p.eachRun(func(run []float32) { rest = rest[copy(run, rest):] })
	return err
}

func (p *Pool) uniteRows() error {
	clear(p.marks)
	marks := p.marks
	for _, g := range p.sparse {
		for _, row := range g.used.list {
			marks[row] = 1
		}
		marks = marks[len(g.used.has):]
	}
	if err := p.sum(p.marks); err != nil {
		return err
	}
	marks = p.marks
	for _, g := range p.sparse {
		g.used.list = g.used.list[:0]
		for row := range g.used.has {
			if marks[row] > 0 {
				g.used.has[row], g.used.list = true, append(g.used.list, int32(row))
			}
		}
		marks = marks[len(g.used.has):]
	}
	return nil
}

// eachRun visits the parts of the gradient that Update reads.
func (p *Pool) eachRun(visit func([]float32)) {
	for i := range p.trainer.groups {
		g := &p.trainer.groups[i]
		if g.used == nil {
			visit(g.moving.Gradients)
			continue
		}
		for _, row := range g.used.list {
			visit(g.moving.Gradients[int(row)*g.width:][:g.width])
		}
	}
}
