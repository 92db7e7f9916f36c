package linear

import "slices"

const (
	maxFinalists       = 32
	maxFinalistWeights = 1 << 24 // wide models get fewer finalists
)

// A pocket keeps the best weights so far. A run is the weight of the rows answered rightly since the last update.
type pocket struct {
	best        weights
	record, run float64

	// With the ratchet on, a long run only makes its weights a finalist, to be judged on all rows after the epoch.
	ratchet   bool
	finalists []finalist
}

type finalist struct {
	weights weights
	run     float64
}

func (p *pocket) choose(raw weights) weights {
	if p.run > p.record && !p.ratchet {
		return raw
	}
	return p.best
}

// endRun is called just before raw changes.
func (p *pocket) endRun(raw weights) {
	if p.ratchet {
		p.nominate(raw)
	} else if p.run > p.record {
		copy(p.best, raw)
	}
	p.record, p.run = max(p.record, p.run), 0
}

func (p *pocket) nominate(raw weights) {
	if len(p.finalists) < min(maxFinalists, max(1, maxFinalistWeights/len(raw))) {
		p.finalists = append(p.finalists, finalist{slices.Clone(raw), p.run})
		return
	}
	weakest := &p.finalists[0]
	for i := range p.finalists {
		if p.finalists[i].run < weakest.run {
			weakest = &p.finalists[i]
		}
	}
	if p.run > weakest.run {
		*weakest = finalist{append(weakest.weights[:0], raw...), p.run}
	}
}

// judgeFinalists pockets whichever has the least error on the rows: the holder, a finalist or the latest weights.
func (l *Learner) judgeFinalists(rows pass) error {
	p := l.pocket
	field := []weights{p.best, l.raw}
	for _, f := range p.finalists {
		field = append(field, f.weights.widened(len(l.raw)))
	}
	errs := make([]float64, len(field))
	_, err := rows(func(row *Row) (bool, *InputError) {
		weight, err := l.config.weigh(row)
		if err != nil {
			return false, err
		}
		input, err := l.admit(row.X)
		if err != nil {
			return false, err
		}
		for i, w := range field {
			if !w.score(l.scores, &input) || winner(l.scores) != row.Class {
				errs[i] += weight
			}
		}
		return true, nil
	})
	if err != nil {
		return err
	}
	chosen := slices.Index(errs, slices.Min(errs))
	if errs[1] == errs[chosen] {
		chosen = 1 // among equals, the latest weights have met the margin most often
	}
	copy(p.best, field[chosen])
	p.record, p.finalists = max(p.record, p.run), nil
	return nil
}
