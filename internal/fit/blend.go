package fit

import (
	"math"
	"slices"
)

const (
	// blendValues bounds the held-out outputs, for each variant, that the shares are fitted on.
	blendValues = 1 << 14
	blendRounds = 16
	// blendCaution is how many rows' worth of evidence it takes to move the shares far from equal.
	blendCaution = 60
)

// blend weighs the members, and returns their shares and the outputs on each split's validation rows.
func (r *run) blend() (shares []float64, heldOut [][]float32, err error) {
	group := r.job.Recipe.groupSize()
	byVariant := slices.Repeat([]float64{1 / float64(group)}, group)
	if group > 1 && r.learners[0].validation != nil {
		sample, err := r.sampleHeldOut(group)
		if err != nil {
			return nil, nil, err
		}
		byVariant = sample.bestShares(byVariant)
	}
	for i := range r.learners {
		variant := i % group
		shares = append(shares, byVariant[variant]/float64(ceilDiv(len(r.learners)-variant, group)))
	}
	for learners := range slices.Chunk(r.learners, group) {
		outputs, present := make([]float32, len(learners[0].heldOut)), normalized(byVariant[:len(learners)])
		for variant, l := range learners {
			for i, output := range l.heldOut {
				outputs[i] += float32(present[variant]) * output
			}
		}
		heldOut = append(heldOut, outputs)
	}
	return shares, heldOut, nil
}

func normalized(shares []float64) []float64 {
	total := 0.0
	for _, share := range shares {
		total += share
	}
	shares = slices.Clone(shares)
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// heldOutSample holds validation rows that every variant has answered.
type heldOutSample struct {
	job              *Job
	outputs          [][]float32 // by variant
	targets, weights []float32
}

func (r *run) sampleHeldOut(group int) (*heldOutSample, error) {
	s := &heldOutSample{job: r.job, outputs: make([][]float32, group)}
	width, groups := r.job.outputs(), len(r.learners)/group
	for learners := range slices.Chunk(r.learners[:groups*group], group) {
		first := learners[0]
		if first.validation == nil {
			continue
		}
		if err := first.validation.Seek(Position{}); err != nil {
			return nil, err
		}
		// Every so many rows are taken, since a table may be sorted.
		rows, batch := first.Validation.Rows(), &first.scorer.batch
		stride := ceilDiv(rows, ceilDiv(blendValues, width*groups))
		for row := range rows {
			if row%scorerRows == 0 {
				if err := first.validation.Read(batch, min(scorerRows, rows-row)); err != nil {
					return nil, err
				}
			}
			if i := row % scorerRows; row%stride == 0 {
				s.weights = append(s.weights, batch.Weights[i])
				s.targets = append(s.targets, batch.Targets[i*r.job.targets():][:r.job.targets()]...)
				for variant, l := range learners {
					s.outputs[variant] = append(s.outputs[variant], l.heldOut[row*width:][:width]...)
				}
			}
		}
	}
	return s, nil
}

// bestShares descends by multiplying, which keeps the shares positive. A step that does not help is halved.
func (s *heldOutSample) bestShares(shares []float64) []float64 {
	best, slopes := s.objective(shares)
	step := 4.0
	for range blendRounds {
		tried := make([]float64, len(shares))
		for variant, share := range shares {
			tried[variant] = share * math.Exp(-step*(slopes[variant]-slices.Min(slopes)))
		}
		tried = normalized(tried)
		if value, newSlopes := s.objective(tried); value < best {
			shares, best, slopes = tried, value, newSlopes
		} else {
			step /= 2
		}
	}
	return shares
}

// objective is the logarithm of the blend's loss, plus a penalty on the shares' distance from equal.
func (s *heldOutSample) objective(shares []float64) (value float64, slopes []float64) {
	width, targetWidth := s.job.outputs(), s.job.targets()
	outputs, outputSlopes, targets := make([]float64, width), make([]float64, width), make([]float64, targetWidth)
	total, slopes := 1e-300, make([]float64, len(shares))
	for row, weight := range s.weights {
		clear(outputs)
		for variant, share := range shares {
			for j, output := range s.outputs[variant][row*width:][:width] {
				outputs[j] += share * float64(output)
			}
		}
		for j := range targets {
			targets[j] = float64(s.targets[row*targetWidth+j])
		}
		total += float64(weight) * s.job.rowLoss(outputSlopes, outputs, targets)
		for variant := range shares {
			for j, output := range s.outputs[variant][row*width:][:width] {
				slopes[variant] += float64(weight*output) * outputSlopes[j]
			}
		}
	}
	value, caution := math.Log(total), blendCaution/float64(len(s.weights))
	for variant, share := range shares {
		distance := math.Log(share * float64(len(shares)))
		value += caution * share * distance
		slopes[variant] = slopes[variant]/total + caution*distance
	}
	return value, slopes
}

// rowLoss sums the heads' losses on one row, and writes the derivatives to slopes.
func (j *Job) rowLoss(slopes, outputs, targets []float64) (total float64) {
	for _, head := range j.Heads {
		total += head.Loss.Row(slopes[:head.Width], outputs[:head.Width], targets)
		slopes, outputs, targets = slopes[head.Width:], outputs[head.Width:], targets[head.Loss.TargetWidth(head.Width):]
	}
	return total
}
