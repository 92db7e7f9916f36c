package encode

import (
	"slices"
	"strconv"
	"time"

	"github.com/perceptron/perceptron/table"
)

// A Feature is one encoded value.
type Feature struct {
	Name   string // such as "age", "plan=pro" or "age is missing"
	Column string
	Index  int // its place among a row's numbers, indicators and sparse features, laid end to end
}

// Features lists the features in the order of the file: column by column, each with all of its own.
func (e *Encoder) Features() []Feature {
	features := make([]Feature, 0, e.layout.Width())
	for _, c := range e.inputs {
		numbers, indicators, sparse := c.featureNames()
		starts := [...]int{c.at.Numbers, e.layout.Numbers + c.at.Indicators, e.layout.Numbers + e.layout.Indicators + c.at.Sparse}
		for part, names := range [...][]string{numbers, indicators, sparse} {
			for i, name := range names {
				features = append(features, Feature{name, c.Field.Name, starts[part] + i})
			}
		}
		if c.Ranking != nil {
			features = append(features, Feature{"rank of " + c.Field.Name, c.Field.Name, c.rankAt})
		}
	}
	return features
}

func (c *column) featureNames() (numbers, indicators, sparse []string) {
	name := c.Field.Name
	switch {
	case c.Calendar != nil:
		numbers, indicators = c.Calendar.featureNames(name)
	case c.Number != nil:
		numbers = []string{name}
		for _, x := range c.Frequent {
			sparse = append(sparse, name+"="+strconv.FormatFloat(x, 'g', -1, 64))
		}
	case c.Category != nil:
		for _, level := range c.Levels[:c.Category.Count] {
			indicators = append(indicators, name+"="+level.Label)
		}
		if c.Category.Sparse {
			indicators, sparse = nil, indicators
		}
	default:
		prefix := name + "#"
		if c.Field.Type == table.Sparse {
			prefix = name + ":"
		}
		for feature := range c.Features.size() {
			sparse = append(sparse, prefix+strconv.FormatInt(c.Features.key(feature), 10))
		}
	}
	if c.Flag {
		indicators = append(indicators, name+" is missing")
	}
	return numbers, indicators, sparse
}

func (c *calendar) featureNames(name string) (numbers, indicators []string) {
	numbers = []string{name}
	if c.Hour {
		numbers = append(numbers, "sin(hour of "+name+")", "cos(hour of "+name+")")
	}
	if c.Season {
		numbers = append(numbers, "sin(season of "+name+")", "cos(season of "+name+")")
	}
	for weekday := range c.width().Indicators {
		indicators = append(indicators, name+" is a "+time.Weekday((weekday+1)%7).String())
	}
	return numbers, indicators
}

// OwnUnits takes a linear function of encoded rows, with a weight for each Feature.Index, and returns the same function
// of the file's own values, with its weights in the order of Features. There a missing number counts as 0, and a date
// as its Unix seconds. The smooth clip of Robust scaling has no such form, and is disregarded.
func (e *Encoder) OwnUnits(weights []float64, bias float64) ([]float64, float64) {
	weights = slices.Clone(weights)
	for _, c := range e.inputs {
		if c.Number == nil {
			continue
		}
		weights[c.at.Numbers] /= c.Number.Scale
		shift := weights[c.at.Numbers] * c.Number.Center
		bias -= shift
		if c.Flag {
			weights[e.layout.Numbers+c.flagAt] += shift
		}
	}
	ordered := make([]float64, len(weights))
	for i, feature := range e.Features() {
		ordered[i] = weights[feature.Index]
	}
	return ordered, bias
}
