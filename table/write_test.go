package table

import (
	"encoding/csv"
	"io"
	"math"
	"strings"
	"testing"
)

func written(t testing.TB, newWriter func(io.Writer) Writer, tables ...*Table) string {
	t.Helper()
	var text strings.Builder
	w := newWriter(&text)
	for _, table := range tables {
		if err := w.Write(table); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestWrittenTablesReadBack(t *testing.T) {
	table := mustRead(t, clean, Options{})
	exact, _ := New(NumberColumn("x", []float64{0.1 + math.Nextafter(0.2, 1), 1e300, -5e-324, 1 << 60, 1e21, 123456.789}))
	for _, newWriter := range []func(io.Writer) Writer{NewCSVWriter, NewTSVWriter, NewJSONWriter} {
		text := written(t, newWriter, table.Select([]int{0}), table.Select(nil), table.Select([]int{1, 2, 3}))
		wantTable(t, mustRead(t, text, Options{}), cleanTable)
		wantTable(t, mustRead(t, written(t, newWriter, exact), Options{}), dump(exact))

		w := newWriter(io.Discard)
		_ = w.Write(table)
		wantError(t, w.Write(exact), "other columns")
	}
}

func TestFormulasStayText(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+cmd|' /C calc'!A0": "'+cmd|' /C calc'!A0", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "\t=A1": "'=A1", "-USD5": "'-USD5",
		`=HYPERLINK("a","b")`: `'=HYPERLINK("a","b")`,
		"-1":                  "-1", "+1": "+1", "-1.5e-3": "-1.5e-3", "-": "-", "<=50K": "<=50K", "a=b": "a=b", "": "",
	} {
		table, _ := New(TextColumn("=name", []string{cell}))
		rows, err := csv.NewReader(strings.NewReader(written(t, NewCSVWriter, table))).ReadAll()
		if err != nil || len(rows) != 2 || rows[0][0] != "'=name" || rows[1][0] != want {
			t.Errorf("%q is written as %q, %v", cell, rows, err)
		}
	}
}

func TestJSONIsValid(t *testing.T) {
	table, _ := New(TextColumn(`a"`, []string{"<é\x1b\\>", ""}), NumberColumn("n", []float64{math.Inf(1), -1}))
	if got, want := written(t, NewJSONWriter, table), `{"a\"":"<é\u001b\\>","n":null}`+"\n"+`{"a\"":null,"n":-1}`+"\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
