package perceptron_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/safetensors"
	"github.com/perceptron/perceptron/table"
)

// everyKind has each type of column, and a number and a class to predict.
func everyKind(rows int, seed uint64) *table.Table {
	text := makeCSV("size,color,day,remark,price,sold", rows, seed, func(i int, r *rand.Rand) []any {
		size, color := math.Round(1000*r.Float64())/10, r.IntN(3)
		return []any{
			choose[any](i%9 == 4, "", size), []string{"red", "green", "blue"}[color], fmt.Sprintf("2024-%02d-%02d", 1+r.IntN(12), 1+r.IntN(28)),
			choose(r.IntN(2) == 0, "as new", "well worn"), math.Round(2*size + 10*r.NormFloat64()), choose(size+20*float64(color) > 80, "yes", "no"),
		}
	})
	return must(table.Read(strings.NewReader(text), table.Options{Types: map[string]table.Type{"remark": table.Text}}))
}

func everyKindFile() []byte {
	config := perceptron.Config{Targets: []string{"price", "sold"}, Hidden: []int{3}, Members: 2, Epochs: 2, Validation: new(0.4), Metric: "f1"}
	return savedBytes(must(perceptron.Train(context.Background(), everyKind(100, 1), config)))
}

// sealed writes a file with the checksum that docs/model-file.md describes, so that a change gets past it.
func sealed(file *safetensors.File) []byte {
	hash := sha256.New()
	add := func(fields ...string) {
		for _, field := range fields {
			hash.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(field))), field...))
		}
	}
	delete(file.Metadata, "checksum")
	for _, key := range slices.Sorted(maps.Keys(file.Metadata)) {
		add(key, file.Metadata[key])
	}
	slices.SortFunc(file.Tensors, func(a, b safetensors.Tensor) int { return strings.Compare(a.Name, b.Name) })
	for _, t := range file.Tensors {
		var shape []byte
		for _, size := range t.Shape {
			shape = binary.LittleEndian.AppendUint64(shape, uint64(size))
		}
		add(t.Name, t.DType, string(shape), string(t.Data))
	}
	file.Metadata["checksum"] = fmt.Sprintf("sha256:%x", hash.Sum(nil))
	var out bytes.Buffer
	if err := file.Write(&out); err != nil {
		return nil
	}
	return out.Bytes()
}

// useIfLoaded reports whether a file loads. One that does must be usable without a panic, and give finite answers or errors.
func useIfLoaded(t *testing.T, file []byte, data *table.Table) bool {
	m, err := perceptron.Load(bytes.NewReader(file))
	if err != nil {
		return false
	}
	row := map[string]any{}
	for _, c := range m.Columns() {
		row[c.Name] = nil
	}
	if p, err := m.Predict(row); err == nil {
		if _, err := json.Marshal([]any{p, m.Targets(), m.Training()}); err != nil {
			t.Errorf("%+v: %v", p, err)
		}
	}
	_, _ = m.PredictTable(data, perceptron.PredictOptions{Interval: 0.5})
	_, _ = m.Evaluate(data, perceptron.EvaluateOptions{})
	if err := m.Save(io.Discard); err != nil {
		t.Error(err)
	}
	return true
}

// variants calls visit with the JSON value changed in one place at a time. Of a long list it changes the start.
func variants(value any, set func(any), visit func()) {
	for _, odd := range []any{nil, -1, 0, 1 << 40, 5e-324, "", []any{}} {
		if _, isNumber := value.(float64); isNumber || odd == nil || fmt.Sprintf("%T", odd) == fmt.Sprintf("%T", value) {
			set(odd)
			visit()
		}
	}
	set(value)
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			variants(value[key], func(v any) { value[key] = v }, visit)
		}
	case []any:
		for i := range min(len(value), 5) {
			variants(value[i], func(v any) { value[i] = v }, visit)
		}
	}
}

func TestAnEditedFileIsRefusedOrUsable(t *testing.T) {
	original, data := everyKindFile(), everyKind(3, 2)
	if !bytes.Equal(sealed(must(safetensors.Read(bytes.NewReader(original)))), original) {
		t.Fatal("the checksum is not the documented one")
	}
	for _, key := range []string{"heads", "encoder", "network"} {
		file := must(safetensors.Read(bytes.NewReader(original)))
		var part any
		if err := json.Unmarshal([]byte(file.Metadata[key]), &part); err != nil {
			t.Fatal(key, err)
		}
		refused := 0
		variants(part, func(v any) { part = v }, func() {
			file.Metadata[key] = string(must(json.Marshal(part)))
			refused += choose(useIfLoaded(t, sealed(file), data), 0, 1)
		})
		if refused == 0 {
			t.Errorf("no change to %s was refused", key)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(everyKindFile())
	data := everyKind(3, 2)
	f.Fuzz(func(t *testing.T, contents []byte) {
		if file, err := safetensors.Read(bytes.NewReader(contents)); err == nil && file.Metadata != nil {
			contents = sealed(file)
		}
		useIfLoaded(t, contents, data)
	})
}
