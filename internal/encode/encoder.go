// Package encode turns the columns of a table into the inputs of a model.
//
// An Encoder is fitted once, on training rows, and never changes afterwards. It is stored in the model file as JSON,
// and any number of goroutines may use it at once. A row's encoding never depends on another row.
package encode

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/table"
)

// An Encoder holds what Fit learned of each column.
type Encoder struct {
	columns []*column // all that Fit was given, in that order
	inputs  []*column // those that are not left out
	fields  []table.Field
	layout  Layout
}

// A column is a Summary and, unless it is left out, the parts that encode it.
type column struct {
	Summary

	Number   *number     `json:"number,omitempty"`   // a number, or the trend of a date
	Ranking  *ranking    `json:"ranking,omitempty"`  // of a number or a date
	Frequent []float64   `json:"frequent,omitempty"` // numbers with a sparse feature each, ascending
	Calendar *calendar   `json:"calendar,omitempty"` // the rest of a date
	Category *category   `json:"category,omitempty"`
	Features *vocabulary `json:"features,omitempty"` // of a text or a sparse column
	Flag     bool        `json:"flag,omitempty"`     // whether an indicator marks a missing value

	position int    // among the inputs
	at       Layout // where its features start in each part of a row
	flagAt   int
	rankAt   int       // among the numbers
	markers  []float64 // numbers that stand for a missing value
}

func newEncoder(columns []*column) (*Encoder, error) {
	e := &Encoder{columns: columns}
	names := make(map[string]bool, len(columns))
	for _, c := range columns {
		if c == nil || names[c.Field.Name] {
			return nil, errors.New("a column is null or listed twice")
		}
		names[c.Field.Name] = true
		if c.LeftOut != "" {
			continue
		}
		if err := c.prepare(); err != nil {
			return nil, fmt.Errorf("column %q: %w", c.Field.Name, err)
		}
		c.position, c.at = len(e.inputs), e.layout
		c.at.Numbers -= c.at.Ranks
		e.layout = e.layout.plus(c.width())
		c.flagAt = e.layout.Indicators - 1
		e.inputs, e.fields = append(e.inputs, c), append(e.fields, c.Field)
		if e.layout.Sparse > math.MaxInt32/2 {
			return nil, errors.New("there are more than a billion features")
		}
	}
	if len(e.inputs) == 0 {
		return nil, nothingToLearn(columns)
	}
	for _, c := range e.inputs {
		c.rankAt = e.layout.Numbers - e.layout.Ranks + c.at.Ranks
	}
	return e, nil
}

// prepare checks that the column's parts suit its type, and builds their lookup tables.
func (c *column) prepare() error {
	kind := c.Field.Type
	switch {
	case kind < table.Number || kind > table.Sparse,
		(c.Number != nil) != (kind == table.Number || kind == table.Date),
		(c.Calendar != nil) != (kind == table.Date),
		c.Ranking != nil && c.Number == nil,
		c.Frequent != nil && (kind != table.Number || !slices.IsSorted(c.Frequent)),
		(c.Category != nil) != (kind == table.Category),
		(c.Features != nil) != (kind == table.Text || kind == table.Sparse):
		return errors.New("its encoding does not suit its type")
	case c.Number != nil:
		c.markers = numericMarkers(c.Field)
		return errors.Join(c.Number.prepare(), c.Ranking.check())
	case c.Category != nil:
		return c.Category.prepare(c.Levels)
	}
	return c.Features.prepare()
}

// width counts the column's features. The missing flag is its last indicator.
func (c *column) width() (w Layout) {
	switch {
	case c.Calendar != nil:
		w = c.Calendar.width().plus(Layout{Numbers: 1})
	case c.Number != nil:
		w.Numbers, w.Sparse = 1, len(c.Frequent)
	case c.Category != nil:
		w = c.Category.width()
	default:
		w.Sparse = c.Features.size()
	}
	if c.Ranking != nil {
		w = w.plus(Layout{Numbers: 1, Ranks: 1})
	}
	if c.Flag {
		w.Indicators++
	}
	return w
}

// Layout returns the widths of an encoded row.
func (e *Encoder) Layout() Layout { return e.layout }

// Fields returns the columns that a row must have, in order. The slice is the Encoder's own.
func (e *Encoder) Fields() []table.Field { return e.fields }

// Summaries describes every column that Fit was given, on the training rows. The slices inside are the Encoder's own.
func (e *Encoder) Summaries() []Summary { return summaries(e.columns) }

// Inputs is Summaries without the columns that are left out.
func (e *Encoder) Inputs() []Summary { return summaries(e.inputs) }

type storedEncoder struct {
	Columns []*column `json:"columns"`
}

// MarshalJSON implements json.Marshaler.
func (e *Encoder) MarshalJSON() ([]byte, error) { return json.Marshal(storedEncoder{e.columns}) }

// UnmarshalJSON implements json.Unmarshaler. It accepts only an Encoder that is safe to use.
func (e *Encoder) UnmarshalJSON(data []byte) error {
	var stored storedEncoder
	if err := json.Unmarshal(data, &stored); err != nil {
		return fmt.Errorf("encoder: %w", err)
	}
	checked, err := newEncoder(stored.Columns)
	if err != nil {
		return fmt.Errorf("encoder: %w", err)
	}
	*e = *checked
	return nil
}

// putMissing records a missing value, whose other features are all zero.
func (o *output[F]) putMissing(c *column) {
	if c.Flag {
		o.indicators[c.flagAt] = 1
	} else {
		o.notes.add(c, UnexpectedMissing, "")
	}
}

// putCell encodes one value of any type. Columns with sparse features must be put in order.
func (o *output[F]) putCell(c *column, cell *table.Cell) {
	switch kind := c.Field.Type; {
	case c.Number != nil:
		o.putNumber(c, cell.Number)
	case kind == table.Sparse:
		o.putSparse(c, cell.Indices, cell.Values)
	case cell.Missing:
		o.putMissing(c)
	case kind == table.Category:
		o.putLevel(c, c.Category.find(cell.Label), cell.Label)
	default:
		o.putText(c, cell.Label)
	}
}
