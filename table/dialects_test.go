package table

import (
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const (
	cleanHeader = "city,joined,price,share,active\n"
	cleanRows   = "Zürich,2024-01-31,1234.5,12,yes\nNew York,2024-02-01,-7.25,50,no\nZürich,2023-12-25,,3,yes\nOslo,2024-03-04,1000000,7,no\n"
	clean       = cleanHeader + cleanRows
	cleanTable  = "city category Zürich|New York|Zürich|Oslo; joined date 2024-01-31|2024-02-01|2023-12-25|2024-03-04; " +
		"price number 1234.5|-7.25|_|1e+06; share number 12|50|3|7; active category yes|no|yes|no"
	cleanObjects = `{"city":"Z\u00fcrich","joined":"2024-01-31","price":1234.5,"share":12,"active":"yes"}
{"active":"no","city":"New York","joined":"2024-02-01","price":-7.25,"share":50}
{"city":"Zürich","joined":"2023-12-25","price":null,"share":3,"active":"yes"}
{"city":"Oslo","joined":"2024-03-04","price":1e6,"share":"7","active":"no"}`
)

func replaced(text string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(text)
}

func redated(text string, days ...string) string {
	return replaced(text, "2024-01-31", days[0], "2024-02-01", days[1], "2023-12-25", days[2], "2024-03-04", days[3])
}

// savings holds one table as many programs and people save it.
func savings() map[string]string {
	semicolons := replaced(clean, ",", ";", ".", ",")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replaced(clean, ",", "\t", "\n", "\r\n"))
	array := "[\n" + replaced(cleanObjects, "\n", ",\n") + "\n]"
	return map[string]string{
		"clean":               clean,
		"byte-order mark":     "\ufeff" + clean,
		"UTF-16":              utf16,
		"CRLF":                replaced(clean, "\n", "\r\n"),
		"CR":                  replaced(clean, "\n", "\r"),
		"CRCRLF":              replaced(clean, "\n", "\r\r\n"),
		"no last line end":    strings.TrimSuffix(clean, "\n"),
		"DOS end of file":     clean + "\x1a",
		"tabs":                replaced(clean, ",", "\t"),
		"pipes":               replaced(clean, ",", "|"),
		"decimal commas":      semicolons,
		"sep line":            "sep=;\n" + semicolons,
		"thousands points":    replaced(semicolons, "1234,5", "1.234,5", "1000000", "1.000.000"),
		"thousands blanks":    replaced(semicolons, "1234,5", "1\u202f234,5", "1000000", "1 000 000"),
		"thousands commas":    replaced(clean, "1234.5", `"1,234.5"`, "1000000", `"1,000,000"`),
		"Swiss thousands":     replaced(clean, "1234.5", "1'234.5", "1000000", "1’000’000"),
		"accounting":          replaced(clean, "1234.5", `"$1,234.50 "`, "-7.25", "($7.25)", "1000000", `"$1,000,000.00"`),
		"euros":               replaced(semicolons, "1234,5", "1.234,50 €", "-7,25", "−7,25 €"),
		"exponents":           replaced(clean, "1234.5", "1.2345E+03", "1000000", "1e6"),
		"percent signs":       replaced(clean, ",12,", ",12%,", ",50,", ",50 %,", ",3,", ",3%,", ",7,", ",7%,"),
		"all quoted":          strings.TrimSuffix(`"`+replaced(clean, ",", `","`, "\n", "\"\n\""), `"`),
		"padded":              replaced(clean, ",", " , "),
		"trailing separator":  replaced(clean, "\n", ",\n"),
		"only rows trail":     cleanHeader + replaced(cleanRows, "\n", ",\n"),
		"empty columns":       "," + strings.TrimSuffix(replaced(clean, "\n", ",,\n,"), ","),
		"empty rows":          "\n" + replaced(clean, "no\n", "no\n\n,,,,\n  \n"),
		"title":               "Members, 2024\n\n" + clean,
		"padded title":        "Members,,,,\n,,,,\n" + clean,
		"export details":      "Exported,2024-05-01\nRows,4\n\n" + clean,
		"comments":            "# a, b\n# c\n" + replaced(clean, "Oslo", "# Oslo is new\nOslo"),
		"two header rows":     "Who,,Money,,\n" + clean,
		"units":               cleanHeader + ",,EUR,percent,\n" + cleanRows,
		"dashes for units":    cleanHeader + ",,-,-,\n" + cleanRows,
		"repeated header":     replaced(clean, "Oslo", "\nSecond part\n"+cleanHeader+"Oslo"),
		"totals":              clean + "Total,,1001227.25,72,\nAverage,,333742.4,18,\n",
		"footer":              clean + "\nSource: the office, 2024\nAll figures are provisional\n",
		"code fence":          "```csv\n" + clean + "```\n",
		"NA":                  replaced(clean, ",,", ",NA,"),
		"NULL":                replaced(clean, ",,", `,\N,`),
		"spreadsheet error":   replaced(clean, ",,", ",#DIV/0!,"),
		"other case":          replaced(clean, "Zürich,2023", " ZU\u0308RICH,2023", "7,no", "7,FALSE"),
		"day first":           redated(clean, "31/01/2024", "01/02/2024", "25/12/2023", "04/03/2024"),
		"month first":         redated(clean, "1/31/24", "2/1/24", "12/25/23", "3/4/24"),
		"dotted days":         redated(semicolons, "31.01.2024", "01.02.2024", "25.12.2023", "04.03.2024"),
		"named months":        redated(clean, "31 Jan 2024", `"February 1, 2024"`, "25-Dec-23", "04MAR2024"),
		"compact days":        redated(clean, "20240131", "20240201", "20231225", "20240304"),
		"Markdown":            "| " + replaced(cleanHeader, ",", " | ", "\n", " |\n") + "|---|:--|--:|---|---|\n| " + strings.TrimSuffix(replaced(cleanRows, ",", " | ", "\n", " |\n| "), "| "),
		"psql":                replaced(cleanHeader, ",", " | ") + "-----+-----+-----\n" + replaced(cleanRows, ",", " | ") + "(4 rows)\n",
		"sqlcmd":              cleanHeader + "----,------,-----,--,------\n" + cleanRows + "\n(4 rows affected)\n",
		"blanks and quotes":   replaced(clean, ",,", " NA ", ",", " ", "New York", `"New York"`),
		"JSON Lines":          cleanObjects,
		"JSON without a key":  replaced(cleanObjects, `"price":null,`, ""),
		"JSON from Python":    replaced(cleanObjects, "null", "NaN"),
		"JSON array":          array,
		"JSON in an envelope": `{"count": 4, "data": ` + array + "}",
		"ARFF": "% a comment\n@RELATION r\n@attribute city {Zürich,'New York',Oslo}\n@attribute joined date 'yyyy-MM-dd'\n" +
			"@attribute 'price' real\n@attribute share INTEGER\n@attribute active {yes, no}\n@data\n" + replaced(cleanRows, ",,", ",?,", "New York", "'New York'"),
		"aligned with a gap": `city      joined        price  share  active
Zürich    2024-01-31   1234.5     12  yes
New York  2024-02-01    -7.25     50  no
Zürich    2023-12-25               3  yes
Oslo      2024-03-04  1000000      7  no
`,
	}
}

