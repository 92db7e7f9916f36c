package train

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/cluster"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/table"
)

// Learn implements Method. It makes the second reading, which spills this rank's rows.
func (s *networkStream) Learn(ctx context.Context, job *Job) (*Learned, error) {
	recipe, err := s.network.Recipe(s.planned)
	if err != nil {
		return nil, err
	}
	if job.Plan.Validation == 0 {
		recipe.Validation = 0
	}
	job.Plan.Validation = recipe.Validation // as a share of all rows again
	work := job.emptyWork(recipe)
	if err := s.budget.check(job, &work, s.planned); err != nil {
		return nil, err
	}
	w := &spiller{job: job, work: &work}
	defer w.close()
	marks := splitMarks(job)
	training, err := s.spillAll(ctx, w, marks)
	if err != nil {
		return nil, err
	}
	window, validation := s.budget.windowBlocks(recipe.Members), map[int32]fit.Source{}
	for member := range recipe.Members {
		mark := marks[recipe.SplitOf(member)]
		if validation[mark] == nil {
			if validation[mark], err = w.source(job.Held, job.Splits[mark].Held, 1); err != nil {
				return nil, err
			}
		}
		work.Members = append(work.Members, fit.Member{Train: training.Without(mark, window), Validation: validation[mark]})
	}
	few, err := w.source(job.Data, thin(job.Trained, sideRows), window)
	if err != nil {
		return nil, err
	}
	var rows digest
	if s.digest != nil {
		if rows, err = s.digest.merged(s.group); err != nil {
			return nil, err
		}
	}
	learned, err := s.network.learn(ctx, job, work, rows, few)
	if err == nil && learned.Baseline != nil {
		baseline, failure := learned.Baseline() // while its rows are there
		learned.Baseline = func() (*model.Network, error) { return baseline, failure }
	}
	return learned, err
}

// splitMarks returns, for each split, the first that holds out the same rows. Splits are equal or hold out other rows.
func splitMarks(job *Job) []int32 {
	marks := make([]int32, len(job.Splits))
	for i, s := range job.Splits {
		for !slices.Equal(job.Splits[marks[i]].Held, s.Held) {
			marks[i]++
		}
	}
	return marks
}

// testMark keeps a row out of the spill.
const testMark = -2

// heldRows returns the numbers, in this rank's share, of the rows that are held out, in order, and the mark of each.
func (s *networkStream) heldRows(job *Job, splits []int32) (numbers []int64, marks []int32) {
	bySample := slices.Repeat([]int32{fit.NoSplit}, len(s.drawn))
	for _, row := range s.tested {
		bySample[row] = testMark
	}
	for i := 0; i < len(splits) && job.Held == job.Data; i++ {
		for _, row := range job.Splits[i].Held {
			bySample[row] = splits[i]
		}
	}
	for row, mark := range bySample {
		if mark != fit.NoSplit && s.drawn[row] != elsewhere {
			numbers, marks = append(numbers, s.drawn[row]), append(marks, mark)
		}
	}
	return numbers, marks
}

// A tally is what a rank's second reading found.
type tally struct {
	Usable   int
	Notes    []Note
	Min, Max []float64 // of each head's target
}

func (s *networkStream) spillAll(ctx context.Context, w *spiller, splits []int32) (*fit.Spill, error) {
	job := w.job
	spill, err := w.newSpill()
	if err != nil {
		return nil, err
	}
	var own tally
	for _, head := range job.Heads {
		own.Min, own.Max = append(own.Min, head.Min), append(own.Max, head.Max)
	}
	var surprises encode.Notes
	var first int64
	numbers, marks := s.heldRows(job, splits)
	unit := job.meanWeight(job.Data, job.Trained)
	_, err = s.eachChunk(ctx, func(chunk *table.Table) error {
		d, err := job.Data.like(chunk)
		if _, none := errors.AsType[noRows](err); none {
			err = nil
		} else if err == nil && job.Options.Loss == graph.Poisson {
			err = d.checkCounts()
		}
		if err == nil {
			own.add(d)
			err = w.add(spill, d, d.Rows, unit, &surprises, func(row int32) int32 {
				if i, held := slices.BinarySearch(numbers, first+int64(row)); held {
					return marks[i]
				}
				return fit.NoSplit
			})
		}
		first += int64(chunk.Rows())
		passed, _ := slices.BinarySearch(numbers, first)
		numbers, marks = numbers[passed:], marks[passed:]
		return err
	})
	if err == nil && first != s.rows {
		err = errors.New("the table changed between its two readings")
	}
	if err != nil {
		return nil, err
	}
	for _, n := range surprises.List() {
		own.Notes = append(own.Notes, Note{Column: n.Column, Rows: n.Count, Message: n.What()})
	}
	if err := spill.Finish(); err != nil {
		return nil, err
	}
	return spill, own.settle(job, s.group)
}

