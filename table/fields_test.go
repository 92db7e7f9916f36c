package table

import (
	"database/sql"
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"
)

// remembered returns a table's fields as they come back from a model file.
func remembered(t *testing.T, text string) (fields []Field) {
	t.Helper()
	stored, err := json.Marshal(fieldsOf(mustRead(t, text, Options{})))
	if err == nil {
		err = json.Unmarshal(stored, &fields)
	}
	if err != nil {
		t.Fatal(err)
	}
	return fields
}

func TestLaterFilesAreNotTypedAnew(t *testing.T) {
	for _, c := range []struct{ name, first, later, want, note string }{
		{"other order, more columns", "a,b\n1,x\n", "c,b,a\n0,y,2\n", "a number 2; b category y", ""},
		{"other spelling of names", "Unit Price (EUR),b\n1,x\n", "unit_price_eur;B\n2,5;y\n", "Unit Price (EUR) number 2.5; b category y", ""},
		{"labels that look like numbers", "a,b\nx,1\n07,1\ny,1\n", "a,b\n07,2\n", "a category 07; b number 2", ""},
		{"a bad cell", "a,b\n1,x\n", "a,b\noops,y\n", "a number _; b category y", "not a number"},
		{"no header", "a,b\n1,x\n", "2,y\n", "a number 2; b category y", ""},
		{"a header at last", "1,x\n2,x\n", "a,b\n3,y\n", "column1 number 3; column2 category y", ""},
		{"decimal comma", "a;b\n1,5;x\n", "a;b\n1,234;y\n", "a number 1.234; b category y", ""},
		{"thousands comma", "a,b\n\"1,234.5\",x\n", "a,b\n\"1,234\",y\n", "a number 1234; b category y", ""},
		{"thousands point", "a;b\n1.234,5;x\n", "a;b\n1.234;y\n", "a number 1234; b category y", ""},
		{"the file overrules", "a;b\n1.234,5;1\n", "a,b\n1.234,0.5\n", "a number 1.234; b number 0.5", ""},
		{"day first", "d,b\n31/01/2024,x\n", "d,b\n01/02/2024,y\n", "d date 2024-02-01; b category y", ""},
		{"month first after all", "d,b\n31/01/2024,x\n", "d,b\n01/02/2024,y\n01/31/2024,y\n", "d date 2024-01-02|2024-01-31; b category y|y", ""},
		{"a spreadsheet's days", "d,b\n2024-01-01,x\n", "d,b\n45322.5,y\n", "d date 2024-01-31T12:00:00Z; b category y", ""},
		{"NA is a label", "a,b\nEU,1\nNA,2\n", "a,b\nNA,3\n", "a category NA; b number 3", ""},
		{"truth values", "a,b\nY,1\nN,0\n", "a,b\nTRUE,true\n0,no\n", "a category Y|N; b number 1|0", ""},
		{"fractions as percentages", "a,b\n0.25,x\n", "a,b\n7%,y\n", "a number 0.07; b category y", ""},
		{"percent signs lost", "a,b\n25%,x\n", "a,b\n0.07,y\n", "a number 0.07; b category y", "had percent signs"},
		{"percent signs gained", "a,b\n2.5,x\n", "a,b\n7%,y\n", "a number 7; b category y", "no percent signs"},
		{"a long identifier", "a,b\n12345678901234567,1\n", `{"a":12345678901234569,"b":2}`, "a category 12345678901234569; b number 2", ""},
		{"LIBSVM rows of zeros", "1 1:1\n", "1\n0\n", "label number 1|0; features sparse |", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			table := mustRead(t, c.later, Options{Fields: remembered(t, c.first)})
			if wantTable(t, table, c.want); c.note == "" {
				wantNotes(t, table)
			} else {
				wantNotes(t, table, c.note)
			}
		})
	}
}

func TestLaterFilesThatDoNotFit(t *testing.T) {
	fields := remembered(t, "day,price,y\n2024-01-31,1.5,a\n")
	for text, part := range map[string]string{
		"day,prize,y\n2024-01-31,1,a\n":          `lacks the needed column "price"; if "prize" is "price", rename it`,
		`{"day":"2024-01-31","y":"a"}`:           `lacks the needed column "price"`,
		"day~price~y\n2024-01-31~x~a\n":          `columns "day", "price" and "y"; the file was read as one column`,
		"day,price,y\n2024-01-31,2024-01-31,a\n": "held numbers in training and holds dates here",
		"day,price,y\n01/02/2024,1,a\n":          "--date-order",
		"2024-01-31,1,a,b\n":                     "there are 4 and not 3",
	} {
		_, err := Read(strings.NewReader(text), Options{Fields: fields})
		wantError(t, err, part)
	}
}

func TestOnlyNearNamesAreOfferedForALackingColumn(t *testing.T) {
	_, err := Read(strings.NewReader("a,b\n1,2\n"), Options{Fields: remembered(t, "a,y\n1,2\n")})
	if err == nil || err.Error() != `it lacks the needed column "y"` {
		t.Error(err)
	}
}

