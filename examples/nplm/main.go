// Command nplm trains the neural probabilistic language model of Bengio, Ducharme, Vincent and Jauvin
// (2003): the embeddings of the last few words go into an MLP, which predicts the next. As in the
// paper, it is scored alone and averaged with a trigram model, since the two make different mistakes.
//
//	go run ./examples/nplm tinyshakespeare.txt
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/examples/internal/tutorial"
	"github.com/perceptron/perceptron/nn"
)

const (
	context, features, hidden = 5, 64, 128
	batchSize                 = 256
)

type model struct {
	*nn.Network
	before, next nn.Indices
	logits, loss nn.Tensor
}

func newModel(seed uint64, words int) model {
	m := model{Network: nn.New(seed)}
	m.before, m.next = m.Indices("before", nn.Rows, context), m.Indices("next", nn.Rows)
	m.logits = nn.Embedding{Name: "words", Count: words, Width: features, Init: nn.Normal(0.1)}.Of(m.before).Through(
		nn.Flatten{}, nn.Dropout(0.2),
		nn.MLP{Name: "mlp", Hidden: []int{hidden}, Outputs: words, Activation: nn.Tanh, Dropout: 0.2},
	)
	m.loss = nn.CrossEntropy(m.logits, m.next)
	return m
}

// train learns every word of the text that has a full context before it.
func (m model) train(text []int, run tutorial.Run) error {
	examples := len(text) - context
	steps := run.Length * ((examples + batchSize - 1) / batchSize)
	trainer, err := nn.NewTrainer(m.loss, nn.TrainOptions{
		BatchSize: batchSize, Threads: run.Threads,
		Optimizer: nn.AdamW{WeightDecay: 0.1}, Rate: nn.LinearRate(0.004, steps/50, steps),
	})
	if err != nil {
		return err
	}
	defer trainer.Close()
	progress := run.Progress(steps)
	defer progress.Close()

	random := rand.New(rand.NewPCG(run.Seed, 0))
	var before, next []int
	for range run.Length {
		for batch := range slices.Chunk(random.Perm(examples), batchSize) {
			before, next = before[:0], next[:0]
			for _, i := range batch {
				before, next = append(before, text[i:i+context]...), append(next, text[i+context])
			}
			loss, err := trainer.Step(m.before.With(before), m.next.With(next))
			if err != nil {
				return err
			}
			progress.Step(loss)
		}
	}
	return nil
}

// result holds perplexities: among how many equally likely words a model is in effect choosing.
type result struct {
	Perplexity        float64 `json:"perplexity"`
	TrigramPerplexity float64 `json:"trigram_perplexity"`
	MixturePerplexity float64 `json:"mixture_perplexity"`
}

func (r result) String() string {
	return fmt.Sprintf("perplexity of the network %.1f, of the trigram %.1f, of their mixture %.1f (%+.1f%% against the trigram)",
		r.Perplexity, r.TrigramPerplexity, r.MixturePerplexity, 100*(r.MixturePerplexity/r.TrigramPerplexity-1))
}

// score judges both models, and their even mixture, on the same words.
func (m model) score(text []int, counts *trigram) (result, error) {
	probabilities := m.logits.Softmax()
	predictor, err := nn.NewPredictor(nn.PredictOptions{BatchSize: 1, Threads: 1}, probabilities)
	if err != nil {
		return result{}, err
	}
	defer predictor.Close()
	var network, counted, mixture float64 // sums of logarithms
	for i := context; i < len(text); i++ {
		if err := predictor.Run(m.before.With(text[i-context : i])); err != nil {
			return result{}, err
		}
		p, q := float64(predictor.Value(probabilities)[text[i]]), counts.probability(text[i-2], text[i-1], text[i])
		network, counted, mixture = network+math.Log(p), counted+math.Log(q), mixture+math.Log((p+q)/2)
	}
	perplexity := func(sum float64) float64 { return math.Exp(-sum / float64(len(text)-context)) }
	return result{perplexity(network), perplexity(counted), perplexity(mixture)}, nil
}

func learn(run tutorial.Run) (result, error) {
	training, validation, err := tutorial.ReadText(run.Data)
	if err != nil {
		return result{}, err
	}
	words := newVocabulary(training)
	known, heldOut := words.encode(training), words.encode(validation)
	if min(len(known), len(heldOut)) <= context {
		return result{}, fmt.Errorf("%s has too few words: each part, the first nine tenths and the last, needs more than %d", run.Data, context)
	}
	m := newModel(run.Seed, words.size())
	if err := run.Obtain(m.Network, func() error { return m.train(known, run) }); err != nil {
		return result{}, err
	}
	return m.score(heldOut, newTrigram(known, words.size()))
}

var program = tutorial.Program[result]{Name: "nplm", Argument: "FILE", Unit: "epochs", Length: 4, Run: learn}

func main() { program.Main() }
