package target

import (
	"math"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/table"
)

// unknown is the class of a label that the head does not have.
const unknown = -1

// Values are a target's actual values. A row holds a number, a class, or 0 or 1 for each label.
type Values struct {
	Width int
	data  []float64 // NaN where missing
	// strange marks the rows that hold a label that the head does not have.
	strange []bool
}

// Row returns one row's values. The class of an unknown label is negative.
func (v *Values) Row(row int) []float64 { return v.data[row*v.Width:][:v.Width] }

// Missing reports whether a row has no value, or an infinite one.
func (v *Values) Missing(row int) bool { return math.IsNaN(v.data[row*v.Width]) }

// Unknown reports whether a row has a label that the head does not have.
func (v *Values) Unknown(row int) bool { return v.strange != nil && v.strange[row] }

// Read finds the head's target in t and reads all its rows.
func Read(head *model.Head, t *table.Table) (*Values, error) {
	typed, err := t.As([]table.Field{head.Target})
	if err != nil {
		return nil, err
	}
	c := typed.Columns()[0]
	switch head.Task {
	case model.Regression:
		return readNumbers(c), nil
	case model.Multilabel:
		return readLabelSets(head, c), nil
	}
	return readClasses(head, c), nil
}

func readNumbers(c *table.Column) *Values {
	v := &Values{Width: 1, data: slices.Clone(c.Numbers())}
	for row, value := range v.data {
		if math.IsInf(value, 0) {
			v.data[row] = math.NaN()
		}
	}
	return v
}

func readClasses(head *model.Head, c *table.Column) *Values {
	index := indexLabels(head)
	// A word or an infinity among codes is a stray cell, as it was in training.
	codes := allNumbers(head.Labels) && !slices.ContainsFunc(head.Labels, func(label string) bool {
		return !strings.ContainsAny(label, "0123456789")
	})
	classes := make([]float64, len(c.Levels()))
	for level, label := range c.Levels() {
		if class, ok := index[table.Key(label)]; ok {
			classes[level] = float64(class)
		} else if classes[level] = unknown; codes && math.IsNaN(number(label)) {
			classes[level] = math.NaN()
		}
	}
	v := &Values{Width: 1, data: make([]float64, c.Len()), strange: make([]bool, c.Len())}
	for row, code := range c.Codes() {
		if v.data[row] = math.NaN(); code >= 0 {
			v.data[row], v.strange[row] = classes[code], classes[code] == unknown
		}
	}
	return v
}

func readLabelSets(head *model.Head, c *table.Column) *Values {
	index := indexLabels(head)
	v := &Values{Width: head.Width(), data: make([]float64, c.Len()*head.Width()), strange: make([]bool, c.Len())}
	for row, code := range c.Codes() {
		if code < 0 {
			continue
		}
		for _, label := range splitLabels(c.Levels()[code], head.Separator) {
			if i, ok := index[table.Key(label)]; ok {
				v.Row(row)[i] = 1
			} else {
				v.strange[row] = true
			}
		}
	}
	return v
}

func indexLabels(head *model.Head) map[string]int {
	index := make(map[string]int, len(head.Labels))
	for i, label := range head.Labels {
		index[table.Key(label)] = i
	}
	return index
}

// separatorOf prefers the marks that are least likely to be part of a label.
func separatorOf(cells []string) string {
	for _, mark := range []string{";", "|", ","} {
		if slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, mark) }) {
			return mark
		}
	}
	return ";"
}

// splitLabels also reads the lists that JSON, Python and PostgreSQL write: ["a", "b"], ['a', 'b'] and {a,b}.
func splitLabels(cell, separator string) []string {
	if n := len(cell); n >= 2 && (cell[0] == '[' && cell[n-1] == ']' || cell[0] == '{' && cell[n-1] == '}') {
		cell = cell[1 : n-1]
	}
	var labels []string
	for label := range strings.SplitSeq(cell, separator) {
		if label = strings.Trim(strings.TrimSpace(label), `"'`); label != "" {
			labels = append(labels, label)
		}
	}
	return labels
}
