package perceptron

import (
	"slices"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/table"
)

// A Summary describes a table before any training.
type Summary struct {
	Rows    int             `json:"rows"`
	Columns []ColumnSummary `json:"columns"`
	Targets []Target        `json:"targets,omitzero"`
	Notes   []Note          `json:"notes,omitzero"`
}

// A ColumnSummary describes a column over all rows. The Use of a target is "target".
type ColumnSummary struct {
	Column
	// Distinct counts the values, or the features of a sparse column.
	Distinct int `json:"distinct"`
	// Histogram counts the rows in bins of equal width from Min to Max, or those of each of the Levels.
	Histogram []int `json:"histogram,omitzero"`
}

// Summarize describes every column of a table, and says how a network would use it. Given targets,
// it also finds their tasks, and warns of columns that give them away.
func Summarize(t *table.Table, targets ...string) (*Summary, error) {
	described, err := encode.Describe(t, encode.Options{})
	if err != nil {
		return nil, err
	}
	summary := &Summary{Rows: t.Rows()}
	for i, column := range newColumns(described) {
		c := ColumnSummary{Column: column, Distinct: described[i].Distinct}
		for _, level := range described[i].Levels {
			c.Histogram = append(c.Histogram, level.Rows)
		}
		if described[i].Range != nil {
			c.Histogram = described[i].Range.Histogram
		}
		summary.Columns = append(summary.Columns, c)
	}
	if len(targets) > 0 {
		if err := summary.addTargets(t, targets); err != nil {
			return nil, err
		}
	}
	return summary, nil
}

func (s *Summary) addTargets(t *table.Table, names []string) error {
	data, err := train.NewData(t, train.Roles{Targets: names})
	if err != nil {
		return err
	}
	s.Targets = newTargets(data.Heads)
	var used []string
	for i := range s.Columns {
		c := &s.Columns[i]
		if slices.ContainsFunc(s.Targets, func(target Target) bool { return target.Name == c.Name }) {
			c.Use, c.LeftOut = "target", ""
		} else if c.LeftOut == "" {
			used = append(used, c.Name)
		}
	}
	leaks, err := data.Leaks(data.Rows, used)
	s.Notes = trainingNotes(slices.Concat(data.Notes, leaks))
	return err
}
