package table

import (
	"fmt"
	"strings"
	"testing"
)

func TestBlanksInsideCellsAreNoSeparator(t *testing.T) {
	for _, sep := range []string{",", ";", "|", "\t"} {
		for _, top := range []string{"term,y\n", "loan term,y\n", "Loans of the year\n\nterm,y\n", ""} {
			if top == "" && sep == "\t" {
				continue // blanks and tabs may both part the columns
			}
			text := top + lines(40, func(i int) string { return fmt.Sprintf("%d months,%c", 12+i%3, 'a'+i%2) })
			table := mustRead(t, strings.ReplaceAll(text, ",", sep), Options{})
			if len(table.Columns()) != 2 || table.Rows() != 40 || table.Columns()[0].Text(0) != "12 months" {
				t.Errorf("%q with %q: %.80s", top, sep, dump(table))
			}
		}
	}
	wantTable(t, mustRead(t, "1,5 2,5\n3,5 4,5\n", Options{}), "column1 number 1.5|3.5; column2 number 2.5|4.5")
}

func TestAHeaderThatLooksLikeData(t *testing.T) {
	const text = "400.5,410.5,class\n0.1,0.2,a\n0.3,0.4,b\n"
	_, err := mustRead(t, text, Options{}).Find("class")
	wantError(t, err, "--header")
	wantTable(t, mustRead(t, text, Options{Header: true}), "400.5 number 0.1|0.3; 410.5 number 0.2|0.4; class category a|b")
}

func TestAHeaderAgainInAnotherOrderIsRefused(t *testing.T) {
	for _, rows := range []int{5, 500} {
		part := lines(rows, func(i int) string { return fmt.Sprintf("%d,%d,no", 20+i, 900+i) })
		_, err := Read(strings.NewReader("age,price,y\n"+part+"\nprice,age,y\n"+part+part), Options{})
		wantError(t, err, fmt.Sprint("line ", rows+3), "another order")
	}
}

func TestDoubtfulCellsDrawANote(t *testing.T) {
	for _, c := range []struct{ cells, want, note string }{
		{"2.580 €|990 €|600 €", "number 2580|990|600", "--decimal point"},
		{"2.580|999|999", "number 2.58|999|999", ""},
		{"$5.00|$ -|- €", "number 5|0|0", "currencies"},
		{`"2.510,-"|"80,-"`, "number 2510|80", ""},
		{"25%|0.25", "number 25|0.25", "bare fractions"},
		{"3/20/69|8/27/52", "date 1969-03-20|2052-08-27", "1969 to 2068"},
		{"2024-01-31T13:00:00+01:00[Europe/Paris]", "date 2024-01-31T12:00:00Z", ""},
	} {
		table := mustRead(t, "x,y\n"+strings.ReplaceAll(c.cells, "|", ",a\n")+",a\n", Options{})
		if got := fmt.Sprint(table.Columns()[0].Type(), " ", cellsOf(table.Columns()[0])); got != c.want {
			t.Errorf("%s gives %s", c.cells, got)
		}
		if c.note == "" {
			wantNotes(t, table)
		} else {
			wantNotes(t, table, c.note)
		}
	}
}

func TestASmallFileAtPrediction(t *testing.T) {
	known := Options{Fields: fieldsOf(mustRead(t, "day,n\n2024-01-31,1\n", Options{}))}
	wantNotes(t, mustRead(t, "day,n\n23-05-01,1\n", known), "--date-order ymd")
	wantNotes(t, mustRead(t, "day,n\n2024-01-31,1\n,\n2024-01-31,2\n", known), "1 row with only empty cells", "line 3")
	wantTable(t, mustRead(t, "day,n\n-,$\n2024-01-31,1\n2024-02-01,2\n", known), "day date 2024-01-31|2024-02-01; n number 1|2")
	wantTable(t, mustRead(t, `{"day": "2024-01-31", "n": 2, "items": [{"n": 7}]}`, known), "day date 2024-01-31; n number 2")
}
