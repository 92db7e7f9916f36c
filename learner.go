package perceptron

import (
	"errors"

	"github.com/perceptron/perceptron/internal/model"
)

// A Learner carries on a model of the perceptron family, one row at a time, with the model's encoder.
// It is for one goroutine; the models that it hands out are for any.
type Learner struct {
	online   *model.Online
	settings Config
}

// Learner returns a learner that starts where the model's training ended. The model stays as it is.
func (m *Model) Learner() (*Learner, error) {
	online, ok := model.NewOnline(model.Of(m))
	if !ok {
		return nil, errors.New("only a model of the perceptron family learns one row at a time; Config.From continues a network")
	}
	return &Learner{online, m.Training().Settings}, nil
}

// Update answers a row and then learns its label. It returns that answer, so counting the wrong ones gives the
// test-then-train error. The row is as for [Model.Predict]; a category or an index that the model does not
// know has no weight. A row that it refuses teaches it nothing.
func (l *Learner) Update(row map[string]any, label string) (predicted string, err error) {
	return l.online.Update(row, label)
}

// Model returns the model of this moment. Its [Model.Training] counts the learner's own rows and updates.
func (l *Learner) Model() (*Model, error) {
	parts, counts, err := l.online.Model()
	if err != nil {
		return nil, err
	}
	wrong := float64(counts.Mistakes) / float64(max(counts.Rows, 1))
	training := Training{
		Settings: l.settings, Rows: int(counts.Rows), Parameters: parts.Scorer.Size(), Epochs: 1, StopReason: "max_epochs",
		History: []Epoch{{TrainingLoss: wrong}}, Continued: true, Updates: &counts.Updates, OnlineError: &wrong,
	}
	return newModel(parts, training)
}
