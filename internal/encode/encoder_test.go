package encode

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/perceptron/perceptron/table"
)

func stored(t failer, e *Encoder) []byte {
	t.Helper()
	data, err := json.Marshal(e)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func reloaded(t failer, e *Encoder) *Encoder {
	t.Helper()
	loaded := new(Encoder)
	if err := json.Unmarshal(stored(t, e), loaded); err != nil {
		t.Fatal(err)
	}
	return loaded
}

// mixedTable has a column of every kind, with missing values.
func mixedTable(t failer, seed uint64, n int) *table.Table {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(choices ...string) []string {
		return series(n, func(int) string { return choices[random.IntN(len(choices))] })
	}
	sparse, err := table.SparseColumn("sparse", series(n+1, func(i int) int { return i }),
		series(n, func(int) int64 { return random.Int64N(40) * 1e9 }), series(n, func(int) float64 { return random.Float64() }))
	if err != nil {
		t.Fatal(err)
	}
	return newTable(t,
		table.TextColumn("text", pick("", "a b c", "c d", "e a")),
		table.NumberColumn("x", series(n, func(int) float64 { return []float64{nan, 1e300, random.Float64(), 2, 3}[random.IntN(5)] })),
		table.CategoryColumn("small", pick("", "Red", "Green", fmt.Sprint("seed", seed))),
		sparse,
		table.DateColumn("at", series(n, func(int) time.Time { return time.Unix(random.Int64N(1e9), 0) })),
		table.CategoryColumn("large", pick("", "p", "q", "r", "s", "t", "u")),
		table.NumberColumn("y", series(n, func(int) float64 { return random.NormFloat64() })))
}

func TestEveryPathGivesTheSameRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		options := Options{Scaling: rapid.SampledFrom([]Scaling{None, Standard, Robust}).Draw(t, "scaling"), MaxLevels: 4}
		options.Ranks = rapid.Bool().Draw(t, "ranks")
		e := fitAll(t, mixedTable(t, rapid.Uint64().Draw(t, "training"), 100), options)
		data := mixedTable(t, rapid.Uint64().Draw(t, "later"), blockRows+9)
		row := rapid.IntRange(0, data.Rows()-1).Draw(t, "row")
		var rows Rows
		bind(t, e, data).Encode(&rows, 0, data.Rows(), nil)
		want := flat(e.Layout(), &rows, row)
		expect := func(path string, err error) {
			if got := flat(e.Layout(), &rows, 0); err != nil || rows.N != 1 || !slices.Equal(got, want) || !slices.IsSorted(rows.Indices) {
				t.Fatalf("%s: got %v, %v; want %v", path, got, err, want)
			}
		}

		e = reloaded(t, e)
		reversed := slices.Clone(data.Select([]int{row}).Columns())
		slices.Reverse(reversed)
		bind(t, e, newTable(t, reversed...)).Encode(&rows, 0, 1, nil)
		expect("alone, with the columns reversed", nil)
		bind(t, e, data).EncodeRows(&rows, []int32{int32(row)}, nil)
		expect("listed", nil)

		values := map[string]any{"extra": struct{}{}}
		var numberNames, textNames, texts []string
		var numbers []float64
		for _, c := range reversed {
			if values[c.Name()] = c.Text(0); c.Numbers() == nil {
				textNames, texts = append(textNames, c.Name()), append(texts, c.Text(0))
			} else {
				numberNames, numbers = append(numberNames, c.Name()), append(numbers, c.Numbers()[0])
			}
		}
		expect("map", e.EncodeMap(&rows, values, nil))
		binding, err := e.BindRow(numberNames, textNames)
		if err != nil {
			t.Fatal(err)
		}
		expect("slices", binding.Encode(&rows, numbers, texts, nil))
	})
}

func TestThreadsChangeNothing(t *testing.T) {
	data := mixedTable(t, 1, 500)
	e := fitAll(t, data, Options{Threads: 1})
	if !slices.Equal(stored(t, e), stored(t, fitAll(t, data, Options{Threads: 5}))) {
		t.Error("the encoder depends on the thread count")
	}
	want, wantNotes := encodeAll(t, e, data)
	binding := bind(t, e, data)
	var parts [5]Rows64
	var notes [5]Notes
	var group sync.WaitGroup
	for i := range parts {
		group.Go(func() { binding.Encode64(&parts[i], 100*i, 100*i+100, &notes[i]) })
	}
	group.Wait()
	var merged Notes
	for i := range parts {
		merged.Merge(&notes[i])
		if !slices.Equal(flat(e.Layout(), &parts[i], 7), flat(e.Layout(), want, 100*i+7)) {
			t.Errorf("part %d differs", i)
		}
	}
	if !slices.Equal(merged.List(), wantNotes) {
		t.Errorf("merged notes %v, want %v", merged.List(), wantNotes)
	}
}

