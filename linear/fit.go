package linear

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
)

// A StopReason says why a fit ended.
type StopReason string

const (
	// Converged means that the model's error on the training rows is within the tolerance.
	Converged StopReason = "converged"
	// Cycle means that the weights repeated exactly, so in this order of rows the rule can never converge.
	// Only Perceptron and Pocket stop for it, unshuffled and without a kernel.
	Cycle StopReason = "cycle"
	// MaxEpochs means that the epochs ran out.
	MaxEpochs StopReason = "max_epochs"
	// Interrupted means that the context ended. The learner keeps what it had learned.
	Interrupted StopReason = "interrupted"
)

// FitOptions says how long to learn, and in what order.
type FitOptions struct {
	Epochs int // the most passes over the rows; 0 means 1,000 for Perceptron and 20 for the other rules

	// Tolerance stops the fit once, after an epoch, the model gets at most this share of the rows wrong, by weight.
	// Except for PassiveAggressive, a row inside the margin counts as wrong. Below 0, there is no such stop.
	Tolerance float64

	Shuffle  bool // a new order in each epoch, drawn from Seed and the learner's count of epochs
	Seed     uint64
	Progress func(Result) // if not nil, called after each epoch
}

// Result describes one fit.
type Result struct {
	Stop    StopReason // empty while the fit goes on
	Epochs  int        // whole passes of learning; the pass that finds the model's error is not one
	Updates int64
	Error   float64 // the share of the latest epoch's rows that were answered wrongly just before being learned

	// After a Cycle: the epochs from one repeat to the next, and the largest ‖(w, b)‖ after any update.
	Period  int
	MaxNorm float64
}

// Fit learns from the rows for some epochs, carrying on from the learner's present state. If ctx ends, it returns the
// result so far with ctx's error. At a bad row it returns an [*InputError], having learned from the rows before it.
func (l *Learner) Fit(ctx context.Context, rows []Row, options FitOptions) (Result, error) {
	return l.fit(ctx, &sliceSource{ctx: ctx, rows: rows}, options)
}

// FitStream is Fit in memory that does not grow with the rows. Each range over rows must start again and give the same
// rows; there are up to three for each epoch, and only one with a negative tolerance and a single epoch. The stream
// may reuse a row's slices. Shuffling mixes blocks of 16,384 rows, or fewer if they are wide.
func (l *Learner) FitStream(ctx context.Context, rows iter.Seq2[Row, error], options FitOptions) (Result, error) {
	return l.fit(ctx, &streamSource{ctx: ctx, rows: rows}, options)
}

func (l *Learner) fit(ctx context.Context, rows source, options FitOptions) (Result, error) {
	if options.Epochs < 0 {
		return Result{}, fmt.Errorf("linear: %d epochs: there must be at least 1", options.Epochs)
	}
	if !(options.Tolerance < 1) {
		return Result{}, fmt.Errorf("linear: the tolerance %v is a share of the rows, and must be below 1", options.Tolerance)
	}
	if l.config.Rule == Perceptron {
		options.Epochs = cmp.Or(options.Epochs, 1000)
	}
	options.Epochs = cmp.Or(options.Epochs, 20)

	f := fitting{Learner: l, rows: rows, options: options, sprinter: newSprinter(l, rows, options.Epochs)}
	if l.pocket != nil && options.Epochs > 1 {
		copy(l.pocket.best, l.pocket.choose(l.raw))
		l.pocket.ratchet = true
		defer func() { l.pocket.ratchet, l.pocket.finalists = false, nil }()
	}
	if (l.config.Rule == Perceptron || l.pocket != nil) && !options.Shuffle && l.space.supports == nil {
		f.cycles = &cycleFinder{}
		f.cycles.observe(0, l.raw)
		l.square = dot(l.raw, l.raw)
		l.peak = l.square
	}
	for f.result.Stop == "" {
		if err := f.epoch(); err != nil {
			if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
				f.result.Stop = Interrupted
			}
			return f.result, err
		}
		if options.Progress != nil {
			options.Progress(f.result)
		}
	}
	return f.result, nil
}

// fitting is one call of fit.
type fitting struct {
	*Learner
	rows     source
	options  FitOptions
	cycles   *cycleFinder
	sprinter *sprinter
	total    float64 // the rows' weight, if the tolerance needs it
	result   Result
}

func (f *fitting) epoch() error {
	before := f.counts
	err := f.learn()
	f.result.Updates += f.counts.Updates - before.Updates
	if err != nil {
		return err
	}
	rows := f.counts.Rows - before.Rows
	if rows == 0 {
		return errors.New("linear: there are no rows to learn from")
	}
	f.counts.Epochs++
	f.result.Epochs++
	f.result.Error = float64(f.counts.Mistakes-before.Mistakes) / float64(rows)

	if f.pocket != nil && f.pocket.ratchet {
		if err := f.judgeFinalists(f.rows.inOrder); err != nil {
			return err
		}
	}
	converged, err := f.withinTolerance()
	switch {
	case err != nil:
		return err
	case converged:
		f.result.Stop = Converged
	case f.counts.Updates > before.Updates && f.cycled():
		f.result.Stop = Cycle
	case f.result.Epochs == f.options.Epochs:
		f.result.Stop = MaxEpochs
	}
	return nil
}

// learn makes one pass.
func (f *fitting) learn() error {
	random := rand.NewPCG(f.options.Seed, uint64(f.counts.Epochs))
	weighing := f.options.Tolerance > 0 && f.result.Epochs == 0
	if s := f.sprinter; s != nil && !weighing {
		if f.options.Shuffle {
			return s.epoch(s.source.shuffle(random))
		}
		return s.epoch(nil)
	}
	visit := func(row *Row) (bool, *InputError) {
		_, err := f.step(row)
		if err == nil && weighing {
			weight, _ := f.config.weigh(row)
			f.total += weight
		}
		return true, err
	}
	if f.options.Shuffle {
		return f.rows.shuffled(random, visit)
	}
	_, err := f.rows.inOrder(visit)
	return err
}

// withinTolerance gives up at the first error too many, so it costs little until the model is nearly good enough.
func (f *fitting) withinTolerance() (bool, error) {
	if f.options.Tolerance < 0 {
		return false, nil
	}
	const rounding = 1 + 1e-12 // 0.29 of 100 rows is 29, though the product is a little less
	w, margin, allowed := f.modelWeights(), f.config.Margin, f.options.Tolerance*f.total*rounding
	if f.config.Rule == PassiveAggressive {
		margin = 0 // it nears its margin without ever reaching it
	}
	return f.rows.inOrder(func(row *Row) (bool, *InputError) {
		weight, err := f.config.weigh(row)
		if err == nil {
			err = f.space.score(f.scores, w, row.X)
		}
		if err != nil {
			return false, err
		}
		if _, gap := lead(f.scores, row.Class); winner(f.scores) != row.Class || gap < margin {
			allowed -= weight
		}
		return allowed >= 0, nil
	})
}

func (f *fitting) cycled() bool {
	if f.cycles == nil {
		return false
	}
	f.square = dot(f.raw, f.raw) // sheds the rounding of the running total
	if f.result.Period = f.cycles.observe(f.result.Epochs, f.raw); f.result.Period > 0 {
		f.result.MaxNorm = math.Sqrt(f.peak)
	}
	return f.result.Period > 0
}
