package report_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/internal/outside/browser"
	"github.com/perceptron/perceptron/report"
	"github.com/perceptron/perceptron/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const (
	markupColumn = `<img src=x onerror=alert(1)>`
	markupLabel  = `</text></svg><script>alert(2)</script>`
)

var targets = []string{"inside", "ring", "distance", "tags"}

// points has targets that no line predicts. shift moves x, and brings a level of its own.
func points(rows int, seed uint64, shift float64) *table.Table {
	random, lines := rand.New(rand.NewPCG(seed, 1)), []string{"id,x," + markupColumn + ",size,day,useless," + strings.Join(targets, ",")}
	for i := range rows {
		x, y, size := random.NormFloat64()+shift, random.NormFloat64(), random.IntN(3)
		distance := math.Hypot(x, y) - 0.3*float64(size) + random.NormFloat64()/10
		level, ring, shown := []string{"small", "<b>", "large"}[size], int(min(max(2*distance, 0), 2)), fmt.Sprintf("%.3f", y)
		if shift != 0 && i%4 == 0 {
			level = "giant"
		}
		if i%20 == 0 {
			shown = ""
		}
		lines = append(lines, fmt.Sprintf("row-%d-%d,%.3f,%s,%s,2024-%02d-%02d,%.3f,%s,%s,%.3f,%s", seed, i, x, shown, level, 1+random.IntN(12), 1+random.IntN(28),
			random.Float64(), []string{markupLabel, "no", "no"}[ring], []string{"near", markupLabel, "far"}[ring], distance, []string{"a", "a;b", "c"}[ring]))
	}
	return must(table.Read(strings.NewReader(strings.Join(lines, "\n")), table.Options{Keep: []string{"id"}}))
}

func train(config perceptron.Config, own ...string) *perceptron.Model {
	config.Targets, config.Ignore = own, slices.DeleteFunc(slices.Clone(targets), func(name string) bool { return slices.Contains(own, name) })
	if config.Model == "" {
		config.Preset, config.Hidden = "fast", []int{32}
	}
	return must(perceptron.Train(context.Background(), points(800, 1, 0), config))
}

var models = sync.OnceValue(func() map[string]*perceptron.Model {
	return map[string]*perceptron.Model{
		"binary":     train(perceptron.Config{Seed: 77}, "inside"),
		"multiclass": train(perceptron.Config{}, "ring"),
		"regression": train(perceptron.Config{}, "distance"),
		"multilabel": train(perceptron.Config{Task: perceptron.Multilabel, Epochs: 5}, "tags"),
		"several":    train(perceptron.Config{Epochs: 5}, "inside", "distance"),
		"perceptron": train(perceptron.Config{Model: "perceptron", Epochs: 5}, "inside"),
	}
})

func write(m *perceptron.Model, t *table.Table, threads int) string {
	var page bytes.Buffer
	if err := report.Write(context.Background(), &page, m, t, report.Options{ModelName: "<i>.safetensors", DataName: "points.csv", Threads: threads}); err != nil {
		panic(err)
	}
	return page.String()
}

var markup = regexp.MustCompile(`(?s)<style>.*?</style>|<[^>]*>`)

// wantText looks in what a reader sees. A part that starts with ! must be absent.
func wantText(t *testing.T, page string, parts ...string) {
	t.Helper()
	text := strings.Join(strings.Fields(html.UnescapeString(markup.ReplaceAllString(page, " "))), " ")
	for _, part := range append(parts, "!NaN", "!ZgotmplZ", "!%!") {
		if part, absent := strings.CutPrefix(part, "!"); strings.Contains(text, part) == absent {
			t.Errorf("%q is absent: %t, in: %.900s", part, !absent, text)
		}
	}
}

