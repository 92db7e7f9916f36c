package train

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/textbook"
	"github.com/perceptron/perceptron/linear"
	"github.com/perceptron/perceptron/table"
)

// Perceptron is the Method of the perceptron family.
type Perceptron struct {
	// Rule lacks what comes from the rows: the classes, the features and their weights.
	Rule         linear.Config
	ClassWeights map[string]float64 // by label
	Start        []textbook.Layer   // none, or one

	Epochs         int // 0 suits them to the rule and the rows
	Tolerance      float64
	Shuffle, Scale bool
	Validation     float64
	KeepValidation bool

	Trace      Tracer // of the plain rule, unshuffled
	TraceSteps int
}

// Updates is the Details of a Perceptron.
type Updates struct {
	linear.Result
	Limit      int      // of the epochs
	Gamma      float64  // of a kernel
	FirstError float64  // test-then-train, in the first epoch
	FinalError *float64 // of the model on its own rows, where no others score it
}

// Plan implements Method.
func (p *Perceptron) Plan(int) (Plan, error) {
	return Plan{Encoding: literal(p.Scale), Members: 1, Validation: p.Validation, Optional: !p.KeepValidation}, nil
}

func literal(scale bool) encode.Options {
	if scale {
		return encode.Options{Literal: true, Scaling: encode.Standard}
	}
	return encode.Options{Literal: true, Scaling: encode.None}
}

// A course is the rows that a learner is to learn from, in memory or spooled.
type course interface {
	rows() int
	// fit may call report within an epoch.
	fit(ctx context.Context, learner *linear.Learner, options linear.FitOptions, report func()) (linear.Result, error)
}

// Learn implements Method.
func (p *Perceptron) Learn(ctx context.Context, job *Job) (*Learned, error) {
	if err := job.Data.checkClasses(); err != nil {
		return nil, err
	}
	from, err := job.widen()
	if err != nil {
		return nil, err
	}
	flip := len(job.Heads[0].Labels) == 2 && job.Options.Positive != "" && job.Heads[0].Positive == 0
	if from != nil {
		flip = job.Data.From.Scorer.(*model.Linear).FirstIsPositive
	}
	inMemory, err := job.linearRows(job.Data, job.Trained, flip)
	if err != nil {
		return nil, err
	}
	if !p.Shuffle && inMemory.sortedByClass() {
		job.Notes = append(job.Notes, Note{Column: job.Heads[0].Target.Name, Warning: true, Message: "the rows come sorted by class, " +
			"which flatters the test-then-train error and favours the last class; --shuffle mixes them"})
	}
	var rows course = inMemory
	if job.Data.stream != nil {
		if rows, err = job.Data.stream.course(ctx, job, flip); err != nil {
			return nil, err
		}
	}
	var learner *linear.Learner
	if from != nil {
		learner = from.Learner()
	} else if learner, err = p.newLearner(job, inMemory.list, flip); err != nil {
		return nil, err
	}
	start := learner
	if p.Trace != nil {
		start = learner.Model().Learner()
	}
	learned, updates, err := p.fit(ctx, job, learner, rows)
	if err != nil {
		return nil, err
	}
	if p.Trace != nil {
		if err := traceRule(start, inMemory.list, min(p.TraceSteps, learned.Epochs*len(inMemory.list)), p.Trace.of(job)); err != nil {
			return nil, err
		}
	}
	m := learner.Model()
	if !job.Validates() && job.Data.stream == nil {
		updates.FinalError = new(inMemory.errorRate(m))
	}
	if kernel := m.Config().Kernel; kernel != nil {
		updates.Gamma = kernel.Gamma
	}
	learned.Details, learned.Scores = updates, m.Slope() == 0
	return learned, job.concludeLinear(learned, m, flip)
}

