package perceptron

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/perceptron/perceptron/internal/score"
)

// A Requirement is a bound that a metric must keep.
type Requirement struct {
	metric, relation string
	bound            float64
}

// ParseRequirement reads a metric's name, one of >=, <=, > and <, and a number, as in "auc>=0.9".
func ParseRequirement(text string) (Requirement, error) {
	for _, relation := range []string{">=", "<=", ">", "<"} {
		name, number, found := strings.Cut(text, relation)
		if !found {
			continue
		}
		name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
		if !slices.Contains(score.Names, name) {
			return Requirement{}, fmt.Errorf("there is no metric %q; there are %s", name, strings.Join(score.Names, ", "))
		}
		if bound, err := strconv.ParseFloat(strings.TrimSpace(number), 64); err == nil && !math.IsNaN(bound) {
			return Requirement{name, relation, bound}, nil
		}
		break
	}
	return Requirement{}, fmt.Errorf("%q is not a requirement: write a metric, one of >=, <=, > and <, and a number, as in 'auc>=0.9'", text)
}

func (r Requirement) String() string { return fmt.Sprintf("%s%s%g", r.metric, r.relation, r.bound) }

// Check returns an error unless the metric keeps the bound for every target that has it, and some target does.
// It looks at all rows together, not at the groups.
func (r Requirement) Check(e *Evaluation) error {
	var failures []error
	applies := false
	for _, s := range e.Targets {
		value, defined := s.Metrics[r.metric]
		reason, undefined := s.Undefined[r.metric]
		applies = applies || defined || undefined
		if undefined {
			failures = append(failures, fmt.Errorf("%v is not met: for %q, %s is undefined, since %s", r, s.Target, r.metric, reason))
		} else if defined && !r.holds(value) {
			failures = append(failures, fmt.Errorf("%v is not met: for %q, %s is %g", r, s.Target, r.metric, value))
		}
	}
	if !applies {
		return fmt.Errorf("%v is not met: this evaluation has no %s", r, r.metric)
	}
	return errors.Join(failures...)
}

func (r Requirement) holds(value float64) bool {
	if value == r.bound {
		return strings.HasSuffix(r.relation, "=")
	}
	return value > r.bound == strings.HasPrefix(r.relation, ">")
}
