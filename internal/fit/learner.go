package fit

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/perceptron/perceptron/internal/cluster"
	"github.com/perceptron/perceptron/internal/cpu"
	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/parallel"
)

// learner is one member of the ensemble while it trains.
type learner struct {
	Member
	recipe *Recipe
	// key, with the number of an epoch or a step, seeds that one's random numbers.
	key uint64

	trainer              *cpu.Trainer
	batch                Batch
	scorer               *scorer
	training, validation Reader
	pace
	// peers and pool are nil unless other ranks have shares of the rows.
	peers *cluster.Group
	pool  *cpu.Pool
	// due asks for a pause after the step.
	due *atomic.Bool

	stepInEpoch int
	epochLoss   float64 // summed over the rows so far
	placed      bool    // whether the training reader stands at that step

	startingLoss float64
	history      []Epoch
	best         float64
	bestEpoch    int
	// kept are the weights to return, and heldOut is their output on the validation rows.
	kept, heldOut, latestOutputs []float32
}

func newLearner(job *Job, member int, team *parallel.Team, due *atomic.Bool) (*learner, error) {
	recipe := &job.Recipe
	pace, err := newPace(job.pooled(), job.Members[member].Train.Rows(), recipe.BatchSize)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(job.Seed, uint64(member)))
	l := &learner{
		Member: job.Members[member], recipe: recipe, key: random.Uint64(),
		pace: pace, peers: job.pooled(), due: due, best: math.Inf(1),
	}
	b := newBlueprint(job)
	loss := b.loss(b.network("", member, recipe.Dropout), recipe.Smoothing)
	optimizer := graph.Optimizer{Method: recipe.Optimizer, Memory: recipe.Memory, Averaging: recipe.Averaging, Tuning: b.tuning}
	options := cpu.Options{MaxRows: max(ceilDiv(l.ownRows, l.stepsPerEpoch), 1), BFloat16: recipe.Precision == BFloat16, Team: team}
	if l.trainer, err = cpu.NewTrainer(b.Graph, loss, job.startFrom(member, b.startingWeights(random)), optimizer, options); err != nil {
		return nil, err
	}
	if l.scorer, err = newScorer(job, member, l.trainer.Average(), team); err != nil {
		return nil, err
	}
	l.batch, l.training, l.kept = b.inputsOf(l.trainer.Machine), l.Train.NewReader(), l.trainer.Average()
	if l.Validation != nil && l.Validation.Rows() > 0 {
		l.validation, l.kept = l.Validation.NewReader(), slices.Clone(l.kept)
		l.heldOut = make([]float32, l.Validation.Rows()*job.outputs())
		l.latestOutputs = slices.Clone(l.heldOut)
	}
	if l.peers != nil {
		l.pool = l.trainer.NewPool(l.peers.Sum)
	}
	return l, l.measureStart()
}

func (l *learner) stepsDone() int { return len(l.history)*l.stepsPerEpoch + l.stepInEpoch }

func (l *learner) steps() int { return l.stepsPerEpoch * l.recipe.Epochs }

// stopReason is empty until the member has finished.
func (l *learner) stopReason() string {
	switch epochs := len(l.history); {
	case epochs == l.recipe.Epochs:
		return MaxEpochs
	case l.validation != nil && l.recipe.Patience > 0 && epochs-l.bestEpoch >= l.recipe.Patience:
		return NoImprovement
	}
	return ""
}

// rowsPerReport is how often a long epoch reports its steps.
const rowsPerReport = 1 << 16

