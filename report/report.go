// Package report writes one HTML file that says how good a model is on a table, what it relies on, and how it was made.
// The file has no script and refers to nothing outside itself.
package report

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/score"
	"github.com/perceptron/perceptron/table"
)

// Options are the settings of a report. The zero value works.
type Options struct {
	// Title replaces the one that names the targets.
	Title string
	// ModelName and DataName are what the report calls its inputs, such as their files' names.
	ModelName, DataName string
	// Seed chooses the resamples and shuffles. With one seed, model and table, the report's bytes are the same.
	Seed uint64
	// Threads is the most cores to use; 0 means all.
	Threads int
}

//go:embed report.html report.css
var files embed.FS

var layout = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"count": console.Count, "counted": console.Counted, "percent": console.Percent}
	return template.Must(template.New("report.html").Funcs(functions).ParseFS(files, "report.html", "report.css"))
})

// Write reports on a model and a table that has its targets, best one that it was not trained on. The report shows a
// few values of the ten worst rows, with their [table.Table.Kept] columns.
func Write(ctx context.Context, w io.Writer, m *perceptron.Model, t *table.Table, options Options) error {
	s, err := newStudy(m, t, options)
	if err != nil {
		return err
	}
	p, err := s.page(ctx)
	if err != nil {
		return err
	}
	var html bytes.Buffer
	if err := layout().Execute(&html, p); err != nil {
		return err
	}
	_, err = html.WriteTo(w)
	return err
}

// A study is a model's answers for a table, which every section draws on.
type study struct {
	Options
	public          *perceptron.Model
	model, baseline *model.Model
	training        perceptron.Training
	table, inputs   *table.Table // the second has the model's columns, in their order
	evaluation      *perceptron.Evaluation
	chunk           *score.Chunk
	reaches         []float64 // nil without intervals
}

// intervalLevel is that of the prediction intervals in the table of scores.
const intervalLevel = 0.9

func newStudy(m *perceptron.Model, t *table.Table, options Options) (_ *study, err error) {
	parts := model.Of(m)
	s := &study{Options: options, public: m, model: parts, baseline: parts.Baseline(), training: m.Training(), table: t}
	evaluate := perceptron.EvaluateOptions{Threads: options.Threads}
	if reaches, err := model.Reaches(parts.Heads, intervalLevel); err == nil {
		s.reaches, evaluate.Interval = reaches, intervalLevel
	}
	if s.evaluation, err = m.Evaluate(t, evaluate); err != nil {
		return nil, err
	}
	if s.inputs, err = t.As(parts.Encoder.Fields()); err != nil {
		return nil, err
	}
	s.chunk, err = score.NewChunk(parts, s.baseline, t, options.Threads, true)
	return s, err
}

// A page is what the template shows.
type page struct {
	Title, Subtitle string
	Findings        []finding
	Targets         []*targetSection
	Drift           driftSection
	Data            dataSection
	Training        trainingSection
}

// A finding is one point of the summary.
type finding struct {
	Lead, Text string
	Warning    bool
}

func (s *study) page(ctx context.Context) (*page, error) {
	resamples, err := s.bootstrap(ctx)
	if err != nil {
		return nil, err
	}
	p := &page{Drift: s.drift(), Data: s.data(), Training: s.trainingSection()}
	if s.isTrainingData() {
		p.Findings = append(p.Findings, finding{"These look like the training rows.",
			"A model does better on rows that it has seen, so the scores below flatter it. Report on rows that were held out.", true})
	}
	var names []string
	for i := range s.model.Heads {
		section, err := s.target(ctx, i, resamples)
		if err != nil {
			return nil, err
		}
		p.Targets, names = append(p.Targets, section), append(names, section.Name)
		p.Findings = append(p.Findings, section.findings...)
	}
	p.Findings = append(p.Findings, p.Drift.finding())
	for _, note := range s.training.Notes {
		if note.Warning {
			p.Findings = append(p.Findings, finding{"Training gave a warning:", note.String() + ".", true})
		}
	}
	p.Title = cmp.Or(s.Title, "Predicting "+sentenceList(names))
	p.Subtitle = cmp.Or(s.ModelName, "A model") + ", scored on " + console.Counted(s.evaluation.Rows, "row")
	if s.DataName != "" {
		p.Subtitle += " of " + s.DataName
	}
	return p, nil
}

// sentenceList writes "a, b and c".
func sentenceList(items []string) string {
	const most = 6
	if last := len(items) - 1; last > 0 && last <= most {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return console.List(items, most)
}
