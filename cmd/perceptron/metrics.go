package main

import (
	"maps"
	"slices"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
)

// metricCell is empty for a metric that values lacks.
func metricCell(values map[string]float64, name string) string {
	if value, ok := values[name]; ok {
		return console.Metric(name, value)
	}
	return ""
}

// ownMetricCell tells a metric that is undefined from one that does not apply.
func ownMetricCell(values map[string]float64, undefined map[string]string, name string) string {
	if _, ok := undefined[name]; ok {
		return console.Undefined
	}
	return metricCell(values, name)
}

// constantTitle names the baseline that ignores the inputs.
func constantTitle(task perceptron.Task) string {
	if task == perceptron.Regression {
		return "always the mean"
	}
	return "always the commonest"
}

// comparison starts a table of metrics for a model and its baselines. Its rows have a cell for each.
func comparison(task perceptron.Task) console.Table {
	return console.Table{Header: []string{"", "model", "linear baseline", constantTitle(task)}, Align: "lrrr"}
}

// showMetrics prints those of the named metrics that apply, under the names that --json and --require use.
func (a *app) showMetrics(s perceptron.Score, names []string) {
	list := comparison(s.Task)
	for _, name := range perceptron.MetricNames() {
		if own := ownMetricCell(s.Metrics, s.Undefined, name); own != "" && slices.Contains(names, name) {
			list.Add(name, own, metricCell(s.Linear, name), metricCell(s.Constant, name))
		}
	}
	a.out.Table(list.WithoutEmptyColumns())
	for _, name := range slices.Sorted(maps.Keys(s.Undefined)) {
		if slices.Contains(names, name) {
			a.out.Sayf("  %s is undefined, since %s.", name, s.Undefined[name])
		}
	}
}

// evaluationJSON is an evaluation in which a lone target's metrics are also at the top, where scripts look first.
func evaluationJSON(e *perceptron.Evaluation) map[string]any {
	if e == nil {
		return nil
	}
	object := scoresJSON(e.Rows, e.Targets)
	var groups []map[string]any
	for _, g := range e.Groups {
		group := scoresJSON(g.Rows, g.Targets)
		group["name"] = g.Name
		groups = append(groups, group)
	}
	if groups != nil {
		object["groups"] = groups
	}
	if e.Notes != nil {
		object["notes"] = e.Notes
	}
	return object
}

func scoresJSON(rows int, scores []perceptron.Score) map[string]any {
	object := map[string]any{"rows": rows, "targets": scores}
	if len(scores) == 1 {
		for name, value := range scores[0].Metrics {
			object[name] = value
		}
		for name := range scores[0].Undefined {
			object[name] = nil
		}
	}
	return object
}
