package encode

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
	MinLevelRows int     `json:"min_level_rows,omitempty"` // rows that a level needs to get a feature; default 10
}
