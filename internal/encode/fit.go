package encode

import (
	"errors"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/parallel"
	"github.com/perceptron/perceptron/table"
)

// Fit learns to encode the named columns from the given rows alone; nil stands for all rows.
func Fit(t *table.Table, rows []int32, columns []string, options Options) (*Encoder, error) {
	f, err := newFitter(t, rows, options)
	if err != nil {
		return nil, err
	}
	if len(f.rows) == 0 {
		return nil, errors.New("there are no rows to learn from")
	}
	sources, err := columnsNamed(t, columns)
	if err != nil {
		return nil, err
	}
	return newEncoder(f.fitColumns(sources))
}

// Describe summarises every column of a table, and says how Fit would use it.
func Describe(t *table.Table, options Options) ([]Summary, error) {
	f, err := newFitter(t, nil, options)
	if err != nil {
		return nil, err
	}
	f.countAll = true
	return summaries(f.fitColumns(t.Columns())), nil
}

func columnsNamed(t *table.Table, names []string) ([]*table.Column, error) {
	byName := make(map[string]*table.Column, len(t.Columns()))
	for _, c := range t.Columns() {
		byName[c.Name()] = c
	}
	columns := make([]*table.Column, len(names))
	for i, name := range names {
		if columns[i] = byName[name]; columns[i] == nil {
			return nil, fmt.Errorf("no column %q", name)
		}
	}
	return columns, nil
}

func orAllRows(rows []int32, t *table.Table) []int32 {
	if rows == nil {
		rows = make([]int32, t.Rows())
		for i := range rows {
			rows[i] = int32(i)
		}
	}
	return rows
}

// A fitter first gathers a column's statistics from the rows, and then decides from those statistics alone.
type fitter struct {
	table    *table.Table
	rows     []int32
	options  Options
	countAll bool // whether to count distinct numbers past distinctLimit
}

func newFitter(t *table.Table, rows []int32, options Options) (*fitter, error) {
	if rows = orAllRows(rows, t); !slices.IsSorted(rows) {
		rows = slices.Sorted(slices.Values(rows)) // reads memory in order, and makes the sums independent of a shuffle
	}
	options, err := options.resolved(len(rows))
	return &fitter{table: t, rows: rows, options: options}, err
}

func (f *fitter) fitColumns(sources []*table.Column) []*column {
	columns := make([]*column, len(sources))
	scratch := make([][]float64, parallel.Threads(f.options.Threads))
	parallel.Each(len(scratch), len(sources), func(worker, i int) {
		scratch[worker] = resized(scratch[worker], len(f.rows))
		columns[i] = f.fitColumn(sources[i], sources[i].Field().Declared && sources[i].Type() == table.Number, scratch[worker])
	})

	// With nothing else to learn from, 1, 2, 3... is the x of a curve and not a row number.
	if !slices.ContainsFunc(columns, func(c *column) bool { return c.LeftOut == "" }) {
		for i, c := range columns {
			if c.LeftOut == RowCounter && !namedAsIdentifier(f.table, c.Field.Name) {
				columns[i] = f.fitColumn(sources[i], true, resized(scratch[0], len(f.rows)))
			}
		}
	}
	return columns
}

// fitColumn never takes a wanted column for an identifier.
func (f *fitter) fitColumn(source *table.Column, wanted bool, scratch []float64) *column {
	c := &column{Summary: Summary{Field: source.Field()}}
	switch source.Type() {
	case table.Number, table.Date:
		f.fitNumbers(c, studyNumbers(source.Numbers(), f.rows, scratch), wanted)
	case table.Category, table.Text:
		f.fitLabels(c, studyLevels(source, f.rows), wanted)
	default:
		keys := studySparse(source, f.rows)
		c.Distinct, c.Features = len(keys), fitSparse(keys, f.options)
		if len(keys) == 0 {
			c.LeftOut = Empty
		}
	}
	if c.LeftOut == "" && c.width().Width() == 0 {
		c.LeftOut = TooRare
	}
	if c.LeftOut != "" {
		return &column{Summary: c.Summary}
	}
	c.Use = c.describeUse(f.options.Scaling)
	return c
}

func (f *fitter) fitNumbers(c *column, s *numberStats, wanted bool) {
	c.Missing, c.Infinite, c.Flag = s.missing, s.infinite, s.count < len(f.rows)
	if c.Distinct, c.MoreDistinct = s.distinct(); c.MoreDistinct && f.countAll {
		c.Distinct, c.MoreDistinct = s.allDistinct(), false
	}
	c.Range = s.describe(c.Distinct)

	scaling, isDate := f.options.Scaling, c.Field.Type == table.Date
	switch {
	case s.count == 0:
		c.LeftOut = Empty
	case s.min == s.max && !c.Flag:
		if isDate || !f.options.Literal || scaling != None {
			c.LeftOut = Constant
		}
	case !isDate && !wanted && (c.MoreDistinct || nearlyAll(c.Distinct, s.count)):
		c.LeftOut = numbersIdentify(s, namedAsIdentifier(f.table, c.Field.Name), f.options.Thinning)
	}
	if c.LeftOut != "" {
		return
	}
	if isDate {
		c.Calendar = fitCalendar(s)
		if scaling == None {
			scaling = Standard // seconds since 1970 are nobody's own units
		}
	}
	c.Number = fitNumber(s, scaling)
	if f.options.Ranks {
		c.Ranking = fitRanking(s, c.Number)
	}
	if f.options.Ranks && !isDate {
		c.Frequent = frequentValues(s)
	}
}

func (f *fitter) fitLabels(c *column, s levelStats, wanted bool) {
	c.Missing, c.Distinct, c.Flag = s.missing, len(s.levels), s.missing > 0
	isText := c.Field.Type == table.Text
	named := namedAsIdentifier(f.table, c.Field.Name)
	switch {
	case c.Distinct == 0:
		c.LeftOut = Empty
	case c.Distinct == 1 && !c.Flag:
		c.LeftOut = Constant
		c.Levels = s.levels
	case !wanted && labelsIdentify(c.Distinct, len(f.rows)-s.missing, named) && (!isText || named || singleWords(s.levels)):
		c.LeftOut = Identifier
	case isText:
		c.Features = fitText(s.levels, f.options)
	default:
		sortLevels(s.levels)
		c.Category = fitCategory(s.levels, f.options)
		c.Levels = slices.Clone(s.levels[:min(len(s.levels), max(c.Category.Count, rememberedLevels))])
	}
}
