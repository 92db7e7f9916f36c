package metric

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

type storedCases struct {
	Classification []struct {
		Actual, Predicted              []int
		Probabilities, Matrix          [][]float64
		Weights, Precision, Recall, F1 []float64
		Scores                         map[string]float64
	}
	Regression []struct {
		Actual, Predicted, Weights []float64
		Scores                     map[string]float64
	}
}

func loadCases(t *testing.T) (cases storedCases) {
	t.Helper()
	data, err := os.ReadFile("testdata/cases.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases.Classification)*len(cases.Regression) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	return cases
}

type score = func() (float64, error)

func expect(t *testing.T, name string, score score, want float64) {
	t.Helper()
	if got, err := score(); err != nil || !(math.Abs(got-want) <= 1e-9*max(1, math.Abs(want))) {
		t.Errorf("%s = %v, %v; want %v", name, got, err, want)
	}
}

func ofClass(method func(int) (float64, error), class int) score {
	return func() (float64, error) { return method(class) }
}

func TestClassScoresAgreeWithScikitLearn(t *testing.T) {
	for _, c := range loadCases(t).Classification {
		confusion, areas := NewConfusion(len(c.Matrix)), NewOneVsRest(len(c.Matrix))
		var probabilities Probabilities
		for i, actual := range c.Actual {
			confusion.Add(actual, c.Predicted[i], c.Weights[i])
			probabilities.Add(actual, c.Probabilities[i], c.Weights[i])
			areas.Add(actual, c.Probabilities[i], c.Weights[i])
		}
		scores := map[string]score{
			"error rate": confusion.ErrorRate, "macro F1": confusion.MacroF1, "balanced accuracy": confusion.BalancedAccuracy,
			"log loss": probabilities.LogLoss, "calibration error": probabilities.CalibrationError, "AUC": areas.AUC,
			"best F1": func() (float64, error) {
				_, best, err := areas.rankings[1].BestThreshold(Outcomes.F1)
				return best, err
			},
		}
		for name, want := range c.Scores {
			expect(t, name, scores[name], want)
		}
		for class := range c.Matrix {
			expect(t, "precision", ofClass(confusion.Precision, class), c.Precision[class])
			expect(t, "recall", ofClass(confusion.Recall, class), c.Recall[class])
			expect(t, "F1", ofClass(confusion.F1, class), c.F1[class])
		}
		if got := confusion.Matrix(); !reflect.DeepEqual(got, c.Matrix) {
			t.Errorf("matrix = %v, want %v", got, c.Matrix)
		}
	}
}

func TestResidualsAgreeWithScikitLearn(t *testing.T) {
	for _, c := range loadCases(t).Regression {
		var r Residuals
		for i, actual := range c.Actual {
			r.Add(actual, c.Predicted[i], c.Weights[i])
		}
		expect(t, "RMSE", r.RMSE, c.Scores["RMSE"])
		expect(t, "MAE", r.MAE, c.Scores["MAE"])
		expect(t, "R2", r.R2, c.Scores["R2"])
	}
}

func TestHugeResidualsStayFinite(t *testing.T) {
	var r Residuals
	r.Add(3e300, 0, 1)
	r.Add(-3e300, 0, 1)
	expect(t, "RMSE", r.RMSE, 3e300)
	expect(t, "R2", r.R2, 0)
}

func TestUndefinedScoresSayWhy(t *testing.T) {
	confusion, areas := NewConfusion(3), NewOneVsRest(2)
	confusion.Add(0, 1, 1)
	areas.Add(1, []float64{0.2, 0.8}, 1)
	areas.Add(0, []float64{0.2, 0.8}, 0)
	var constant Residuals
	constant.Add(0.1, 1, 1)
	constant.Add(0.1, 2, 3)
	for i, c := range []struct {
		score score
		want  Undefined
	}{
		{NewConfusion(2).ErrorRate, noRows},
		{NewOneVsRest(3).AUC, noRows},
		{new(Probabilities).LogLoss, noRows},
		{new(Probabilities).CalibrationError, noRows},
		{new(Residuals).RMSE, noRows},
		{new(Residuals).R2, noRows},
		{ofClass(confusion.Precision, 0), neverPredicted},
		{ofClass(confusion.Recall, 1), neverOccurs},
		{ofClass(confusion.F1, 2), neverOccurs},
		{areas.AUC, oneClass},
		{constant.R2, constantTarget},
	} {
		if _, err := c.score(); !errors.Is(err, c.want) {
			t.Errorf("case %d: error %v, want %v", i, err, c.want)
		}
	}
}

// drawRanking returns rows of both classes, with ties; a negative row has a negative weight.
func drawRanking(t *rapid.T) (*Ranking, []ranked) {
	rows := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) ranked {
		return ranked{float64(rapid.IntRange(-4, 4).Draw(t, "score")), float64(rapid.IntRange(-3, 3).Draw(t, "weight"))}
	}), 0, 30).Draw(t, "rows")
	rows = append(rows, ranked{0, 1}, ranked{1, -1})
	r := new(Ranking)
	for _, row := range rows {
		r.Add(row.weight > 0, row.score, math.Abs(row.weight))
	}
	return r, rows
}

func TestAUCIsTheShareOfOrderedPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, rows := drawRanking(t)
		var pairs Mean
		for _, a := range rows {
			for _, b := range rows {
				if a.weight > 0 && b.weight < 0 {
					pairs.Add(min(max(a.score-b.score+0.5, 0), 1), -a.weight*b.weight)
				}
			}
		}
		want, _ := pairs.Value()
		if got, err := r.AUC(); err != nil || math.Abs(got-want) > 1e-12 {
			t.Fatalf("AUC = %v, %v; want %v", got, err, want)
		}
	})
}

func outcomesAt(rows []ranked, threshold float64) (o Outcomes) {
	for _, row := range rows {
		if row.score >= threshold {
			o.TruePositive += max(row.weight, 0)
			o.FalsePositive += max(-row.weight, 0)
		} else {
			o.FalseNegative += max(row.weight, 0)
			o.TrueNegative += max(-row.weight, 0)
		}
	}
	return o
}

func TestNoThresholdBeatsTheBest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, rows := drawRanking(t)
		for _, objective := range []func(Outcomes) float64{Outcomes.F1, Outcomes.Accuracy, Outcomes.BalancedAccuracy} {
			threshold, best, err := r.BestThreshold(objective)
			if got := objective(outcomesAt(rows, threshold)); err != nil || got != best {
				t.Fatalf("threshold %v scores %v, not the promised %v (%v)", threshold, got, best, err)
			}
			for other := -5.0; other <= 5; other++ {
				if got := objective(outcomesAt(rows, other)); got > best {
					t.Fatalf("threshold %v scores %v, above the best %v", other, got, best)
				}
			}
		}
	})
}
