package parquet

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/perceptron/perceptron/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(file []byte) (*table.Table, error) {
	r, err := table.Join(table.Options{}, func() (table.Source, error) { return Source(bytes.NewReader(file), int64(len(file))) })
	if err != nil {
		return nil, err
	}
	return r.ReadAll()
}

func asCSV(t *table.Table) string {
	var text strings.Builder
	must(0, table.NewCSVWriter(&text).Write(t))
	return text.String()
}

func TestFilesOfPyArrow(t *testing.T) {
	const want = `half,single,id,count,money,day,moment,clock,flag,plan,place.city,nothing
0.5,0.1,18446744073709551615,4294967295,-1.25,1960-02-03,1969-12-31T12:30:01.5Z,1970-01-01T01:02:03Z,true,pro,,
-2,,18446744073709551614,0,1234.5,,,,false,,Oslo,
`
	for _, name := range []string{"arrow", "spark"} {
		got := must(read(must(os.ReadFile("testdata/" + name + ".parquet"))))
		if notes := got.Notes(); asCSV(got) != want || len(notes) != 1 || !strings.Contains(notes[0], "tags") {
			t.Errorf("%s: %s%q", name, asCSV(got), notes)
		}
	}
}

func TestWrittenTablesReadBack(t *testing.T) {
	const rows = 25_000 // several pages and blocks
	var text strings.Builder
	text.WriteString("z,\"a,b\",m\n,,none\n")
	for i := range rows {
		fmt.Fprintf(&text, "%v,2024-01-31T10:00:%02d.25Z,label %d\n", float64(i)/7, i%60, i%5000)
	}
	whole := must(table.Read(strings.NewReader(text.String()), table.Options{}))
	for _, source := range []*table.Table{whole, whole.Select(nil)} {
		var file bytes.Buffer
		w := NewWriter(&file)
		must(0, w.Write(source.Select(nil)))
		must(0, w.Write(source))
		if w.Write(must(table.New(table.NumberColumn("x", nil)))) == nil {
			t.Error("other columns are taken")
		}
		must(0, w.Close())
		if got := asCSV(must(read(file.Bytes()))); got != asCSV(source) {
			t.Errorf("got %.200s", got)
		}
	}
}

// FuzzDamage changes one byte of a file, or cuts it off there.
func FuzzDamage(f *testing.F) {
	file := must(os.ReadFile("testdata/arrow.parquet"))
	for at := 0; at < len(file); at += 37 {
		f.Add(uint16(at), byte(at))
	}
	f.Fuzz(func(t *testing.T, at uint16, value byte) {
		damaged := bytes.Clone(file)
		damaged[int(at)%len(file)] = value
		if got, err := read(damaged); err == nil && got.Rows() > 2 {
			t.Errorf("%d rows", got.Rows())
		}
		if _, err := read(file[:int(at)%len(file)]); err == nil {
			t.Error("a part of the file is read")
		}
	})
}