// checkClasses refuses targets that the family cannot learn.
func (d *Data) checkClasses() error {
	switch head := &d.Heads[0]; {
	case len(d.Heads) > 1:
		return fmt.Errorf("a perceptron has one target, not %d", len(d.Heads))
	case head.Task == model.Regression:
		return notClasses(head.Target.Name)
	case !head.HasClasses():
		return fmt.Errorf("a perceptron gives each row one class, and column %q is %s; --model mlp takes that", head.Target.Name, head.Task)
	}
	return nil
}

func notClasses(target string) error {
	return fmt.Errorf("a perceptron parts classes, and column %q is a regression target: --model mlp predicts numbers, "+
		"and --task classification reads them as classes", target)
}

// widen gives a feature to each index of a sparse column that the encoder has not met, since its weight starts at zero
// all the same. It returns the model to continue from, if any, over those features.
func (j *Job) widen() (from *linear.Model, err error) {
	if j.Data.From != nil {
		from = j.Data.From.Scorer.(*model.Linear).Model
	}
	for _, field := range j.Encoder.Fields() {
		if field.Type != table.Sparse || from == nil && j.Data.stream == nil {
			continue
		}
		t, err := j.Data.Table.As([]table.Field{field})
		if err != nil {
			return nil, err
		}
		keys := encode.SparseKeys(t.Columns()[0], j.Trained)
		if s := j.Data.stream; s != nil && s.keys != nil {
			keys = s.keys.sorted()
		}
		var places []int32
		if j.Encoder, places, err = j.Encoder.Widened(field.Name, keys); err == nil && places != nil && from != nil {
			from, err = from.Renumber(j.Encoder.Layout().Width(), places)
		}
		if err != nil {
			return nil, err
		}
	}
	return from, nil
}

func (p *Perceptron) newLearner(job *Job, rows []linear.Row, flip bool) (*linear.Learner, error) {
	rule, head := p.Rule, &job.Heads[0]
	rule.Classes, rule.Features = len(head.Labels), job.Encoder.Layout().Width()
	if k := rule.Kernel; k != nil && k.Degree == 0 && k.Gamma == 0 {
		rule.Kernel = &linear.Kernel{Gamma: inverseVariance(rows), Budget: k.Budget}
	}
	var err error
	if rule.ClassWeights, err = p.classWeights(head, job.Options.Balance); err != nil {
		return nil, err
	}
	if flip {
		slices.Reverse(rule.ClassWeights)
	}
	if p.Start != nil {
		shape := textbook.Shape{Inputs: rule.Features, Linear: make([]bool, neurons(head))}
		start, err := job.startingLayers(shape, p.Start)
		if err != nil {
			return nil, err
		}
		rule.Weights, rule.Biases = start[0].Weights, start[0].Biases
	}
	return linear.New(rule)
}

// classWeights returns a weight for each label, or nil if all are 1.
func (p *Perceptron) classWeights(head *model.Head, balance bool) ([]float64, error) {
	if !balance && len(p.ClassWeights) == 0 {
		return nil, nil
	}
	weights := slices.Repeat([]float64{1}, len(head.Labels))
	for class, share := range head.Constant {
		if balance && share > 0 {
			weights[class] /= share * float64(len(weights))
		}
	}
	for _, label := range slices.Sorted(maps.Keys(p.ClassWeights)) {
		class := head.Find(label)
		if class < 0 {
			return nil, fmt.Errorf("the weighted class %q is not one of %q", label, head.Labels)
		}
		weights[class] *= p.ClassWeights[label]
	}
	return weights, nil
}

// inverseVariance is the γ at which the kernel of two typical rows is about e⁻².
func inverseVariance(rows []linear.Row) float64 {
	rows = thin(rows, 1000)
	var variance float64
	means, counts := map[int32]float64{}, map[int32]float64{}
	each := func(visit func(feature int32, v float64)) {
		for _, row := range rows {
			for i, v := range row.X.Values {
				if row.X.Indices == nil {
					visit(int32(i), v)
				} else {
					visit(row.X.Indices[i], v)
				}
			}
		}
	}
	n := float64(len(rows))
	each(func(j int32, v float64) { means[j], counts[j] = means[j]+v/n, counts[j]+1 })
	each(func(j int32, v float64) { // each listed value also stands for its share of the zeros
		variance += ((v-means[j])*(v-means[j]) + (n-counts[j])/counts[j]*means[j]*means[j]) / n
	})
	return min(1/cmp.Or(variance, 1), 1e300)
}