func (t *tally) add(d *Data) {
	t.Usable, t.Notes = t.Usable+len(d.Rows), addNotes(t.Notes, d.Notes...)
	for i := range d.Truth {
		for j := 0; j < len(d.Rows) && d.Heads[i].Task == model.Regression; j++ {
			value := d.Truth[i].Row(int(d.Rows[j]))[0]
			t.Min[i], t.Max[i] = min(t.Min[i], value), max(t.Max[i], value)
		}
	}
}

// settle gives the job what all ranks found, in place of what the sample suggested.
func (t *tally) settle(job *Job, group *cluster.Group) error {
	all, err := cluster.Collect(group, *t)
	if err != nil {
		return err
	}
	job.Data.usable = 0
	for _, found := range all {
		job.Data.usable, job.Notes = job.Data.usable+found.Usable, addNotes(job.Notes, found.Notes...)
		for i := range job.Heads {
			head := &job.Heads[i]
			if least, most := min(head.Min, found.Min[i]), max(head.Max, found.Max[i]); job.Data.From == nil && !math.IsInf(most-least, 0) {
				head.Min, head.Max = least, most
			}
		}
	}
	return nil
}

// A spiller encodes rows into spills, which it keeps until it is closed.
type spiller struct {
	job     *Job
	work    *fit.Job
	spills  []*fit.Spill
	encoded encode.Rows
}

func (w *spiller) newSpill() (*fit.Spill, error) {
	spill, err := fit.NewSpill(w.work)
	if err == nil {
		w.spills = append(w.spills, spill)
	}
	return spill, err
}

func (w *spiller) close() {
	for _, spill := range w.spills {
		spill.Close()
	}
}

// source spills rows that are in memory, since they may be far larger once they are encoded.
func (w *spiller) source(d *Data, rows []int32, windowBlocks int) (fit.Source, error) {
	spill, err := w.newSpill()
	if err != nil {
		return nil, err
	}
	if err := w.add(spill, d, rows, w.job.meanWeight(d, rows), nil, func(int32) int32 { return fit.NoSplit }); err != nil {
		return nil, err
	}
	return spill.Without(fit.NoSplit, windowBlocks), spill.Finish()
}

// encodedAtOnce rows stay in the cache until they are spilled.
const encodedAtOnce = 128

// add spills some of d's usable rows. Their weights are in the given unit.
func (w *spiller) add(spill *fit.Spill, d *Data, rows []int32, unit float64, notes *encode.Notes, markOf func(row int32) int32) error {
	if len(rows) == 0 {
		return nil
	}
	job := w.job
	binding, err := job.Encoder.BindTable(d.Table)
	if err != nil {
		return err
	}
	targets := d.targets(job.Heads)
	width := len(targets) / d.Table.Rows()
	for batch := range slices.Chunk(rows, encodedAtOnce) {
		binding.EncodeRows(&w.encoded, batch, notes)
		for i, row := range batch {
			mark := markOf(row)
			if mark == testMark {
				continue
			}
			weight := float32(min(d.lossWeight(job.Heads, row, job.Options.Balance)/unit, mostScaled))
			if err := spill.Add(&w.encoded, i, targets[int(row)*width:][:width], weight, mark); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *Job) meanWeight(d *Data, rows []int32) (mean float64) {
	for _, row := range rows {
		mean += d.lossWeight(j.Heads, row, j.Options.Balance)
	}
	return mean / float64(len(rows))
}
