package encode

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/perceptron/perceptron/table"
)

func TestLevelsNeedRowsOnlyInLargeTables(t *testing.T) {
	for rows, want := range map[int]int{100: 3, 2000: 2} {
		labels := series(rows, func(i int) string { return []string{"a", "b"}[i%2] })
		labels[0] = "rare"
		data := newTable(t, table.CategoryColumn("c", labels))
		e := fitAll(t, data, Options{})
		if _, notes := encodeAll(t, e, data); e.Layout() != (Layout{Indicators: want}) || notes != nil {
			t.Errorf("%d rows: layout %+v, notes %v", rows, e.Layout(), notes)
		}
	}
}

func TestLargeCategoriesAreSparse(t *testing.T) {
	zip := table.CategoryColumn("zip", series(6000, func(i int) string { return fmt.Sprint("z", i%1500) }))
	e := fitAll(t, newTable(t, zip), Options{})
	got := named(t, e, map[string]any{"zip": " Z77 "})
	if e.Layout() != (Layout{Sparse: 1500}) || !maps.Equal(got, map[string]float64{"zip=z77": 1}) {
		t.Errorf("layout %+v, row %v", e.Layout(), got)
	}
}

func TestTextBecomesWordsAndPairs(t *testing.T) {
	e := fitAll(t, newTable(t, table.TextColumn("review", []string{"not good", "good café", "好吃"})), Options{})
	if e.Layout() != (Layout{Sparse: 8}) {
		t.Fatalf("layout %+v, want five words and three pairs", e.Layout())
	}
	row := func(text string) map[string]float64 { return named(t, e, map[string]any{"review": text}) }
	for text, known := range map[string]int{"not good": 3, "good not": 2, "good good, good": 1, "strange": 0, "很好吃": 3} {
		got := row(text)
		expectClose(t, slices.Collect(maps.Values(got)), slices.Repeat([]float64{1 / math.Sqrt(float64(known))}, known))
	}
	if a, b := row("good café"), row("GOOD,  CAFE\u0301!"); !maps.Equal(a, b) {
		t.Errorf("spelling changes %v to %v", a, b)
	}
}

// Stored models depend on these buckets. 0xaf63dc4c8601ec8c is the published FNV-1a hash of "a".
func TestTheHashNeverChanges(t *testing.T) {
	if got := appendBuckets(nil, "A"); !slices.Equal(got, []int32{bucket(0xaf63dc4c8601ec8c)}) {
		t.Errorf("bucket = %v", got)
	}
	if got := appendBuckets(nil, "not good"); !slices.Equal(got, []int32{895, 23524, 220858}) {
		t.Errorf("buckets = %v", got)
	}
}

func sparseTable(t *testing.T, offsets []int, indices []int64, values []float64) *table.Table {
	t.Helper()
	c, err := table.SparseColumn("x", offsets, indices, values)
	if err != nil {
		t.Fatal(err)
	}
	return newTable(t, c)
}

func TestSparseFeaturesKeepTheirIndexAndValue(t *testing.T) {
	e := reloaded(t, fitAll(t, sparseTable(t, []int{0, 2, 3}, []int64{0, math.MaxInt64, 9}, []float64{1, 2, 3}), Options{}))
	rows, notes := encodeAll(t, e, sparseTable(t, []int{0, 3, 3}, []int64{9, 10, math.MaxInt64}, []float64{500, 6, 7}))
	want := &Rows64{N: 2, Offsets: []int32{0, 2, 2}, Indices: []int32{1, 2}, Values: []float64{500, 7}}
	if !reflect.DeepEqual(rows, want) || e.Layout().Sparse != 3 || len(notes) != 1 || notes[0].Kind != UnseenFeature {
		t.Errorf("rows %+v, layout %+v, notes %v", rows, e.Layout(), notes)
	}
}

func TestLiteralKeepsWhatAHandCalculationHas(t *testing.T) {
	options := Options{Scaling: None, Literal: true}
	if e := fitAll(t, sparseTable(t, []int{0, 2}, []int64{2, 5}, []float64{1, 1}), options); e.Layout().Sparse != 5 {
		t.Errorf("indices 1 to 5 make %+v", e.Layout())
	}
	data := newTable(t, table.NumberColumn("x0", []float64{1, 1}), table.NumberColumn("x1", []float64{0.1, -3}))
	rows, _ := encodeAll(t, fitAll(t, data, options), data)
	if !slices.Equal(rows.Numbers, []float64{1, 0.1, 1, -3}) {
		t.Errorf("numbers = %v", rows.Numbers)
	}
}

func TestDatesKeepTheCyclesThatVary(t *testing.T) {
	start := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	for want, at := range map[string]func(int) time.Time{
		"trend, hour":                  func(i int) time.Time { return start.Add(time.Duration(i) * time.Hour) },
		"trend, weekday":               func(i int) time.Time { return start.AddDate(0, 0, i) },
		"trend, season":                func(i int) time.Time { return start.AddDate(0, i, 0) },
		"trend":                        func(i int) time.Time { return start.AddDate(i, 0, 0) },
		"trend, hour, season, weekday": func(i int) time.Time { return start.Add(time.Duration(i) * 250 * time.Hour) },
	} {
		e := fitAll(t, newTable(t, table.DateColumn("at", series(60, at))), Options{})
		if got := e.Inputs()[0].Use; got != want {
			t.Errorf("use = %q, want %q", got, want)
		}
		if strings.Count(want, ",") == 3 {
			row := named(t, e, map[string]any{"at": time.Date(1969, 7, 2, 6, 0, 0, 0, time.UTC)})
			expectClose(t, []float64{row["at is a Wednesday"], row["sin(hour of at)"], math.Round(100 * row["cos(season of at)"])},
				[]float64{1, 1, -100})
		}
	}
}

func TestWhichColumnsAreLeftOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := func(name string, n int, value func(i int) int) *table.Column {
		return table.NumberColumn(name, series(n, func(i int) float64 { return float64(value(i)) }))
	}
	count := func(i int) int { return i }
	words := func(n int, format string) []string {
		return series(n, func(i int) string { return fmt.Sprintf(format, i) })
	}
	shuffled := random.Perm(100)
	for _, c := range []struct {
		column *table.Column
		want   Reason
	}{
		{table.NumberColumn("blank", []float64{nan, nan}), Empty},
		{table.CategoryColumn("blank", []string{"", ""}), Empty},
		{table.NumberColumn("same", []float64{3, 3}), Constant},
		{table.CategoryColumn("same", []string{"a", "a"}), Constant},
		{table.NumberColumn("tiny", []float64{1, 1 + 1e-15}), ""},
		{table.CategoryColumn("ticked", []string{"x", ""}), ""},
		{table.NumberColumn("xor", []float64{0, 0, 1, 1}), ""},
		{numbers("hours", 10, count), ""},
		{numbers("year", 70, func(i int) int { return 1950 + i }), ""},
		{numbers("paid", 100, func(i int) int { return 37 * i }), ""},
		{numbers("store_id", 100, func(i int) int { return i % 7 }), ""},
		{numbers("column1", 10, count), RowCounter},
		{numbers("Unnamed: 0", 10, count), RowCounter},
		{numbers("n", 80, func(i int) int { return shuffled[i] }), RowCounter},
		{numbers("account", 2000, func(i int) int { return 70000 + i }), RowCounter},
		{numbers("CustomerId", 2000, func(int) int { return random.IntN(1e9) }), Identifier},
		{table.CategoryColumn("name", words(10, "n%d")), ""},
		{table.CategoryColumn("name", words(50, "n%d")), Identifier},
		{table.TextColumn("token", words(50, "3f-%d")), Identifier},
		{table.TextColumn("review", words(50, "worth %d dollars")), ""},
		{table.CategoryColumn("c", series(4000, func(i int) string { return fmt.Sprint("c", i/2) })), TooRare},
	} {
		other := table.NumberColumn("other", series(c.column.Len(), func(int) float64 { return random.Float64() }))
		if got := fitAll(t, newTable(t, c.column, other), Options{}).Summaries()[0].LeftOut; got != c.want {
			t.Errorf("%s, %d rows: left out as %q, want %q", c.column.Name(), c.column.Len(), got, c.want)
		}
	}

	if e := fitAll(t, newTable(t, numbers("x", 100, count)), Options{}); e.Layout().Numbers != 1 {
		t.Errorf("the x of a curve makes %+v", e.Layout())
	}
	declared, err := numbers("age", 100, count).As(table.Field{Name: "age", Type: table.Number, Declared: true})
	if err != nil {
		t.Fatal(err)
	}
	if e := fitAll(t, newTable(t, declared, numbers("z", 100, func(i int) int { return i % 7 })), Options{}); e.Layout().Numbers != 2 {
		t.Errorf("a declared number makes %+v", e.Layout())
	}
	_, err = Fit(newTable(t, numbers("id", 100, count)), nil, []string{"id"}, Options{})
	if err == nil || !strings.Contains(err.Error(), `"id" (row counter)`) {
		t.Errorf("error = %v", err)
	}
}

func TestDescribe(t *testing.T) {
	values := series(2002, func(i int) float64 { return float64(i) / 4 })
	values[2000], values[2001] = nan, math.Inf(1)
	grades := table.NumberColumn("grade", series(2002, func(i int) float64 { return float64(1 + i%2*2) }))
	list, err := Describe(newTable(t, table.NumberColumn("x", values), grades), Options{})
	if err != nil {
		t.Fatal(err)
	}
	x := list[0]
	if x.Missing != 1 || x.Infinite != 1 || x.Distinct != 2000 || x.MoreDistinct || x.Use != "scaled, missing flag" ||
		x.Range.Max != 499.75 || !slices.Equal(x.Range.Histogram, slices.Repeat([]int{200}, 10)) {
		t.Errorf("summary %+v, range %+v", x, x.Range)
	}
	if got := list[1].Range.Histogram; !slices.Equal(got, []int{1001, 0, 1001}) {
		t.Errorf("histogram = %v", got)
	}
}

func TestLeaks(t *testing.T) {
	for _, n := range []int{30, 60, 5000} {
		random := rand.New(rand.NewPCG(3, 4))
		y := series(n, func(i int) float64 { return 1 + 9*float64(i)/float64(n) }) // sorted, as files often are
		from := func(name string, f func(y float64) float64) *table.Column {
			return table.NumberColumn(name, series(n, func(i int) float64 { return f(y[i]) }))
		}
		class := func(name string, labels ...string) *table.Column {
			return table.CategoryColumn(name, series(n, func(i int) string { return labels[i*len(labels)/n] }))
		}
		data := newTable(t, from("log", math.Log), class("recoded", "x", "y", "z"),
			from("related", func(y float64) float64 { return y + random.NormFloat64() }),
			from("flat", func(float64) float64 { return 0 }),
			table.CategoryColumn("name", series(n, func(i int) string { return fmt.Sprint("n", i) })))
		for target, want := range map[*table.Column][]Leak{
			table.NumberColumn("y", y): {{"log", "y"}},
			class("y", "a", "b", "c"):  {{"log", "y"}, {"recoded", "y"}},
		} {
			if got, err := Leaks(data, nil, names(data), target); err != nil || !slices.Equal(got, want) {
				t.Errorf("%d rows, %v target: leaks %q, %v", n, target.Type(), got, err)
			}
		}
	}
}
