package perceptron_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/table"
)

// The model says yes at the origin and no far from it.
const judged = `x,y,size,w,site,inside
0,0,large,2,north,yes
0,0,large,1,North,no
3,3,large,3,south,no
3,3,large,1,south,YES
3,3,large,1,south,no
3,3,large,0,south,yes
3,3,large,1,south,
`

func TestEvaluationWorkedByHand(t *testing.T) {
	m := shapesModel()
	options := perceptron.EvaluateOptions{Weight: "W", By: "5"}
	e := must(m.Evaluate(readCSV(judged), options))
	s := e.Targets[0]
	near, far := must(m.Predict(map[string]any{"x": 0, "y": 0, "size": "large"})), must(m.Predict(map[string]any{"x": 3, "y": 3, "size": "large"}))
	loss := func(p perceptron.Prediction, label string) float64 {
		return -math.Log(max(p.Probabilities[label], 0x1p-52))
	}
	for name, want := range map[string]float64{
		"error_rate": 2.0 / 8, "precision": 2.0 / 3, "recall": 2.0 / 3, "balanced_accuracy": (2.0/3 + 4.0/5) / 2,
		"auc":      (2*4 + 0.5*2*1 + 0.5*1*4) / (3 * 5),
		"log_loss": (2*loss(near, "yes") + loss(near, "no") + 4*loss(far, "no") + loss(far, "yes")) / 8,
	} {
		wantWithin(t, name, s.Metrics[name], want-1e-9, want+1e-9)
	}
	if e.Rows != 5 || s.Positive != "yes" || !reflect.DeepEqual(s.Confusion, [][]float64{{4, 1}, {1, 2}}) || s.Constant["error_rate"] != 3.0/8 {
		t.Errorf("%+v", e)
	}
	if g := e.Groups; len(g) != 2 || g[0].Name != "south" || g[0].Rows != 3 || g[0].Targets[0].Metrics["error_rate"] != 0.2 ||
		g[0].Targets[0].Undefined["precision"] == "" || g[1].Rows != 2 {
		t.Errorf("%+v", g)
	}
	wantNote(t, e.Notes, "W", 1, "zero weight")
	wantNote(t, e.Notes, "inside", 1, "missing")

	narrow := must(table.Read(strings.NewReader(judged), m.EvaluationReadOptions(table.Options{}, options)))
	if got := must(m.Evaluate(narrow, options)); !reflect.DeepEqual(got, e) {
		t.Errorf("read with the model's options: %+v", got)
	}
	options.Positive = "No"
	wantWithin(t, "the recall of no", must(m.Evaluate(narrow, options)).Targets[0].Metrics["recall"], 0.8, 0.8)
}

func TestEvaluationOfSomeClassesOrOfNewOnes(t *testing.T) {
	m := shapesModel()
	s := must(m.Evaluate(readCSV("x,y,size,inside\n3,3,small,no\n"), perceptron.EvaluateOptions{})).Targets[0]
	if len(s.Labels) != 2 || s.Undefined["auc"] == "" || s.Metrics["error_rate"] != 0 {
		t.Errorf("one class: %+v", s)
	}
	e := must(m.Evaluate(readCSV("x,y,size,inside\n3,3,small,no\n3,3,small,maybe\n"), perceptron.EvaluateOptions{}))
	wantWithin(t, "the error with a new class", e.Targets[0].Metrics["error_rate"], 0.5, 0.5)
	wantNote(t, e.Notes, "inside", 1, "does not know")
}

func TestEvaluationErrors(t *testing.T) {
	for _, c := range []struct {
		csv     string
		options perceptron.EvaluateOptions
		want    string
	}{
		{"x,y,size\n1,1,small\n", perceptron.EvaluateOptions{}, `"inside"`},
		{"x,y,size,inside\n1,1,small,\n", perceptron.EvaluateOptions{}, "no row has a target"},
		{"x,y,size,inside\n-1,1,small,no\n", perceptron.EvaluateOptions{Weight: "x"}, "negative"},
		{judged, perceptron.EvaluateOptions{By: "sight"}, `"site"`},
		{judged, perceptron.EvaluateOptions{Positive: "maybe"}, `"maybe"`},
		{shapesCSV(1100, 1), perceptron.EvaluateOptions{By: "x"}, "too many"},
	} {
		_, err := shapesModel().Evaluate(readCSV(c.csv), c.options)
		wantError(t, err, c.want)
	}
}

func TestRequirements(t *testing.T) {
	e := &perceptron.Evaluation{Targets: []perceptron.Score{
		{Target: "a", Metrics: map[string]float64{"auc": 0.9, "log_loss": 0.3}, Undefined: map[string]string{"f1": "no row is positive"}},
		{Target: "b", Metrics: map[string]float64{"rmse": 2, "log_loss": 0.5}},
	}}
	for text, met := range map[string]bool{
		"auc>=0.9": true, "AUC > 0.8": true, "auc>0.9": false, "auc<=0.9": true, "auc<0.9": false, "auc>=0.91": false,
		"rmse<3": true, "log-loss<=0.5": true, "log_loss<0.4": false, "f1>0": false, "mae<100": false,
	} {
		if err := must(perceptron.ParseRequirement(text)).Check(e); (err == nil) != met {
			t.Errorf("%s: %v", text, err)
		}
	}
	for _, text := range []string{"", "auc", "auc=1", "auk>1", "auc>", "auc>high", "auc>NaN", "auc=>1"} {
		if _, err := perceptron.ParseRequirement(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
