package table

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

// FuzzSplit holds the scanner to encoding/csv on all that it accepts.
func FuzzSplit(f *testing.F) {
	f.Add("a,b\n\"c,\"\"d\"\"\ne\",\n\n \"\n")
	f.Add(clean)
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "\r", "") + "\n"
		reader := csv.NewReader(strings.NewReader(text))
		reader.FieldsPerRecord = -1
		want, err := reader.ReadAll()
		var got [][]string
		for i := 0; i < len(text); {
			if text[i] == '\n' {
				i++
				continue
			}
			var row [][]byte
			row, i = separator(',').split(nil, []byte(text), i)
			got = append(got, nil)
			for _, cell := range row {
				got[len(got)-1] = append(got[len(got)-1], string(cell))
			}
		}
		if err == nil && !slices.EqualFunc(got, want, func(a, b []string) bool {
			return slices.EqualFunc(a, b, func(a, b string) bool { return a == trim(b) })
		}) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

// FuzzQuickRows checks that the quick way through a row reads what the careful one does.
func FuzzQuickRows(f *testing.F) {
	f.Add("1.5,x,-2e+3\n")
	f.Add("\"1,5\", 2024-01-31 10:00:00,007\n")
	f.Fuzz(func(t *testing.T, text string) {
		line, wants := []byte(text+"\n"), []want{wantValues, wantValues, wantValues}
		for _, sep := range []separator{',', ';', '\t'} {
			quick := &grid{block: new(block).reset(wants, 0), shape: &layout{probe: -1}}
			end := quick.addPlainRow(line, 0, sep)
			if end == 0 {
				continue
			}
			row, next := sep.split(nil, line, 0)
			if next != end || len(row) != len(wants) {
				t.Fatalf("the row has %d cells and ends at %d, not %d", len(row), next, end)
			}
			for i, cell := range row {
				careful := newCells(1)
				if careful.addText(cell); careful.text(0) != quick.columns[i].text(0) {
					t.Errorf("cell %d is %q, not %q", i, careful.text(0), quick.columns[i].text(0))
				}
			}
		}
	})
}

// FuzzCell checks numbers against strconv, and that a form gives its text back.
func FuzzCell(f *testing.F) {
	for _, seed := range []string{"-12.50", "0.12345678901234567e-3", "($1,234.50)", "31/01/2024 3:04 PM +01:00", "2024-01-31 10:00:00", "2024-W05", "3:1 7:0.5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if v, form, end := scanNumber([]byte(text), 0, false); form != formWord {
			if want, err := strconv.ParseFloat(text[:end], 64); err != nil || !sameNumber(v, want) {
				t.Errorf("got %v, want %v, %v", v, want, err)
			}
		}
		c := newCells(1)
		if c.addText([]byte(text)); c.forms[0] != formShortest && c.text(0) != trim(text) {
			t.Errorf("the cell comes back as %q", c.text(0))
		}
		for kind := Number; kind <= Sparse; kind++ {
			_, _ = Field{Type: kind, Unit: "kg"}.Parse(text)
		}
		if cell, err := (Field{Type: Date}).Parse(text); c.forms[0].isTime() && (err != nil || cell.Number != c.values[0]) {
			t.Errorf("the timestamp is %v alone and %v in a file", cell.Number, c.values[0])
		}
	})
}

func FuzzDelimited(f *testing.F) {
	for _, text := range savings() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkRead(t, text, Options{})
		checkRead(t, text, Options{Separator: "space", Keep: []string{"1"}})
	})
}

func FuzzJSON(f *testing.F) {
	f.Add(cleanObjects)
	f.Add(`{"rows":[{"a":{"b":[1,{"c":"\""}],"":NaN}},{"a":true}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		table := checkRead(t, text, Options{Format: "json"})
		var objects []map[string]any
		if table != nil && json.Unmarshal([]byte(text), &objects) == nil && table.Rows() != len(objects) {
			t.Errorf("%d rows for %d objects", table.Rows(), len(objects))
		}
	})
}

func FuzzARFF(f *testing.F) {
	f.Add(savings()["ARFF"] + "{0 Oslo, 2 1.5},{2}\n")
	f.Fuzz(func(t *testing.T, text string) { checkRead(t, text, Options{Format: "arff"}) })
}

func FuzzLIBSVM(f *testing.F) {
	f.Add("+1 qid:2 3:1 1:-0.5 # c\n2,3\n7:1e-3\n")
	f.Fuzz(func(t *testing.T, text string) { checkRead(t, text, Options{Format: "libsvm"}) })
}

// checkRead holds any text to an error that is safe to print, or a table that is sound.
func checkRead(t *testing.T, text string, opts Options) *Table {
	table, err := Read(strings.NewReader(text), opts)
	if err != nil {
		checkPrintable(t, err.Error())
		return nil
	}
	checkPrintable(t, append(table.Notes(), table.Dialect())...)
	for _, c := range slices.Concat(table.Columns(), table.Kept()) {
		if checkPrintable(t, c.Name()); c.Len() != table.Rows() {
			t.Fatalf("column %s has %d of %d rows", c.Name(), c.Len(), table.Rows())
		}
		for kind := Number; kind <= Text; kind++ {
			_, _ = c.As(Field{Name: c.Name(), Type: kind})
		}
		if offsets, indices, values := c.Sparse(); c.Type() == Sparse {
			if _, err := SparseColumn("", offsets, indices, values); err != nil {
				t.Error(err)
			}
		}
	}
	if _, err := New(table.Columns()...); err != nil {
		t.Error(err)
	}
	for line := range bytes.Lines([]byte(written(t, NewJSONWriter, table))) {
		if !json.Valid(line) {
			t.Errorf("wrote %s", line)
		}
	}
	_ = NewCSVWriter(io.Discard).Write(table)
	opts.Fields = fieldsOf(table)
	_, _ = chunksOf(text, opts)
	return table
}

func checkPrintable(t *testing.T, texts ...string) {
	for _, text := range texts {
		if strings.ContainsFunc(text, unicode.IsControl) {
			t.Errorf("%q holds a control character", text)
		}
	}
}