func TestEachTaskGetsItsSections(t *testing.T) {
	data, classes := points(300, 2, 0), []string{"Confusion matrix", "ROC curve", "Precision and recall", "Calibration", "The network beats a linear model"}
	for name, parts := range map[string][]string{
		"binary":     append([]string{"Training seed 77", "--seed 77", "--target inside", "It relies most on", markupLabel}, classes...),
		"multiclass": classes,
		"regression": {"Residuals", "Interval coverage", "Coverage", "R²", "!Confusion"},
		"multilabel": {"Exact match", "Each label", "ROC curve", "!Confusion"},
		"several":    {"Scores: inside", "Scores: distance", "Confusion", "Residuals"},
		"perceptron": {"!Linear baseline", "!Calibration", "--model perceptron", "The model loses"},
	} {
		t.Run(name, func(t *testing.T) {
			page := write(models()[name], data, 0)
			wantText(t, page, parts...)
			wantText(t, page, "No column has drifted", "Learning curves", "Importance", "Partial dependence", "id = row-2-", "left out", markupColumn, "!look like the training rows")
			for metric, value := range must(models()[name].Evaluate(data, perceptron.EvaluateOptions{})).Targets[0].Metrics {
				if metric != "accuracy" && metric != "calibration_error" {
					wantText(t, page, console.Metric(metric, value))
				}
			}
			wantText(t, write(models()[name], data.Select([]int{1}), 0), "1 row")
		})
	}
	if m := models()["binary"]; write(m, data, 1) != write(m, data, 0) {
		t.Error("the threads changed the report")
	}
}

func TestItSaysWhatIsWrong(t *testing.T) {
	m := models()["regression"]
	wantText(t, write(m, points(300, 2, 1), 0), "2 columns drifted from the training data: ", "25.0% have a value that is new", "a category that the model does not know")
	wantText(t, write(m, points(800, 1, 0), 0), "These look like the training rows")

	line := func(seed uint64) *table.Table {
		random, x, y := rand.New(rand.NewPCG(seed, 0)), make([]float64, 400), make([]float64, 400)
		for i := range x {
			x[i] = random.NormFloat64()
			y[i] = x[i] + random.NormFloat64()/10
		}
		return must(table.New(table.NumberColumn("x", x), table.NumberColumn("y", y)))
	}
	untrained := must(perceptron.Train(t.Context(), line(1), perceptron.Config{Preset: "plain", Epochs: 1, LearningRate: 1e-6}))
	wantText(t, write(untrained, line(2), 0), "The network loses to a linear model")

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := report.Write(ended, io.Discard, m, points(50, 2, 0), report.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if err := report.Write(t.Context(), io.Discard, m, line(1), report.Options{}); err == nil {
		t.Error("it reported on a table without the model's columns")
	}
}

func TestTheReportInChromium(t *testing.T) {
	tab := browser.Open(t)
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); models()[r.URL.Path[1:]] != nil {
			fmt.Fprint(w, write(models()[r.URL.Path[1:]], points(400, 2, 0.5), 0))
		}
	}))
	defer server.Close()
	for i, name := range []string{"binary", "multiclass", "regression"} {
		tab.Do(chromedp.Navigate(server.URL + "/" + name))
		for _, width := range []int64{1200, 360} {
			tab.Do(chromedp.EmulateViewport(width, 800))
			tab.Keep(fmt.Sprintf("%s-%d.png", name, width), chromedp.FullScreenshot(100))
			for problem, script := range map[string]string{
				"it is too wide":       "document.documentElement.scrollWidth > innerWidth",
				"a name became markup": "document.querySelector('script, img, link:not([rel=icon]), header i, td b:empty:not([style])') !== null",
				"charts are missing":   "[...document.querySelectorAll('figure svg')].filter(s => s.getBoundingClientRect().width > 250).length < 9",
				"it loads something":   "performance.getEntriesByType('resource').length > 0",
				"a name is not shown":  fmt.Sprintf("!document.body.innerText.includes(%q)", markupColumn),
			} {
				if browser.Get(tab, chromedp.Evaluate[bool](script)) {
					t.Errorf("%s at %d pixels: %s", name, width, problem)
				}
			}
		}
		if pages := bytes.Count(browser.Get(tab, chromedp.PrintToPDF()), []byte("/Type /Page\n")); pages < 2 || pages > 7 {
			t.Errorf("%s prints on %d pages", name, pages)
		}
		tab.Keep(name+".pdf", chromedp.PrintToPDF())
		if int(requests.Load()) != i+1 {
			t.Errorf("%s asked for other files", name)
		}
	}
}