func TestEverySavingReadsTheSame(t *testing.T) {
	fields := fieldsOf(mustRead(t, clean, Options{}))
	for name, text := range savings() {
		t.Run(name, func(t *testing.T) {
			learned := mustRead(t, text, Options{})
			wantTable(t, learned, cleanTable)
			wantTable(t, mustRead(t, text, Options{Fields: fields}), cleanTable)
			wantTable(t, mustRead(t, clean, Options{Fields: fieldsOf(learned)}), cleanTable)

			trickled, err := Read(iotest.OneByteReader(strings.NewReader(text)), Options{})
			if err != nil {
				t.Fatal(err)
			}
			wantTable(t, trickled, cleanTable)
			retyped, err := learned.As(fields)
			if err != nil {
				t.Fatal(err)
			}
			wantTable(t, retyped, cleanTable)
		})
	}
}

func TestEncodings(t *testing.T) {
	latin1, _ := charmap.ISO8859_1.NewEncoder().String(clean)
	_, err := Read(strings.NewReader(latin1), Options{Name: "a.csv"})
	wantError(t, err, "a.csv, line 2", "0xFC", "--encoding")
	for _, name := range []string{"latin1", "Latin-1", "ISO-8859-1", "cp1252", "windows-1252"} {
		wantTable(t, mustRead(t, latin1, Options{Encoding: name}), cleanTable)
	}
	wantTable(t, mustRead(t, "\ufeff"+clean, Options{Encoding: "latin1"}), cleanTable)

	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(clean)
	_, err = Read(strings.NewReader(utf16), Options{})
	wantError(t, err, "--encoding utf-16le")
	wantTable(t, mustRead(t, utf16, Options{Encoding: "utf-16le"}), cleanTable)
}

