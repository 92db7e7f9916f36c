package nn_test

import (
	"fmt"
	"log"

	"github.com/perceptron/perceptron/nn"
)

// An MLP learns XOR, which no single perceptron can.
func Example() {
	net := nn.New(1)
	x, classes := net.Input("x", nn.Rows, 2), net.Indices("classes", nn.Rows)
	logits := x.Through(nn.MLP{Hidden: []int{16}, Outputs: 2})

	trainer, err := nn.NewTrainer(nn.CrossEntropy(logits, classes), nn.TrainOptions{BatchSize: 4, Rate: nn.FixedRate(0.05)})
	if err != nil {
		log.Fatal(err)
	}
	defer trainer.Close()
	points := []float32{0, 0, 0, 1, 1, 0, 1, 1}
	for range 200 {
		if _, err := trainer.Step(x.With(points), classes.With([]int{0, 1, 1, 0})); err != nil {
			log.Panic(err)
		}
	}

	chance := logits.Softmax().Slice(1, 2)
	predictor, err := nn.NewPredictor(nn.PredictOptions{BatchSize: 4}, chance)
	if err != nil {
		log.Panic(err)
	}
	defer predictor.Close()
	if err := predictor.Run(x.With(points)); err != nil {
		log.Panic(err)
	}
	fmt.Printf("%.1f\n", predictor.Value(chance))
	// Output: [0.0 1.0 1.0 0.0]
}

// RMSNorm divides by the root mean square along the last axis, and multiplies by a learned gain.
type RMSNorm struct{ Name string }

func (l RMSNorm) Apply(x nn.Tensor) nn.Tensor {
	gain := x.Network().Parameter(l.Name+".weight", nn.Fill(1), x.Width())
	return x.Mul(x.Pow(2).MeanAlong(-1).Shift(1e-6).Pow(-0.5)).Mul(gain)
}

// A layer and a loss of your own need no gradient rule, and can be checked.
func ExampleLayer() {
	net := nn.New(1)
	x, counts := net.Input("x", nn.Rows, 3), net.Input("counts", nn.Rows, 1)
	logMean := x.Through(nn.Dense{Name: "hidden", Outputs: 4}, RMSNorm{"norm"}, nn.Dense{Name: "output", Outputs: 1})
	poisson := logMean.Exp().Sub(counts.Mul(logMean)).Mean()

	trainer, err := nn.NewTrainer(poisson, nn.TrainOptions{BatchSize: 2, Watch: []nn.Tensor{x}})
	if err != nil {
		log.Fatal(err)
	}
	defer trainer.Close()
	fmt.Println(trainer.CheckGradients(x.With([]float32{1, 2, 3, -1, 0, 2}), counts.With([]float32{0, 5})))
	fmt.Println(len(trainer.Gradient(x)), len(trainer.Gradient(net.Lookup("norm.weight"))))
	// Output:
	// <nil>
	// 6 4
}

// An update rule of your own reads the gradients and changes the weights.
func ExampleTrainer_Backward() {
	net := nn.New(1)
	w := net.Parameter("w", nn.Fill(0), 1)
	trainer, err := nn.NewTrainer(w.Shift(-3).Pow(2).Sum(), nn.TrainOptions{BatchSize: 1})
	if err != nil {
		log.Fatal(err)
	}
	defer trainer.Close()
	for range 3 {
		loss, err := trainer.Backward()
		net.Weights(w)[0] -= 0.25 * trainer.Gradient(w)[0]
		fmt.Println(loss, net.Weights(w), err)
	}
	// Output:
	// 9 [1.5] <nil>
	// 2.25 [2.25] <nil>
	// 0.5625 [2.625] <nil>
}