func TestSingleRowsAllocateNothing(t *testing.T) {
	data := mixedTable(t, 1, 100)
	e, err := Fit(data, nil, []string{"x", "small", "at", "large", "text"}, Options{MaxLevels: 4})
	if err != nil {
		t.Fatal(err)
	}
	binding, err := e.BindRow([]string{"at", "unused", "x"}, []string{"large", "small", "text"})
	if err != nil {
		t.Fatal(err)
	}
	var rows Rows
	var notes Notes
	numbers, texts := []float64{1e9, 0, nan}, []string{"q", "Red", ""}
	row := map[string]any{"at": time.Unix(1e9, 0), "x": 3, "large": "q", "small": nil, "text": "c d"}
	allocations := testing.AllocsPerRun(10, func() {
		notes.Reset()
		if binding.Encode(&rows, numbers, texts, &notes) != nil || e.EncodeMap(&rows, row, &notes) != nil {
			t.Error("the row is refused")
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestBadRowsAreErrors(t *testing.T) {
	e := fitAll(t, newTable(t, table.NumberColumn("age", []float64{1, 5}), table.CategoryColumn("plan", []string{"a", "b"})), Options{})
	binding, err := e.BindRow([]string{"age"}, []string{"plan"})
	if err != nil {
		t.Fatal(err)
	}
	second := func(_ any, err error) error { return err }
	var rows Rows
	for want, err := range map[string]error{
		`no column "plan"`:      e.EncodeMap(&rows, map[string]any{"age": 1}, nil),
		`column "age"`:          e.EncodeMap(&rows, map[string]any{"age": "old", "plan": "a"}, nil),
		`2 numbers`:             binding.Encode(&rows, []float64{1, 2}, []string{"a"}, nil),
		`"plan" is needed`:      second(e.BindRow([]string{"age"}, nil)),
		`"age" is listed twice`: second(e.BindRow([]string{"age"}, []string{"age"})),
		`with the strings`:      second(e.BindRow([]string{"age", "plan"}, nil)),
		`"plan"`:                second(e.BindTable(newTable(t, table.NumberColumn("age", []float64{1})))),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v lacks %s", err, want)
		}
	}
}

func TestMissingMarkersApplyToGoValues(t *testing.T) {
	var e Encoder
	const text = `{"columns":[{"field":{"name":"x","type":"number","missing":["-999"]},"number":{"scale":1},"flag":true}]}`
	if err := json.Unmarshal([]byte(text), &e); err != nil {
		t.Fatal(err)
	}
	if got := named(t, &e, map[string]any{"x": -999.0}); len(got) != 1 || got["x is missing"] != 1 {
		t.Errorf("row = %v", got)
	}
}

var damaged = []string{
	`{}`,
	`{"columns":[null]}`,
	`{"columns":[{"field":{"name":"x"}}]}`,
	`{"columns":[{"field":{"name":"x","type":"number"},"number":{"scale":0}}]}`,
	`{"columns":[{"field":{"name":"x","type":"date"},"number":{"scale":1}}]}`,
	`{"columns":[{"field":{"name":"x","type":"category"},"category":{"count":1}}]}`,
	`{"columns":[{"field":{"name":"x","type":"category"},"category":{"count":1},"levels":[{"label":"a"},{"label":"A"}]}]}`,
	`{"columns":[{"field":{"name":"x","type":"text"},"features":{"span":9000000000}}]}`,
	`{"columns":[{"field":{"name":"x","type":"sparse"},"features":{"keys":[2,1]}}]}`,
}

func TestDamagedEncodersAreRefused(t *testing.T) {
	for _, text := range damaged {
		if json.Unmarshal([]byte(text), new(Encoder)) == nil {
			t.Errorf("accepted %s", text)
		}
	}
}

func FuzzStoredEncoder(f *testing.F) {
	data := mixedTable(f, 1, 20)
	f.Add(string(stored(f, fitAll(f, data, Options{MaxLevels: 4}))))
	for _, text := range damaged {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var e Encoder
		if json.Unmarshal([]byte(text), &e) != nil {
			return
		}
		binding, err := e.BindTable(data)
		if err != nil {
			return
		}
		var rows Rows
		binding.Encode(&rows, 0, data.Rows(), new(Notes))
		for _, index := range rows.Indices {
			if index < 0 || int(index) >= e.Layout().Sparse {
				t.Fatalf("index %d is outside %+v", index, e.Layout())
			}
		}
	})
}