func TestLayouts(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"no header", "0,0,0\n0,1,1\n", "column1 number 0|0; column2 number 0|1; column3 number 0|1"},
		{"no header, words", "a,x\nb,x\na,y\n", "column1 category a|b|a; column2 category x|x|y"},
		{"no header, a word among numbers", "low,more\nlow,2\nhigh,4\nlow,2\nhigh,more\nlow,more\nlow,4\n",
			"column1 category low|low|high|low|high|low|low; column2 category more|2|4|2|more|more|4"},
		{"header of words", "kind,colour\na,x\nb,x\n", "kind category a|b; colour category x|x"},
		{"numbered by pandas", "0,1,2\n1.5,2,7\n", "0 number 1.5; 1 number 2; 2 number 7"},
		{"years for names", "land,2020,2021\nA,1.5,2\nB,3,4\n", "land category A|B; 2020 number 1.5|3; 2021 number 2|4"},
		{"NumPy", "# x y\n1.0e+00 2.5e+00\n3.0e+00 4.0e+00\n", "x number 1|3; y number 2.5|4"},
		{"NumPy with commas", "# x,y\n1,2\n3,4\n", "x number 1|3; y number 2|4"},
		{"comments above blanks", "# made by a sensor today\n1.5 2\n3 4\n5 6\n", "column1 number 1.5|3|5; column2 number 2|4|6"},
		{"a column named #", "#,x\n1,2\n2,4\n", "# number 1|2; x number 2|4"},
		{"colours", "c,x\n#ff0000,1\n#00ff00,2\n", "c category #ff0000|#00ff00; x number 1|2"},
		{"row names of R", "\"a\" \"b\"\n\"1\" 5 \"x y\"\n\"2\" 6 \"z\"\n", "column1 number 1|2; a number 5|6; b category x y|z"},
		{"index of pandas", ",a\n0,5\n1,6\n", "column1 number 0|1; a number 5|6"},
		{"repeated names", "a, a ,a_2,\n1,2,3,4\n", "a number 1; a_3 number 2; a_2 number 3; column4 number 4"},
		{"control characters", "\"a\x1b[2J\",\"b\nc\u202e\"\n1,2\n", "a [2J number 1; b c number 2"},
		{"short rows", "a,b,c\n1,2\n3,4,5\n6,7\n", "a number 1|3|6; b number 2|4|7; c number _|5|_"},
		{"spare tabs", "1.5\t2\t3\n4\t\t5\t6\n7\t8\t9\n", "column1 number 1.5|4|7; column2 number 2|5|8; column3 number 3|6|9"},
		{"gaps between tabs", "1.5\t2\t3\n4\t\t6\n7\t8\t9\n", "column1 number 1.5|4|7; column2 number 2|_|8; column3 number 3|6|9"},
		{"one column", "price\n1,5\n2,25\n", "price number 1.5|2.25"},
		{"only a header", "a,b\n", "a number ; b number "},
		{"a logger's wide first line", "TOA5,station,CR1000,12,os,program\nat,volts\n1,12.5\n2,12.4\n3,12.3\n", "at number 1|2|3; volts number 12.5|12.4|12.3"},
		{"a small table above", "lat,lon,zone\n52.5,13.4,GMT\n\nh,t\n1,2\n3,4\n5,6\n7,8\n", "h number 1|3|5|7; t number 2|4|6|8"},
		{"bad first row", "a,b,c\nx,y,k\n1,2,k\n3,4,k\n5,6,k\n", "a number _|1|3|5; b number _|2|4|6; c category k|k|k|k"},
		{"a level named average", "q,x\ngood,1\naverage,2\n", "q category good|average; x number 1|2"},
		{"the same, double-spaced", "q,x\n\ngood,1\n\naverage,2\n", "q category good|average; x number 1|2"},
		{"quotes", "a,b\n\"x,\"\"y\"\"\nz\",1\n5\" pipe,2\n", "a category x,\"y\"\nz|5\" pipe; b number 1|2"},
		{"backslashes", "a,b\n\"5\\\", \\\"x\",1\n\"y\",2\n", `a category 5", "x|y; b number 1|2`},
		{"a path in quotes", "a,b\n\"C:\\\",1\n\"y\",2\n", `a category C:\|y; b number 1|2`},
		{"stray quotes among tabs", "a\tb\n1\t\"so\n2\tno\n3\tgo\"\n", `a number 1|2|3; b category "so|no|go"`},
		{"nested JSON", `{"a":{"b":1,"c":true}}` + "\n" + `{"a":{"b":2},"d":[1, 2]}`, "a.b number 1|2; a.c category true|_; d category _|[1, 2]"},
		{"NaN in a JSON string", `{"a":"\"NaN","b":-Infinity}`, `a category "NaN; b number -Inf`},
		{"sparse ARFF", "@relation r\n@attribute a real\n@attribute b {x,y}\n@data\n{1 y}\n{0 2.5}, {3}\n", "a number 0|2.5; b category y|x"},
		{"ARFF knows its labels and dates", "@relation r\n@attribute a {NA,big}\n@attribute d date dd/MM/yyyy\n@inputs a\n@data\nNA,01/02/2024\n?,?\n",
			"a category NA|_; d date 2024-02-01|_"},
		{"LIBSVM", "# c\n+1 qid:3 7:.5 0:2 # d\n-1\n\n+1 9223372036854775807:1e-3\n", "label number 1|-1|1; features sparse 0:2 7:0.5||9223372036854775807:0.001"},
		{"LIBSVM without labels", "1:1 2:3\n4:1\n", "label number _|_; features sparse 1:1 2:3|4:1"},
		{"LIBSVM with lists of labels", "1,2 1:1\n3 4:1\n", "label text 1,2|3; features sparse 1:1|4:1"},
		{"times are not LIBSVM", "1,31/01/2024 10:30\n2,01/02/2024 11:30\n", "column1 number 1|2; column2 date 2024-01-31T10:30:00Z|2024-02-01T11:30:00Z"},
	} {
		t.Run(c.name, func(t *testing.T) { wantTable(t, mustRead(t, c.text, Options{}), c.want) })
	}
}

