package target

import (
	"slices"
	"strings"
	"testing"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/table"
)

// column reads cells, which are separated by blanks, as a file's second column.
func column(t *testing.T, cells string) (*table.Table, []int32) {
	t.Helper()
	text := "x\ty\n"
	var rows []int32
	for i, cell := range strings.Fields(cells) {
		text, rows = text+"1\t"+cell+"\n", append(rows, int32(i))
	}
	data, err := table.Read(strings.NewReader(text), table.Options{Format: "tsv"})
	if err != nil {
		t.Fatal(err)
	}
	return data, rows
}

func TestInfer(t *testing.T) {
	for _, c := range []struct {
		cells      string
		task, want model.Task
		labels     string
	}{
		{"b a B", "", model.Binary, "a b"},
		{"0.5 1.5", "", model.Binary, "0.5 1.5"},
		{"1 2 3", "", model.Regression, ""},
		{strings.Repeat("10 2 -1 ", 3), "", model.Multiclass, "-1 2 10"},
		{strings.Repeat("0 1 2 3 4 5 6 7 8 9 ", 3), "", model.Multiclass, "0 1 2 3 4 5 6 7 8 9"},
		{strings.Repeat("3 4 5 6 7 8 9 ", 30), "", model.Regression, ""},
		{"1 2 3", Classification, model.Multiclass, "1 2 3"},
		{"0 1", model.Regression, model.Regression, ""},
		{"b|a A c", model.Multilabel, model.Multilabel, "a b c"},
		{"['b','a'] [] ['c']", model.Multilabel, model.Multilabel, "a b c"},
	} {
		data, rows := column(t, c.cells)
		head, _, err := Infer(data.Columns()[1], rows, c.task)
		if err != nil || head.Task != c.want || strings.Join(head.Labels, " ") != c.labels {
			t.Errorf("%.30s: %s %q, %v", c.cells, head.Task, head.Labels, err)
		}
	}
}

func TestReadKnowsALabelInAnySpelling(t *testing.T) {
	for _, c := range []struct {
		trained, read string
		want          []float64
	}{
		{"0 1", "1.0 0 +1 2", []float64{1, 0, 1, unknown}},
		{"no yes", "TRUE false Yes", []float64{1, 0, 1}},
		{"cat dog", "Dog bird", []float64{1, unknown}},
	} {
		data, rows := column(t, c.trained)
		head, _, err := Infer(data.Columns()[1], rows, "")
		if err != nil {
			t.Fatal(err)
		}
		data, _ = column(t, c.read)
		if values, err := Read(&head, data); err != nil || !slices.Equal(values.data, c.want) {
			t.Errorf("%s after %s: %v, %v", c.read, c.trained, values, err)
		}
	}
}

func TestTwoSpellingsOfANumberDrawANote(t *testing.T) {
	data, rows := column(t, "1.1 1.10 1.2")
	if _, doubt, err := Infer(data.Columns()[1], rows, ""); err != nil || !strings.Contains(doubt, "1.1 and 1.10") {
		t.Errorf("%q, %v", doubt, err)
	}
}
