package linear

import "math"

// weights holds one bias for each output, then each feature's weight for each output, so a new feature is an append.
// Two classes share one output.
//
// Products are wrapped in float64(), which forbids fused multiply-adds: every machine then rounds alike.
type weights []float64

// score sets dst to each output's w·x + b. It reports false if x does not fit or a score is not finite, which is also
// how a value that is not finite shows: sound rows need no separate check.
func (w weights) score(dst []float64, x *Vector) bool {
	outputs := len(dst)
	if x.dense() {
		if (len(x.Values)+1)*outputs != len(w) {
			return false
		}
	} else if len(x.Indices) != len(x.Values) {
		return false
	}
	if outputs > 1 {
		return w.scoreMany(dst, x)
	}
	if x.dense() {
		dst[0] = dot(w[1:], x.Values) + w[0]
	} else {
		dst[0] = sparseDot(w[1:], x.Indices, x.Values) + w[0]
	}
	return finite(dst[0])
}

func (w weights) scoreMany(dst []float64, x *Vector) bool {
	outputs := len(dst)
	features := len(w)/outputs - 1
	if x.dense() {
		w.scoreDense(dst, x.Values)
		return allFinite(dst)
	}
	clear(dst)
	for i, v := range x.Values {
		j := int(x.Indices[i])
		if j < 0 || j >= features {
			return false
		}
		addScaled(dst, v, w[(j+1)*outputs:][:outputs])
	}
	addScaled(dst, 1, w[:outputs])
	return allFinite(dst)
}

// scoreDense keeps four outputs' sums in registers at a time. Each adds up in the order of the features.
func (w weights) scoreDense(dst, x []float64) {
	outputs, k := len(dst), 0
	for ; k+4 <= outputs; k += 4 {
		var s0, s1, s2, s3 float64
		for j, v := range x {
			p := (*[4]float64)(w[(j+1)*outputs+k:])
			s0, s1, s2, s3 = s0+float64(v*p[0]), s1+float64(v*p[1]), s2+float64(v*p[2]), s3+float64(v*p[3])
		}
		dst[k], dst[k+1], dst[k+2], dst[k+3] = s0+w[k], s1+w[k+1], s2+w[k+2], s3+w[k+3]
	}
	for ; k < outputs; k++ {
		sum := 0.0
		for j, v := range x {
			sum += float64(v * w[(j+1)*outputs+k])
		}
		dst[k] = sum + w[k]
	}
}

// add moves one output by step·(x, 1).
func (w weights) add(outputs, output int, step float64, x *Vector) {
	w[output] += step
	if len(x.Values) == 0 {
		return
	}
	if outputs == 1 && x.dense() {
		addScaled(w[1:], step, x.Values)
		return
	}
	w = w[outputs+output:]
	if outputs == 1 {
		values := x.Values[:len(x.Indices)]
		for i, j := range x.Indices {
			w[j] += float64(step * values[i])
		}
		return
	}
	if x.dense() {
		for j, v := range x.Values {
			w[j*outputs] += float64(step * v)
		}
	}
	for i, j := range x.Indices {
		w[int(j)*outputs] += float64(step * x.Values[i])
	}
}

// widened returns w with zeros appended up to the given length.
func (w weights) widened(length int) weights {
	return append(w, make(weights, length-len(w))...)
}

// spread returns the weights of a wider space, with feature j at places[j]. It keeps nil.
func (w weights) spread(outputs, features int, places []int32) weights {
	if w == nil {
		return nil
	}
	wide := make(weights, (features+1)*outputs)
	copy(wide, w[:outputs])
	for j, place := range places {
		copy(wide[(int(place)+1)*outputs:], w[(j+1)*outputs:][:outputs])
	}
	return wide
}

// dot adds short vectors from left to right, as one would by hand, and long ones in four lanes.
func dot(a, b []float64) float64 {
	b = b[:len(a)]
	var s0, s1, s2, s3 float64
	i := 0
	for ; i+8 <= len(a); i += 8 {
		p, q := (*[8]float64)(a[i:i+8]), (*[8]float64)(b[i:i+8])
		s0 += float64(p[0]*q[0]) + float64(p[4]*q[4])
		s1 += float64(p[1]*q[1]) + float64(p[5]*q[5])
		s2 += float64(p[2]*q[2]) + float64(p[6]*q[6])
		s3 += float64(p[3]*q[3]) + float64(p[7]*q[7])
	}
	sum := (s0 + s1) + (s2 + s3)
	for ; i < len(a); i++ {
		sum += float64(a[i] * b[i])
	}
	return sum
}

// sparseDot adds four products at a time. It returns NaN for an index outside w.
func sparseDot(w []float64, indices []int32, values []float64) float64 {
	values = values[:len(indices)]
	sum, n := 0.0, uint(len(w))
	i := 0
	for ; i+4 <= len(indices); i += 4 {
		j, v := (*[4]int32)(indices[i:i+4]), (*[4]float64)(values[i:i+4])
		a, b, c, d := uint(j[0]), uint(j[1]), uint(j[2]), uint(j[3])
		if a >= n || b >= n || c >= n || d >= n {
			return math.NaN()
		}
		sum += (float64(w[a]*v[0]) + float64(w[b]*v[1])) + (float64(w[c]*v[2]) + float64(w[d]*v[3]))
	}
	tail := 0.0
	for ; i < len(indices); i++ {
		if uint(indices[i]) >= n {
			return math.NaN()
		}
		tail += float64(w[indices[i]] * values[i])
	}
	return sum + tail
}

func addScaled(dst []float64, step float64, x []float64) {
	dst = dst[:len(x)]
	for i, v := range x {
		dst[i] += float64(step * v)
	}
}

// winner is the class that the scores choose: sign(0) = +1, and of equal scores the first.
func winner(scores []float64) int {
	if len(scores) == 1 {
		if scores[0] >= 0 {
			return 1
		}
		return 0
	}
	best := 0
	for k, s := range scores {
		if s > scores[best] {
			best = k
		}
	}
	return best
}

// lead returns the strongest class other than the given one, and how far the given one is ahead of it.
func lead(scores []float64, class int) (rival int, gap float64) {
	if len(scores) == 1 {
		return 1 - class, float64(2*class-1) * scores[0]
	}
	rival = -1
	for k, s := range scores {
		if k != class && (rival < 0 || s > scores[rival]) {
			rival = k
		}
	}
	return rival, scores[class] - scores[rival]
}
