// Command transformer trains a small GPT to predict a text's next character, and then lets it write.
// In each block, attention gathers from earlier positions, and an MLP works on each position alone.
//
//	go run ./examples/transformer tinyshakespeare.txt
package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/perceptron/perceptron/examples/internal/tutorial"
	"github.com/perceptron/perceptron/nn"
)

const (
	layers, heads, width = 4, 4, 128
	context, batchSize   = 64, 12
	temperature          = 0.8 // below 1, a sample keeps to the likelier characters
)

var sampleLength = 400

type model struct {
	*nn.Network
	tokens, next nn.Indices
	logits, loss nn.Tensor
}

func block(name string) nn.Layer {
	return nn.Sequential{
		nn.Residual{nn.LayerNorm{Name: name + ".norm1"}, nn.Attention{Name: name + ".attention", Heads: heads, Causal: true}},
		nn.Residual{nn.LayerNorm{Name: name + ".norm2"}, nn.MLP{Name: name + ".mlp", Hidden: []int{4 * width}, Outputs: width, Activation: nn.GELU}},
	}
}

func newModel(seed uint64, characters int) model {
	m := model{Network: nn.New(seed)}
	m.tokens, m.next = m.Indices("tokens", nn.Rows, context), m.Indices("next", nn.Rows, context)
	x := nn.Embedding{Name: "characters", Count: characters, Width: width, Init: nn.Normal(0.1)}.Of(m.tokens)
	x = x.Add(m.Parameter("positions", nn.Normal(0.1), context, width))
	for i := range layers {
		x = x.Through(block(fmt.Sprint("blocks.", i)))
	}
	m.logits = x.Through(nn.LayerNorm{Name: "norm"}, nn.Dense{Name: "head", Outputs: characters})
	m.loss = nn.CrossEntropy(m.logits, m.next)
	return m
}

func (m model) train(text []int, run tutorial.Run) error {
	trainer, err := nn.NewTrainer(m.loss, nn.TrainOptions{
		BatchSize: batchSize, Threads: run.Threads, Clip: 1,
		Optimizer: nn.AdamW{Beta2: 0.99, WeightDecay: 0.1}, Rate: nn.LinearRate(0.003, run.Length/20, run.Length),
	})
	if err != nil {
		return err
	}
	defer trainer.Close()
	progress := run.Progress(run.Length)
	defer progress.Close()

	random := rand.New(rand.NewPCG(run.Seed, 0))
	var tokens, next []int
	for range run.Length {
		tokens, next = tokens[:0], next[:0]
		for range batchSize {
			window := text[random.IntN(len(text)-context):]
			tokens, next = append(tokens, window[:context]...), append(next, window[1:context+1]...)
		}
		loss, err := trainer.Step(m.tokens.With(tokens), m.next.With(next))
		if err != nil {
			return err
		}
		progress.Step(loss)
	}
	return nil
}

// meanLoss cuts the text into windows that follow each other, and scores every position in them.
func (m model) meanLoss(text []int, threads int) (float64, error) {
	predictor, err := nn.NewPredictor(nn.PredictOptions{BatchSize: batchSize, Threads: threads}, m.loss)
	if err != nil {
		return 0, err
	}
	defer predictor.Close()
	sum, end := 0.0, (len(text)-1)/context*context
	for from := 0; from < end; from += batchSize * context {
		to := min(from+batchSize*context, end)
		if err := predictor.Run(m.tokens.With(text[from:to]), m.next.With(text[from+1:to+1])); err != nil {
			return 0, err
		}
		sum += float64(predictor.Value(m.loss)[0]) * float64(to-from)
	}
	return sum / float64(end), nil
}

// sample continues the prompt, a full context, by drawing one character at a time.
func (m model) sample(prompt []int, run tutorial.Run) ([]int, error) {
	probabilities := m.logits.Scale(1 / temperature).Softmax()
	predictor, err := nn.NewPredictor(nn.PredictOptions{BatchSize: 1, Threads: run.Threads}, probabilities)
	if err != nil {
		return nil, err
	}
	defer predictor.Close()
	text, random := slices.Clone(prompt), rand.New(rand.NewPCG(run.Seed, 1))
	for i := range sampleLength {
		if err := predictor.Run(m.tokens.With(text[i:])); err != nil {
			return nil, err
		}
		last := predictor.Value(probabilities)[(context-1)*probabilities.Width():]
		token := 0
		for left := random.Float32(); token < len(last)-1 && left >= last[token]; token++ {
			left -= last[token]
		}
		text = append(text, token)
	}
	return text[context:], nil
}

// alphabet lists a text's characters in order; a character's token is its place in the list.
type alphabet []rune

func (a alphabet) encode(text string) (tokens []int) {
	for _, character := range text {
		token, _ := slices.BinarySearch(a, character)
		tokens = append(tokens, token)
	}
	return tokens
}

func (a alphabet) decode(tokens []int) string {
	var text []rune
	for _, token := range tokens {
		text = append(text, a[token])
	}
	return string(text)
}

type result struct {
	ValidationLoss float64 `json:"validation_loss"`
	Sample         string  `json:"sample"`
}

func (r result) String() string {
	return fmt.Sprintf("validation loss %.4f nats a character\n\n%s", r.ValidationLoss, r.Sample)
}

func learn(run tutorial.Run) (r result, err error) {
	training, validation, err := tutorial.ReadText(run.Data)
	if err != nil {
		return r, err
	}
	characters := alphabet(slices.Compact(slices.Sorted(slices.Values([]rune(training + validation)))))
	m, heldOut := newModel(run.Seed, len(characters)), characters.encode(validation)
	if err := run.Obtain(m.Network, func() error { return m.train(characters.encode(training), run) }); err != nil {
		return r, err
	}
	if r.ValidationLoss, err = m.meanLoss(heldOut, run.Threads); err != nil {
		return r, err
	}
	sample, err := m.sample(heldOut[:context], run)
	r.Sample = characters.decode(sample)
	return r, err
}

var program = tutorial.Program[result]{Name: "transformer", Argument: "FILE", Unit: "steps", Length: 2000, Run: learn}

func main() { program.Main() }
