package encode

import (
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/table"
)

// EncodeMap overwrites dst with one row, given by column name. A value is anything that table.Field.Parse takes.
// An absent key is an error, and extra keys are ignored.
func (e *Encoder) EncodeMap(dst *Rows, row map[string]any, notes *Notes) error {
	return encodeMap(e, dst, row, notes)
}

// EncodeMap64 is EncodeMap in float64.
func (e *Encoder) EncodeMap64(dst *Rows64, row map[string]any, notes *Notes) error {
	return encodeMap(e, dst, row, notes)
}

func encodeMap[F Float](e *Encoder, dst *RowsOf[F], row map[string]any, notes *Notes) error {
	dst.reset(e.layout, 1)
	o := dst.output(e.layout, 0, notes)
	for _, c := range e.inputs {
		value, ok := row[c.Field.Name]
		if !ok {
			return fmt.Errorf("the row has no column %q; give nil for a missing value", c.Field.Name)
		}
		if x, ok := value.(float64); ok && c.plain() {
			o.putFloat(c, x)
			continue
		}
		cell, err := c.Field.Parse(value)
		if err != nil {
			return err
		}
		o.putCell(c, &cell)
	}
	dst.endSparseRow()
	return nil
}

// A RowBinding encodes single rows from slices, without allocating. Any number of goroutines may use it.
type RowBinding struct {
	layout         Layout
	numbers, texts int // the lengths of the caller's slices
	plain          []plainSource
	others         []source
}

// A source is a column and its place in one of the caller's slices.
type source struct {
	*column
	index  int
	isText bool
}

// A plainSource keeps what the loop over plain numbers needs in one place.
type plainSource struct {
	transform   number
	index, slot int32
	column      *column
}

// BindRow prepares for rows that come as one slice of numbers and one of strings, with the given names. Every used
// column must be in one of the two; other names are skipped.
func (e *Encoder) BindRow(numberNames, textNames []string) (*RowBinding, error) {
	sources := make(map[string]source, len(numberNames)+len(textNames))
	for i, name := range slices.Concat(numberNames, textNames) {
		if _, twice := sources[name]; twice {
			return nil, fmt.Errorf("column %q is listed twice", name)
		}
		sources[name] = source{index: i}
		if i >= len(numberNames) {
			sources[name] = source{index: i - len(numberNames), isText: true}
		}
	}
	b := &RowBinding{layout: e.layout, numbers: len(numberNames), texts: len(textNames)}
	for _, c := range e.inputs {
		s, ok := sources[c.Field.Name]
		switch s.column = c; {
		case !ok:
			return nil, fmt.Errorf("column %q is needed and not listed", c.Field.Name)
		case !s.isText && c.Number == nil:
			return nil, fmt.Errorf("column %q has type %s: list it with the strings", c.Field.Name, c.Field.Type)
		case !s.isText && c.plain() && len(c.markers) == 0:
			b.plain = append(b.plain, plainSource{*c.Number, int32(s.index), int32(c.at.Numbers), c})
		default:
			b.others = append(b.others, s)
		}
	}
	return b, nil
}

// Encode overwrites dst with one row. Among the numbers NaN is missing, and a date is in Unix seconds. A string is
// read as a cell of a file would be.
func (b *RowBinding) Encode(dst *Rows, numbers []float64, texts []string, notes *Notes) error {
	return encodeSlices(b, dst, numbers, texts, notes)
}

// Encode64 is Encode in float64.
func (b *RowBinding) Encode64(dst *Rows64, numbers []float64, texts []string, notes *Notes) error {
	return encodeSlices(b, dst, numbers, texts, notes)
}

func encodeSlices[F Float](b *RowBinding, dst *RowsOf[F], numbers []float64, texts []string, notes *Notes) error {
	if len(numbers) != b.numbers || len(texts) != b.texts {
		return fmt.Errorf("the row has %s and %s, but %d and %d were bound",
			counted(len(numbers), "number"), counted(len(texts), "string"), b.numbers, b.texts)
	}
	dst.reset(b.layout, 1)
	o := output[F]{dst, dst.Numbers, dst.Indicators, notes}
	for rest := b.plain; ; rest = rest[1:] {
		if rest = putOrdinarySources(dst.Numbers, rest, numbers); len(rest) == 0 {
			break
		}
		o.putNumber(rest[0].column, numbers[rest[0].index])
	}
	for _, s := range b.others {
		if !s.isText {
			o.putFloat(s.column, numbers[s.index])
		} else if err := o.putString(s.column, texts[s.index]); err != nil {
			return err
		}
	}
	dst.endSparseRow()
	return nil
}

// putOrdinarySources encodes columns until one has a value that is missing or huge, and returns those from there on.
func putOrdinarySources[F Float](dst []F, sources []plainSource, numbers []float64) []plainSource {
	limit := largest[F]() * largest[F]()
	for ; len(sources) > 0; sources = sources[1:] {
		s := &sources[0]
		z := s.transform.standardize(numbers[s.index])
		if !(z*z <= limit) {
			break
		}
		dst[s.slot] = finish[F](&s.transform, z)
	}
	return sources
}

// numericMarkers returns the numbers, such as -999, that the user declared to mean a missing value.
func numericMarkers(field table.Field) (markers []float64) {
	for _, marker := range field.Missing {
		if cell, err := (table.Field{Type: table.Number}).Parse(marker); err == nil && !cell.Missing {
			markers = append(markers, cell.Number)
		}
	}
	return markers
}

// putFloat encodes a number that has not passed through package table.
func (o *output[F]) putFloat(c *column, x float64) {
	if slices.Contains(c.markers, x) {
		x = math.NaN()
	}
	o.putNumber(c, x)
}

func (o *output[F]) putString(c *column, text string) error {
	if c.Field.Type == table.Category {
		if rank, ok := c.Category.ranks[text]; ok && c.Levels[rank].Label == text {
			o.putLevel(c, rank, text)
			return nil
		}
	}
	cell, err := c.Field.ParseString(text)
	if err == nil {
		o.putCell(c, &cell)
	}
	return err
}
