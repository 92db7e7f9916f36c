package onnx_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/outside"
	"github.com/perceptron/perceptron/onnx"
	"github.com/perceptron/perceptron/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var targets = []string{"churned", "tier", "spend", "visits", "tags"}

// customers has a column for every encoding, and a target for every task.
func customers() *table.Table {
	random := rand.New(rand.NewPCG(1, 2))
	text := "age,Add.1,fee,plan <b>,city,member,joined,code," + strings.Join(targets, ",") + "\n"
	var lines []string
	for i := range 1200 {
		age, plan, city := 18+60*random.Float64(), random.IntN(4), random.IntN(300)
		fee := []float64{0, 0, 0, 0, 0, 0, 0, 5, 6, 150, 900}[random.IntN(11)]
		joined := time.Date(1969, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(random.IntN(20_000)) * time.Hour)
		signal := age/20 + float64(plan+city%2) + math.Mod(fee, 2) + float64(joined.Weekday())/3 + random.NormFloat64()/2
		cells := []any{
			age, float64(random.IntN(12)) / 10, fee, []string{"free", "Pro", "équipe", ""}[plan], fmt.Sprint("c", city), i%2 == 0,
			joined.Format(time.DateTime), []int{1, 2, 3, -999}[i%4],
			map[bool]string{true: "yes", false: "no"}[signal > 6.5], []string{"low", "mid", "<top>"}[min(int(signal/3), 2)],
			1000 * signal, int(signal), []string{"a", "a;b", "b;c"}[min(int(signal/3), 2)],
		}
		if i%10 == 0 {
			cells[0], cells[6] = "", ""
		}
		line := make([]string, len(cells))
		for j, cell := range cells {
			line[j] = fmt.Sprint(cell)
		}
		lines = append(lines, strings.Join(line, ","))
	}
	options := table.Options{Missing: []string{"-999", "NA"}, Types: map[string]table.Type{"city": table.Category}}
	return must(table.Read(strings.NewReader(text+strings.Join(lines, "\n")), options))
}

// rawRows are some of a table's, and copies of its second with one odd value each.
func rawRows(t *table.Table, columns []perceptron.Column) (rows []map[string]any) {
	for i := range 150 {
		row := map[string]any{}
		for _, c := range columns {
			if source := must(t.Find(c.Name)); c.Type == table.Category {
				row[c.Name] = source.Text(i)
			} else {
				row[c.Name] = source.Numbers()[i]
			}
		}
		rows = append(rows, row)
	}
	for _, c := range columns {
		odd := map[table.Type][]any{
			table.Category: {"", "never seen", "NA", "PRO", "Équipe", "True", "0", "C7"},
			table.Number:   {math.NaN(), math.Inf(1), -999.0, 0.0, -3.0, 6.0, 5000.0},
			table.Date:     {math.NaN(), 0.0, -1.0, 345599.0, 345600.0, 1.8e8},
		}[c.Type]
		for _, value := range odd {
			row := maps.Clone(rows[1])
			row[c.Name] = value
			rows = append(rows, row)
		}
	}
	return rows
}

