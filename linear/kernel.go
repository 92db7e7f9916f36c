package linear

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// A Kernel makes the score Σ αᵢ·k(xᵢ, x) + b, over the rows xᵢ that caused updates: the support vectors. They are part
// of the model, and of its stored state.
type Kernel struct {
	// Degree above 0 chooses the polynomial (γ·x·y + 1)^Degree; 0 chooses the radial basis function exp(−γ‖x − y‖²).
	Degree int `json:"degree"`
	// Gamma is γ. 0 means 1 for a polynomial, and otherwise 1 over the number of values in the first row.
	Gamma float64 `json:"gamma"`
	// Budget is the most support vectors; 0 means 1,000. Once there are that many, a row's update is projected onto
	// the one that is most like it.
	Budget int `json:"budget"`
}

const maxDegree = 64

func (k Kernel) resolved(outputs int) (*Kernel, error) {
	k.Budget = cmp.Or(k.Budget, 1000)
	switch {
	case k.Degree < 0 || k.Degree > maxDegree:
		return nil, fmt.Errorf("the kernel's degree %d must be 0 to %d", k.Degree, maxDegree)
	case k.Gamma != 0 && !positive(k.Gamma):
		return nil, fmt.Errorf("the kernel's gamma %v must be above 0", k.Gamma)
	case k.Budget < 2 || k.Budget > maxWeights/outputs:
		return nil, fmt.Errorf("the budget of %d support vectors must be 2 to %d", k.Budget, maxWeights/outputs)
	}
	return &k, nil
}

// supports holds the support vectors, each with its indices listed in rising order. A vector is never changed in
// place, so clones share them.
type supports struct {
	Kernel
	vectors []Vector
	squares []float64 // of their lengths
}

func (s *supports) add(x Vector) {
	s.vectors, s.squares = append(s.vectors, x), append(s.squares, dot(x.Values, x.Values))
}

// listed returns a copy of x with explicit, rising indices.
func listed(x Vector) Vector {
	if !x.dense() {
		return x.ordered().clone()
	}
	var out Vector
	for j, v := range x.Values {
		out.push(j, v)
	}
	return out
}

func (k *Kernel) chooseGamma(first Vector) {
	if k.Degree > 0 {
		k.Gamma = 1
	} else {
		k.Gamma = 1 / float64(max(1, len(first.Values)))
	}
}

func (k *Kernel) polynomial(product float64) float64 {
	base, power := float64(k.Gamma*product)+1, 1.0
	for range k.Degree {
		power *= base
	}
	return power
}

// own returns k(x, x), given ‖x‖².
func (k *Kernel) own(square float64) float64 {
	if k.Degree == 0 {
		return 1
	}
	return k.polynomial(square)
}

// evaluate sets dst to each support vector's kernel with an ordered x, which is also given in full.
func (s *supports) evaluate(dst []float64, x Vector, full []float64) {
	square := dot(x.Values, x.Values)
	for i, v := range s.vectors {
		product := sparseDot(full, v.Indices, v.Values)
		if s.Degree > 0 {
			dst[i] = s.polynomial(product)
			continue
		}
		distance := square + s.squares[i] - 2*product
		if !(distance > 1e-4*square) { // too much has cancelled, as it does far from the origin
			distance = squaredDistance(v, x)
		}
		dst[i] = math.Exp(-s.Gamma * distance)
	}
}

// squaredDistance takes ordered vectors.
func squaredDistance(a, b Vector) (sum float64) {
	for i, j := 0, 0; i < len(a.Values) || j < len(b.Values); {
		inA := j == len(b.Values) || i < len(a.Values) && a.feature(i) <= b.feature(j)
		inB := i == len(a.Values) || j < len(b.Values) && b.feature(j) <= a.feature(i)
		var difference float64
		if inA {
			difference = a.Values[i]
			i++
		}
		if inB {
			difference -= b.Values[j]
			j++
		}
		sum += float64(difference * difference)
	}
	return sum
}

// direction returns what an update on x adds to the coefficients, given x's kernel with each support vector.
// While there is room, x becomes one of them.
func (l *Learner) direction(x Vector, kernels []float64) Vector {
	s := l.space.supports
	x = listed(x)
	place, share := slices.IndexFunc(s.vectors, func(v Vector) bool {
		return slices.Equal(v.Values, x.Values) && slices.Equal(v.Indices, x.Indices)
	}), 1.0
	switch {
	case place >= 0:
	case len(s.vectors) < s.Budget:
		place = len(s.vectors)
		s.add(x)
		l.resize()
	default:
		place, share = s.nearest(kernels)
	}
	return Vector{Indices: []int32{int32(place)}, Values: []float64{share}}
}

// nearest returns the support vector onto which a row has the longest projection, and how many of it that is.
func (s *supports) nearest(kernels []float64) (place int, share float64) {
	longest := 0.0
	for i, k := range kernels {
		if own := s.own(s.squares[i]); k/own*k > longest {
			place, share, longest = i, k/own, k/own*k
		}
	}
	return place, share
}