// epoch trains on the rest of an epoch's rows, and then judges the weights. It reports the steps done so far.
// After errPaused, it goes on where it was.
func (l *learner) epoch(ctx context.Context, report func(steps int)) error {
	if !l.placed {
		if err := l.seek(); err != nil {
			return err
		}
	}
	stepsPerReport := ceilDiv(rowsPerReport, l.recipe.BatchSize)
	for {
		if l.peers == nil && ctx.Err() != nil {
			return errPaused
		}
		pause, err := l.step(ctx, l.stepsDone())
		if err != nil {
			return err
		}
		if l.stepInEpoch++; l.stepInEpoch == l.stepsPerEpoch {
			err = l.judge(l.epochLoss / float64(l.allRows))
			l.stepInEpoch, l.epochLoss, l.placed = 0, 0, false
		}
		if err != nil {
			return err
		}
		if l.stepInEpoch%stepsPerReport == 0 {
			report(l.stepsDone())
		}
		if pause {
			return errPaused
		} else if l.stepInEpoch == 0 {
			return nil
		}
	}
}

// seek brings the training reader to the next step's rows.
func (l *learner) seek() error {
	at := Position{Row: l.rowsBefore(l.stepInEpoch)}
	if l.recipe.Shuffle {
		at.Order = (l.key + 2*uint64(len(l.history))) | 1
	}
	l.placed = true
	return l.training.Seek(at)
}

// step reports whether to pause after it.
func (l *learner) step(ctx context.Context, step int) (pause bool, err error) {
	rows, allRows := l.rowsOf(step % l.stepsPerEpoch)
	if err := l.training.Read(&l.batch, rows); err != nil {
		return false, err
	}
	var loss float64
	if key := l.key + uint64(step); l.peers == nil {
		loss, pause = l.trainer.Gradient(rows, key), l.due.Load()
	} else if loss, pause, err = l.pooledGradient(ctx, rows, allRows, key); err != nil {
		return false, err
	}
	if !finite(loss) {
		return false, l.diverged(step+1, loss)
	}
	l.trainer.Update(l.recipe.LearningRate*l.recipe.Schedule.factor(step, l.steps()), l.recipe.Momentum)
	l.epochLoss += loss * float64(allRows)
	return pause, nil
}

// runaway is how many times its starting value an epoch's loss must be to count as diverged.
// Adam's steps are bounded, so under it a hopeless loss can stay finite.
const runaway = 1000

// judge records an epoch, and keeps its weights if they are as good as any so far.
func (l *learner) judge(trainingLoss float64) (err error) {
	epoch, steps := Epoch{TrainingLoss: trainingLoss}, (len(l.history)+1)*l.stepsPerEpoch
	if trainingLoss > runaway*(l.startingLoss+1) {
		return l.diverged(steps, trainingLoss)
	}
	if l.validation != nil {
		if epoch.ValidationLoss, err = l.scorer.score(l.latestOutputs, l.validation, l.Validation.Rows()); err != nil {
			return err
		}
		if !finite(epoch.ValidationLoss) {
			return l.diverged(steps, epoch.ValidationLoss)
		}
		if epoch.ValidationLoss < l.best {
			l.best, l.bestEpoch = epoch.ValidationLoss, len(l.history)+1
		}
		if epoch.ValidationLoss <= l.best+l.recipe.Slack*math.Abs(l.best) {
			copy(l.kept, l.trainer.Average())
			l.heldOut, l.latestOutputs = l.latestOutputs, l.heldOut
		}
	}
	l.history = append(l.history, epoch)
	return nil
}

// checkKept catches a last step that ruined the weights, which no later loss has seen.
func (l *learner) checkKept() error {
	if i := slices.IndexFunc(l.kept, func(w float32) bool { return !finite(float64(w)) }); i >= 0 {
		return l.diverged(len(l.history)*l.stepsPerEpoch, float64(l.kept[i]))
	}
	return nil
}

func (l *learner) diverged(step int, loss float64) error {
	return fmt.Errorf("%w in epoch %d, at step %d: the loss went from %.3g to %.3g; try a learning rate below %g",
		ErrDiverged, ceilDiv(step, l.stepsPerEpoch), step, l.startingLoss, loss, l.recipe.LearningRate/10)
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat32 }