func cases() map[string]perceptron.Config {
	one := func(target string, c perceptron.Config) perceptron.Config {
		c.Targets = []string{target}
		return c
	}
	return map[string]perceptron.Config{
		"default":      {Targets: []string{"churned", "tier", "spend"}, Members: 4, Hidden: []int{16, 16}},
		"threshold":    one("churned", perceptron.Config{Preset: "fast", Metric: "f1"}),
		"first":        one("churned", perceptron.Config{Preset: "plain", Metric: "f1", Positive: "no", Activation: "tanh"}),
		"multilabel":   one("tags", perceptron.Config{Preset: "fast", Task: perceptron.Multilabel}),
		"poisson":      one("visits", perceptron.Config{Preset: "plain", Task: perceptron.Regression, Loss: "poisson"}),
		"flat":         one("spend", perceptron.Config{Hidden: []int{}, Members: 1}),
		"textbook":     one("churned", perceptron.Config{Preset: "textbook"}),
		"perceptron":   one("churned", perceptron.Config{Model: "perceptron", Positive: "no", Scale: new(true)}),
		"averaged":     one("tier", perceptron.Config{Model: "averaged"}),
		"pocket":       one("tier", perceptron.Config{Model: "pocket"}),
		"aggressive":   one("churned", perceptron.Config{Model: "passive-aggressive"}),
		"radial":       one("churned", perceptron.Config{Model: "kernel", Budget: 100}),
		"polynomial":   one("tier", perceptron.Config{Model: "kernel", Kernel: "polynomial", Degree: 3, Budget: 100}),
		"mark1":        one("tier", perceptron.Config{Model: "mark1", Hidden: []int{64}, Scale: new(true), Ignore: []string{"joined"}}),
		"mark1_tenths": one("tier", perceptron.Config{Model: "mark1", Ignore: []string{"age", "joined"}}),
		"only_a_city":  one("churned", perceptron.Config{Preset: "fast", Ignore: []string{"age", "Add.1", "fee", "plan <b>", "member", "joined", "code"}}),
		"only_numbers": one("churned", perceptron.Config{Model: "perceptron", Ignore: []string{"age", "Add.1", "plan <b>", "city", "member", "joined"}}),
	}
}

func TestONNXRuntimeAgreesOnEveryRow(t *testing.T) {
	python := cmp.Or(os.Getenv("PERCEPTRON_PYTHON"), "python3")
	if exec.Command(python, "-c", "import onnx, onnxruntime").Run() != nil {
		outside.Lacking(t, "a Python with onnx and onnxruntime, as python3 or in PERCEPTRON_PYTHON")
	}
	data, folder, models := customers(), t.TempDir(), map[string]*perceptron.Model{}
	for name, config := range cases() {
		config.Epochs = 4
		config.Ignore = append(config.Ignore, slices.DeleteFunc(slices.Clone(targets), func(n string) bool { return slices.Contains(config.Targets, n) })...)
		m, err := perceptron.Train(t.Context(), data, config)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var file bytes.Buffer
		if err := onnx.Export(&file, m, onnx.Options{Interval: levelFor(m)}); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		inputs := map[string][]string{}
		for _, row := range rawRows(data, m.Columns()) {
			for column, value := range row {
				inputs[column] = append(inputs[column], fmt.Sprint(value))
			}
		}
		models[name] = m
		write(t, filepath.Join(folder, name+".onnx"), file.Bytes())
		write(t, filepath.Join(folder, name+".in.json"), must(json.Marshal(inputs)))
	}
	stored := string(must(json.Marshal(model.Of(models["default"]).Encoder)))
	for _, part := range []string{"ranking", "frequent", "hour", "season", "weekday", "sparse", "flag", "smooth"} {
		if !strings.Contains(stored, strconv.Quote(part)+":") {
			t.Errorf("no column's encoding has %q, so its export is not tested", part)
		}
	}
	if output, err := exec.Command(python, filepath.Join("testdata", "run.py"), folder).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for name, m := range models {
		t.Run(name, func(t *testing.T) {
			var outputs map[string][]any
			if err := json.Unmarshal(must(os.ReadFile(filepath.Join(folder, name+".out.json"))), &outputs); err != nil {
				t.Fatal(err)
			}
			worst := 0.0
			for i, row := range rawRows(data, m.Columns()) {
				want := wanted(m, must(m.Predict(withTimes(row))))
				if len(want) != len(outputs) {
					t.Fatalf("%d outputs, want %v", len(outputs), want)
				}
				for output, value := range want {
					if worst = max(worst, distance(outputs[output][i], value)); !(worst <= 1e-4) {
						t.Fatalf("%v: %s is %v, want %v", row, output, outputs[output][i], value)
					}
				}
			}
			t.Logf("the largest difference is %.1g", worst)
		})
	}
}

