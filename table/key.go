package table

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Key returns the form under which labels are compared. Labels have one key if they differ only in letter
// case, in blanks, in how Unicode composes their letters, or in the spelling of a number or a truth value:
// 1, 1.0, +1, true and yes all have the key "1". Long whole numbers are never rounded.
func Key(label string) string {
	key := fold(label)
	switch key {
	case "true", "yes":
		return "1"
	case "false", "no":
		return "0"
	}
	if number, ok := numberKey(key); ok {
		return number
	}
	return key
}

// fold puts text in lower case and in one Unicode form, with single spaces between its words.
func fold(s string) string {
	plain := true
	for i := range len(s) {
		c := s[i]
		if c >= utf8.RuneSelf {
			s = norm.NFKC.String(cases.Fold().String(norm.NFKC.String(s)))
			return strings.Join(strings.FieldsFunc(s, isPadding), " ")
		}
		if c < ' ' || c == ' ' && (i == 0 || i == len(s)-1 || s[i-1] == ' ') {
			plain = false
		}
	}
	if !plain {
		s = strings.Join(strings.FieldsFunc(s, isPadding), " ")
	}
	return strings.ToLower(s)
}

func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r == 0 || r == '\ufeff' || r == '\u200b' || r == '\x1a'
}

func trim(s string) string { return strings.TrimFunc(s, isPadding) }

// numberKey rewrites a number's digits and does no arithmetic on them, so that no two identifiers collapse into one.
func numberKey(s string) (string, bool) {
	if s == "" || !isDigit(s[len(s)-1]) && s[len(s)-1] != '.' {
		return "", false
	}
	sign, digits := "", s
	switch s[0] {
	case '-':
		sign, digits = "-", s[1:]
	case '+':
		digits = s[1:]
	}
	// Without a point or a sign in the exponent, 12e3 is more often a code than a number.
	if e := strings.IndexByte(digits, 'e'); e > 0 && isDigit(digits[0]) && strings.ContainsAny(digits, ".+-") {
		v, err := strconv.ParseFloat(digits, 64)
		if err != nil || strings.ContainsAny(digits, "x_") {
			return "", false
		}
		digits = strconv.FormatFloat(v, 'f', -1, 64)
	}
	whole, fraction, found := strings.Cut(digits, ".")
	if !found {
		if whole, fraction, _ = strings.Cut(digits, ","); len(fraction) == 3 {
			return "", false
		}
	}
	if len(whole)+len(fraction) == 0 || !allDigits(whole) || !allDigits(fraction) {
		return "", false
	}
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	switch {
	case whole == "" && fraction == "":
		return "0", true
	case fraction == "":
		return sign + whole, true
	case whole == "":
		whole = "0"
	}
	return sign + whole + "." + fraction, true
}

func isDigit(c byte) bool { return c-'0' < 10 }

func allDigits(s string) bool {
	for i := range len(s) {
		if !isDigit(s[i]) {
			return false
		}
	}
	return true
}

// A truth is a spelling of yes or no.
type truth struct {
	value bool
	pair  byte // 'y' for y and n, 't' for t and f, which are yes and no only in each other's company
}

var truths = map[string]truth{
	"1": {value: true}, "0": {},
	"y": {true, 'y'}, "n": {false, 'y'}, "t": {true, 't'}, "f": {false, 't'},
	"on": {value: true}, "off": {},
	// Spreadsheets write truth values in their user's language.
	"wahr": {value: true}, "falsch": {}, "vrai": {value: true}, "faux": {},
	"verdadero": {value: true}, "verdadeiro": {value: true}, "vero": {value: true}, "falso": {},
	"waar": {value: true}, "onwaar": {},
}

func parseBool(s string) (truth, bool) {
	t, ok := truths[Key(s)]
	return t, ok
}

func (t truth) number() float64 {
	if t.value {
		return 1
	}
	return 0
}
