package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/perceptron/perceptron/internal/cluster"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/linear"
	"github.com/perceptron/perceptron/table"
)

// A stream is a table that does not stay in memory. A first reading draws a sample, which stands in for it when the
// encoder is fitted and rows are held out. A second encodes all rows into a spool, from which the epochs read.
// LIBSVM rows need no encoder, so the first reading spools them.
type stream struct {
	open  func() (*table.Reader, error)
	roles Roles
	group *cluster.Group // the ranks that share the rows
	start func(*Job)     // Options.Start, which waits until the encoder has all indices
	spool *spool
	keys  *keySet // nil unless the first reading spools

	targets            []string
	target, weight     string
	inputs             []int            // their places among the columns
	labels             []string         // as they were met
	labelNumbers       map[string]int32 // by table.Key
	labelRows          []int
	rows               int64
	noTarget, noWeight int
	sample             *sample
}

// unusable is the label of a row that cannot be learned from.
const unusable = -1

// RunStream is Run for the perceptron family, in memory that does not grow with the rows.
func RunStream(ctx context.Context, open func() (*table.Reader, error), options Options, method Perceptron) (*Result, error) {
	s := &stream{open: open, roles: options.Roles, labelNumbers: map[string]int32{}}
	var err error
	if s.spool, err = newSpool(); err != nil {
		return nil, err
	}
	defer s.spool.close()
	d, err := s.survey(ctx, options.Seed)
	if err != nil {
		return nil, err
	}
	share := method.Validation
	method.Validation = min(share*float64(d.Usable())/float64(len(d.Rows)), max(share, mostValidated))
	options.Method, s.start, options.Start = &method, options.Start, nil
	result, err := d.Fit(ctx, d.Rows, options)
	if err == nil && result.Job.Plan.Validation > 0 {
		result.Job.Plan.Validation = share
	}
	return result, err
}

// Usable counts the usable rows, of the whole stream if the table is a sample of one.
func (d *Data) Usable() int {
	if d.stream == nil {
		return cmp.Or(d.usable, len(d.Rows))
	}
	usable, _ := d.stream.count(&d.Heads[0])
	return usable
}

// count counts the rows that have a weight, by whether the head knows their class.
func (s *stream) count(head *model.Head) (known, unknown int) {
	for number, label := range s.labels {
		if head.Find(label) >= 0 {
			known += s.labelRows[number]
		} else {
			unknown += s.labelRows[number]
		}
	}
	return known, unknown
}

