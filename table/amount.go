package table

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// plainSigns replaces the dashes, blanks and apostrophes of typeset numbers.
var plainSigns = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'")

// An amount is a number as people write it.
type amount struct {
	point, comma float64 // its value if the decimal mark is a point, and if it is a comma

	shows   byte // the decimal mark that its spelling proves, or 0
	doubt   byte // the mark that could be either kind, as in 1,234, or 0
	grouped bool
	percent bool
	rounded bool // a whole number that a float64 cannot hold
}

// value reads the amount under a decimal mark. If fraction is set, 12% is 0.12.
func (a amount) value(decimal byte, fraction bool) float64 {
	v := a.point
	if decimal == ',' {
		v = a.comma
	}
	if a.percent && fraction {
		return shift(v, -2)
	}
	return v
}

// shift moves the decimal point without the rounding error of a multiplication.
func shift(v float64, places int) float64 {
	if shifted, err := strconv.ParseFloat(strconv.FormatFloat(v, 'f', -1, 64)+"e"+strconv.Itoa(places), 64); err == nil {
		return shifted
	}
	return v
}

// parseAmount reads a number with any of: a sign, accounting brackets, a currency, a percent sign,
// thousands separators, a decimal comma, an exponent.
func parseAmount(s string) (amount, bool) {
	const longest = 400 // the largest float64, written out, has 309 digits
	if len(s) > longest {
		return amount{}, false
	}
	if !isASCII(s) {
		s = plainSigns.Replace(width.Fold.String(s))
	}
	first := strings.IndexFunc(s, isDigitRune)
	if first < 0 {
		if before, after, ok := strings.Cut(s, "-"); ok && isCurrency(strings.TrimSpace(before+after)) {
			return amount{}, true // zero, in a spreadsheet's accounting format
		}
		return parseInfinity(s)
	}
	if whole, ok := strings.CutSuffix(s, ",-"); ok { // no cents
		s = whole + ",00"
	}
	last := strings.LastIndexFunc(s, isDigitRune) + 1
	if first > 0 && (s[first-1] == '.' || s[first-1] == ',') {
		first--
	} else if last < len(s) && s[last] == '.' && allDigits(s[first:last]) {
		last++
	}
	negative, percent, ok := parseAffixes(s[:first], s[last:])
	if !ok {
		return amount{}, false
	}
	a, ok := parseDigits(s[first:last])
	if negative {
		a.point, a.comma = -a.point, -a.comma
	}
	a.percent = percent
	return a, ok
}

// parseMeasure is parseAmount for a column whose numbers may be followed by a unit.
func parseMeasure(s, unit string) (amount, bool) {
	if n := len(s) - len(unit); unit != "" && unit != "%" && n > 0 && strings.EqualFold(s[n:], unit) {
		s = trim(s[:n])
	}
	return parseAmount(s)
}

// unitOf returns what follows the number in the likes of "12.5 kg", or "".
func unitOf(s string) string {
	const longest = 12
	unit := strings.TrimLeft(s, "0123456789+-.,'")
	if _, ok := parseAmount(s[:len(s)-len(unit)]); !ok || len(unit) > longest || len(unit) == len(s) {
		return ""
	}
	return trim(unit)
}

func isDigitRune(r rune) bool { return '0' <= r && r <= '9' }

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func parseInfinity(s string) (amount, bool) {
	if len(s) > len("-infinity") {
		return amount{}, false
	}
	sign := 1
	if strings.HasPrefix(s, "-") {
		sign = -1
	}
	name := strings.TrimLeft(s, "+-")
	ok := strings.EqualFold(name, "inf") || strings.EqualFold(name, "infinity") || name == "∞"
	return amount{point: math.Inf(sign), comma: math.Inf(sign)}, ok
}

// parseAffixes reads what stands before and after a number's digits.
func parseAffixes(before, after string) (negative, percent, ok bool) {
	if before == "" && after == "" {
		return false, false, true
	}
	if strings.Contains(before, "(") && strings.Contains(after, ")") {
		before, after, negative = strings.Replace(before, "(", "", 1), strings.Replace(after, ")", "", 1), true
	} else if i := strings.IndexAny(before, "+-"); i >= 0 {
		before, negative = before[:i]+before[i+1:], before[i] == '-'
	} else {
		after, negative = strings.CutSuffix(after, "-")
	}
	before, after = strings.TrimSpace(before), strings.TrimSpace(after)
	unit := before + after
	if before != "" && after != "" {
		return negative, false, isCurrency(before) && isCurrency(after)
	}
	return negative, unit == "%", unit == "" || unit == "%" || isCurrency(unit)
}

func isCurrency(s string) bool {
	switch s {
	case "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "CNY", "INR", "BRL", "MXN", "SEK", "NOK", "DKK", "PLN", "CZK",
		"US$", "R$", "A$", "AU$", "C$", "CA$", "NZ$", "HK$", "S$", "kr", "kr.", "zł", "Kč", "Rs", "Rs.", "Fr.", "円", "元":
		return true
	}
	r, size := utf8.DecodeRuneInString(s)
	return size == len(s) && unicode.Is(unicode.Sc, r)
}

// parseDigits reads an unsigned number under both decimal marks.
func parseDigits(s string) (amount, bool) {
	exponent := ""
	if e := strings.IndexAny(s, "eE"); e >= 0 {
		s, exponent = s[:e], s[e:]
	}
	point, pointGrouped, isPoint := parseMarked(s, exponent, ".", ",")
	comma, commaGrouped, isComma := parseMarked(s, exponent, ",", ".")
	switch {
	case isPoint && isComma:
		a := amount{point: point, comma: comma, grouped: pointGrouped && commaGrouped}
		if i := strings.IndexAny(s, ".,"); i >= 0 {
			a.doubt = s[i]
		}
		a.rounded = exponent == "" && a.doubt == 0 && point >= 1<<53
		return a, true
	case isPoint:
		return amount{point: point, comma: point, shows: '.', grouped: pointGrouped}, true
	case isComma:
		return amount{point: comma, comma: comma, shows: ',', grouped: commaGrouped}, true
	}
	return amount{}, false
}

func parseMarked(s, exponent, decimal, thousands string) (v float64, grouped, ok bool) {
	whole, fraction, _ := strings.Cut(s, decimal)
	if !allDigits(fraction) || strings.Contains(exponent, "_") {
		return 0, false, false
	}
	if i := strings.IndexAny(whole, thousands+" '"); i >= 0 {
		groups := strings.Split(whole, whole[i:i+1])
		if exponent != "" || !wellGrouped(groups) {
			return 0, false, false
		}
		whole, grouped = strings.Join(groups, ""), true
	}
	if !allDigits(whole) {
		return 0, false, false
	}
	v, err := strconv.ParseFloat(whole+"."+fraction+exponent, 64)
	// 12E400 is a code; 1.2e400 is a number that overflows.
	return v, grouped, err == nil || errors.Is(err, strconv.ErrRange) && (fraction != "" || whole == "1")
}

// wellGrouped accepts 1,234,567 and the Indian 12,34,567.
func wellGrouped(groups []string) bool {
	first, last := groups[0], groups[len(groups)-1]
	if first == "" || first[0] == '0' || len(last) != 3 {
		return false
	}
	size := 3
	if len(groups[1]) == 2 {
		size = 2
	}
	for _, group := range groups[1 : len(groups)-1] {
		if len(group) != size {
			return false
		}
	}
	return len(first) <= size
}
