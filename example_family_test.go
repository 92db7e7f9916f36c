package perceptron_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/table"
)

// A service learns from each answer as it comes, and swaps in a new model when it likes.
func ExampleLearner() {
	t, err := table.Read(strings.NewReader("links,spam\n0,no\n9,yes\n"), table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	model, err := perceptron.Train(context.Background(), t, perceptron.Config{Model: "perceptron"})
	if err != nil {
		log.Fatal(err)
	}
	learner, err := model.Learner()
	if err != nil {
		log.Fatal(err)
	}
	for range 2 {
		predicted, err := learner.Update(map[string]any{"links": 0.5}, "no")
		fmt.Println(predicted, err)
	}
	if model, err = learner.Model(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Features(), model.Layers())
	// Output:
	// yes <nil>
	// yes <nil>
	// [links] [{[[16]] [-6]}]
}
