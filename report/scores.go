package report

import (
	"fmt"
	"strings"

	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/score"
)

// meanings gives each metric that the report shows its name and what it means.
var meanings = map[string][2]string{
	score.ErrorRate:        {"Error rate", "share of wrong answers; lower is better"},
	score.BalancedAccuracy: {"Balanced accuracy", "mean recall of the classes; higher is better"},
	score.ExactMatch:       {"Exact match", "share of rows with every label right"},
	score.LogLoss:          {"Log loss", "error of the probabilities; lower is better"},
	score.AUC:              {"AUC", "quality of the ranking: 0.5 is chance, 1 is perfect"},
	score.Precision:        {"Precision", "share of predicted positives that are right"},
	score.Recall:           {"Recall", "share of actual positives that are found"},
	score.F1:               {"F1", "balance of precision and recall; higher is better"},
	score.RMSE:             {"RMSE", "root of the mean squared error; lower is better"},
	score.MAE:              {"MAE", "mean size of an error; lower is better"},
	score.R2:               {"R²", "share of the variance that is explained"},
	score.PinballLoss:      {"Pinball loss", "error of a quantile; lower is better"},
	score.PoissonDeviance:  {"Poisson deviance", "error of a count; lower is better"},
	score.Coverage:         {"Coverage", "share of rows inside their 90% interval"},
	score.IntervalWidth:    {"Interval width", "mean width of the 90% intervals"},
}

// inSentence is a metric's name away from the start of a sentence.
func inSentence(metric string) string {
	name := meanings[metric][0]
	if name == strings.ToUpper(name) || metric == score.PoissonDeviance {
		return name
	}
	return strings.ToLower(name)
}

type scoreTable struct {
	Rows      int
	Positive  string
	HasLinear bool
	Constant  string // what the constant baseline answers
	Lines     []scoreLine
}

type scoreLine struct {
	Name, Meaning string
	Cells         []scoreCell
}

type scoreCell struct{ Value, Low, High, Remark string }

func (s *subject) metrics() metrics {
	return metrics{s.score.Metrics, s.score.Linear, s.score.Constant}
}

func (s *subject) scoreTable(r resamples) scoreTable {
	t := scoreTable{Rows: s.score.Rows, Positive: s.score.Positive, HasLinear: s.baseline != nil, Constant: "the training rows' share of each label"}
	if s.head.Task == model.Regression {
		t.Constant = console.Number(s.head.Constant[0])
	} else if s.head.HasClasses() {
		t.Constant = "the commonest class"
	}
	for _, name := range score.Names {
		_, has := s.score.Metrics[name]
		reason, undefined := s.score.Undefined[name]
		meaning, shown := meanings[name]
		if !shown || !has && !undefined {
			continue
		}
		line := scoreLine{Name: meaning[0], Meaning: meaning[1]}
		for contender := range s.metrics() {
			if contender != linear || t.HasLinear {
				line.Cells = append(line.Cells, s.scoreCell(r, contender, name))
			}
		}
		if undefined {
			line.Cells[own] = scoreCell{Value: console.Undefined, Remark: reason}
		}
		t.Lines = append(t.Lines, line)
	}
	return t
}

func (s *subject) scoreCell(r resamples, contender int, name string) scoreCell {
	value, ok := s.metrics()[contender][name]
	if !ok {
		return scoreCell{}
	}
	var bounds interval
	if name == score.ErrorRate && s.head.HasClasses() || name == score.Coverage || name == score.ExactMatch {
		bounds = wilson(value, float64(s.score.Rows))
	} else {
		bounds = r.interval(s.index, value, func(m metrics) (float64, bool) { v, ok := m[contender][name]; return v, ok })
	}
	cell := scoreCell{Value: console.Metric(name, value)}
	if low, high := console.Metric(name, bounds.low), console.Metric(name, bounds.high); low != high {
		cell.Low, cell.High = low, high
	}
	return cell
}

// verdicts says in words how good the model is, alone and against each baseline.
func (s *subject) verdicts(r resamples) []finding {
	if len(s.rows) == 0 {
		return []finding{{"No row has a value for " + s.head.Target.Name + ".", "It could not be scored.", true}}
	}
	findings := []finding{s.headline(r)}
	if f, ok := s.against(r, linear, "a linear model"); ok {
		findings = append(findings, f)
	}
	if f, ok := s.against(r, constant, "always guessing the same"); ok {
		findings = append(findings, f)
	}
	if coverage, ok := s.score.Metrics[score.Coverage]; ok && wilson(coverage, float64(len(s.rows))).high < intervalLevel-0.02 {
		findings = append(findings, finding{"Its intervals are too narrow.",
			fmt.Sprintf("The 90%% intervals hold the actual value in only %s of these rows.", console.Percent(coverage)), true})
	}
	return findings
}

func (s *subject) headline(r resamples) finding {
	metric, lead := score.ErrorRate, "It is wrong on %s of these rows."
	switch s.head.Task {
	case model.Regression:
		metric, lead = score.MAE, "It misses by %s on average."
	case model.Multilabel:
		lead = "It is wrong on %s of its decisions, one for each row and label."
	}
	cell := s.scoreCell(r, own, metric)
	f := finding{Lead: fmt.Sprintf(lead, cell.Value)}
	if cell.Low != "" {
		f.Text = fmt.Sprintf("On more rows of the same kind, expect %s to %s (95%% confidence).", cell.Low, cell.High)
	}
	return f
}

// against compares the two on the same resamples, which tells far smaller differences than their own intervals do.
func (s *subject) against(r resamples, rival int, name string) (finding, bool) {
	metric := score.MainMetric(s.head)
	lead := func(m metrics) (float64, bool) {
		ours, ok := m[own][metric]
		theirs, both := m[rival][metric]
		return theirs - ours, ok && both
	}
	all := s.metrics()
	whole, ok := lead(all)
	if !ok {
		return finding{}, false
	}
	both := func(metric string) string {
		return fmt.Sprintf("%s is %s against %s", inSentence(metric), console.Metric(metric, all[own][metric]), console.Metric(metric, all[rival][metric]))
	}
	who := "The model"
	if rival == linear {
		who = "The network"
	}
	f, bounds := finding{Text: "Its " + both(metric)}, r.interval(s.index, whole, lead)
	if _, ok := all[rival][score.ErrorRate]; ok && metric != score.ErrorRate {
		f.Text += ", and its " + both(score.ErrorRate)
	}
	f.Text += "."
	chance := " On this many rows, a difference of that size could be chance."
	switch {
	case whole > 0 && bounds.low > 0:
		f.Lead = fmt.Sprintf("%s beats %s.", who, name)
		if theirs, ok := all[rival][score.ErrorRate]; ok && theirs < all[own][score.ErrorRate] {
			f.Lead, f.Warning = fmt.Sprintf("%s has better probabilities than %s, but loses on error rate.", who, name), true
		}
	case whole >= 0:
		f.Lead, f.Text, f.Warning = fmt.Sprintf("%s is not clearly better than %s.", who, name), f.Text+chance, true
	case bounds.high < 0:
		f.Lead, f.Warning = fmt.Sprintf("%s loses to %s.", who, name), true
	default:
		f.Lead, f.Text, f.Warning = fmt.Sprintf("%s loses narrowly to %s.", who, name), f.Text+chance, true
	}
	return f, true
}
