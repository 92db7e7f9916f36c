package nn_test

import (
	"bytes"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/perceptron/perceptron/internal/safetensors"
	"github.com/perceptron/perceptron/nn"
)

// stored is one network's part of what testdata/pytorch.py wrote.
type stored struct {
	*nn.Network
	file  *safetensors.File
	name  string
	feeds []nn.Feed
}

func readFile(path string) *safetensors.File {
	return must(safetensors.Read(bytes.NewReader(must(os.ReadFile(path)))))
}

func (s *stored) values(name string) []float32 {
	return must(must(s.file.Tensor(s.name + "/" + name)).Float32s())
}

func (s *stored) input(name string, shape ...int) nn.Tensor {
	x := s.Input(name, shape...)
	s.feeds = append(s.feeds, x.With(s.values(name)))
	return x
}

func (s *stored) indices(name string, shape ...int) nn.Indices {
	var values []int
	for _, x := range s.values(name) {
		values = append(values, int(x))
	}
	input := s.Indices(name, shape...)
	s.feeds = append(s.feeds, input.With(values))
	return input
}

// load gives the network the tensors of one folder as its weights, which undoes PyTorch's layouts.
func (s *stored) load(folder string) {
	var part safetensors.File
	for _, tensor := range s.file.Tensors {
		if name, ok := strings.CutPrefix(tensor.Name, s.name+"/"+folder+"/"); ok {
			tensor.Name = name
			part.Tensors = append(part.Tensors, tensor)
		}
	}
	var buffer bytes.Buffer
	check(part.Write(&buffer))
	check(s.Load(&buffer))
}

var pytorchNetworks = map[string]func(s *stored) (outputs, loss nn.Tensor){
	"mlp": func(s *stored) (outputs, loss nn.Tensor) {
		outputs = s.input("x", nn.Rows, 5).Through(nn.MLP{Hidden: []int{7, 4}, Outputs: 2})
		return outputs, nn.MeanSquaredError(outputs, s.input("y", nn.Rows, 2))
	},
	"cnn": func(s *stored) (outputs, loss nn.Tensor) {
		outputs = s.input("x", nn.Rows, 13, 11, 2).Through(
			nn.Conv2D{Name: "conv1", Channels: 4, Size: 3, Padding: 1}, nn.ReLU, nn.MaxPool2D{Size: 2},
			nn.Conv2D{Name: "conv2", Channels: 3, Size: 3, Stride: 2, Padding: 2, NoBias: true}, nn.Tanh, nn.MeanPool2D{Size: 2},
			nn.Flatten{}, nn.MLP{Name: "head", Hidden: []int{5}, Outputs: 4, Activation: nn.SiLU},
		)
		return outputs, nn.SmoothedCrossEntropy(outputs, s.indices("classes", nn.Rows), 0.1)
	},
	"transformer": func(s *stored) (outputs, loss nn.Tensor) {
		norm := nn.LayerNorm{Name: "norm"}
		outputs = nn.Embedding{Name: "words", Count: 40, Width: 6}.Of(s.indices("tokens", nn.Rows, 5)).Add(s.Parameter("positions", nil, 5, 6)).Through(
			nn.Residual{norm, nn.Attention{Name: "causal", Heads: 2, Causal: true}},
			nn.Residual{nn.Attention{Name: "plain", Heads: 3}},
			nn.Residual{norm, nn.MLP{Name: "mlp", Hidden: []int{8}, Outputs: 6, Activation: nn.GELU}},
		).MatMul(s.Lookup("words.weight").Transpose())
		return outputs, nn.CrossEntropy(outputs, s.indices("next", nn.Rows, 5))
	},
	"arithmetic": func(s *stored) (outputs, loss nn.Tensor) {
		x, y := s.input("x", nn.Rows, 2, 4), s.input("y", nn.Rows, 2, 3)
		h := s.Parameter("b", nil, 2, 1).Sub(x.Mul(s.Parameter("a", nil, 4))).Div(s.Parameter("c", nil).Exp().Shift(1))
		h = h.Mul(h.Pow(2).MeanAlong(-1).Shift(0.1).Pow(-0.5))
		h = h.Softmax().Log().Concat(h.SumAlong(1).Mul(h.Through(nn.Sigmoid))).Slice(3, 6)
		h = h.Sub(h.MeanAlong(0).Scale(0.5))
		loss = nn.BinaryCrossEntropy(h, y).Add(nn.HuberLoss(h, y, 0.7)).Add(nn.MeanAbsoluteError(y, h))
		return h, loss.Add(h.Sum().Scale(0.01)).Add(h.Mul(h).Mean())
	},
}

func onEachPyTorchNetwork(t *testing.T, test func(t *testing.T, s, twin *stored, outputs, loss nn.Tensor)) {
	file := readFile("testdata/expected.safetensors")
	for name, build := range pytorchNetworks {
		t.Run(name, func(t *testing.T) {
			s, twin := &stored{Network: nn.New(1), file: file, name: name}, &stored{Network: nn.New(1), file: file, name: name}
			outputs, loss := build(s)
			build(twin)
			check(s.LoadFile("testdata/" + name + ".safetensors"))
			test(t, s, twin, outputs, loss)
		})
	}
}

func TestOutputsAndGradientsAgreeWithPyTorch(t *testing.T) {
	onEachPyTorchNetwork(t, func(t *testing.T, s, twin *stored, outputs, loss nn.Tensor) {
		near(t, "outputs", predict(outputs, s.feeds...), s.values("outputs"), 2e-5)
		trainer := newTrainer(t, loss, nn.TrainOptions{BatchSize: 4})
		near(t, "loss", []float32{float32(must(trainer.Backward(s.feeds...)))}, s.values("loss"), 1e-5)
		twin.load("gradient")
		for _, name := range s.Names() {
			near(t, name, trainer.Gradient(s.Lookup(name)), twin.Weights(twin.Lookup(name)), 2e-5)
		}
		check(trainer.CheckGradients(s.feeds...))
	})
}

func TestClippedAndScheduledStepsAgreeWithPyTorch(t *testing.T) {
	onEachPyTorchNetwork(t, func(t *testing.T, s, twin *stored, _, loss nn.Tensor) {
		trainer := newTrainer(t, loss, nn.TrainOptions{
			BatchSize: 3, Optimizer: nn.AdamW{Beta1: 0.8, Beta2: 0.99, WeightDecay: 0.1}, Rate: nn.CosineRate(0.05, 2, 5), Clip: 0.5,
		})
		for range 5 {
			must(trainer.Step(s.feeds...))
		}
		twin.load("trained")
		for _, name := range s.Names() {
			got, want := s.Weights(s.Lookup(name)), twin.Weights(twin.Lookup(name))
			if strings.HasSuffix(name, "in_proj_bias") {
				// The keys' bias has no gradient but rounding, which Adam magnifies.
				copy(got[len(got)/3:], want[len(got)/3:2*len(got)/3])
			}
			near(t, name, got, want, 2e-4)
		}
	})
}

func TestSavedTensorsAreThoseThatPyTorchSaves(t *testing.T) {
	onEachPyTorchNetwork(t, func(t *testing.T, s, _ *stored, _, _ nn.Tensor) {
		path := t.TempDir() + "/saved.safetensors"
		check(s.SaveFile(path))
		got, want := readFile(path), readFile("testdata/"+s.name+".safetensors")
		if !reflect.DeepEqual(got.Tensors, want.Tensors) {
			t.Errorf("got %v, want %v", got.Tensors, want.Tensors)
		}
	})
}
