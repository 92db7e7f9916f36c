package perceptron

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/perceptron/perceptron/internal/fit"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/score"
	"github.com/perceptron/perceptron/internal/train"
	"github.com/perceptron/perceptron/table"
)

// ErrDiverged is wrapped by the error of a training whose loss ran away. There is no model then.
var ErrDiverged = fit.ErrDiverged

// Train learns to predict a table's targets from its other columns.
//
// If the context ends, the error wraps the context's. Once an epoch is done, the best model so far
// comes back beside that error, with the stop reason "interrupted".
func Train(ctx context.Context, t *table.Table, config Config) (*Model, error) {
	return config.together(func() (*Model, error) { return trainTable(ctx, t, config) })
}

func trainTable(ctx context.Context, t *table.Table, config Config) (*Model, error) {
	options, err := config.options()
	if err = cmp.Or(err, firstProblem(config.needsNoStream())); err != nil {
		return nil, err
	}
	result, err := train.Run(ctx, t, options)
	if err != nil {
		return nil, publicError(err)
	}
	return conclude(ctx, config, options, result)
}

// conclude gives a trained model its account.
func conclude(ctx context.Context, config Config, options train.Options, result *train.Result) (*Model, error) {
	config, _ = config.inherit() // it has passed Check
	training := newTraining(config, result)
	training.Continued, training.Notes = config.From != nil, append(training.Notes, config.lapsed()...)
	options.Method.(method).record(&training, result)
	m, err := newModel(result.Model, training)
	if err == nil && result.StopReason == fit.Interrupted {
		err = fmt.Errorf("training was interrupted after epoch %d: %w", result.Epochs, cmp.Or(ctx.Err(), context.Canceled))
	}
	return m, err
}

// Setup says how a table was understood, before anything is learned from it.
type Setup struct {
	Rows    int // the usable ones
	Targets []Target
	Columns []Column // every possible input, those that are left out too
	Notes   []Note
}

func newSetup(job *train.Job) Setup {
	return Setup{
		Rows: job.Data.Usable(), Targets: newTargets(job.Heads),
		Columns: newColumns(job.Encoder.Summaries()), Notes: trainingNotes(job.Notes),
	}
}

// Progress says how far a training has come.
type Progress struct {
	Done          float64 // the share of the work, from 0 to 1
	Epoch, Epochs int     // those finished, and the most that there will be

	TrainingLoss   float64
	ValidationLoss float64 // 0 without validation rows
}

// Training is the account of how a model was made. It is stored in the model's file.
type Training struct {
	// Settings has every choice of the preset and the time limit spelled out. With the same
	// tables, it trains the same model again.
	Settings Config `json:"settings"`
	// Rows counts the usable rows, held-out ones included.
	Rows int `json:"rows"`
	// Parameters counts the learned values.
	Parameters int `json:"parameters"`
	Epochs     int `json:"epochs"`
	// StopReason is "max_epochs", "no_improvement", "converged", "cycle" or "interrupted".
	StopReason string  `json:"stop_reason"`
	History    []Epoch `json:"history,omitzero"`
	// Continued is set if the model went on from another. The rest of the account is of the latest training alone.
	Continued bool `json:"continued,omitzero"`

	// Updates counts the times that a row changed the weights. It and the next are nil but for the perceptron family.
	Updates *int64 `json:"updates,omitzero"`
	// OnlineError is the test-then-train error: the share of the first epoch's rows that were answered wrongly just
	// before they were learned. For the family, [Epoch].TrainingLoss is that share in each epoch.
	OnlineError *float64 `json:"online_error,omitzero"`
	// TrainingError is the final model's on its own rows, unless rows were held out or streamed.
	TrainingError *float64 `json:"training_error,omitzero"`
	// After a cycle: the epochs from one repeat of the weights to the next, and the largest ‖(w, b)‖ that was met.
	Period  int     `json:"period,omitzero"`
	MaxNorm float64 `json:"max_norm,omitzero"`

	// Validation scores each held-out row by the members that held it out, so an ensemble tends
	// to do a little better. It is nil if no row was held out.
	Validation *Evaluation `json:"validation,omitzero"`
	// Test scores the model on the rows of [Config].Test, or is nil.
	Test  *Evaluation `json:"test,omitzero"`
	Notes []Note      `json:"notes,omitzero"`
}

// Epoch holds the mean losses of one pass over the rows.
type Epoch struct {
	TrainingLoss   float64 `json:"training_loss"`
	ValidationLoss float64 `json:"validation_loss,omitzero"` // 0 without validation rows
}

func newTraining(config Config, result *train.Result) Training {
	t := Training{
		Settings: config, Rows: result.Job.Data.Usable(), Parameters: result.Scorer.Size(),
		Epochs: result.Epochs, StopReason: result.StopReason, Notes: trainingNotes(result.Job.Notes),
		Validation: storedEvaluation(result.Model.Heads, result.Validation),
		Test:       storedEvaluation(result.Model.Heads, result.Test),
	}
	if config.ValidationTable == nil && result.Job.Validates() {
		t.Settings.Validation = new(result.Job.Plan.Validation)
	}
	for _, epoch := range result.History {
		t.History = append(t.History, Epoch{epoch.TrainingLoss, epoch.ValidationLoss})
	}
	return t
}

// mostStoredClasses keeps a confusion matrix from outgrowing the weights in a model's file.
const mostStoredClasses = 100

func storedEvaluation(heads []model.Head, results []score.Result) *Evaluation {
	if results == nil {
		return nil
	}
	e := &Evaluation{Rows: results[0].Rows, Targets: newScores(heads, ownPositives(heads), results)}
	for i := range e.Targets {
		if len(e.Targets[i].Confusion) > mostStoredClasses {
			e.Targets[i].Confusion = nil
		}
	}
	return e
}

// Training returns the account of how the model was made.
func (m *Model) Training() Training {
	t, _ := decodeTraining(model.Of(m)) // Load has checked it
	return t
}

func decodeTraining(parts *model.Model) (t Training, err error) {
	err = json.Unmarshal(parts.Record, &t)
	return t, err
}
