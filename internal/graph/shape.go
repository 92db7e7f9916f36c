package graph

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Rows is the one size that may vary between runs. It can only come first in a shape.
const Rows = -1

// maxElements bounds a value, or one row of it, so that sizes never overflow.
const maxElements = 1<<31 - 1

// Shape lists the sizes of a value, stored with the last varying fastest. A scalar has none.
type Shape []int

// HasRows reports whether the value's size depends on the row count.
func (s Shape) HasRows() bool { return len(s) > 0 && s[0] == Rows }

// Size returns the number of elements in a run of the given row count.
func (s Shape) Size(rows int) int {
	size := 1
	for _, n := range s {
		if n == Rows {
			n = rows
		}
		size *= n
	}
	return size
}

// Width returns the last size: the value is a matrix of that many columns.
func (s Shape) Width() int {
	if len(s) == 0 {
		return 1
	}
	return s[len(s)-1]
}

// Height returns the number of rows of that matrix in a run of the given row count.
func (s Shape) Height(rows int) int {
	if len(s) == 0 {
		return 1
	}
	return s[:len(s)-1].Size(rows)
}

// leading returns the sizes before the last.
func (s Shape) leading() Shape { return s[:max(len(s)-1, 0)] }

// WithWidth returns the shape with another last size.
func (s Shape) WithWidth(width int) Shape { return append(slices.Clone(s.leading()), width) }

func (s Shape) String() string {
	sizes := make([]string, len(s))
	for i, n := range s {
		if sizes[i] = strconv.Itoa(n); n == Rows {
			sizes[i] = "rows"
		}
	}
	return "[" + strings.Join(sizes, " x ") + "]"
}

func (s Shape) check() error {
	size := 1
	for i, n := range s {
		switch {
		case n == Rows && i == 0 && len(s) > 1:
		case n < 1:
			return fmt.Errorf("shape %v needs positive sizes, after the rows if it has any", s)
		case n > maxElements/size:
			return fmt.Errorf("shape %v has more than %d elements", s, maxElements)
		default:
			size *= n
		}
	}
	return nil
}

func wantInputs(inputs []Shape, n int) error {
	if len(inputs) != n {
		return fmt.Errorf("takes %d inputs, not %d", n, len(inputs))
	}
	return nil
}

func wantMatrices(inputs []Shape, n int) error {
	for _, s := range inputs {
		if len(s) != 2 {
			return fmt.Errorf("takes matrices, not %v", s)
		}
	}
	return wantInputs(inputs, n)
}

// wantStacks is wantMatrices that allows further axes in front.
func wantStacks(inputs []Shape, n int) error {
	for _, s := range inputs {
		if len(s) < 2 {
			return fmt.Errorf("takes values with at least two axes, not %v", s)
		}
	}
	return wantInputs(inputs, n)
}

func mismatch(a, b Shape) error { return fmt.Errorf("shapes %v and %v do not fit", a, b) }
