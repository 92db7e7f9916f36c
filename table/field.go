package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Type says what a column's cells are.
type Type uint8

// The types of a column.
const (
	Number   Type = iota + 1
	Category      // one of a set of labels; yes and no are labels too
	Date          // a day, a time of day, or both
	Text          // free text
	Sparse        // numbered features, most of them zero, as in a LIBSVM file
)

var typeNames = []string{Number: "number", Category: "category", Date: "date", Text: "text", Sparse: "sparse"}

func (t Type) valid() bool { return t >= Number && t <= Sparse }

// String returns the type's name in lower case.
func (t Type) String() string {
	if !t.valid() {
		return fmt.Sprintf("Type(%d)", t)
	}
	return typeNames[t]
}

// MarshalText returns the type's name.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a type's name.
func (t *Type) UnmarshalText(name []byte) error {
	i := slices.Index(typeNames, strings.ToLower(strings.TrimSpace(string(name))))
	if i <= 0 {
		return fmt.Errorf("unknown column type %s: use number, category, date or text", quote(string(name)))
	}
	*t = Type(i)
	return nil
}

// A Field is a column's name and type, with what reading it taught about its spelling. A model stores its
// columns' fields, so that later files are not typed anew. Only Name and Type are required: the rest settles
// what a later file leaves open, and never overrules what that file shows.
type Field struct {
	Name string `json:"name"`
	Type Type   `json:"type"`

	// Declared is set if the type came from [Options].Types, and so from a person.
	Declared bool `json:"declared,omitzero"`

	// The column was number Position, from 1, of Width columns. A file without a header binds by these.
	Position int `json:"position,omitzero"`
	Width    int `json:"width,omitzero"`

	// Decimal is "comma" if 1,234 was a fraction, and "point" if it was a thousand and more.
	Decimal string `json:"decimal,omitzero"`
	// Grouped is set if thousands were separated.
	Grouped bool `json:"grouped,omitzero"`
	// Fraction is set if the numbers lay between -1 and 1 without percent signs, so that 12% means 0.12.
	Fraction bool `json:"fraction,omitzero"`
	// Percents is set if most numbers were above 1%, so that a file of fractions without signs means 12% by 0.12.
	Percents bool `json:"percents,omitzero"`
	// Unit is "%", or a word such as "kg", if that followed the numbers.
	Unit string `json:"unit,omitzero"`
	// DateOrder is "dmy", "mdy" or "ymd" if dates were written like 01/02/03.
	DateOrder string `json:"date_order,omitzero"`

	// True and False are the labels of a yes-or-no column. Other spellings of yes and no become these.
	True  string `json:"true,omitzero"`
	False string `json:"false,omitzero"`
	// RealNA is set if NA was a label like any other.
	RealNA bool `json:"real_na,omitzero"`
	// Missing is [Options].Missing.
	Missing []string `json:"missing,omitzero"`
}

// A Cell is one value of a column.
type Cell struct {
	Missing bool
	Number  float64 // of a Number or Date column, as in [Column.Numbers]
	Label   string  // of a Category or Text column; compare categories by [Key]

	// Indices and Values are a row of a Sparse column.
	Indices []int64
	Values  []float64
}

// Parse reads one value as a cell of this column. A string is read as it would be in a file, and nil is a
// missing value. It also takes any Go number, bool, [time.Time], [encoding/json.Number] and
// [database/sql/driver.Valuer], and pointers to those. A Sparse column takes "3:1 7:0.5" or a map from index to value.
func (f Field) Parse(value any) (Cell, error) {
	if f.Type == Sparse {
		return f.named(parseSparse(value))
	}
	s, err := toScalar(value)
	if err != nil {
		return f.named(Cell{}, err)
	}
	return f.named(f.parse(s))
}

// ParseString is [Field.Parse] for a string. It does not allocate for plain numbers, dates and labels.
func (f Field) ParseString(text string) (Cell, error) {
	if f.Type == Sparse {
		return f.Parse(text)
	}
	return f.named(f.parse(wordScalar(text)))
}

func (f *Field) named(cell Cell, err error) (Cell, error) {
	if err != nil {
		return Cell{}, fmt.Errorf("column %s: %w", quote(f.Name), err)
	}
	return cell, nil
}

func (f *Field) parse(s scalar) (_ Cell, err error) {
	missing := f.markers()
	if f.Type == Category || f.Type == Text {
		if label := s.text(); !missing.isMissing(label) {
			return Cell{Label: f.respell(label)}, nil
		}
		return Cell{Missing: true, Number: math.NaN()}, nil
	}
	number := math.NaN()
	switch {
	case s.form == formWord && missing.isMissingValue(s.word), s.form != formWord && missing.isMissingNumber(s.number):
	case f.Type == Number:
		number, err = f.parseNumber(s)
	case f.Type == Date:
		number, err = f.parseDate(s)
	default:
		err = fmt.Errorf("unknown type %v", f.Type)
	}
	return Cell{Missing: math.IsNaN(number), Number: number}, err
}

func (f *Field) parseNumber(s scalar) (float64, error) {
	if s.form == formShortest {
		return s.number, nil
	}
	text := s.text()
	if v, form, end := scanNumber([]byte(text), 0, false); form != formWord && end == len(text) && (!f.Grouped || !doubtful(v, form)) {
		return v, nil
	}
	if n, ok := parseMeasure(text, f.Unit); ok {
		return n.value(f.rememberedDecimal(n.doubt), f.Fraction), nil
	}
	if truth, ok := parseBool(text); ok {
		return truth.number(), nil
	}
	return 0, fmt.Errorf("%s is not a number", quote(text))
}

func (f *Field) parseDate(s scalar) (float64, error) {
	if s.form == formTime {
		return s.number, nil
	}
	text := s.text()
	if d, ok := parseDate(text); ok {
		if seconds, ok := d.in(orderNamed(f.DateOrder)); ok {
			return seconds, nil
		}
		seconds, sure := d.onlyReading()
		if !sure {
			return 0, fmt.Errorf("%s could be day first or month first: write it as year-month-day", quote(text))
		}
		return seconds, nil
	}
	if n, ok := parseAmount(text); ok {
		if seconds, ok := dateOfNumber(n.point); ok {
			return seconds, nil
		}
	}
	return 0, fmt.Errorf("%s is not a date", quote(text))
}

// rememberedDecimal gives the decimal mark for a number whose one mark, doubt, could also separate thousands.
func (f *Field) rememberedDecimal(doubt byte) byte {
	if f.Decimal == "comma" && (doubt == ',' || f.Grouped) {
		return ','
	}
	return '.'
}

// respell writes any spelling of yes or no as this column does.
func (f *Field) respell(label string) string {
	if f.True == "" || label == f.True || label == f.False {
		return label
	}
	switch truth, ok := parseBool(label); {
	case !ok:
		return label
	case truth.value:
		return f.True
	}
	return f.False
}
