package perceptron_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/table"
)

// shapeSlices returns a table of shapes as Binding.Score takes it.
func shapeSlices(data *table.Table) (numbers []float64, texts []string) {
	c := data.Columns()
	for row := range data.Rows() {
		numbers, texts = append(numbers, c[1].Numbers()[row], c[0].Numbers()[row]), append(texts, c[2].Text(row))
	}
	return numbers, texts
}

func TestEveryPathGivesTheSameAnswersFromAnyGoroutine(t *testing.T) {
	m, data := shapesModel(), shapes(450, 2)
	serial := must(m.PredictTable(data, perceptron.PredictOptions{Threads: 1}))
	binding := must(m.Bind([]string{"y", "x"}, []string{"size"}))
	numbers, texts := shapeSlices(data)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			whole, batch, one := must(m.PredictTable(data, perceptron.PredictOptions{})), make([]float64, 2*data.Rows()), make([]float64, 2)
			err := binding.Score(batch, numbers, texts)
			for row := range data.Rows() {
				want := serial.Row(row)
				scores := []float64{want.Probabilities["no"], want.Probabilities["yes"]}
				p := must(m.Predict(map[string]any{"x": numbers[2*row+1], "y": fmt.Sprint(numbers[2*row]), "size": texts[row]}))
				err = errors.Join(err, binding.Score(one, numbers[2*row:][:2], texts[row:][:1]))
				if err != nil || !reflect.DeepEqual(p, want) || !reflect.DeepEqual(whole.Row(row), want) ||
					!slices.Equal(one, scores) || !slices.Equal(batch[2*row:][:2], scores) || binding.Label(one) != want.Label {
					t.Errorf("row %d: want %v; the map gave %v, one row %v, the batch %v; %v", row, want, p, one, batch[2*row:][:2], err)
					return
				}
			}
		})
	}
	group.Wait()
}

func TestBindingTakesEveryTypeOfColumn(t *testing.T) {
	m, data := must(perceptron.Load(bytes.NewReader(everyKindFile()))), everyKind(250, 2)
	binding := must(m.Bind([]string{"size", "day"}, []string{"color", "remark"}))
	var numbers []float64
	var texts []string
	for row, c := 0, data.Columns(); row < data.Rows(); row++ {
		numbers, texts = append(numbers, c[0].Numbers()[row], c[2].Numbers()[row]), append(texts, c[1].Text(row), c[3].Text(row))
	}
	scores, want := make([]float64, 3*data.Rows()), must(m.PredictTable(data, perceptron.PredictOptions{}))
	if err := binding.Score(scores, numbers, texts); err != nil {
		t.Fatal(err)
	}
	for row := range data.Rows() {
		if p := want.Row(row); scores[3*row] != p.Value || scores[3*row+2] != p.Targets[1].Probabilities["yes"] {
			t.Fatalf("row %d scores %v, want %v", row, scores[3*row:][:3], p)
		}
	}
}

func TestBindingDoesNotAllocate(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("under the race detector, a sync.Pool drops its items")
	}
	binding := must(shapesModel().Bind([]string{"y", "x"}, []string{"size"}))
	numbers, texts := shapeSlices(shapes(500, 2))
	batch := make([]float64, 1000)
	allocations := testing.AllocsPerRun(20, func() {
		var one [2]float64
		if binding.Score(one[:], []float64{0.5, math.NaN()}, []string{"small"}) != nil || binding.Score(batch, numbers, texts) != nil {
			t.Error("cannot score")
		}
	})
	if allocations != 0 {
		t.Errorf("%g allocations", allocations)
	}
}

func TestBindingRefusesTheWrongShape(t *testing.T) {
	m := shapesModel()
	_, err := m.Bind([]string{"x"}, []string{"size"})
	wantError(t, err, `"y"`)
	binding := must(m.Bind([]string{"x", "y"}, []string{"size"}))
	for _, lengths := range [][3]int{{2, 3, 1}, {3, 2, 1}, {2, 2, 0}, {4, 2, 1}, {0, 2, 1}, {1, 0, 0}} {
		wantError(t, binding.Score(make([]float64, lengths[0]), make([]float64, lengths[1]), make([]string, lengths[2])), "a row has 2 scores")
	}
	if err := binding.Score(nil, nil, nil); err != nil {
		t.Errorf("no rows: %v", err)
	}
	asText := must(m.Bind(nil, []string{"x", "y", "size"}))
	wantError(t, asText.Score(make([]float64, 4), nil, []string{"1", "2", "small", "1", "wide", "small"}), "row 2", `"y"`, "wide")
}

