package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/table"
)

// mostColumnsShown keeps a wide table's columns from pushing the notes off the screen.
const mostColumnsShown = 30

func showColumns(p *console.Printer, columns []perceptron.Column, most int) {
	list := console.Table{Header: []string{"column", "type", "values", "use"}}
	for _, c := range columns[:min(len(columns), most)] {
		list.Add(console.Shorten(c.Name, 60), c.Type.String(), describeValues(c), describeUse(c))
	}
	p.Table(list)
	if rest := len(columns) - most; rest > 0 {
		p.Printf("  and %s more, which \"perceptron inspect\" lists\n", console.Count(rest))
	}
}

func describeUse(c perceptron.Column) string {
	if c.LeftOut != "" {
		return "left out: " + c.LeftOut
	}
	return c.Use
}

func describeValues(c perceptron.Column) string {
	switch {
	case c.LeftOut == "empty":
		return ""
	case c.Type == table.Number:
		return span(cell(c.Min), cell(c.Max))
	case c.Type == table.Date:
		return span(moments(c.Min, c.Max))
	}
	return console.Shorten(strings.Join(c.Levels[:min(len(c.Levels), 20)], ", "), 32)
}

func span(from, to string) string {
	if from == to {
		return from
	}
	return from + " to " + to
}

// cell writes a value from a table, where 2007 is as likely a year as an amount.
func cell(x float64) string {
	if size := math.Abs(x); size >= 1000 && size < 1e15 {
		return fmt.Sprintf("%.0f", x)
	}
	return console.Number(x)
}

// moments writes two times, given in Unix seconds, as precisely as it takes to tell them apart.
func moments(from, to float64) (string, string) {
	const day = 24 * 60 * 60
	layout := time.DateOnly
	if from >= 0 && to < day {
		layout = time.TimeOnly
	} else if to-from < 2*day && cmp.Or(math.Mod(from, day), math.Mod(to, day)) != 0 {
		layout = time.DateTime
	}
	return time.Unix(int64(from), 0).UTC().Format(layout), time.Unix(int64(to), 0).UTC().Format(layout)
}

func describeTask(t perceptron.Target) string {
	var labels []string
	for _, label := range t.Labels {
		labels = append(labels, console.Shorten(label, 30))
	}
	switch t.Task {
	case perceptron.Binary:
		return fmt.Sprintf("binary classification (%s)", strings.Join(labels, " or "))
	case perceptron.Multiclass:
		return fmt.Sprintf("multiclass classification (%s)", console.List(labels, 6))
	case perceptron.Multilabel:
		return fmt.Sprintf("multi-label classification (%s)", console.List(labels, 6))
	}
	return string(t.Task)
}
