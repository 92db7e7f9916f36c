package train

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/textbook"
)

// Textbook is the Method of package textbook.
type Textbook struct {
	textbook.Settings // 0 Epochs suits them to the rows
	Hidden            []int
	Activation        graph.Function
	Start             []textbook.Layer // with their inputs in the order of the features

	Scale      bool
	Validation float64

	Trace      Tracer
	TraceSteps int
}

// mostTextbookWeights bounds a network in which every example changes every weight.
const mostTextbookWeights = 1 << 22

// Plan implements Method.
func (t *Textbook) Plan(int) (Plan, error) {
	encoding := encode.Options{Scaling: encode.Standard, MinLevelRows: 1}
	if !t.Scale {
		encoding.Scaling = encode.None
	}
	return Plan{Encoding: encoding, Members: 1, Validation: t.Validation}, nil
}

// neurons counts the output neurons of a target. Two classes share one.
func neurons(head *model.Head) int {
	if head.Task == model.Binary {
		return 1
	}
	return head.Width()
}

// TextbookShape describes the textbook network for some targets.
func TextbookShape(inputs int, hidden []int, activation graph.Function, heads []model.Head) textbook.Shape {
	shape := textbook.Shape{Inputs: inputs, Hidden: hidden, Activation: activation}
	for i := range heads {
		shape.Linear = append(shape.Linear, slices.Repeat([]bool{heads[i].Task == model.Regression}, neurons(&heads[i]))...)
	}
	return shape
}

// Learn implements Method. Its Details are the most epochs that it allowed.
func (t *Textbook) Learn(ctx context.Context, job *Job) (*Learned, error) {
	work, err := t.work(job)
	if err != nil {
		return nil, err
	}
	result, err := textbook.Train(ctx, work)
	if err != nil {
		return nil, err
	}
	learned := &Learned{Epochs: len(result.Errors), StopReason: result.StopReason, Details: work.Epochs}
	for _, meanError := range thin(result.Errors, mostHistory) {
		learned.History = append(learned.History, fit.Epoch{TrainingLoss: meanError})
	}
	if learned.Scorer, err = model.FromLayers(result.Layers, t.Activation, job.Encoder.Layout(), job.Heads); err != nil || !job.Validates() {
		return learned, err
	}
	binding, err := job.Encoder.BindTable(job.Held.Table)
	if err != nil {
		return nil, err
	}
	outputs, err := model.Outputs(learned.Scorer, binding, job.Splits[0].Held)
	learned.HeldOut = [][]float64{outputs}
	return learned, err
}

func (t *Textbook) work(job *Job) (work textbook.Job, err error) {
	layout, rows := job.Encoder.Layout(), job.Trained
	work = textbook.Job{Shape: TextbookShape(layout.Width(), t.Hidden, t.Activation, job.Heads), Settings: t.Settings, Examples: len(rows)}
	work.Seed, work.Epochs = job.Options.Seed, cmp.Or(t.Epochs, min(max(100_000/len(rows), 20), 10_000))
	if work.Size() > mostTextbookWeights {
		return work, fmt.Errorf("the textbook network would have %d weights, and its limit is %d; use narrower layers, or another preset",
			work.Size(), mostTextbookWeights)
	}
	switch {
	case job.Data.From != nil:
		var ok bool
		if work.Start, _, ok = model.Layers(job.Data.From.Scorer, layout); !ok || work.Check(work.Start) != nil {
			return work, fit.ErrOtherNetwork
		}
	case t.Start != nil:
		if work.Start, err = job.startingLayers(work.Shape, t.Start); err != nil {
			return work, err
		}
	default:
		work.Start = work.Random(work.Seed)
	}
	for i := range job.Heads {
		if head := &job.Heads[i]; head.Task == model.Regression && !t.Scale {
			head.Center, head.Scale = 0, 1
		}
	}
	examples, err := job.Examples(job.Data, rows)
	if err != nil {
		return work, err
	}
	work.Example = func(i int, x, desired []float32) float32 {
		return example(examples, job.Heads, int(rows[i]), x, desired)
	}
	if report := job.Options.Progress; report != nil {
		epochs := work.Epochs
		work.Progress = func(epoch int, meanError float64, _ func() []textbook.Layer) {
			report(fit.Progress{Done: float64(epoch) / float64(epochs), Epoch: epoch, Epochs: epochs, Losses: fit.Epoch{TrainingLoss: meanError}})
		}
	}
	if t.Trace != nil {
		work.Trace, work.TraceSteps = t.Trace.of(job), t.TraceSteps
	}
	return work, nil
}

// example writes a row in full, with a desired output of 0 or 1 for each class's neuron, and returns its weight.
func example(e *fit.Examples, heads []model.Head, row int, x, desired []float32) float32 {
	layout, in := e.Layout, e.Inputs
	x = x[copy(x, in.Numbers[row*layout.Numbers:][:layout.Numbers]):]
	x = x[copy(x, in.Indicators[row*layout.Indicators:][:layout.Indicators]):]
	if clear(x); layout.Sparse > 0 {
		for i := in.Offsets[row]; i < in.Offsets[row+1]; i++ {
			x[in.Indices[i]] = in.Values[i]
		}
	}
	targets := e.Targets[row*(len(e.Targets)/in.N):]
	for i := range heads {
		n := neurons(&heads[i])
		if heads[i].Task == model.Multiclass {
			clear(desired[:n])
			desired[int(targets[0])], targets = 1, targets[1:]
		} else {
			targets = targets[copy(desired[:n], targets):]
		}
		desired = desired[n:]
	}
	if e.Weights == nil {
		return 1
	}
	return e.Weights[row]
}

// startingLayers checks a user's weights, and numbers their inputs as encoded rows do.
func (j *Job) startingLayers(shape textbook.Shape, given []textbook.Layer) ([]textbook.Layer, error) {
	features := j.Encoder.Features()
	if err := shape.Check(given); err != nil {
		var names []string
		for _, feature := range features[:min(len(features), 12)] {
			names = append(names, feature.Name)
		}
		return nil, fmt.Errorf("the starting weights do not fit: %w; the %d features begin %q", err, len(features), names)
	}
	layers := slices.Clone(given)
	layers[0].Weights = nil
	for _, weights := range given[0].Weights {
		byIndex := make([]float64, len(weights))
		for i, feature := range features {
			byIndex[feature.Index] = weights[i]
		}
		layers[0].Weights = append(layers[0].Weights, byIndex)
	}
	return layers, nil
}
