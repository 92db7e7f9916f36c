package cpu

import (
	"math"
	"slices"
	"testing"

	"github.com/perceptron/perceptron/internal/graph"
	"github.com/perceptron/perceptron/internal/graph/graphtest"
	"github.com/perceptron/perceptron/internal/kernel"
	"github.com/perceptron/perceptron/internal/parallel"
)

const testKey = 3

// subject is a trainer whose weights and inputs are a case's feeds.
type subject struct {
	*Trainer
	graph *graph.Graph
	loss  graph.Value
	feeds map[graph.Value][]float64
}

func newSubject(t testing.TB, c graphtest.Case, options Options) subject {
	t.Helper()
	g := &graph.Graph{}
	s := subject{graph: g, loss: c.Build(g)}
	s.feeds = graphtest.Feeds(g, options.MaxRows, 1)
	var err error
	optimizer := graph.Optimizer{Method: graph.Shampoo, Memory: 0.95, Averaging: 0.9}
	optimizer.Tuning = map[string]graph.Tuning{"first.weight": {Whiten: true}, "second.weight": {Whiten: true, Decay: 0.1}}
	if s.Trainer, err = NewTrainer(g, s.loss, g.NewWeights(), optimizer, options); err != nil {
		t.Fatal(err)
	}
	feed(s.Machine, s.feeds)
	return s
}

func feed(m *Machine, feeds map[graph.Value][]float64) {
	for v, values := range feeds {
		sparse := m.Sparse(v)
		if sparse == nil {
			for i, x := range values {
				m.Values(v)[i] = float32(x)
			}
			continue
		}
		sparse.Offsets = []int32{0}
		for row := range slices.Chunk(values, m.program.graph.Shape(v).Width()) {
			for j, x := range row {
				if x != 0 {
					sparse.Indices, sparse.Values = append(sparse.Indices, int32(j)), append(sparse.Values, float32(x))
				}
			}
			sparse.Offsets = append(sparse.Offsets, int32(len(sparse.Indices)))
		}
	}
}

// train takes a few steps, and returns everything that they leave.
func (s subject) train(rows int) []float32 {
	for step := range uint64(3) {
		s.Gradient(rows, step)
		s.Update(0.01, 0.9)
	}
	return slices.Concat(s.Trainer.loss, s.Gradients(), s.all.Weights, s.Average())
}

func near(t *testing.T, what string, got []float32, want []float64, tolerance float64) {
	t.Helper()
	largest := 1.0
	for _, x := range want {
		largest = max(largest, math.Abs(x))
	}
	for i, x := range want {
		if !(math.Abs(float64(got[i])-x) <= tolerance*largest) {
			t.Fatalf("%s[%d]: got %g, want %g", what, i, got[i], x)
		}
	}
}

func onEachTierAndCase(t *testing.T, test func(t *testing.T, tier *kernel.Tier, c graphtest.Case)) {
	for _, tier := range kernel.Supported() {
		for _, c := range graphtest.Cases() {
			t.Run(tier.Name+"/"+c.Name, func(t *testing.T) { test(t, tier, c) })
		}
	}
}

func TestLossAndGradientsAgreeWithTheReference(t *testing.T) {
	onEachTierAndCase(t, func(t *testing.T, tier *kernel.Tier, c graphtest.Case) {
		s := newSubject(t, c, Options{MaxRows: 37, tier: tier})
		gradients := s.graph.ParameterGradients(s.loss)
		for _, rows := range []int{37, 1, 16} {
			want := s.graph.Reference(rows, graph.Mode{Training: true, Key: testKey}, s.feeds)
			near(t, "loss", []float32{float32(s.Gradient(rows, testKey))}, want[s.loss].Data, 1e-5)
			for i, p := range s.graph.Parameters() {
				near(t, p.Name, p.In(s.Gradients()), want[gradients[i]].Data, 2e-5)
			}
		}
	})
}

func TestPredictionDropsNothing(t *testing.T) {
	onEachTierAndCase(t, func(t *testing.T, tier *kernel.Tier, c graphtest.Case) {
		var g graph.Graph
		loss := c.Build(&g)
		program, err := Compile(&g, []graph.Value{loss}, Options{MaxRows: 5, tier: tier})
		if err != nil {
			t.Fatal(err)
		}
		m, feeds := program.NewMachine(g.NewWeights()), graphtest.Feeds(&g, 5, 2)
		feed(m, feeds)
		m.Run(5)
		near(t, "loss", m.Values(loss), g.Reference(5, graph.Mode{}, feeds)[loss].Data, 1e-5)
	})
}

func TestNoFusionChangesABit(t *testing.T) {
	onEachTierAndCase(t, func(t *testing.T, tier *kernel.Tier, c graphtest.Case) {
		want := newSubject(t, c, Options{MaxRows: 21, tier: tier, unfused: everyFusion}).train(21)
		for off := range everyFusion {
			if got := newSubject(t, c, Options{MaxRows: 21, tier: tier, unfused: off}).train(21); !slices.Equal(got, want) {
				t.Fatalf("with the fusions %b off, the results differ", off)
			}
		}
	})
}

func TestTeamSizeChangesNoBit(t *testing.T) {
	teams := []*parallel.Team{parallel.NewTeam(2), parallel.NewTeam(5)}
	for _, team := range teams {
		defer team.Close()
	}
	onEachTierAndCase(t, func(t *testing.T, tier *kernel.Tier, c graphtest.Case) {
		want := newSubject(t, c, Options{MaxRows: 70, tier: tier}).train(70)
		for _, team := range teams {
			if got := newSubject(t, c, Options{MaxRows: 70, tier: tier, Team: team, leastShare: 1}).train(70); !slices.Equal(got, want) {
				t.Fatalf("a team of %d changes the results", team.Size())
			}
		}
	})
}

func TestStepDoesNotAllocate(t *testing.T) {
	team := parallel.NewTeam(2)
	defer team.Close()
	for _, c := range graphtest.Cases() {
		s := newSubject(t, c, Options{MaxRows: 9, Team: team})
		if n := testing.AllocsPerRun(3, func() { s.Gradient(9, 1); s.Update(0.01, 0.9) }); n != 0 {
			t.Errorf("%s: %g allocations", c.Name, n)
		}
	}
}

func TestUpdateLeavesUnusedEmbeddingsAlone(t *testing.T) {
	cases := graphtest.Cases()
	s := newSubject(t, cases[slices.IndexFunc(cases, func(c graphtest.Case) bool { return c.Name == "sparse" })], Options{MaxRows: 9})
	s.train(9) // gives every row momentum
	*s.Sparse(s.graph.Lookup("sparse")) = SparseRows{Offsets: []int32{0, 1}, Indices: []int32{4}, Values: []float32{1}}
	embedding := s.operand(s.graph.Lookup("embedding")).matrix(0)
	before := embedding
	before.Data = slices.Clone(before.Data)
	s.train(1)
	for row := range embedding.Rows {
		if moved := !slices.Equal(embedding.Row(row), before.Row(row)); moved != (row == 4) {
			t.Errorf("row %d moved: %t", row, moved)
		}
	}
}
