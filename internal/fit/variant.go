package fit

import (
	"cmp"

	"github.com/perceptron/perceptron/internal/graph"
)

// A Variant is a kind of member. Members that differ in kind make different mistakes, so their
// average gains more than that of equals.
type Variant struct {
	// Activation gives way to the recipe's, if that is set.
	Activation graph.Function `json:"activation"`
	// Gated multiplies the second hidden layer by a linear one of the same inputs.
	Gated bool `json:"gated,omitempty"`
	// WaveSpread is the deviation of the waves' starting frequencies. At 0 there are no waves.
	WaveSpread float64 `json:"wave_spread,omitempty"`
	// Freedom is the share of the recipe's dropout and weight decay that it is spared. Clean tables favour free members.
	Freedom float64 `json:"freedom,omitempty"`
}

// variant returns the kind of a member. They take turns.
func (r *Recipe) variant(member int) (v Variant) {
	if len(r.Variants) > 0 {
		v = r.Variants[member%len(r.Variants)]
	}
	v.Activation = cmp.Or(r.Activation, v.Activation)
	return v
}

// groupSize is how many members in a row share a split of the rows.
func (r *Recipe) groupSize() int {
	if !r.Blended {
		return 1
	}
	return max(min(len(r.Variants), r.Members), 1)
}

// Splits returns how many divisions of the rows, into training and validation, the members need.
func (r *Recipe) Splits() int { return ceilDiv(r.Members, r.groupSize()) }

// SplitOf returns the split that a member learns from.
func (r *Recipe) SplitOf(member int) int { return member / r.groupSize() }
