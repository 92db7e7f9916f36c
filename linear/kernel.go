package linear

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
)

// A Kernel makes the score Σ αᵢ·k(xᵢ, x) + b, over the rows xᵢ that caused updates: the support vectors. They are part
// of the model, and of its stored state.
type Kernel struct {
	// Degree above 0 chooses the polynomial (γ·x·y + 1)^Degree; 0 chooses the radial basis function exp(−γ‖x − y‖²).
	Degree int `json:"degree"`
	// Gamma is γ. 0 means 1 for a polynomial, and otherwise 1 over the number of values in the first row.
	Gamma float64 `json:"gamma"`
	// Budget is the most support vectors; 0 means 1,000. To make room, the one that matters least is projected onto
	// the one most like it.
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
}

// listed returns x with explicit, rising indices.
func listed(x Vector) Vector {
	if !x.dense() {
		return x.ordered()
	}
	if n := len(x.Values); n <= len(counting()) {
		return Vector{Indices: counting()[:n], Values: x.Values}
	}
	return Vector{Indices: upTo(len(x.Values)), Values: x.Values}
}

// counting spares most dense rows an allocation.
var counting = sync.OnceValue(func() []int32 { return upTo(4096) })

func upTo(n int) []int32 {
	indices := make([]int32, n)
	for i := range indices {
		indices[i] = int32(i)
	}
	return indices
}

func (k *Kernel) chooseGamma(first Vector) {
	if k.Degree > 0 {
		k.Gamma = 1
	} else {
		k.Gamma = 1 / float64(max(1, len(first.Values)))
	}
}

func (k *Kernel) between(a, b Vector) float64 {
	product, distance := compare(a, b)
	if k.Degree == 0 {
		return math.Exp(-k.Gamma * distance)
	}
	base, power := float64(k.Gamma*product)+1, 1.0
	for range k.Degree {
		power *= base
	}
	return power
}

// compare returns a·b and ‖a − b‖², the second from differences, since expanding it cancels far from the origin.
func compare(a, b Vector) (product, distance float64) {
	if n := len(a.Values); n > 0 && n == len(b.Values) && int(a.Indices[n-1]) == n-1 && int(b.Indices[n-1]) == n-1 {
		for i, p := range a.Values {
			q := b.Values[i]
			product += float64(p * q)
			distance += float64((p - q) * (p - q))
		}
		return product, distance
	}
	for i, j := 0, 0; i < len(a.Values) || j < len(b.Values); {
		inA := j == len(b.Values) || i < len(a.Values) && a.Indices[i] <= b.Indices[j]
		inB := i == len(a.Values) || j < len(b.Values) && b.Indices[j] <= a.Indices[i]
		var p, q float64
		if inA {
			p = a.Values[i]
			i++
		}
		if inB {
			q = b.Values[j]
			j++
		}
		product += float64(p * q)
		distance += float64((p - q) * (p - q))
	}
	return product, distance
}

func (s *supports) evaluate(dst []float64, x Vector) {
	for i, v := range s.vectors {
		dst[i] = s.between(v, x)
	}
}

// enlist makes x a support vector, if it is not one yet, and returns its place.
func (l *Learner) enlist(x Vector) int {
	s := l.space.supports
	place := slices.IndexFunc(s.vectors, func(v Vector) bool {
		return slices.Equal(v.Values, x.Values) && slices.Equal(v.Indices, x.Indices)
	})
	if place >= 0 {
		return place
	}
	if len(s.vectors) == s.Budget {
		l.evict()
	}
	s.vectors = append(s.vectors, x.clone())
	l.resize()
	return len(s.vectors) - 1
}

// evict removes the support vector with the least ‖α‖²·k(x, x), the oldest among equals, and hands its coefficients to
// the vector that can best stand in for it.
func (l *Learner) evict() {
	s, outputs := l.space.supports, l.config.outputs()
	at := func(w weights, place int) []float64 { return w[(place+1)*outputs:][:outputs] }
	own := make([]float64, len(s.vectors))
	victim, least := 0, math.Inf(1)
	for i, v := range s.vectors {
		own[i] = s.between(v, v)
		if size := dot(at(l.raw, i), at(l.raw, i)) * own[i]; size < least {
			victim, least = i, size
		}
	}
	heir, share, closest := victim, 0.0, 0.0
	for i, v := range s.vectors {
		if k := s.between(v, s.vectors[victim]); i != victim && k/own[i]*k > closest {
			heir, share, closest = i, k/own[i], k/own[i]*k
		}
	}
	for _, w := range []*weights{&l.raw, &l.sums} {
		if *w != nil {
			addScaled(at(*w, heir), share, at(*w, victim))
			*w = slices.Delete(*w, (victim+1)*outputs, (victim+2)*outputs)
		}
	}
	s.vectors = slices.Delete(s.vectors, victim, victim+1)
}
