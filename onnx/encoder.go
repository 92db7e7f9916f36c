package onnx

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/table"
)

// A column is one of an encoder's, as the model file stores it.
type column struct {
	encode.Summary
	Number *struct {
		Center, Scale float64
		Smooth        bool
	}
	Ranking  *struct{ Z, Rank []float64 }
	Frequent []float64
	Calendar *struct{ Hour, Season, Weekday bool }
	Category *struct {
		Count  int
		Sparse bool
	}
	Features json.RawMessage
	Flag     bool
}

// storedColumns returns the columns that are used. It refuses a key that it does not know, so that a new encoding
// fails here instead of being left out.
func storedColumns(e *encode.Encoder) ([]column, error) {
	text, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	var stored struct{ Columns []column }
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&stored); err != nil {
		return nil, fmt.Errorf("the model's encoder has a part that cannot be exported: %w", err)
	}
	columns := slices.DeleteFunc(stored.Columns, func(c column) bool { return c.LeftOut != "" })
	var refused []string
	for _, c := range columns {
		if c.Field.Type == table.Text {
			refused = append(refused, fmt.Sprintf("column %q, whose free text is split into hashed words", c.Field.Name))
		} else if c.Features != nil {
			refused = append(refused, fmt.Sprintf("column %q, whose sparse features are no single number or string", c.Field.Name))
		}
	}
	if refused != nil {
		return nil, fmt.Errorf("ONNX cannot express %s; train without such columns, or use the model from Go or its server", strings.Join(refused, ", or "))
	}
	return columns, nil
}

// encoded holds the parts of encoded rows, as matrices of doubles in the order of their features.
type encoded struct {
	numbers, indicators []value
	// A column has at most one sparse feature in a row. Each has an index, and a weight that is 0 if it has none.
	sparseIndices, sparseWeights []value
	sparseWidth                  int
}

func (e *encoded) addSparse(b *builder, index, weight value, width int) {
	e.sparseIndices, e.sparseWeights = append(e.sparseIndices, b.by("Add", index, float64(e.sparseWidth))), append(e.sparseWeights, weight)
	e.sparseWidth += width
}

// sparseProduct multiplies the sparse features by a matrix.
func (e *encoded) sparseProduct(b *builder, matrix value) value {
	rows := b.op("Gather", matrix, b.beside(e.sparseIndices...))
	weights := b.op("Unsqueeze", b.cast(b.beside(e.sparseWeights...), matrix.kind), b.ints(2))
	return b.flat(b.rowSums(b.op("Mul", rows, weights)))
}

// encode follows package encode. limit bounds the size of a standardised number.
func (b *builder) encode(columns []column, limit float64) *encoded {
	e := &encoded{}
	var ranks []value
	for _, c := range columns {
		if c.Category != nil {
			b.category(e, c)
			continue
		}
		x := b.input(c.Field.Name, doubles)
		present := b.isPresent(x, c.Field)
		weight, known := b.cast(present, doubles), b.where(present, x, b.scalar(c.Number.Center, doubles))
		z := b.clip(b.by("Mul", b.by("Sub", known, c.Number.Center), 1/c.Number.Scale), -limit, limit)
		if c.Ranking != nil {
			ranks = append(ranks, b.op("Mul", b.interpolate(z, c.Ranking.Z, c.Ranking.Rank), weight))
		}
		if c.Number.Smooth {
			z = b.op("Div", z, b.op("Sqrt", b.by("Add", b.by("Div", b.op("Mul", z, z), 9), 1)))
		}
		e.numbers = append(e.numbers, z)
		if len(c.Frequent) > 0 {
			matches := b.cast(b.test("Equal", x, b.vector(c.Frequent)), floats)
			e.addSparse(b, b.firstLargest(matches), b.cast(b.rowSums(matches), doubles), len(c.Frequent))
		}
		if c.Calendar != nil {
			b.calendar(e, c, known, weight)
		}
		if c.Flag {
			e.indicators = append(e.indicators, b.cast(b.op("Not", present), doubles))
		}
	}
	e.numbers = append(e.numbers, ranks...)
	return e
}

// isPresent is false for NaN, the infinities, and numbers that were declared to mean a missing value.
func (b *builder) isPresent(x value, field table.Field) value {
	present := b.test("Less", b.op("Abs", x), b.scalar(math.Inf(1), doubles))
	for _, marker := range field.Missing {
		if cell, err := (table.Field{Type: table.Number}).Parse(marker); err == nil && !cell.Missing {
			present = b.op("And", present, b.op("Not", b.test("Equal", x, b.scalar(cell.Number, doubles))))
		}
	}
	return present
}