func (p *Perceptron) epochs(job *Job, rows int) int {
	switch {
	case p.Epochs > 0:
		return p.Epochs
	case p.Rule.Kernel != nil || p.Rule.Mark1 != nil:
		return min(max(100_000/rows, 2), 100)
	case job.Data.stream != nil:
		return min(max(500_000/rows, 1), 100)
	case p.Rule.Rule == linear.Perceptron:
		return 1000
	}
	return min(max(500_000/rows, 5), 100)
}

func (p *Perceptron) fit(ctx context.Context, job *Job, learner *linear.Learner, rows course) (*Learned, Updates, error) {
	learned, updates := &Learned{}, Updates{Limit: p.epochs(job, rows.rows())}
	first := learner.Counts()
	epochStart := first
	report := func() {
		now := learner.Counts()
		if job.Options.Progress != nil && now.Rows > epochStart.Rows {
			job.Options.Progress(fit.Progress{
				Done: float64(now.Rows-first.Rows) / float64(rows.rows()) / float64(updates.Limit), Epoch: len(learned.History), Epochs: updates.Limit,
				Losses: fit.Epoch{TrainingLoss: float64(now.Mistakes-epochStart.Mistakes) / float64(now.Rows-epochStart.Rows)},
			})
		}
	}
	options := linear.FitOptions{Epochs: updates.Limit, Tolerance: p.Tolerance, Shuffle: p.Shuffle, Seed: job.Options.Seed}
	options.Progress = func(r linear.Result) {
		learned.History = append(learned.History, fit.Epoch{TrainingLoss: r.Error})
		report()
		epochStart = learner.Counts()
	}
	var err error
	updates.Result, err = rows.fit(ctx, learner, options, report)
	if err != nil && (updates.Stop != linear.Interrupted || len(learned.History) == 0) {
		return nil, updates, err
	}
	updates.FirstError, learned.Epochs, learned.StopReason = learned.History[0].TrainingLoss, updates.Epochs, string(updates.Stop)
	learned.History = thin(learned.History, mostHistory)
	return learned, updates, nil
}

const (
	// mostHistory keeps a rule's million short epochs from swelling the model's file.
	mostHistory = 10_000
	// leastPlattRows are enough held-out rows for calibration to improve the biases, and not only scale the scores.
	leastPlattRows = 1000
)

// concludeLinear calibrates the model, and gives it and its held-out outputs to learned.
func (j *Job) concludeLinear(learned *Learned, m *linear.Model, flip bool) error {
	held, err := j.linearRows(j.Held, j.Splits[0].Held, flip)
	if err != nil {
		return err
	}
	if m.Slope() > 0 && len(held.list) >= leastPlattRows {
		if m, err = m.Calibrate(held.list); err != nil {
			return explainInput(err, j.Encoder, held.where)
		}
	}
	scorer, err := model.NewLinear(m, flip, j.Encoder.Layout())
	if err != nil {
		return err
	}
	width := scorer.Width()
	outputs := make([]float64, len(held.list)*width)
	for i, row := range held.list {
		if err := scorer.Outputs(outputs[i*width:][:width], row.X); err != nil {
			return explainInput(err, j.Encoder, func(int) string { return held.where(i) })
		}
	}
	j.Heads[0].Temperature = scorer.Temperature()
	learned.Scorer, learned.HeldOut, learned.Calibrated = scorer, [][]float64{outputs}, true
	if m.Slope() > 0 && len(held.list) > 0 && len(held.list) < leastPlattRows {
		j.Heads[0].Temperature = held.temperature(outputs, scorer)
	}
	return nil
}
