package report

import (
	"context"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/explain"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/target"
)

// A targetSection is all that the report says of one target.
type targetSection struct {
	Name string
	// Heading ends the section's headings, if the model has several targets.
	Heading    string
	Scores     scoreTable
	Confusion  *confusion
	Labels     *labelTable
	Figures    []figure
	Importance *importance
	Dependence *dependence
	Worst      worstRows

	findings []finding
}

// A subject is the part of a study that concerns one target.
type subject struct {
	*study
	index int
	head  *model.Head
	truth *target.Values
	score perceptron.Score
	rows  []int // those that have a value for it
}

func (s *subject) answer(row int) []float64 { return s.chunk.Answers.Of(s.model.Heads, row, s.index) }

func (s *study) target(ctx context.Context, index int, resamples resamples) (*targetSection, error) {
	sub := &subject{study: s, index: index, head: &s.model.Heads[index], truth: s.chunk.Truth[index], score: s.evaluation.Targets[index]}
	for row := range s.table.Rows() {
		if !sub.truth.Missing(row) {
			sub.rows = append(sub.rows, row)
		}
	}
	section := &targetSection{Name: sub.head.Target.Name}
	if len(s.model.Heads) > 1 {
		section.Heading = ": " + section.Name
	}
	section.Scores, section.findings = sub.scoreTable(resamples), sub.verdicts(resamples)
	if len(sub.rows) == 0 {
		return section, nil
	}
	if sub.head.Task == model.Regression {
		section.Figures = sub.residualFigures()
	} else {
		section.Confusion, section.Labels, section.Figures = sub.confusion(), sub.labelTable(), sub.classFigures()
	}

	explainer, err := explain.New(s.public, explain.Options{Target: section.Name, Seed: s.Seed, Threads: s.Threads})
	if err == nil {
		err = sub.explain(ctx, explainer, section)
	}
	if err == nil {
		section.Worst, err = sub.worst(ctx, explainer)
	}
	for i := range section.findings {
		if section.Heading != "" {
			section.findings[i].Lead = section.Name + ": " + section.findings[i].Lead
		}
	}
	return section, err
}
