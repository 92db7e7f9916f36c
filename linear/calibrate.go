package linear

import (
	"math"
	"slices"
)

const (
	recentRows   = 2048
	recentScores = 1 << 20 // very many classes get fewer rows

	// The slope's range, for scores whose typical size is 1.
	leastSlope, greatestSlope = 1e-6, 1e6
)

// A calibration turns scores into probabilities: softmax(Slope·(scores + Shifts)).
type calibration struct {
	Slope  float64   `json:"slope"`
	Shifts []float64 `json:"shifts,omitempty"`
}

// A scoreLog holds, for each of some rows, its class, its weight and its scores.
type scoreLog struct {
	outputs int
	entries []float64
}

func (s *scoreLog) stride() int   { return s.outputs + 2 }
func (s *scoreLog) capacity() int { return min(recentRows, recentScores/s.outputs) }

func (s *scoreLog) add(scores []float64, class int, weight float64) {
	s.entries = append(append(s.entries, float64(class), weight), scores...)
}

// keep records the row of the given number, over the oldest once the log is full.
func (s *scoreLog) keep(row int64, scores []float64, class int, weight float64) {
	at := int(row%int64(s.capacity())) * s.stride()
	if at == len(s.entries) {
		s.add(scores, class, weight)
		return
	}
	s.entries[at], s.entries[at+1] = float64(class), weight
	copy(s.entries[at+2:], scores)
}

// spread sets dst to a score for each class: of two, the first has 0.
func spread(dst, scores []float64) []float64 {
	dst[0] = 0
	copy(dst[len(dst)-len(scores):], scores)
	return dst
}

// softmax replaces the scores with softmax(slope·scores).
func softmax(scores []float64, slope float64) {
	top, sum := slices.Max(scores), 0.0
	for k, s := range scores {
		scores[k] = math.Exp(slope * max(s-top, -math.MaxFloat64))
		sum += scores[k]
	}
	for k := range scores {
		scores[k] /= sum
	}
}

// calibrate minimises the log loss, which is convex, by turns in the slope and, if asked, the intercepts.
func (s *scoreLog) calibrate(shift bool) calibration {
	f := newPlattFit(s)
	if f.scale == 0 {
		return calibration{}
	}
	slope := f.bestSlope(1)
	if !shift {
		return calibration{Slope: slope / f.scale}
	}
	f.centre()
	for range 200 {
		slope = f.bestSlope(slope)
		if f.improveIntercepts(slope) < 1e-7 {
			break
		}
	}
	shifts := make([]float64, f.classes)
	for k := range shifts {
		shifts[k] = (f.intercepts[k]/slope - f.means[k]) * f.scale
	}
	if s.outputs == 1 {
		shifts = []float64{shifts[1] - shifts[0]}
	}
	if !allFinite(shifts) {
		shifts = nil
	}
	return calibration{Slope: slope / f.scale, Shifts: shifts}
}

// plattFit is the data of one calibration, with scores divided by their mean size.
type plattFit struct {
	classes           int
	scale             float64
	scores, targets   []float64 // rows by classes
	weights           []float64 // summing to 1
	means, intercepts []float64
}

func newPlattFit(log *scoreLog) *plattFit {
	classes, rows := max(2, log.outputs), len(log.entries)/log.stride()
	f := &plattFit{
		classes: classes, scores: make([]float64, rows*classes), targets: make([]float64, rows*classes),
		means: make([]float64, classes), intercepts: make([]float64, classes),
	}
	counts, meanWeight := make([]float64, classes), 0.0
	for entry := range slices.Chunk(log.entries, log.stride()) {
		counts[int(entry[0])]++
		meanWeight += entry[1] / float64(rows)
		for _, s := range entry[2:] {
			f.scale += math.Abs(s) / float64(rows*log.outputs)
		}
	}
	if !finite(greatestSlope / f.scale) {
		return &plattFit{}
	}
	for i := range rows {
		entry := log.entries[i*log.stride():][:log.stride()]
		class := int(entry[0])
		f.weights = append(f.weights, entry[1]/meanWeight/float64(rows))
		scores, targets := spread(f.scores[i*classes:][:classes], entry[2:]), f.targets[i*classes:][:classes]
		// Platt's soft targets keep the slope finite when every row is right.
		doubt := 1 / (counts[class] + 2)
		for k := range scores {
			scores[k] /= f.scale
			targets[k] = doubt / float64(classes-1)
		}
		targets[class] = 1 - doubt
	}
	return f
}

// centre takes each class's mean from its scores, which lets slope and intercepts settle independently.
func (f *plattFit) centre() {
	for i, weight := range f.weights {
		addScaled(f.means, weight, f.scores[i*f.classes:][:f.classes])
	}
	for scores := range slices.Chunk(f.scores, f.classes) {
		addScaled(scores, -1, f.means)
	}
}

// each calls visit with every row's probabilities.
func (f *plattFit) each(slope float64, visit func(weight float64, scores, targets, p []float64)) {
	p := make([]float64, f.classes)
	for i, weight := range f.weights {
		scores := f.scores[i*f.classes:][:f.classes]
		copy(p, f.intercepts)
		addScaled(p, slope, scores)
		softmax(p, 1)
		visit(weight, scores, f.targets[i*f.classes:][:f.classes], p)
	}
}

// bestSlope is Newton's method, inside a bracket that it halves whenever a step would leave it.
func (f *plattFit) bestSlope(slope float64) float64 {
	low, high := leastSlope, greatestSlope
	for range 100 {
		var gradient, curvature float64
		f.each(slope, func(weight float64, scores, targets, p []float64) {
			mean := dot(p, scores)
			gradient += weight * (mean - dot(targets, scores))
			for k, s := range scores {
				curvature += weight * p[k] * (s - mean) * (s - mean)
			}
		})
		if gradient > 0 {
			high = slope
		} else {
			low = slope
		}
		next := slope - gradient/curvature
		if !(next >= low && next <= high) {
			next = math.Sqrt(low * high)
		}
		if math.Abs(next-slope) < 1e-8*slope {
			return next
		}
		slope = next
	}
	return slope
}

// improveIntercepts scales each class's odds towards its share of the targets, and returns the largest change.
func (f *plattFit) improveIntercepts(slope float64) (change float64) {
	want, have := make([]float64, f.classes), make([]float64, f.classes)
	f.each(slope, func(weight float64, _, targets, p []float64) {
		addScaled(want, weight, targets)
		addScaled(have, weight, p)
	})
	for k := range want {
		step := min(math.Log(want[k]/have[k]), 10)
		f.intercepts[k] += step
		change = max(change, math.Abs(step))
	}
	return change
}
