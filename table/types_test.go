package table

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
)

// column reads cells, parted by "|", as the column x of a file with commas.
func column(t *testing.T, cells string, opts Options) *Table {
	t.Helper()
	text := "x,other\n\"" + strings.ReplaceAll(cells, "|", "\",k\n\"") + "\",k\n"
	return mustRead(t, text, opts)
}

func TestTypes(t *testing.T) {
	for _, c := range []struct{ cells, want, note string }{
		{"1|+2|.5|5.|007|-inf|1E3", "number 1|2|0.5|5|7|-Inf|1000", ""},
		{"1||NA|n/a|NaN|null|?|-|None|.|:", "number 1|_|_|_|_|_|_|_|_|_|_", ""},
		{"5-|(5)|-$5|$-5|5 EUR|１２", "number -5|-5|-5|-5|5|12", ""},
		{"1,234|5,6", "number 1.234|5.6", ""},
		{"1,234|5.6", "number 1234|5.6", ""},
		{"1,234|12,34,567", "number 1234|1.234567e+06", ""},
		{"1.234|1.234.567", "number 1234|1.234567e+06", ""},
		{"1.234|5.678", "number 1.234|5.678", ""},
		{"1,234|5,678", "number 1234|5678", "--decimal comma"},
		{"1|2|oops|4|5", "number 1|2|_|4|5", `1 cell is not a number and is read as missing: "oops" at line 4`},
		{"1|2|3|4|99999999999999999999", "number 1|2|3|4|1e+20", ""},
		{"0|1|3+|3+|2|3+", "category 0|1|3+|3+|2|3+", ""},
		{"12345678901234567|12345678901234568", "category 12345678901234567|12345678901234568", ""},
		{"None|Gable|none|unknown", "category None|Gable|None|unknown", "merged"},
		{"EU|NA|AS", "category EU|NA|AS", "--missing NA"},
		{"male|NA|female", "category male|_|female", ""},
		{"USA|NA|Mexico", "category USA|_|Mexico", `--missing ""`},
		{"02134|10001|NA|94105", "category 02134|10001|_|94105", "keep their zeros"},
		{"001|002|003|002", "category 001|002|003|002", "keep their zeros"},
		{"01|02|11|12", "number 1|2|11|12", ""},
		{"0730|1215|2359", "number 730|1215|2359", ""},
		{"007|12|1500", "number 7|12|1500", ""},
		{`=""a""|=""b""`, "category a|b", ""},
		{"45322|45323", "number 45322|45323", ""},
		{"1706659201|1706745600", "number 1.706659201e+09|1.7067456e+09", ""},
		{"1706659200000||1706745600000", "date 2024-01-31|_|2024-02-01", "Unix time"},
		{"20240131235959|20240201000000", "date 2024-01-31T23:59:59Z|2024-02-01", "read as dates"},
		{"yes|no|yes|no|TRUE|0|Y", "category yes|no|yes|no|yes|no|yes", "merged"},
		{"M|F|T", "category M|F|T", ""},
		{"36 months|60 months", "category 36 months|60 months", ""},
		{"1.2.10|1.3.0", "category 1.2.10|1.3.0", ""},
		{"13/01/2024|02/01/2024", "date 2024-01-13|2024-01-02", ""},
		{"01/13/2024|02/01/2024", "date 2024-01-13|2024-02-01", ""},
		{"02.01.2024|03.01.2024", "date 2024-01-02|2024-01-03", ""},
		{"02/01/2024|03/04/2024", "date 2024-02-01|2024-03-04", "--date-order dmy"},
		{"2024-01-01 10:00:00||2024-02-30 10:00:00|2024-01-02T10:00:00", "date 2024-01-01T10:00:00Z|_|_|2024-01-02T10:00:00Z", "not a date"},
	} {
		t.Run(c.cells, func(t *testing.T) {
			table := column(t, c.cells, Options{})
			x := table.Columns()[0]
			if got := fmt.Sprint(x.Type(), " ", cellsOf(x)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			if c.note == "" {
				wantNotes(t, table)
			} else {
				wantNotes(t, table, c.note)
			}
		})
	}
}

func TestOptionsOverrideTheTypes(t *testing.T) {
	for _, c := range []struct {
		cells string
		opts  Options
		want  string
	}{
		{"1,234|5,678", Options{Decimal: "comma"}, "1.234|5.678"},
		{"1.234|5.678", Options{Decimal: "comma"}, "1234|5678"},
		{"02/01/2024|03/04/2024", Options{DateOrder: "dmy"}, "2024-01-02|2024-04-03"},
		{"007|1.50", Options{Types: map[string]Type{"X": Category}}, "007|1.50"},
		{"45322|1706659200|20240131", Options{Types: map[string]Type{"1": Date}}, "2024-01-31|2024-01-31|2024-01-31"},
		{"1|-999|-999.0|NA", Options{Missing: []string{"-999"}}, "1|_|_|_"},
		{"male|NA|Unknown", Options{Missing: []string{"unknown"}}, "male|NA|_"},
		{"male|NA|", Options{Missing: []string{""}}, "male|NA|_"},
	} {
		table := column(t, c.cells, c.opts)
		if wantNotes(t, table); cellsOf(table.Columns()[0]) != c.want {
			t.Errorf("%s: got %s, want %s", c.cells, cellsOf(table.Columns()[0]), c.want)
		}
	}
}

func TestUnitsAndProse(t *testing.T) {
	table := mustRead(t, "weight,remark\n"+lines(20, func(i int) string {
		return fmt.Sprintf("%d.5 kg,the parcel came on day %d", i, i)
	}), Options{})
	weight, remark := table.Columns()[0], table.Columns()[1]
	if weight.Type() != Number || weight.Numbers()[3] != 3.5 || remark.Type() != Text {
		t.Fatal(dump(table))
	}
	if cell, err := weight.Field().Parse("7KG"); err != nil || cell.Number != 7 {
		t.Errorf("7KG is %v, %v", cell, err)
	}
	_, err := weight.Field().Parse("7 lb")
	wantError(t, err, `"7 lb" is not a number`)
}

func TestPaddedAmountsAreNumbers(t *testing.T) {
	table := mustRead(t, "amount\n"+lines(30, func(i int) string { return fmt.Sprintf("%07d", i*137) }), Options{})
	if amount := table.Columns()[0]; amount.Type() != Number || amount.Numbers()[2] != 274 {
		t.Error(dump(table))
	}
}

func TestNumbersUnderTheNameOfADate(t *testing.T) {
	table := mustRead(t, "OrderDate,created_at,update,date_count\n45322.5,1706659201,45322,3\n", Options{})
	wantTable(t, table, "OrderDate date 2024-01-31T12:00:00Z; created_at date 2024-01-31T00:00:01Z; update number 45322; date_count number 3")
	wantNotes(t, table, "count of days", "Unix time")
}

func TestNAAmongNumbersSettlesItAmongLabels(t *testing.T) {
	wantNotes(t, mustRead(t, "a,b\nUSA,1\nNA,NA\n", Options{}))
}

func TestNotesNameTheFileOnlyAmongSeveral(t *testing.T) {
	const text = "x,y\n1,a\n2,a\noops,a\n4,a\n"
	wantNotes(t, mustRead(t, text, Options{Name: "a.csv"}), `"oops" at line 4`)
	source := func() (Source, error) { return Source{Name: "a.csv", Text: strings.NewReader(text)}, nil }
	reader, err := Join(Options{Types: map[string]Type{"x": Number}}, source, source)
	if err != nil {
		t.Fatal(err)
	}
	table, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	wantNotes(t, table, `"oops" at a.csv, line 4`)
}

func TestLikeNotesShareALine(t *testing.T) {
	table := mustRead(t, "a,b,c\nRED,BIG,1\nNA,NA,2\n", Options{})
	if wantNotes(t, table, `columns "a" and "b": NA is read as missing`); len(table.Notes()) != 1 {
		t.Error(table.Notes())
	}
}

func TestDateSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"2024-01-31T12:30:05.25+01:00":            "2024-01-31T11:30:05.25Z",
		"2024-01-31 12:30:05 -0500":               "2024-01-31T17:30:05Z",
		"2024-01-31 12:30:05+00":                  "2024-01-31T12:30:05Z",
		"2024-01-31 12:30:05 UTC":                 "2024-01-31T12:30:05Z",
		"20240131T123005Z":                        "2024-01-31T12:30:05Z",
		"1/31/2024 12:05 AM":                      "2024-01-31T00:05:00Z",
		"1/31/2024 3 PM":                          "2024-01-31T15:00:00Z",
		"31/01/2024 18.00.05":                     "2024-01-31T18:00:05Z",
		"31-JAN-24 01.30.05.000000000 PM":         "2024-01-31T13:30:05Z",
		"31JAN2024:10:00:00":                      "2024-01-31T10:00:00Z",
		"31/Jan/2024:10:00:00 +0100":              "2024-01-31T09:00:00Z",
		"Wed, 31 Jan 2024 10:00:00 GMT":           "2024-01-31T10:00:00Z",
		"Wed Jan 31 10:00:00 PST 2024":            "2024-01-31T18:00:00Z",
		"Wed Jan 31 2024 10:00:00 GMT+0100 (CET)": "2024-01-31T09:00:00Z",
		"January 31st, 2024":                      "2024-01-31T00:00:00Z",
		"31. März 2024":                           "2024-03-31T00:00:00Z",
		"2024年1月31日":                              "2024-01-31T00:00:00Z",
		"2024-03":                                 "2024-03-01T00:00:00Z",
		"Dec-15":                                  "2015-12-01T00:00:00Z",
		"2024M03":                                 "2024-03-01T00:00:00Z",
		"2024-Q3":                                 "2024-07-01T00:00:00Z",
		"Q3 2024":                                 "2024-07-01T00:00:00Z",
		"2021-W01":                                "2021-01-04T00:00:00Z",
		"2020-W01":                                "2019-12-30T00:00:00Z",
		"8:15":                                    "1970-01-01T08:15:00Z",
		"25:00:00":                                "1970-01-02T01:00:00Z",
	} {
		moment, _ := time.Parse(time.RFC3339, want)
		if cell, err := (Field{Type: Date}).Parse(text); err != nil || cell.Number != unixSeconds(moment) {
			t.Errorf("%s is %s, %v; want %s", text, formatTime(cell.Number), err, want)
		}
	}
	for _, text := range []string{"2023-02-29", "2024-13-01", "2024-01-01 25:00", "10.0.0.1", "2024Q5", "May", "1-2"} {
		if cell, err := (Field{Type: Date}).Parse(text); err == nil {
			t.Errorf("%s is the date %s", text, formatTime(cell.Number))
		}
	}
}

func TestNumbersAgreeWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{"-0", "-0.0e+00", "9007199254740993.0", "9007199254740992.5", "9007199254740993.001", "1.8446744073709551615",
		"0.000000000000000000000000001", "9999999999.999999999", "1.0e-27", "4.9e-324", "1.7976931348623157e+308"}
	for range 30_000 {
		v := random.NormFloat64() * math.Pow10(random.IntN(24)-12)
		texts = append(texts, strconv.FormatFloat(v, "fe"[random.IntN(2)], random.IntN(22)-1, 64))
	}
	for _, text := range texts {
		want, _ := strconv.ParseFloat(text, 64)
		for _, after := range []string{"", ",12345678\n"} {
			if got, f, end := scanNumber([]byte(text+after), 0, false); f == formWord || end != len(text) || !sameNumber(got, want) {
				t.Fatalf("%s is %v in form %d, ending at %d", text, got, f, end)
			}
		}
	}
}

func TestKey(t *testing.T) {
	for _, same := range [][]string{{"1", "1.0", "+1", "TRUE", " yes"}, {"New  York", "new\u00a0york"}, {"é", "E\u0301"}, {"0.5", ".50", "5e-1"}} {
		for _, label := range same {
			if Key(label) != Key(same[0]) {
				t.Errorf("%q and %q differ", label, same[0])
			}
		}
	}
	for _, pair := range [][2]string{{"12345678901234567", "12345678901234568"}, {"1", "-1"}, {"12e3", "12000"}, {"A+", "A-"}} {
		if Key(pair[0]) == Key(pair[1]) {
			t.Errorf("%q have one key", pair)
		}
	}
}

func TestRetypingKeepsSpellings(t *testing.T) {
	for _, cells := range []string{"+1|-1", "1.50|2.00", "1,234|5,678", "2024-01-01 10:00:00|2024-01-02T10:00:00Z", "31/01/2024|01/02/2024"} {
		labels, err := column(t, cells, Options{}).Columns()[0].As(Field{Name: "x", Type: Category})
		if err != nil || cellsOf(labels) != cells {
			t.Errorf("%s became %s, %v", cells, cellsOf(labels), err)
		}
	}
}
