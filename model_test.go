package perceptron_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/perceptron/perceptron"
)

func reloaded(m *perceptron.Model) *perceptron.Model {
	return must(perceptron.Load(bytes.NewReader(savedBytes(m))))
}

func TestASavedModelAnswersExactlyAsBefore(t *testing.T) {
	data := severalTargets(300, 1)
	m := mustTrain(t, data, perceptron.Config{Targets: []string{"sum", "side"}, Hidden: []int{8}, Epochs: 2})
	path := filepath.Join(t.TempDir(), "model.safetensors")
	if err := m.SaveFile(path); err != nil {
		t.Fatal(err)
	}
	loaded, options := must(perceptron.LoadFile(path)), perceptron.PredictOptions{Interval: 0.8}
	if predictedCSV(loaded, data, options) != predictedCSV(m, data, options) {
		t.Error("the predictions differ")
	}
	if !reflect.DeepEqual(must(loaded.Evaluate(data, perceptron.EvaluateOptions{})), must(m.Evaluate(data, perceptron.EvaluateOptions{}))) {
		t.Error("the evaluations differ")
	}
	if !bytes.Equal(savedBytes(loaded), must(os.ReadFile(path))) {
		t.Error("saving it again gives other bytes")
	}
}

// The stored file stands for the models that users have kept: never replace it. Its predictions are stored
// beside it, and may differ by the rounding of another CPU's kernels.
func TestAFileOfVersion1StillOpens(t *testing.T) {
	m := must(perceptron.LoadFile("testdata/version1.safetensors"))
	rows := readCSV(string(must(os.ReadFile("testdata/version1.csv"))))
	for _, got := range must(m.PredictTable(rows, perceptron.PredictOptions{Interval: 0.8})).Table().Columns() {
		want := must(rows.Find(got.Name()))
		for row := range rows.Rows() {
			if got.Numbers() != nil {
				value := want.Numbers()[row]
				wantWithin(t, got.Name(), got.Numbers()[row], value-1e-4*(1+value), value+1e-4*(1+value))
			} else if got.Text(row) != want.Text(row) {
				t.Errorf("%s is %s in row %d, want %s", got.Name(), got.Text(row), row, want.Text(row))
			}
		}
	}
	if training := m.Training(); training.Rows != 100 || training.Settings.Metric != "f1" || training.Validation.Targets[1].Positive != "yes" {
		t.Errorf("%+v", training)
	}
}

func TestADamagedFileIsRefused(t *testing.T) {
	file := savedBytes(shapesModel())
	for at := 0; at < len(file); at += 1 + at/16 {
		if _, err := perceptron.Load(bytes.NewReader(file[:at])); err == nil {
			t.Errorf("the first %d bytes were accepted", at)
		}
		altered := bytes.Clone(file)
		altered[at] ^= 0x11
		if _, err := perceptron.Load(bytes.NewReader(altered)); err == nil {
			t.Errorf("a change at byte %d was accepted", at)
		}
	}
	_, err := perceptron.Load(bytes.NewReader(bytes.Replace(file, []byte(`"perceptron_version":"1"`), []byte(`"perceptron_version":"9"`), 1)))
	wantError(t, err, "version 9", "upgrade")

	path := filepath.Join(t.TempDir(), "data.csv")
	if err := os.WriteFile(path, []byte(shapesCSV(5, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = perceptron.LoadFile(path)
	wantError(t, err, "data.csv", "not a safetensors file")
}
