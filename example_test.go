package perceptron_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"strings"
	"sync"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/table"
)

// customers stands for a CSV export, in which those who are young and on the free plan leave.
func customers() *table.Table {
	csv := "age,plan,churned\n"
	for i := range 200 {
		age, plan, churned := 20+i*7%50, []string{"free", "pro", "team"}[i%3], "no"
		if age < 40 && plan == "free" {
			churned = "yes"
		}
		csv += fmt.Sprintf("%d,%s,%s\n", age, plan, churned)
	}
	t, err := table.Read(strings.NewReader(csv), table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return t
}

var churnModel = sync.OnceValue(func() *perceptron.Model {
	model, err := perceptron.Train(context.Background(), customers(), perceptron.Config{Preset: "fast"})
	if err != nil {
		log.Fatal(err)
	}
	return model
})

func Example() {
	model, err := perceptron.Train(context.Background(), customers(), perceptron.Config{Targets: []string{"churned"}})
	if err != nil {
		log.Fatal(err)
	}
	p, err := model.Predict(map[string]any{"age": 25, "plan": "free"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Label, p.Probabilities["yes"] > 0.8)
	// Output: yes true
}

func ExampleLoad() {
	var file bytes.Buffer
	if err := churnModel().Save(&file); err != nil {
		log.Fatal(err)
	}
	model, err := perceptron.Load(&file)
	if err != nil {
		log.Fatal(err)
	}
	for _, column := range model.Columns() {
		fmt.Println(column.Name, column.Type)
	}
	// Output:
	// age number
	// plan category
}

func ExampleModel_Predict() {
	p, err := churnModel().Predict(map[string]any{"age": "62", "plan": "enterprise", "name": "ignored"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(p.Label)
	fmt.Println(p.Notes[0])
	// Output:
	// no
	// column "plan": a category that the model does not know, such as "enterprise" (1 row)
}

func ExampleModel_PredictTable() {
	model := churnModel()
	t, err := table.Read(strings.NewReader("plan,age\nfree,22\npro,22\n"), model.ReadOptions(table.Options{}))
	if err != nil {
		log.Fatal(err)
	}
	predictions, err := model.PredictTable(t, perceptron.PredictOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for i := range predictions.Len() {
		fmt.Println(predictions.Row(i).Label)
	}
	// Output:
	// yes
	// no
}

func ExampleModel_PredictStream() {
	model := churnModel()
	file := strings.NewReader("id,age,plan\n007,22,free\n008,61,team\n")
	src, err := table.NewReader(file, model.ReadOptions(table.Options{Keep: []string{"id"}}))
	if err != nil {
		log.Fatal(err)
	}
	var out bytes.Buffer
	dst := table.NewCSVWriter(&out)
	if _, err := model.PredictStream(context.Background(), dst, src, perceptron.PredictOptions{}); err != nil {
		log.Fatal(err)
	}
	if err := dst.Close(); err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		fmt.Println(strings.Split(line, ",")[:2])
	}
	// Output:
	// [id prediction]
	// [007 yes]
	// [008 no]
}

func ExampleModel_Bind() {
	binding, err := churnModel().Bind([]string{"age"}, []string{"plan"})
	if err != nil {
		log.Fatal(err)
	}
	scores := make([]float64, binding.Width())
	if err := binding.Score(scores, []float64{25}, []string{"free"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(binding.Label(scores))
	// Output: yes
}

func ExampleModel_Evaluate() {
	evaluation, err := churnModel().Evaluate(customers(), perceptron.EvaluateOptions{})
	if err != nil {
		log.Fatal(err)
	}
	score := evaluation.Targets[0]
	fmt.Printf("always guessing: %.1f%% wrong\n", 100*score.Constant["error_rate"])
	fmt.Println("better:", score.Metrics["error_rate"] < 0.05)
	// Output:
	// always guessing: 13.5% wrong
	// better: true
}

func ExampleCrossValidate() {
	cv, err := perceptron.CrossValidate(context.Background(), customers(), perceptron.Config{Preset: "fast"}, 3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(cv.Folds), cv.Targets[0].Metrics["auc"].Mean > 0.95)
	// Output: 3 true
}
