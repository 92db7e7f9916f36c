package console

import (
	"errors"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func terminal(width int) (*Printer, *strings.Builder) {
	var screen strings.Builder
	return &Printer{w: &screen, width: width}, &screen
}

func TestPrintfSpellsOutControlCharacters(t *testing.T) {
	p, screen := terminal(0)
	p.Printf("%s|%v|%s|%d\n", "a\x1b[2J\n", errors.New("b\u009b\u202e"), Bold("c\a\xff"), 7)
	if got, want := screen.String(), `a\x1b[2J\n|b\u009b\u202e|c\a`+"\ufffd|7\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDataIsFilteredOnlyForATerminal(t *testing.T) {
	const text = "é\x1b[1m\tb\u009b\n"
	for width, want := range map[int]string{0: text, 80: "é\ufffd[1m\tb\ufffd\n"} {
		p, screen := terminal(width)
		w := p.Data()
		for i := range len(text) { // a write may end inside a character
			_, _ = io.WriteString(w, text[i:i+1])
		}
		if screen.String() != want {
			t.Errorf("width %d: got %q, want %q", width, screen, want)
		}
	}
}

func TestTableAlignsWideCharacters(t *testing.T) {
	p, screen := terminal(0)
	p.Table(Table{Header: []string{"name", "rows", "note"}, Align: "lr", Rows: [][]string{{"東京都", "7"}, {"a", "12,345", "b"}}})
	want := "  name      rows  note\n  東京都       7\n  a       12,345  b\n"
	if screen.String() != want {
		t.Errorf("got\n%swant\n%s", screen, want)
	}
}

func TestTableFitsTheTerminalAndKeepsItsNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(40, 120).Draw(t, "width")
		p, screen := terminal(width)
		p.Table(Table{Align: "lrl", Rows: [][]string{{rapid.String().Draw(t, "name"), "1,234,567", rapid.String().Draw(t, "note")}}})
		line := strings.TrimSuffix(screen.String(), "\n")
		if ansi.StringWidth(line) > width || strings.ContainsFunc(line, steers) || !strings.Contains(line, "1,234,567") {
			t.Fatalf("got %q", line)
		}
	})
}

func TestLabelledWrapsBetweenWords(t *testing.T) {
	p, screen := terminal(24)
	p.Labelled(Red("error:"), "give the flag --date-order dmy")
	if got, want := screen.String(), "error: give the flag\n  --date-order dmy\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFormats(t *testing.T) {
	for _, c := range [][2]string{
		{Count(-123456), "-123,456"}, {Count(1000), "1,000"}, {Count(999), "999"},
		{Counted(1, "class"), "1 class"}, {Counted(3, "class"), "3 classes"}, {Counted(0, "row"), "0 rows"},
		{Number(0.123456), "0.1235"}, {Number(45678.9), "45,679"}, {Number(1e300), "1e+300"}, {Number(math.NaN()), Undefined},
		{Percent(0), "0.0%"}, {Percent(1e-6), "<0.1%"}, {Percent(0.99999), ">99.9%"}, {Percent(0.1234), "12.3%"},
		{Duration(254 * time.Millisecond), "0.25s"}, {Duration(200400 * time.Millisecond), "3m20s"},
		{List([]string{"a", "b", "c"}, 2), "a, b, c"}, {List([]string{"a", "b", "c", "d"}, 2), "a, b and 2 more"},
		{Histogram([]int{0, 1, 500, 1000}), " ▁▄█"},
		{timeLeft(0.25, 10*time.Second), "31s left"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestBarAppearsOnlyOnATerminal(t *testing.T) {
	var log strings.Builder
	bar := New(&log).Bar("Training")
	bar.Set(0.5, "epoch 1")
	bar.show(true)
	bar.Close()
	if log.Len() > 0 {
		t.Errorf("a log got %q", log.String())
	}
}