// eachChunk reads this rank's share once, a chunk ahead of visit, and returns the reader's notes.
func (s *stream) eachChunk(ctx context.Context, visit func(*table.Table) error) ([]string, error) {
	reader, err := s.open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	chunk, err := reader.Share(s.group.Rank(), s.group.Size())
	for err == nil {
		visited := make(chan error)
		go func(chunk *table.Table) { visited <- visit(chunk) }(chunk)
		chunk, err = reader.Next()
		if failure := errors.Join(<-visited, ctx.Err()); failure != nil {
			return nil, failure
		} else if failure = s.group.Pulse(); failure != nil {
			return nil, failure
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return reader.Notes(), s.group.Await()
}

// draw makes the first reading, in which visit offers the rows to the sample. It returns the notes on the whole stream.
func (s *stream) draw(ctx context.Context, seed uint64, limits sampleLimits, visit func(*table.Table) error) ([]Note, error) {
	var first Data
	readerNotes, err := s.eachChunk(ctx, func(chunk *table.Table) error {
		if s.sample == nil {
			first.Table, s.sample = chunk, newSample(chunk, limits, seed, s.group.Rank())
			if err := s.findColumns(&first); err != nil {
				return err
			}
			first.Table = nil
		}
		return visit(chunk)
	})
	if err != nil || s.sample == nil {
		return nil, err
	}
	byRank, err := cluster.Collect(s.group, readerNotes)
	if err != nil {
		return nil, err
	}
	for _, note := range slices.Concat(byRank...) {
		first.Notes = addNotes(first.Notes, Note{Message: note})
	}
	return first.Notes, s.sample.merge(s.group)
}

// sampleData gives the sample's columns their roles. Its notes count no rows, since those are but a few of the stream's.
func (s *stream) sampleData(notes []Note) (*Data, error) {
	t, err := s.sample.table("the sample of the rows")
	if err != nil {
		return nil, err
	}
	d, err := NewData(t, s.roles)
	if err != nil {
		return nil, err
	}
	ofReader := slices.IndexFunc(append(notes, Note{}), func(n Note) bool { return n.Column == "" })
	d.Notes = slices.Insert(notes, ofReader, slices.DeleteFunc(d.Notes, func(n Note) bool { return n.Rows > 0 })...)
	return d, nil
}

// survey makes the family's first reading, and returns the sample.
func (s *stream) survey(ctx context.Context, seed uint64) (*Data, error) {
	notes, err := s.draw(ctx, seed, familyLimits, s.surveyChunk)
	if err != nil {
		return nil, err
	}
	if len(s.labels) == 0 {
		return nil, errors.New("the table has no rows with a target")
	}
	d, err := s.sampleData(notes)
	if err == nil {
		err = d.checkClasses()
	}
	if err != nil {
		return nil, err
	}
	d.stream = s
	_, unknown := s.count(&d.Heads[0])
	for _, note := range []Note{
		{Column: s.weight, Rows: s.noWeight, Message: MissingWeight},
		{Column: s.target, Rows: s.noTarget, Message: MissingTarget},
		{Column: s.target, Rows: unknown, Message: "rows of a class that the model lacks are left out"},
	} {
		if note.Rows > 0 {
			d.Notes = append(d.Notes, note)
		}
	}
	return d, nil
}

func (s *stream) findColumns(first *Data) error {
	if s.roles.From != nil && len(s.roles.Targets) == 0 {
		for _, head := range s.roles.From.Heads {
			s.roles.Targets = append(s.roles.Targets, head.Target.Name)
		}
	}
	columns, err := first.findColumns(s.roles)
	if err != nil {
		return err
	}
	if s.target = columns.targets[0].Name(); len(s.roles.Targets) == 0 {
		s.roles.Targets = []string{s.target}
	}
	for _, c := range columns.targets {
		s.targets = append(s.targets, c.Name())
	}
	if columns.weight != nil {
		s.weight = columns.weight.Name()
	}
	for i, c := range first.Table.Columns() {
		if n := len(s.inputs); n < len(first.Inputs) && c.Name() == first.Inputs[n] {
			s.inputs = append(s.inputs, i)
		}
	}
	if len(s.inputs) == 1 && first.Table.Columns()[s.inputs[0]].Type() == table.Sparse {
		s.keys = &keySet{large: map[int64]int32{}}
	}
	return nil
}

func column(t *table.Table, name string) *table.Column {
	return t.Columns()[slices.IndexFunc(t.Columns(), func(c *table.Column) bool { return c.Name() == name })]
}

func (s *stream) surveyChunk(chunk *table.Table) error {
	labels, weights, err := s.readAnswers(chunk)
	if err != nil {
		return err
	}
	var inputs []*table.Column
	for _, i := range s.inputs {
		inputs = append(inputs, chunk.Columns()[i])
	}
	if err := checkFinite(chunk, inputs, upTo(chunk.Rows())); err != nil {
		return err
	}
	for row, label := range labels {
		switch {
		case !(weights[row] > 0):
			s.noWeight++
		case label == unusable:
			s.noTarget++
		default:
			s.labelRows[label]++
			s.sample.offer(chunk, row, s.rows+int64(row), s.labelRows[label] == 1)
		}
	}
	if s.rows += int64(chunk.Rows()); s.keys == nil {
		return nil
	}
	offsets, keys, values := inputs[0].Sparse()
	var x linear.Vector
	for row, label := range labels {
		from, to := offsets[row], offsets[row+1]
		x.Indices, x.Values = s.keys.number(x.Indices[:0], keys[from:to]), values[from:to]
		if err := s.spool.add(x, label, weights[row]); err != nil {
			return err
		}
	}
	return nil
}

// readAnswers returns each row's label, as its place in s.labels, and its weight.
func (s *stream) readAnswers(chunk *table.Table) (labels []int32, weights []float64, err error) {
	if s.weight == "" {
		weights = orOnes(nil, int32(chunk.Rows()))
	} else if weights, err = ReadWeights(chunk, column(chunk, s.weight)); err != nil {
		return nil, nil, err
	}
	target := column(chunk, s.target)
	numeric := target.Type() == table.Number
	if target.Type() != table.Category {
		if target, err = target.As(table.Field{Name: s.target, Type: table.Category, Missing: target.Field().Missing}); err != nil {
			return nil, nil, fmt.Errorf("cannot predict column %q: %w", s.target, err)
		}
	}
	numbers := make([]int32, len(target.Levels()))
	for level, label := range target.Levels() {
		number, met := s.labelNumbers[table.Key(label)]
		if !met {
			number = int32(len(s.labels))
			s.labelNumbers[table.Key(label)], s.labels, s.labelRows = number, append(s.labels, label), append(s.labelRows, 0)
		}
		if numbers[level] = number; number >= model.MaxLabels && numeric {
			return nil, nil, notClasses(s.target)
		} else if number >= model.MaxLabels {
			return nil, nil, fmt.Errorf("column %q has more than %d classes, which is the limit", s.target, model.MaxLabels)
		}
	}
	labels = make([]int32, chunk.Rows())
	for row, code := range target.Codes() {
		if labels[row] = unusable; code >= 0 && weights[row] > 0 {
			labels[row] = numbers[code]
		}
	}
	return labels, weights, nil
}
