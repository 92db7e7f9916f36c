// Package target decides what kind of answer a column calls for, and reads it as a head's numbers.
package target

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/table"
)

// Classification asks Infer for a binary or a multiclass head, as the number of classes requires.
const Classification model.Task = "classification"

// IsMissing reports whether a row has no value to learn from. An empty multi-label cell is a value: no label applies.
func IsMissing(c *table.Column, row int, task model.Task) bool {
	return task != model.Multilabel && (c.Missing(row) || c.Type() == table.Number && math.IsInf(c.Numbers()[row], 0))
}

// Infer returns a head that has the task and labels of the given rows, none of which IsMissing.
// An empty task is inferred; doubt then says what else it might have been, if anything.
func Infer(c *table.Column, rows []int32, task model.Task) (head model.Head, doubt string, err error) {
	if task == "" {
		task, doubt = guess(c, rows)
	}
	switch {
	case c.Type() == table.Sparse:
		err = errors.New("it holds sparse features")
	case task == model.Regression:
		head, err = numberHead(c, rows)
	case task == model.Multilabel:
		head, err = labelSetHead(c, rows)
	default:
		head, err = classHead(c, rows, task)
	}
	if err != nil {
		return head, "", fmt.Errorf("cannot predict column %q: %w", c.Name(), err)
	}
	return head, doubt, nil
}

// Whole numbers are taken for class codes if they repeat and are very few, or are few and count up
// from about zero, or count up from about zero and are all about as common, as the codes of letters are.
const (
	anyCodes      = 5
	countedCodes  = 10
	balancedCodes = 100
	rowsPerCode   = 3
)

// MostCodes is the most distinct numbers that are taken for classes unless the user says so.
const MostCodes = balancedCodes

func guess(c *table.Column, rows []int32) (task model.Task, doubt string) {
	if c.Numbers() == nil {
		if slices.ContainsFunc(c.Levels(), func(cell string) bool { return strings.ContainsAny(cell, ";|") }) {
			doubt = "each cell is read as one class; --task multilabel reads it as a list of labels"
		}
		return Classification, doubt
	}
	counts, whole := make(map[float64]int), true
	for _, row := range rows {
		v := c.Numbers()[row]
		counts[v]++
		whole = whole && v == math.Trunc(v)
		if len(counts) > balancedCodes || len(counts) > 2 && !whole {
			return model.Regression, ""
		}
	}
	switch n := len(counts); {
	case n <= 2 && !whole:
		return Classification, mergedSpellings(c, rows)
	case n <= 2:
		return Classification, ""
	case len(rows) >= rowsPerCode*n && areCodes(counts):
		return Classification, fmt.Sprintf("its %d whole numbers are read as classes; --task regression reads them as amounts", n)
	case n <= 2*countedCodes:
		return model.Regression, fmt.Sprintf("its %d whole numbers are read as amounts; --task classification reads them as classes", n)
	}
	return model.Regression, ""
}

// mergedSpellings says so if a number has two, since 1.1 and 1.10 may be meant as different codes.
func mergedSpellings(c *table.Column, rows []int32) string {
	spellings := map[float64]string{}
	for _, row := range rows {
		v, text := c.Numbers()[row], c.Text(int(row))
		if other, met := spellings[v]; met && other != text {
			return fmt.Sprintf("%s and %s are read as one class; if they differ, put a letter before each label", other, text)
		}
		spellings[v] = text
	}
	return ""
}

func areCodes(counts map[float64]int) bool {
	values, sizes := slices.Sorted(maps.Keys(counts)), slices.Sorted(maps.Values(counts))
	n := len(values)
	countsUp := math.Abs(values[0]) <= 1 && values[n-1] <= float64(n+1)
	balanced := 2*sizes[0] >= sizes[n-1] && sizes[0] >= 10
	return n <= anyCodes || countsUp && (n <= countedCodes || balanced)
}

