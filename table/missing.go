package table

import (
	"math"
	"slices"
	"strings"
)

// usualMarkers holds the usual ways to write a missing value, in lower case. Those marked false count
// only among numbers and dates, since they make good categories.
var usualMarkers = map[string]bool{
	"na": true, "n/a": true, "#n/a": true, "#na": true, "<na>": true, "nan": true, "-nan": true,
	"null": true, "(null)": true, "<null>": true, "<nil>": true, `\n`: true, "?": true,
	"#value!": true, "#div/0!": true, "#ref!": true, "#name?": true, "#num!": true, "#null!": true,

	"none": false, "nil": false, "nat": false, "n.a.": false, "n.a": false, "n/d": false, "nd": false,
	"missing": false, "unknown": false, "undefined": false, "not available": false, "(blank)": false,
	"-": false, "--": false, "---": false, "–": false, "—": false, ".": false, "..": false, "...": false,
	"…": false, ":": false, "**": false, "***": false, "****": false, "n.d.": false, "k.a.": false, "#nv": false,
	"*": false, "??": false, "0000-00-00": false, "0000-00-00 00:00:00": false,
}

const longestMarker = len("0000-00-00 00:00:00")

func usualMarker(word string) (always, found bool) {
	if len(word) > longestMarker {
		return false, false
	}
	var lower [longestMarker]byte
	always, found = usualMarkers[string(appendLower(lower[:0], word))]
	return always, found
}

// isBlankValue reports whether a cell among numbers or dates is empty or a usual marker.
func isBlankValue(word string) bool {
	_, found := usualMarker(word)
	return found || word == ""
}

// markers tells which cells of one column are missing values. The zero value takes only the empty cell.
type markers struct {
	usual   bool
	realNA  bool
	keys    []string  // the user's own markers
	numbers []float64 // those of them that are numbers
}

func (f *Field) markers() markers {
	m := markers{usual: f.Missing == nil, realNA: f.RealNA}
	for _, marker := range f.Missing {
		m.keys = append(m.keys, Key(marker))
		if n, ok := parseAmount(trim(marker)); ok {
			m.numbers = append(m.numbers, n.point)
		}
	}
	return m
}

// isMissing judges a cell among labels or texts.
func (m markers) isMissing(word string) bool {
	if word == "" || m.isOwn(word) {
		return true
	}
	if !m.usual || word == "Na" || word == "Nan" || m.realNA && strings.EqualFold(word, "na") {
		return false
	}
	always, _ := usualMarker(word)
	return always
}

// isMissingValue judges a cell among numbers or dates.
func (m markers) isMissingValue(word string) bool { return isBlankValue(word) || m.isOwn(word) }

func (m markers) isMissingNumber(v float64) bool {
	return math.IsNaN(v) || slices.Contains(m.numbers, v)
}

func (m markers) isOwn(word string) bool { return m.keys != nil && slices.Contains(m.keys, Key(word)) }

// isRealNA reports whether NA stands among codes like itself, as North America or Namibia do.
func isRealNA(labels []string) bool {
	if !slices.ContainsFunc(labels, func(label string) bool { return strings.EqualFold(label, "na") }) {
		return false
	}
	codes, others, hasNo := 0, 0, false
	for _, label := range labels {
		switch lower := strings.ToLower(label); {
		case lower == "eu" || lower == "emea" || lower == "apac" || lower == "latam":
			return true
		case isBlankValue(label):
		case len(lower) == 2 && isLetter(lower[0]) && isLetter(lower[1]):
			codes++
			hasNo = hasNo || lower == "no"
		default:
			others++
		}
	}
	return codes > 4*others && (codes > 2 || codes == 2 && !hasNo)
}

// isCode reports whether a label is an abbreviation like EU or TBD, beside which NA might be one too.
func isCode(label string) bool {
	_, isTruth := parseBool(label)
	return len(label) >= 2 && len(label) <= 4 && isLetter(label[0]) && label == strings.ToUpper(label) && !isBlankValue(label) && !isTruth
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// appendLower lowers only ASCII letters, and spares the allocation of [strings.ToLower].
func appendLower(dst []byte, s string) []byte {
	for i := range len(s) {
		if dst = append(dst, s[i]); isLetter(s[i]) {
			dst[len(dst)-1] |= 0x20
		}
	}
	return dst
}
