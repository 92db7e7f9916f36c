package console

import (
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// steers reports whether a terminal would obey r and not show it.
func steers(r rune) bool {
	return unicode.IsControl(r) || r >= 0x2028 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Clean spells out control characters as Go does, such as \x1b and \n, and replaces bytes that are not UTF-8.
func Clean(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, steers) {
		return text
	}
	var clean strings.Builder
	for _, r := range text {
		if steers(r) {
			clean.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			clean.WriteRune(r)
		}
	}
	return clean.String()
}

// Data returns the stream for output that programs read, such as CSV and JSON. A file or pipe gets it unchanged;
// on a terminal, control characters other than tabs and line feeds become U+FFFD.
func (p *Printer) Data() io.Writer {
	if p.width == 0 {
		return p.w
	}
	return transform.NewWriter(p.w, runes.Map(func(r rune) rune {
		if steers(r) && r != '\n' && r != '\t' {
			return utf8.RuneError
		}
		return r
	}))
}
