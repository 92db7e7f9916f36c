package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// A typer turns one column's cells into a Column, chunk after chunk, and holds every chunk to the same reading.
type typer struct {
	field    Field
	learning bool // the field is still to be completed from the first chunk
	recalled bool // the field comes from another file
	told     conventions

	marks     markEvidence
	thousands [2]reading // whether the mark in 1.234 and in 1,234 separates thousands
	fits      [yearFirst + 1]int
	order     order

	perPercent int // 100 if numbers without a percent sign are fractions, 1 if not, 0 until that is decided

	strays     int
	firstStray string
	notes      []string
}

func newTyper(field Field, opts *Options) *typer {
	t := &typer{field: field, told: opts.conventions()}
	t.recalled = field.Type != 0 && field.Position != 0
	t.learning = !t.recalled
	if opts.Missing != nil {
		t.field.Missing = append(slices.Clone(field.Missing), opts.Missing...)
		if t.field.Missing == nil {
			t.field.Missing = []string{}
		}
	}
	return t
}

// surroundings is what the other columns of a chunk show.
type surroundings struct {
	proofs     [2]int
	order      order
	semicolons bool // the separator of countries with a decimal comma and the day first
	missingNA  bool // NA stands among numbers or dates
	places     places
}

// typeColumns types a chunk's columns, which lend each other evidence about decimal marks and dates.
func typeColumns(typers []*typer, raw []*cells, around surroundings, threads int) ([]*Column, error) {
	surveys := make([]*survey, len(typers))
	forEach(len(typers), threads, func(i int) { surveys[i] = typers[i].survey(raw[i]) })
	for i, t := range typers {
		if t.learning && (t.field.Type == Number || t.field.Type == Date) && surveys[i] != nil {
			around.missingNA = around.missingNA || surveys[i].find("NA") >= 0
		}
		around.proofs[0] += t.marks.proofs[0]
		around.proofs[1] += t.marks.proofs[1]
		if best := t.bestOrders(); len(best) == 1 || len(best) == 2 && best[1] == yearFirst {
			around.order = best[0]
		}
	}
	columns, errs := make([]*Column, len(typers)), make([]error, len(typers))
	forEach(len(typers), threads, func(i int) {
		columns[i], errs[i] = typers[i].build(raw[i], surveys[i], &around)
		typers[i].learning = false
	})
	for i, err := range errs {
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", quote(typers[i].field.Name), err)
		}
	}
	return columns, nil
}

// survey settles the type and gathers evidence. It returns nil for a column that needs none.
func (t *typer) survey(c *cells) *survey {
	if c.sparse != nil && t.field.Type == 0 {
		t.field.Type = Sparse
	}
	if c.sparse != nil || t.field.Type != 0 && t.field.Type != Number && t.field.Type != Date {
		return nil
	}
	missing := t.field.markers()
	s := newSurvey(c, missing, t.field.Unit)
	if t.learning && s.others > s.numbers {
		if unit := s.commonUnit(); unit != "" {
			if measured := newSurvey(c, missing, unit); t.field.Type == Number || measured.guessType(missing) == Number {
				s, t.field.Unit = measured, unit
			}
		}
	}
	if t.field.Type == 0 {
		if t.field.Type = s.guessType(missing); t.field.Type == Number && s.numbers > 0 {
			t.field.Type = t.typeOfDigits(s)
		}
	}
	switch t.field.Type {
	case Number:
		t.marks.add(s.marks)
	case Date:
		t.countFits(s)
	}
	return s
}

func (t *typer) build(c *cells, s *survey, around *surroundings) (*Column, error) {
	switch {
	case c.sparse != nil && t.field.Type == Sparse:
		return &Column{field: t.field, sparse: *c.sparse}, nil
	case c.sparse != nil:
		return nil, fmt.Errorf("it holds sparse features and cannot be read as %v", t.field.Type)
	case t.field.Type == Number:
		return t.numberColumn(s, around)
	case t.field.Type == Date:
		return t.dateColumn(s, around)
	case t.field.Type == Text:
		return c.texts(t.field, t.field.markers()), nil
	case t.field.Type == Category:
		return t.categoryColumn(c, around), nil
	case t.field.Type == Sparse:
		return t.sparseColumn(c, around)
	}
	return nil, fmt.Errorf("unknown type %v", t.field.Type)
}

func (t *typer) categoryColumn(c *cells, around *surroundings) *Column {
	if t.learning && t.field.Missing == nil {
		t.field.RealNA = isRealNA(c.words)
		if t.field.RealNA {
			t.notef(`NA is read as a label, since the others are codes like it; if it means missing, give --missing NA`)
		} else if !around.missingNA && slices.Contains(c.words, "NA") && slices.ContainsFunc(c.words, isCode) {
			t.notef(`NA is read as missing; if it is a label, give --missing ""`)
		}
	}
	column := c.categories(t.field, t.field.markers(), t.learning)
	t.field = column.field
	for row := 0; t.learning && row < len(column.spelled); row++ {
		if code, word := column.codes[row], column.Text(row); code >= 0 && column.levels[code] != word {
			t.notef("spellings of one label are merged, such as %s with %s", quote(word), quote(column.levels[code]))
			break
		}
	}
	return column
}

// sparseColumn reads cells like "3:1 7:0.5".
func (t *typer) sparseColumn(c *cells, around *surroundings) (*Column, error) {
	rows := newSparseRows(c.rows(), 0)
	for row := range c.rows() {
		if err := rows.addPairs([]byte(c.text(row))); err != nil {
			return nil, around.places.at(row).errorf("%w", err)
		}
	}
	return &Column{field: t.field, sparse: *rows}, nil
}

// stray counts a cell that does not fit the column, and returns the missing value that takes its place.
func (t *typer) stray(text string, row int, around *surroundings) float64 {
	if t.strays++; t.strays == 1 {
		t.firstStray = fmt.Sprintf("%s at %s", quote(text), around.places.at(row).brief())
	}
	return math.NaN()
}

func (t *typer) notef(format string, args ...any) {
	t.notes = withNotes(t.notes, fmt.Sprintf(format, args...))
}

func (t *typer) allNotes() []string {
	if t.strays == 0 {
		return t.notes
	}
	var note strings.Builder
	if t.strays == 1 {
		fmt.Fprintf(&note, "1 cell is not a %v and is read as missing: %s", t.field.Type, t.firstStray)
	} else {
		fmt.Fprintf(&note, "%d cells are not %vs and are read as missing; the first is %s", t.strays, t.field.Type, t.firstStray)
	}
	if !t.recalled {
		note.WriteString(" (--type overrides the column's type)")
	}
	return append(slices.Clip(t.notes), note.String())
}