func TestPercentsThatLostTheirSigns(t *testing.T) {
	const fractions = "x\n0.07\n0.5\n0.12\n1\n0.99\n0.3\n"
	for _, c := range []struct{ training, later, want string }{
		{"x\n12%\n80%\n", fractions, "7|50|12|100|99|30"},
		{"x\n12%\n80%\n", fractions + "12\n", "0.07|0.5|0.12|1|0.99|0.3|12"},
		{"x\n0.2%\n0.8%\n", fractions, "0.07|0.5|0.12|1|0.99|0.3"},
	} {
		table := mustRead(t, c.later, Options{Fields: remembered(t, c.training)})
		wantTable(t, table, "x number "+c.want)
		wantNotes(t, table, "percent signs in training")
	}
}

func TestAFileWithoutAHeaderMayLackItsTarget(t *testing.T) {
	fields := remembered(t, "a,1,2\nb,3,4\n")
	opts := Options{Fields: fields[1:], Omitted: fields[:1]}
	for _, text := range []string{"c,5,6\n", "5,6\n"} {
		wantTable(t, mustRead(t, text, opts), "column2 number 5; column3 number 6")
	}
}

func TestKeptCellsAreAsWritten(t *testing.T) {
	fields := remembered(t, "x\n1\n")
	for _, text := range []string{"id,x\n007,1.50\nNA,1E3\n", `{"id":"007","x":1.50} {"id":"NA","x":1E3}`} {
		table := mustRead(t, text, Options{Fields: fields, Keep: []string{"ID", "x"}})
		wantTable(t, table, "x number 1.5|1000")
		wantTable(t, &Table{columns: table.Kept()}, "id text 007|NA; x text 1.50|1E3")
	}
}

func TestFind(t *testing.T) {
	table := mustRead(t, "Churned,2,a,A\nno,1,2,3\n", Options{})
	for name, want := range map[string]string{"CHURNED": "Churned", "1": "Churned", "2": "2", "a": "a", "A": "A"} {
		if c, err := table.Find(name); err != nil || c.Name() != want {
			t.Errorf("%q finds %v, %v", name, c, err)
		}
	}
	_, err := table.Find("churn")
	wantError(t, err, `nearest names are "Churned"`)
	_, err = table.Find("5")
	wantError(t, err, "4 columns")
	_, err = mustRead(t, "1,2\n3,5\n", Options{}).Find("price")
	wantError(t, err, "no header", "from 1 to 2")
}

func TestParse(t *testing.T) {
	type grade int8
	number, label, day := Field{Name: "n", Type: Number}, Field{Type: Category}, Field{Type: Date}
	for _, value := range []any{2.5, float32(2.5), "2,5", " $2.50", json.Number("2.5"), new(2.5), sql.NullFloat64{Float64: 2.5, Valid: true}, []byte("2.5")} {
		if cell, err := number.Parse(value); err != nil || cell.Number != 2.5 {
			t.Errorf("%#v is %v, %v", value, cell, err)
		}
	}
	for _, value := range []any{nil, "", "NA", math.NaN(), (*float64)(nil), (*int)(nil), sql.NullString{}, time.Time{}} {
		for _, field := range []Field{number, label, day} {
			if cell, err := field.Parse(value); err != nil || !cell.Missing {
				t.Errorf("%#v as a %v is %v, %v", value, field.Type, cell, err)
			}
		}
	}
	for value, want := range map[any]string{grade(3): "3", 3.0: "3", true: "true", int64(12345678901234567): "12345678901234567",
		json.Number("12345678901234567"): "12345678901234567", uint64(math.MaxUint64): "18446744073709551615"} {
		if cell, err := label.Parse(value); err != nil || cell.Label != want {
			t.Errorf("%#v is %v, %v", value, cell, err)
		}
	}
	if cell, err := (Field{Type: Sparse}).Parse(map[int]float64{7: 0.5, 3: 1}); err != nil || len(cell.Indices) != 2 || cell.Indices[0] != 3 || cell.Values[1] != 0.5 {
		t.Errorf("the map is %v, %v", cell, err)
	}
	_, err := number.Parse("many")
	wantError(t, err, `column "n": "many" is not a number`)
	_, err = number.Parse([]int{1})
	wantError(t, err, "[]int")
	_, err = day.Parse("01/02/2024")
	wantError(t, err, "year-month-day")
}

func TestPlainStringsParseWithoutAllocating(t *testing.T) {
	for text, kind := range map[string]Type{"-12.5": Number, "2024-01-31T10:00:00Z": Date, "Pro": Category} {
		if n := testing.AllocsPerRun(10, func() { _, _ = Field{Type: kind}.ParseString(text) }); n > 0 {
			t.Errorf("%s takes %v allocations", text, n)
		}
	}
}
