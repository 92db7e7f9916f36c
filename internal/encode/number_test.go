package encode

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/perceptron/perceptron/table"
)

func TestScalingsByHand(t *testing.T) {
	smooth := func(z float64) float64 { return z / math.Sqrt(1+z*z/9) }
	for _, c := range []struct {
		scaling      Scaling
		values, want []float64
	}{
		{None, []float64{0.1, nan, -7, 1e20}, []float64{0.1, 0, -7, 1e20}},
		{Standard, []float64{2, 4, 4, 4, nan, 5, 5, 7, 9}, []float64{-1.5, -0.5, -0.5, -0.5, 0, 0, 0, 1, 2}},
		{Standard, []float64{1e15, 1e15 + 2}, []float64{-1, 1}},
		{Standard, []float64{1e-200, 3e-200}, []float64{-1, 1}},
		{Standard, []float64{-1.7e308, 1.7e308}, []float64{-1, 1}},
		// The quartiles are 1.75, 3 and 5.
		{Robust, []float64{1, 2, 4, 8}, []float64{smooth(-2 / 3.25), smooth(-1 / 3.25), smooth(1 / 3.25), smooth(5 / 3.25)}},
		// The quartiles coincide, so half the range stands in.
		{Robust, []float64{0, 0, 0, 0, 0, 10}, []float64{0, 0, 0, 0, 0, smooth(2)}},
	} {
		data := newTable(t, table.NumberColumn("x", c.values))
		rows, _ := encodeAll(t, fitAll(t, data, Options{Scaling: c.scaling}), data)
		expectClose(t, rows.Numbers, c.want)
	}
}

func TestOnlyTheGivenRowsAreStudied(t *testing.T) {
	data := newTable(t,
		table.NumberColumn("x", []float64{1, 1000, 3, nan}), table.CategoryColumn("c", []string{"a", "z", "b", ""}))
	e, err := Fit(data, []int32{2, 0}, names(data), Options{})
	if err != nil {
		t.Fatal(err)
	}
	rows, notes := encodeAll(t, e, data)
	expectClose(t, rows.Numbers, []float64{-1, 998, 1, 0})
	expectClose(t, rows.Indicators, []float64{1, 0, 0, 0, 0, 1, 0, 0})
	want := []string{
		`column "x": 1 row with a missing value, which training never saw`,
		`column "c": 1 row with a missing value, which training never saw`,
		`column "c": 1 row with a category that the model does not know, such as "z"`,
	}
	if got := series(len(notes), func(i int) string { return notes[i].String() }); !slices.Equal(got, want) {
		t.Errorf("notes = %q", got)
	}
}

func TestAnyNumberEncodesToAFiniteValue(t *testing.T) {
	extreme := rapid.SampledFrom([]float64{1e300, -math.MaxFloat64, math.MaxFloat64, 5e-324, 0, math.Inf(1), nan})
	numbers := rapid.SliceOfN(rapid.OneOf(rapid.Float64(), extreme), 1, 12)
	rapid.Check(t, func(t *rapid.T) {
		training := newTable(t, table.NumberColumn("x", append(numbers.Draw(t, "training"), 0, 5e-324)))
		scaling := rapid.SampledFrom([]Scaling{None, Standard, Robust}).Draw(t, "scaling")
		e := reloaded(t, fitAll(t, training, Options{Scaling: scaling}))
		later := newTable(t, table.NumberColumn("x", numbers.Draw(t, "later")))
		var rows Rows
		bind(t, e, later).Encode(&rows, 0, later.Rows(), nil)
		for _, v := range rows.Numbers {
			if square := v * v; square-square != 0 {
				t.Fatalf("%v encodes to %v", later.Columns()[0].Numbers(), rows.Numbers)
			}
		}
	})
}

func TestStatisticsAgreeWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spread := rapid.SampledFrom([]int{1, 5, 1e6}).Draw(t, "spread")
		whole := rapid.SliceOfN(rapid.IntRange(-spread, spread), 1, 300).Draw(t, "values")
		values := series(len(whole), func(i int) float64 { return float64(whole[i]) })
		s := studyNumbers(values, series(len(values), func(i int) int32 { return int32(i) }), make([]float64, len(values)))
		low, median, high := s.quartiles()
		distinct, _ := s.distinct()

		slices.Sort(values)
		for q, got := range []float64{low, median, high} {
			rank, share := math.Modf(float64((q+1)*(len(values)-1)) / 4)
			if below := values[int(rank)]; got != below+share*(values[int(math.Ceil(rank+share))]-below) {
				t.Fatalf("quartile %d of %v is not %v", q+1, values, got)
			}
		}
		if want := len(slices.Compact(values)); distinct != want {
			t.Fatalf("%d distinct values, want %d", distinct, want)
		}
	})
}

func TestOwnUnitsGiveTheSameFunction(t *testing.T) {
	data := newTable(t, table.CategoryColumn("plan", []string{"pro", "free", "pro"}),
		table.NumberColumn("age", []float64{20, nan, 60}), table.NumberColumn("visits", []float64{7, 1, 4}))
	e := fitAll(t, data, Options{Scaling: Standard})
	features := e.Features()
	want := []string{"plan=pro", "plan=free", "age", "age is missing", "visits"}
	if got := series(len(features), func(i int) string { return features[i].Name }); !slices.Equal(got, want) {
		t.Fatalf("features = %q", got)
	}
	dot := func(w, x []float64, sum float64) float64 {
		for i := range w {
			sum += w[i] * x[i]
		}
		return sum
	}
	weights := []float64{2, -3, 5, 7, 11}
	own, bias := e.OwnUnits(weights, 13)
	rows, _ := encodeAll(t, e, data)
	for i, raw := range [][]float64{{1, 0, 20, 0, 7}, {0, 1, 0, 1, 1}, {1, 0, 60, 0, 4}} {
		expectClose(t, []float64{dot(own, raw, bias)}, []float64{dot(weights, flat(e.Layout(), rows, i), 13)})
	}
}

func TestRanksWorkedByHand(t *testing.T) {
	// 64 zeros take as much room as 8 single values, and 16 fives as 4, so 0, 5, 7 and 900 lie at 4, 10, 12.5 and 13.5 of 14.
	mostlyZero := slices.Concat(make([]float64, 64), slices.Repeat([]float64{5}, 16), []float64{7, 900})
	halves := table.NumberColumn("y", slices.Repeat([]float64{-1, 1}, 41))
	e := fitAll(t, newTable(t, table.NumberColumn("x", mostlyZero), halves), Options{Scaling: None, Ranks: true})
	if want := (Layout{Numbers: 3, Ranks: 1}); e.Layout() != want {
		t.Fatalf("got %+v, want %+v", e.Layout(), want)
	}
	rows, _ := encodeAll(t, e, newTable(t, table.NumberColumn("x", []float64{-3, 5, 6, nan, 1000}), table.NumberColumn("y", make([]float64, 5))))
	const unit = rankSpan / 14.0
	expectClose(t, rows.Numbers, []float64{-3, 0, 0, 5, 0, 6 * unit, 6, 0, 7.25 * unit, 0, 0, 0, 1000, 0, 9.5 * unit})
}

func TestOnlyScatteredValuesGetFeatures(t *testing.T) {
	mostlyZero := func(name string, values ...float64) *table.Column {
		return table.NumberColumn(name, slices.Concat(slices.Repeat(values, frequentRows), make([]float64, 100), []float64{77}))
	}
	data := newTable(t, mostlyZero("fee", 12, 13, 250, 999), mostlyZero("visits", 1, 2, 3, 5))
	e := fitAll(t, data, Options{Ranks: true})
	if fee, visits := e.inputs[0].Frequent, e.inputs[1].Frequent; !slices.Equal(fee, []float64{12, 13, 250, 999}) || visits != nil {
		t.Fatalf("got %v and %v", fee, visits)
	}
	if rows, _ := encodeAll(t, e, data.Select([]int{2, 50, 140, 0})); !slices.Equal(rows.Indices, []int32{2, 0}) || !slices.Equal(rows.Offsets, []int32{0, 1, 1, 1, 2}) {
		t.Errorf("250, 0, 77 and 12 give the features %v at the offsets %v", rows.Indices, rows.Offsets)
	}
}
