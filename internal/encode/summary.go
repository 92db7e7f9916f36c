package encode

import (
	"fmt"
	"strings"

	"github.com/perceptron/perceptron/table"
)

// A Summary describes one column on the rows that were studied.
type Summary struct {
	Field    table.Field `json:"field"`
	Missing  int         `json:"missing,omitempty"`
	Infinite int         `json:"infinite,omitempty"` // encoded as missing values, but not counted among them

	// Distinct counts values, or the indices of a sparse column. Fit stops counting numbers at 1,000, and then sets
	// MoreDistinct; Describe counts them all.
	Distinct     int  `json:"distinct"`
	MoreDistinct bool `json:"more_distinct,omitempty"`

	Range  *Range  `json:"range,omitempty"`  // of a number, or of a date in Unix seconds
	Levels []Level `json:"levels,omitempty"` // of a category, commonest first: all with a feature, and others up to 1,000

	LeftOut Reason `json:"left_out,omitempty"` // empty for a column that is used
	Use     string `json:"use,omitempty"`      // how it is encoded, in words
}

// A Range describes the finite values of a column.
type Range struct {
	Min       float64 `json:"min"`
	Max       float64 `json:"max"`
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
	Histogram []int   `json:"histogram"` // rows in bins of equal width from Min to Max
}

// A Level is one value of a category, with the number of rows that have it.
type Level struct {
	Label string `json:"label"`
	Rows  int    `json:"rows"`
}

func summaries(columns []*column) []Summary {
	list := make([]Summary, len(columns))
	for i, c := range columns {
		list[i] = c.Summary
	}
	return list
}

func (c *column) describeUse(scaling Scaling) string {
	var parts []string
	switch {
	case c.Calendar != nil:
		parts = append([]string{"trend"}, c.Calendar.names()...)
	case c.Number != nil && scaling == None:
		parts = []string{"as it is"}
	case c.Number != nil:
		parts = []string{"scaled"}
	case c.Category != nil:
		parts = []string{c.Category.describe(c.Distinct)}
	case c.Field.Type == table.Text:
		parts = []string{counted(c.Features.size(), "hashed n-gram")}
	default:
		parts = []string{counted(c.Features.size(), "sparse feature")}
	}
	if c.Frequent != nil {
		parts = append(parts, counted(len(c.Frequent), "frequent value"))
	}
	if c.Flag {
		parts = append(parts, "missing flag")
	}
	return strings.Join(parts, ", ")
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
