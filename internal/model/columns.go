package model

import (
	"strings"

	"github.com/perceptron/perceptron/table"
)

// Reaches returns each head's Reach at a level, which is 0 for one without numbers, or nil for the level 0.
func Reaches(heads []Head, level float64) ([]float64, error) {
	if level == 0 {
		return nil, nil
	}
	reaches := make([]float64, len(heads))
	for i := range heads {
		if heads[i].Task == Regression || countRegression(heads) == 0 {
			var err error
			if reaches[i], err = heads[i].Reach(level); err != nil {
				return nil, err
			}
		}
	}
	return reaches, nil
}

// Columns returns the answers as a table's columns, with intervals unless reaches is nil.
// If the rows come from several models, madeBy holds each one's heads, or nil for a row of NaN.
func (a *Answers) Columns(heads []Head, reaches []float64, madeBy [][]Head) []*table.Column {
	width := Width(heads)
	rows := len(a.Values) / width
	var columns []*table.Column
	numbers := make([]float64, rows)
	for i := range heads {
		head, values, prefix := &heads[i], a.Values[min(Offset(heads, i), len(a.Values)):], ""
		if len(heads) > 1 {
			prefix = head.Target.Name + "_"
		}
		addNumbers := func(name string, of func(row int) float64) {
			for row := range numbers {
				numbers[row] = of(row)
			}
			columns = append(columns, table.NumberColumn(prefix+name, numbers))
		}
		if head.Task != Regression {
			cells := make([]string, rows)
			for row := range cells {
				if madeBy == nil {
					cells[row] = head.cell(values[row*width:])
				} else if madeBy[row] != nil {
					cells[row] = madeBy[row][i].cell(values[row*width:])
				}
			}
			columns = append(columns, head.labelColumn(prefix+"prediction", cells))
			for label := 0; label < len(head.Labels) && head.HasProbabilities(); label++ {
				addNumbers("probability_"+head.Labels[label], func(row int) float64 { return values[row*width+label] })
			}
			continue
		}
		addNumbers("prediction", func(row int) float64 { return values[row*width] })
		if reaches != nil {
			bounds := func(row int) (lower, upper float64) {
				return head.Interval(values[row*width], reaches[i]*a.Spread(heads, row, i))
			}
			addNumbers("lower", func(row int) float64 { lower, _ := bounds(row); return lower })
			addNumbers("upper", func(row int) float64 { _, upper := bounds(row); return upper })
		}
	}
	return columns
}

// cell spells the labels that the activated row at the start of values predicts.
func (h *Head) cell(values []float64) string {
	if h.Task == Multilabel {
		return strings.Join(h.Applying(values), h.Separator)
	}
	return h.Labels[h.Class(values[:h.Width()])]
}

func (h *Head) labelColumn(name string, cells []string) *table.Column {
	if h.Task == Multilabel {
		return table.TextColumn(name, cells)
	}
	return table.CategoryColumn(name, cells)
}