func withTimes(row map[string]any) map[string]any {
	if seconds, ok := row["joined"].(float64); ok && !math.IsNaN(seconds) {
		row["joined"] = time.Unix(int64(seconds), 0)
	}
	return row
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func levelFor(m *perceptron.Model) float64 {
	if slices.ContainsFunc(m.Targets(), func(t perceptron.Target) bool { return t.HasIntervals }) {
		return 0.8
	}
	return 0
}

// wanted gives a prediction the form of the file's outputs.
func wanted(m *perceptron.Model, p perceptron.Prediction) map[string]any {
	want := map[string]any{}
	for i, target := range m.Targets() {
		answer, prefix := p.Targets[i], ""
		if len(p.Targets) > 1 {
			prefix = target.Name + "_"
		}
		var probabilities, applying []any
		for _, label := range target.Labels {
			probabilities, applying = append(probabilities, answer.Probabilities[label]), append(applying, slices.Contains(answer.Labels, label))
		}
		switch target.Task {
		case perceptron.Regression:
			want[prefix+"prediction"] = answer.Value
			want[prefix+"lower"], want[prefix+"upper"], _ = answer.Interval(levelFor(m))
		case perceptron.Multilabel:
			want[prefix+"prediction"] = applying
		default:
			want[prefix+"prediction"] = answer.Label
		}
		if target.HasProbabilities {
			want[prefix+"probabilities"] = probabilities
		}
	}
	return want
}

// distance is relative for numbers above 1, and infinite for other values that differ.
func distance(got, want any) (d float64) {
	list, _ := got.([]any)
	number, isNumber := got.(float64)
	switch want := want.(type) {
	case float64:
		if isNumber {
			return math.Abs(number-want) / max(1, math.Abs(want))
		}
	case []any:
		if len(list) == len(want) {
			for i := range want {
				d = max(d, distance(list[i], want[i]))
			}
			return d
		}
	default:
		if got == want {
			return 0
		}
	}
	return math.Inf(1)
}

func TestAMarkIOnTimesOfDayIsRefused(t *testing.T) {
	m := must(perceptron.Train(t.Context(), customers(), perceptron.Config{Targets: []string{"tier"}, Model: "mark1", Hidden: []int{8}, Epochs: 1}))
	if err := onnx.Export(new(bytes.Buffer), m, onnx.Options{}); err == nil || !strings.Contains(err.Error(), `column "joined"`) {
		t.Errorf("got %v", err)
	}
}

func TestWhatCannotBeExpressedIsRefusedByName(t *testing.T) {
	notes := []string{"very good service", "bad service indeed", "good and quick", "slow and bad"}
	labels, numbers := table.CategoryColumn("y", slices.Repeat([]string{"a", "b"}, 20)), slices.Repeat([]float64{1, 2, 3, 5}, 10)
	for _, c := range []struct {
		data    *table.Table
		options onnx.Options
		want    string
	}{
		{must(table.New(table.TextColumn("review", slices.Repeat(notes, 10)), table.NumberColumn("x", numbers), labels)), onnx.Options{}, `column "review", whose free text`},
		{must(table.Read(strings.NewReader(strings.Repeat("1 1:1 3:2\n-1 2:1\n", 20)), table.Options{Format: "libsvm"})), onnx.Options{}, "whose sparse features"},
		{must(table.New(table.NumberColumn("prediction", numbers), labels)), onnx.Options{}, `column "prediction" has the name of an output`},
		{must(table.New(table.NumberColumn("x", numbers), labels)), onnx.Options{Interval: 0.9}, "not a number"},
	} {
		var file bytes.Buffer
		err := onnx.Export(&file, must(perceptron.Train(t.Context(), c.data, perceptron.Config{Preset: "plain", Epochs: 1})), c.options)
		if err == nil || !strings.Contains(err.Error(), c.want) || file.Len() > 0 {
			t.Errorf("got %v and %d bytes, want an error with %q", err, file.Len(), c.want)
		}
	}
}