// interpolate adds up each segment's rise, by how much of that segment lies below x.
func (b *builder) interpolate(x value, knots, heights []float64) value {
	var runs []float64
	var rises [][]float64
	for i := 1; i < len(knots); i++ {
		runs, rises = append(runs, knots[i]-knots[i-1]), append(rises, []float64{heights[i] - heights[i-1]})
	}
	shares := b.clip(b.op("Div", b.op("Sub", x, b.vector(knots[:len(runs)])), b.vector(runs)), 0, 1)
	return b.by("Add", b.op("MatMul", shares, b.matrix(rises)), heights[0])
}

func (b *builder) calendar(e *encoded, c column, seconds, weight value) {
	const day, week, year = 24 * 60 * 60, 7 * 24 * 60 * 60, 365.2425 * 24 * 60 * 60
	wave := func(period float64) {
		turn := b.remainder(b.by("Div", seconds, period), 1)
		turn = b.op("Add", turn, b.cast(b.test("Less", turn, b.scalar(0, doubles)), doubles))
		// Older runtimes have a sine of doubles, but no cosine.
		angles := b.op("Add", b.by("Mul", turn, 2*math.Pi), b.vector([]float64{0, math.Pi / 2}))
		e.numbers = append(e.numbers, b.op("Mul", b.op("Sin", angles), weight))
	}
	if c.Calendar.Hour {
		wave(day)
	}
	if c.Calendar.Season {
		wave(year)
	}
	if c.Calendar.Weekday {
		const farthest, epochAfterMonday = 1e15, 3 * day
		sinceMonday := b.remainder(b.by("Add", b.remainder(b.clip(seconds, -farthest, farthest), week), week+epochAfterMonday), week)
		e.indicators = append(e.indicators, b.op("Mul", b.oneHot(b.cast(b.by("Div", sinceMonday, day), indices), 7), weight))
	}
}

// The codes of a category's strings that have no feature.
const (
	otherLevel   = -1
	missingLevel = -2
)

func (b *builder) category(e *encoded, c column) {
	codes := levelCodes(c)
	spellings := slices.Sorted(maps.Keys(codes))
	var values []int
	for _, spelling := range spellings {
		values = append(values, codes[spelling])
	}
	code := b.node(mlDomain, "LabelEncoder", indices, []value{b.input(c.Field.Name, texts)},
		stringsAttribute("keys_strings", spellings), intsAttribute("values_int64s", values...), intAttribute("default_int64", otherLevel))
	switch count := c.Category.Count; {
	case count == 0:
	case c.Category.Sparse:
		has := b.test("Greater", code, b.scalar(otherLevel, indices))
		e.addSparse(b, b.where(has, code, b.scalar(0, indices)), b.cast(has, doubles), count)
	default:
		e.indicators = append(e.indicators, b.oneHot(code, count))
	}
	if c.Flag {
		e.indicators = append(e.indicators, b.cast(b.test("Equal", code, b.scalar(missingLevel, indices)), doubles))
	}
}

// levelCodes lists likely spellings, since ONNX compares strings exactly. Each means what the model's own reader takes it for.
func levelCodes(c column) map[string]int {
	candidates := append([]string{"", "NA", "N/A", "#N/A", "<NA>", "NaN", "null", `\N`, "?", "true", "false", "yes", "no", "y", "n", "t", "f", "1", "0"}, c.Field.Missing...)
	ranks := map[string]int{}
	for rank, level := range c.Levels[:c.Category.Count] {
		key := table.Key(level.Label)
		ranks[key], candidates = rank, append(candidates, level.Label, key, key+".0")
	}
	codes := map[string]int{}
	for _, candidate := range candidates {
		lower, upper := []rune(strings.ToLower(candidate)), []rune(strings.ToUpper(candidate))
		first := min(len(lower), 1)
		for _, spelling := range []string{candidate, string(lower), string(upper), string(upper[:first]) + string(lower[first:])} {
			cell, _ := c.Field.ParseString(spelling) // any string is a category
			if rank, ok := ranks[table.Key(cell.Label)]; cell.Missing {
				codes[spelling] = missingLevel
			} else if ok {
				codes[spelling] = rank
			}
		}
	}
	return codes
}