func TestSkippedRowsAreNoted(t *testing.T) {
	all := savings()
	wantNotes(t, mustRead(t, clean, Options{}))
	wantNotes(t, mustRead(t, all["title"], Options{}), "skipped 1 row of titles", "line 1")
	wantNotes(t, mustRead(t, all["totals"], Options{}), "skipped 2 rows of totals", "line 6")
	wantNotes(t, mustRead(t, all["repeated header"], Options{}), "repeating the header", "line 7")
	if where := mustRead(t, all["repeated header"], Options{Name: "a.csv"}).Where(3); where != "a.csv, line 8" {
		t.Errorf("the last row is at %s", where)
	}
}

func TestErrorsSayWhereAndWhatToDo(t *testing.T) {
	for _, c := range []struct {
		text  string
		opts  Options
		parts []string
	}{
		{"", Options{}, []string{"empty"}},
		{"a,b\n1,2\n3,4\n5,x,6\n", Options{}, []string{"f, line 4", "3 cells", "--separator"}},
		{"a,b\n1,2\n3,\"cut", Options{}, []string{"f, line 3", "quote"}},
		{"{\"a\":1}\n{\"a\":}\n", Options{}, []string{"f, line 2", "bad JSON"}},
		{"[{\"a\":1},\n{\"a\"", Options{}, []string{"f, line 2", "cut off"}},
		{`{"a":{"0":1},"b":{"0":2}}`, Options{}, []string{`orient="records"`}},
		{"[[1,2]]", Options{}, []string{"an object with a key for each column"}},
		{"1 1:1\n1 2:x\n", Options{}, []string{"f, line 2", `"2:x"`}},
		{"1 1:1\n1 2:nan\n", Options{}, []string{"f, line 2", "finite"}},
		{"1 1:1 1:2\n", Options{}, []string{"index 1 appears twice"}},
		{"1 1:1 9223372036854775808:1\n", Options{}, []string{"f, line 1", "index"}},
		{"@relation r\n@attribute a real\n@attribute b real\n@data\n1\n", Options{}, []string{"f, line 5", "declares 2"}},
		{"@relation r\n@attribute a relational\n", Options{}, []string{"f, line 2", "relational"}},
		{clean, Options{Types: map[string]Type{"prize": Number}}, []string{"--type", `nearest names are "price"`}},
		{clean, Options{Keep: []string{"id"}}, []string{"--keep", `"id"`}},
		{clean, Options{Format: "xml"}, []string{"--format"}},
		{clean, Options{Separator: "ab"}, []string{"--separator"}},
		{clean, Options{Encoding: "klingon"}, []string{"--encoding"}},
		{clean, Options{Decimal: "x"}, []string{"--decimal"}},
		{clean, Options{DateOrder: "x"}, []string{"--date-order"}},
	} {
		c.opts.Name = "f"
		_, err := Read(strings.NewReader(c.text), c.opts)
		wantError(t, err, c.parts...)
	}
}

func TestOptionsOverrideTheLayout(t *testing.T) {
	wantTable(t, mustRead(t, "a,b\nc,d\n", Options{NoHeader: true}), "column1 category a|c; column2 category b|d")
	wantTable(t, mustRead(t, "a:b\n1:2,5\n", Options{Separator: ":"}), "a number 1; b number 2.5")
}