func TestColumnsBindByName(t *testing.T) {
	m := shapesModel()
	want := predictedCSV(m, readCSV("x,y,size,inside\n0.1,0.2,small,yes\n2,0.5,large,no\n"), perceptron.PredictOptions{})
	if !strings.HasPrefix(want, "prediction,probability_no,probability_yes\nyes,") {
		t.Fatal(want)
	}
	if got := predictedCSV(m, readCSV("size,extra,y,x\nsmall,a,0.2,0.1\nlarge,b,0.5,2\n"), perceptron.PredictOptions{}); got != want {
		t.Errorf("in another order:\n%s\nwant\n%s", got, want)
	}
	alone := predictedCSV(m, readCSV("x,y,size\n2,0.5,large\n"), perceptron.PredictOptions{})
	if _, row, _ := strings.Cut(alone, "\n"); !strings.HasSuffix(want, row) {
		t.Errorf("a row alone gets %s", row)
	}
	_, err := m.PredictTable(readCSV("x,size\n1,small\n"), perceptron.PredictOptions{})
	wantError(t, err, `"y"`)
	_, err = m.Predict(map[string]any{"x": 1, "y": 2})
	wantError(t, err, `"size"`)
}

func TestStrangeValuesGetFiniteAnswersAndNotes(t *testing.T) {
	p := must(shapesModel().PredictTable(readCSV("x,y,size\n1,1,huge\n1,1,tiny\n,1,small\n1e300,-1e300,small\n"), perceptron.PredictOptions{}))
	for row := range p.Len() {
		wantWithin(t, "a probability", p.Row(row).Probabilities["yes"], 0, 1)
	}
	wantNote(t, p.Notes(), "size", 2, `"huge"`)
	wantNote(t, p.Notes(), "x", 1, "missing")
	wantNote(t, p.Notes(), "y", 1, "large")
	wantNote(t, must(shapesModel().Predict(map[string]any{"x": nil, "y": 1, "size": "small"})).Notes, "x", 1, "missing")
}

func TestLongIdentifiersAreNotRounded(t *testing.T) {
	const a, b = "12345678901234567", "12345678901234568"
	csv := "x,y\n" + strings.Repeat("1,"+a+"\n2,"+b+"\n", 20)
	m := mustTrain(t, readCSV(csv), quick(perceptron.Config{Task: perceptron.Classification}))
	if got := m.Targets()[0].Labels; !slices.Equal(got, []string{a, b}) {
		t.Errorf("the labels are %q", got)
	}
}

func streamCSV(ctx context.Context, m *perceptron.Model, csv string) (string, []perceptron.Note, error) {
	var out strings.Builder
	w := table.NewCSVWriter(&out)
	notes, err := m.PredictStream(ctx, w, must(table.NewReader(strings.NewReader(csv), m.ReadOptions(table.Options{}))), perceptron.PredictOptions{})
	err = errors.Join(err, w.Close())
	return out.String(), notes, err
}

func TestAStreamEqualsAWholeTable(t *testing.T) {
	m, header := shapesModel(), "x,y,size,inside\n"
	csv := header + strings.Repeat(strings.TrimPrefix(shapesCSV(999, 2), header)+"0,0,odd,no\n", 100)
	reader := must(table.NewReader(strings.NewReader(csv), m.ReadOptions(table.Options{})))
	if must(reader.Next()).Rows() == 100_000 {
		t.Fatal("the file should take several chunks")
	}
	whole := readCSV(csv)
	got, notes, err := streamCSV(t.Context(), m, csv)
	if err != nil || got != predictedCSV(m, whole, perceptron.PredictOptions{}) {
		t.Errorf("the stream differs; %v", err)
	}
	wantNote(t, notes, "size", 100, "odd")

	options := perceptron.EvaluateOptions{By: "size"}
	reader = must(table.NewReader(strings.NewReader(csv), m.EvaluationReadOptions(table.Options{}, options)))
	streamed, want := must(m.EvaluateStream(t.Context(), reader, options)), must(m.Evaluate(whole, options))
	if !maps.Equal(streamed.Targets[0].Metrics, want.Targets[0].Metrics) || !reflect.DeepEqual(streamed.Groups, want.Groups) {
		t.Errorf("streamed %v, want %v", streamed.Targets[0].Metrics, want.Targets[0].Metrics)
	}
}

func TestAStreamOfNoRowsGetsItsHeader(t *testing.T) {
	if got, _, err := streamCSV(t.Context(), shapesModel(), "x,y,size\n"); err != nil || got != "prediction,probability_no,probability_yes\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAStreamStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := streamCSV(ctx, shapesModel(), shapesCSV(5, 1)); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestCallersCannotChangeAModel(t *testing.T) {
	m := shapesModel()
	before := savedBytes(m)
	m.Targets()[0].Labels[0] = "changed"
	m.Columns()[2].Levels[0] = "changed"
	m.ReadOptions(table.Options{}).Fields[0].Name = "changed"
	m.Training().History[0].TrainingLoss = -1
	if !slices.Equal(before, savedBytes(m)) {
		t.Error("the model changed")
	}
}
