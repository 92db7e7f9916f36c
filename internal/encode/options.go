package encode

import (
	"cmp"
	"errors"
	"fmt"
)

// Scaling names the transform of a number column.
type Scaling string

// The scalings.
const (
	None     Scaling = "none"     // the file's own units
	Standard Scaling = "standard" // (x - mean) / standard deviation
	Robust   Scaling = "robust"   // (x - median) / interquartile range, then a smooth clip
)

// Options are the settings of Fit. The zero value of each field stands for its default.
type Options struct {
	Scaling      Scaling `json:"scaling,omitempty"`        // default Standard
	MaxLevels    int     `json:"max_levels,omitempty"`     // a category with more levels is sparse; default 100
	MinLevelRows int     `json:"min_level_rows,omitempty"` // rows that a level needs to get a feature; default 1 to 10, by table size
	MaxNGrams    int     `json:"max_ngrams,omitempty"`     // features of a text column; default 4096

	// Ranks gives each number or date its rank too, and a sparse feature to the values that recur in a column that is
	// mostly one value.
	Ranks bool `json:"ranks,omitempty"`

	// Literal is for the perceptron family, whose weights start at zero and must match a calculation by hand. It keeps
	// features that a network would drop as useless: constant numbers (unless they are scaled), every level, every
	// hash bucket of a text, and the unused indices of a sparse column that is mostly filled.
	Literal bool `json:"literal,omitempty"`

	// Thinning, if set, says that the rows are a random sample, with one of so many of the table's.
	Thinning float64 `json:"-"`

	// Threads is how many columns are studied at once; the result does not depend on it. Default GOMAXPROCS.
	Threads int `json:"-"`
}

// smallTable is the number of rows below which every level and word is worth a feature.
const smallTable = 200

// resolved fills in the defaults for a table of the given length.
func (o Options) resolved(rows int) (Options, error) {
	o.Scaling = cmp.Or(o.Scaling, Standard)
	if o.Scaling != None && o.Scaling != Standard && o.Scaling != Robust {
		return o, fmt.Errorf("unknown scaling %q", o.Scaling)
	}
	if o.MaxLevels < 0 || o.MinLevelRows < 0 || o.MaxNGrams < 0 {
		return o, errors.New("a limit on levels or n-grams is negative")
	}
	levelRows := min(rows/100, 10)
	if o.Thinning = max(o.Thinning, 1); o.Thinning > 1 {
		levelRows = max(int(float64(levelRows)/o.Thinning), 1)
	}
	if rows < smallTable || o.Literal {
		levelRows = 1
	}
	o.MaxLevels = cmp.Or(o.MaxLevels, 100)
	o.MinLevelRows = cmp.Or(o.MinLevelRows, levelRows)
	o.MaxNGrams = cmp.Or(o.MaxNGrams, 4096)
	return o, nil
}
