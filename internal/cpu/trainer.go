package cpu

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/kernel"
)

const adamEpsilon = 1e-8

// Trainer is a machine that changes its weights. A step has two phases, Gradient and Update,
// around one flat buffer of gradients.
type Trainer struct {
	*Machine
	optimizer graph.Optimizer
	all       kernel.Moving
	groups    []group
	loss      []float32
	update    step
	move      func(*kernel.Core, kernel.Moving, *kernel.Step)
	benches   []workbench // one for each core
	updates   int
	// What is left of the zeros from which the moments and the average started.
	firstBias, secondBias, averageBias float64
}

// group is one parameter under the optimiser.
type group struct {
	moving   kernel.Moving
	tuning   graph.Tuning
	step     kernel.Step
	width    int
	used     *usedRows // nil unless the gradient is row-sparse
	whitener *whitener // nil unless Shampoo moves it
}

// NewTrainer adds the gradients of a scalar loss to the graph, and returns a trainer that changes
// the given weights in place.
func NewTrainer(g *graph.Graph, loss graph.Value, weights []float32, optimizer graph.Optimizer, options Options) (*Trainer, error) {
	if !slices.Contains(graph.Methods, optimizer.Method) {
		return nil, fmt.Errorf("there is no optimizer %q", optimizer.Method)
	}
	gradients := ownGradients(g, loss)
	program, err := compile(g, []graph.Value{loss}, gradients, options)
	if err != nil {
		return nil, err
	}
	t := &Trainer{optimizer: optimizer, move: (*kernel.Core).SGD, firstBias: 1, secondBias: 1, averageBias: 1}
	t.allocate(weights)
	t.Machine = program.newMachine(weights, t.all.Gradients)
	t.loss, t.update.run, t.benches = t.Values(loss), t.updateShare, make([]workbench, len(t.cores))
	for i, p := range g.Parameters() {
		if gradients[i] == graph.None {
			continue
		}
		t.addGroup(p, t.used[gradients[i]])
	}
	return t, nil
}

func (t *Trainer) addGroup(p graph.Parameter, used *usedRows) {
	size, side := p.Shape.Size(0), min(p.Shape.Height(0), p.Shape.Width())
	g := group{moving: t.all.Range(p.Offset, p.Offset+size), tuning: t.optimizer.Tuning[p.Name], width: p.Shape.Width(), used: used}
	switch {
	case used != nil:
	case t.optimizer.Method == graph.Shampoo && g.tuning.Whiten && side <= widestWhitened:
		g.whitener = newWhitener(p.Shape.Height(0), g.width)
		t.update.cost += size * (updateCost + side)
	default:
		t.update.cost += size * updateCost
	}
	t.groups = append(t.groups, g)
}

// ownGradients returns a computed value for each parameter, never the same one for two.
func ownGradients(g *graph.Graph, loss graph.Value) []graph.Value {
	gradients := g.ParameterGradients(loss)
	for i, v := range gradients {
		if v != graph.None && (slices.Contains(gradients[:i], v) || len(g.Node(v).Inputs) == 0) {
			gradients[i] = g.Scale(v, 1)
		}
	}
	return gradients
}

func (t *Trainer) allocate(weights []float32) {
	// Buffers that are a whole number of pages apart make a load wait for an unrelated store.
	buffers := 0
	skewed := func() []float32 {
		buffers++
		skew := buffers * kernel.PadToLine(200)
		return kernel.Aligned(skew + len(weights))[skew:]
	}
	t.all = kernel.Moving{Weights: weights, Gradients: skewed(), First: skewed()}
	if t.optimizer.Method != graph.SGD && t.optimizer.Method != graph.Nesterov {
		t.all.Second, t.move = skewed(), (*kernel.Core).Adam
	}
	if t.optimizer.Averaging > 0 {
		t.all.Average = skewed()
		copy(t.all.Average, weights)
	}
}

// Gradient runs the rows forward and backward, and returns their loss. The key chooses what
// dropout drops.
func (t *Trainer) Gradient(rows int, key uint64) float64 {
	defer kernel.FlushDenormals().Restore()
	t.mode.Key = key
	t.Run(rows)
	return float64(t.loss[0])
}

// Gradients returns the flat buffer that Gradient fills and Update reads.
func (t *Trainer) Gradients() []float32 { return t.all.Gradients }

// Average returns the moving average of the weights, or the weights themselves if none is kept.
func (t *Trainer) Average() []float32 {
	if t.all.Average == nil {
		return t.all.Weights
	}
	return t.all.Average
}

// Update changes the weights by the last gradient.
func (t *Trainer) Update(rate, momentum float64) {
	defer kernel.FlushDenormals().Restore()
	t.updates++
	t.firstBias = fade(t.firstBias, momentum)
	t.secondBias = fade(t.secondBias, t.optimizer.Memory)
	t.averageBias = fade(t.averageBias, t.optimizer.Averaging)
	common := kernel.Step{
		Momentum: float32(momentum), Memory: float32(t.optimizer.Memory), Keep: 1,
		Follow: float32((1 - t.optimizer.Averaging) / (1 - t.averageBias)), Nesterov: t.optimizer.Method == graph.Nesterov,
	}
	correction := 1.0
	if t.all.Second != nil {
		root := math.Sqrt(1 - t.secondBias)
		correction, common.Epsilon = root/(1-t.firstBias), float32(adamEpsilon*root)
	}
	for i := range t.groups {
		g := &t.groups[i]
		boosted := rate * cmp.Or(g.tuning.Boost, 1)
		g.step = common
		g.step.Rate = float32(boosted * correction)
		if g.whitener != nil {
			g.step.Rate = float32(boosted)
		}
		if t.optimizer.Method == graph.AdamW || t.optimizer.Method == graph.Shampoo {
			g.step.Keep = float32(1 - boosted*g.tuning.Decay)
		} else {
			g.step.Penalty = float32(g.tuning.Decay)
		}
		if g.used != nil {
			g.step.Follow = 1 // an average that moved only when its row is used would lag for ever
		}
	}
	t.execute(&t.update, 1)
}

// fade multiplies a bias by its factor, and stops at zero well before it would be denormal.
func fade(bias, factor float64) float64 {
	if bias < 1e-20 {
		return 0
	}
	return bias * factor
}

// updateShare takes the same rows of each matrix as the share that computed their gradient.
// Whitened matrices are dealt out whole.
func (t *Trainer) updateShare(core *kernel.Core, s share) {
	whitened := 0
	for i := range t.groups {
		switch g := &t.groups[i]; {
		case g.whitener != nil:
			if whitened++; whitened%s.parts == s.part {
				g.whitener.move(core, &t.benches[s.part], g.moving, &g.step, t.updates)
			}
		case g.used != nil:
			from, to := s.of(len(g.used.list), 1)
			for _, row := range g.used.list[from:to] {
				t.move(core, g.moving.Range(int(row)*g.width, int(row+1)*g.width), &g.step)
			}
		default:
			t.move(core, g.moving.Range(s.of(len(g.moving.Weights), g.width)), &g.step)
		}
	}
}
