package linear_test

import (
	"context"
	"fmt"
	"log"

	"github.com/perceptron/perceptron/linear"
)

// Rosenblatt's rule learns AND.
func Example() {
	rows, err := linear.Dense([][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, []int{0, 0, 0, 1})
	if err != nil {
		log.Fatal(err)
	}
	learner, err := linear.New(linear.Config{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := learner.Fit(context.Background(), rows, linear.FitOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Stop, "after", result.Updates, "updates")
	fmt.Println(learner.Model().Weights())
	// Output:
	// converged after 11 updates
	// [[4 2]] [-6]
}

// A learner takes sparse rows as they come, and its features grow with them.
func ExampleLearner_Update() {
	learner, err := linear.New(linear.Config{Rule: linear.Averaged})
	if err != nil {
		log.Fatal(err)
	}
	for i := range 1000 {
		words := linear.Vector{Indices: []int32{int32(i % 2), int32(2 + i%7)}, Values: []float64{1, 1}}
		if _, err := learner.Update(linear.Row{X: words, Class: i % 2}); err != nil {
			log.Fatal(err)
		}
	}
	counts := learner.Counts()
	fmt.Println(counts.Mistakes, "test-then-train mistakes in", counts.Rows)

	model := learner.Model() // safe to share, while the learner goes on
	p, err := model.Predict(linear.Vector{Indices: []int32{1}, Values: []float64{1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("class %d with probability %.2f\n", p.Class, p.Probabilities[p.Class])
	// Output:
	// 4 test-then-train mistakes in 1000
	// class 1 with probability 1.00
}

// No line parts the classes of XOR: the midpoints of its two diagonals are the same point.
func ExampleSeparate() {
	rows, _ := linear.Dense([][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}}, []int{0, 1, 1, 0})
	separation, err := linear.Separate(context.Background(), rows)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(separation.Verdict, separation.Certificate)
	// Output: not_separable [{0 0.5} {1 0.5} {2 0.5} {3 0.5}]
}

// A half adder: the carry is AND, and the sum is OR, inhibited by the carry.
func ExampleCircuit() {
	adder := linear.Circuit{Inputs: 2}
	carry := adder.Add(linear.Unit{Threshold: 2, Excitatory: []int{0, 1}})
	sum := adder.Add(linear.Unit{Threshold: 1, Excitatory: []int{0, 1}, Inhibitory: []int{carry}})
	adder.Outputs = []int{carry, sum}
	fmt.Println(adder.Run(false, false))
	fmt.Println(adder.Run(true, false))
	fmt.Println(adder.Run(true, true))
	// Output:
	// [false false] <nil>
	// [false true] <nil>
	// [true false] <nil>
}