func numberHead(c *table.Column, rows []int32) (model.Head, error) {
	if c.Type() == table.Date {
		return model.Head{}, errors.New("it holds dates; predict a duration instead")
	}
	c, err := as(c, table.Number)
	if err != nil {
		return model.Head{}, fmt.Errorf("regression needs numbers: %w", err)
	}
	first := math.NaN()
	for _, row := range rows {
		if v := c.Numbers()[row]; math.IsNaN(first) {
			first = v
		} else if v != first && !math.IsNaN(v) {
			return model.Head{Target: c.Field(), Task: model.Regression}, nil
		}
	}
	if math.IsNaN(first) {
		return model.Head{}, errors.New("regression needs numbers, and it has none")
	}
	return model.Head{}, fmt.Errorf("every row has the one value %g, so there is nothing to learn", first)
}

func classHead(c *table.Column, rows []int32, task model.Task) (model.Head, error) {
	if c.Type() == table.Date && task == Classification {
		return model.Head{}, errors.New("it holds dates; predict a duration, or read it as classes with --type COLUMN=category")
	}
	c, err := as(c, table.Category)
	if err != nil {
		return model.Head{}, err
	}
	head := model.Head{Target: c.Field(), Task: model.Multiclass}
	for level, used := range usedLevels(c, rows) {
		if used {
			head.Labels = append(head.Labels, c.Levels()[level])
		}
	}
	switch n := len(head.Labels); {
	case n == 0:
		return head, errors.New("it has no values")
	case n == 1:
		return head, fmt.Errorf("every row is of the one class %q, so there is nothing to learn", head.Labels[0])
	case n > model.MaxLabels:
		return head, fmt.Errorf("it has %d classes, and the limit is %d", n, model.MaxLabels)
	case n > balancedCodes && n > len(rows)*9/10:
		return head, fmt.Errorf("it has %d classes in %d rows, like an identifier or free text", n, len(rows))
	case n > 2 && task == model.Binary:
		return head, fmt.Errorf("a binary target has 2 classes, and it has %d", n)
	case n == 2:
		head.Task = model.Binary
	}
	sortLabels(head.Labels)
	return head, nil
}

func labelSetHead(c *table.Column, rows []int32) (model.Head, error) {
	c, err := as(c, table.Text)
	if err != nil {
		return model.Head{}, err
	}
	head := model.Head{Target: c.Field(), Task: model.Multilabel, Separator: separatorOf(c.Levels())}
	seen := make(map[string]bool)
	for level, used := range usedLevels(c, rows) {
		for _, label := range splitLabels(c.Levels()[level], head.Separator) {
			if key := table.Key(label); used && !seen[key] {
				seen[key], head.Labels = true, append(head.Labels, label)
			}
		}
	}
	if n := len(head.Labels); n == 0 || n > model.MaxLabels {
		return head, fmt.Errorf("it has %d labels, and a multi-label target has from 1 to %d", n, model.MaxLabels)
	}
	sortLabels(head.Labels)
	return head, nil
}

func as(c *table.Column, want table.Type) (*table.Column, error) {
	if c.Type() == want {
		return c, nil
	}
	own := c.Field()
	return c.As(table.Field{Name: own.Name, Type: want, Position: own.Position, Width: own.Width, Missing: own.Missing})
}

func usedLevels(c *table.Column, rows []int32) []bool {
	used := make([]bool, len(c.Levels()))
	for _, row := range rows {
		if code := c.Codes()[row]; code >= 0 {
			used[code] = true
		}
	}
	return used
}

// sortLabels sorts by value if all labels are numbers, and otherwise by their bytes.
func sortLabels(labels []string) {
	if !allNumbers(labels) {
		slices.Sort(labels)
		return
	}
	slices.SortFunc(labels, func(a, b string) int { return cmp.Or(cmp.Compare(number(a), number(b)), strings.Compare(a, b)) })
}

func allNumbers(labels []string) bool {
	return !slices.ContainsFunc(labels, func(label string) bool { return math.IsNaN(number(label)) })
}

// number returns a label's finite value, or NaN. No and yes count as 0 and 1.
func number(label string) float64 {
	v, err := strconv.ParseFloat(table.Key(label), 64)
	if err != nil || math.IsInf(v, 0) {
		return math.NaN()
	}
	return v
}
