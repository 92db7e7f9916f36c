package perceptron

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/perceptron/perceptron/internal/atomicfile"
	"github.com/perceptron/perceptron/internal/model"
)

// A Model predicts its targets from raw rows. It comes from [Train] or [Load] and never changes,
// so any number of goroutines may use it at once.
type Model struct{ handle }

// handle lets this module's other packages reach a model's parts, through model.Of.
type handle = model.Handle

func newModel(parts *model.Model, training Training) (*Model, error) {
	var err error
	if parts.Record, err = json.Marshal(training); err != nil {
		return nil, fmt.Errorf("recording the training: %w", err)
	}
	return &Model{model.NewHandle(parts)}, nil
}

// Load reads a model that [Model.Save] wrote. It refuses one that was cut off or altered.
func Load(r io.Reader) (*Model, error) {
	parts, err := model.Read(r)
	if err != nil {
		return nil, err
	}
	if _, err := decodeTraining(parts); err != nil {
		return nil, fmt.Errorf("the model is not valid: training: %w", err)
	}
	return &Model{model.NewHandle(parts)}, nil
}

// LoadFile is [Load] for a file.
func LoadFile(path string) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m, err := Load(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Save writes the model in the safetensors format.
func (m *Model) Save(w io.Writer) error { return model.Of(m).Write(w) }

// SaveFile writes the model to a new file and renames that to path, so a reader or a crash finds
// either the old file or the new one, whole.
func (m *Model) SaveFile(path string) error { return atomicfile.Write(path, m.Save) }
