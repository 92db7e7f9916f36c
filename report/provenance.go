package report

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/internal/commandline"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/score"
	"github.com/perceptron/perceptron/table"
)

type dataSection struct {
	Name, Dialect        string
	Rows, More           int
	Notes, TrainingNotes []string
	Columns              []columnLine
}

type columnLine struct{ Name, Type, Values, Missing, Use, LeftOut string }

func (s *study) data() dataSection {
	const mostColumns = 100
	d := dataSection{Name: cmp.Or(s.DataName, "The table"), Dialect: s.table.Dialect(), Rows: s.table.Rows(), Notes: slices.Clone(s.table.Notes())}
	for _, note := range s.evaluation.Notes {
		d.Notes = append(d.Notes, note.String())
	}
	for _, note := range s.training.Notes {
		d.TrainingNotes = append(d.TrainingNotes, note.String())
	}
	summaries := s.model.Encoder.Summaries()
	d.More = max(len(summaries)-mostColumns, 0)
	for _, c := range summaries[:len(summaries)-d.More] {
		line := columnLine{Name: c.Field.Name, Type: c.Field.Type.String(), Use: c.Use, LeftOut: string(c.LeftOut)}
		if c.LeftOut == "" {
			line.Values = describeValues(c)
		}
		if c.Missing > 0 {
			line.Missing = console.Count(c.Missing)
		}
		d.Columns = append(d.Columns, line)
	}
	return d
}

func describeValues(c encode.Summary) string {
	if r := c.Range; r != nil && c.Field.Type == table.Date {
		return dateText(r.Min, r.Max-r.Min) + " to " + dateText(r.Max, r.Max-r.Min)
	} else if r != nil {
		return console.Span(r.Min, r.Max)
	}
	var labels []string
	for _, level := range c.Levels {
		labels = append(labels, console.Shorten(level.Label, 30))
	}
	return console.List(labels, 3)
}

type trainingSection struct {
	Facts   []cell
	Curve   *figure
	Command []string // in pieces that a line may break between
}

var stopReasons = map[string]string{
	"max_epochs":     "all that were planned",
	"no_improvement": "until validation no longer improved",
	"converged":      "until it converged",
	"cycle":          "until its weights repeated",
	"interrupted":    "until it was interrupted",
}

func (s *study) trainingSection() trainingSection {
	t, hash := s.training, sha256.New()
	_ = s.public.Save(hash) // a hash takes any bytes
	facts := []cell{
		{"Model", s.describeModel()},
		{"Parameters", console.Count(t.Parameters)},
		{"Training table", console.Counted(t.Rows, "usable row")},
		{"Epochs", console.Count(t.Epochs) + ", " + cmp.Or(stopReasons[t.StopReason], t.StopReason)},
	}
	for i := 0; t.Validation != nil && i < min(len(t.Validation.Targets), len(s.model.Heads)); i++ {
		held, metric := t.Validation.Targets[i], score.MainMetric(&s.model.Heads[i])
		if value, ok := held.Metrics[metric]; ok {
			facts = append(facts, cell{"Validation", fmt.Sprintf("%s %s for %s, on %s",
				inSentence(metric), console.Metric(metric, value), held.Target, console.Counted(held.Rows, "held-out row"))})
		}
	}
	facts = append(facts,
		cell{"Training seed", strconv.FormatUint(t.Settings.Seed, 10)}, cell{"Report seed", strconv.FormatUint(s.Seed, 10)},
		cell{"Model's SHA-256", hex.EncodeToString(hash.Sum(nil))})
	return trainingSection{facts, s.learningCurve(), s.command()}
}

func (s *study) describeModel() string {
	switch settings := s.training.Settings; {
	case s.training.Updates != nil:
		return "the perceptron family's rule “" + settings.Model + "”"
	case len(settings.Hidden) == 0:
		return "a network without hidden layers"
	default:
		layers := " with hidden layers of " + strings.ReplaceAll(commandline.Widths(settings.Hidden), ",", ", ") + " units"
		if settings.Members > 1 {
			return "an ensemble of " + console.Counted(settings.Members, "neural network") + layers
		}
		return "a neural network" + layers
	}
}

func (s *study) learningCurve() *figure {
	const mostPoints = 400
	history := s.training.History
	if len(history) == 0 {
		return nil
	}
	training, validation := chart.Series{Name: "training"}, chart.Series{Name: "validation", Color: chart.Orange}
	for i, epoch := range history {
		if i%(len(history)/mostPoints+1) != 0 && i != len(history)-1 {
			continue
		}
		training.X, training.Y = append(training.X, float64(i+1)), append(training.Y, epoch.TrainingLoss)
		if epoch.ValidationLoss != 0 {
			validation.X, validation.Y = append(validation.X, float64(i+1)), append(validation.Y, epoch.ValidationLoss)
		}
	}
	series, loss := []chart.Series{training}, "loss"
	caption := "No rows were held out, so this cannot show overfitting."
	if validation.X != nil {
		series = append(series, validation)
		caption = "A validation loss that rises again shows overfitting, and training then keeps the earlier weights."
	}
	if s.training.Updates != nil {
		loss, caption = "share of rows answered wrongly", "Each training row is answered just before it is learned."
	}
	epochs := numberAxis("epoch")
	epochs.Ticks = min(len(history), 7)
	return new(newFigure("Learning curves", caption, epochs, numberAxis(loss), series...))
}

func (s *study) command() []string {
	command := append([]string{"perceptron train TRAINING-DATA"}, commandline.Flags(s.training.Settings)...)
	if s.training.Settings.Seed == 0 {
		command = append(command, "--seed 0")
	}
	for _, c := range s.model.Encoder.Summaries() {
		if c.Field.Declared {
			command = append(command, "--type "+commandline.Quote(c.Field.Name+"="+c.Field.Type.String()))
		}
	}
	for _, marker := range s.model.Encoder.Fields()[0].Missing {
		command = append(command, "--missing "+commandline.Quote(marker))
	}
	return command
}
