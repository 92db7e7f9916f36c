package table

import (
	"math"
	"strings"
	"unicode"
)

// A survey counts what a column's cells could be.
type survey struct {
	*cells
	uses    []int
	amounts []parsedAmount // by word; nil if no word is an amount
	dates   []parsedDate   // by word; nil if no word is a date

	// Rows that are not missing are one of these three.
	numbers, times, others int

	rounded int // rows with a whole number that is too long for a float64
	marks   markEvidence
}

type parsedAmount struct {
	amount
	ok bool
}

type parsedDate struct {
	date
	ok bool
}

// markEvidence counts what cells show about the decimal mark. Its arrays are indexed by markIndex.
type markEvidence struct {
	proofs  [2]int // cells in which the mark can only be decimal
	doubts  [2]int // cells like 1.234 and 1,234
	grouped int    // cells that certainly have a thousands separator
}

const marks = ".,"

func markIndex(mark byte) int { return strings.IndexByte(marks, mark) }

func (e *markEvidence) add(more markEvidence) {
	for i := range marks {
		e.proofs[i] += more.proofs[i]
		e.doubts[i] += more.doubts[i]
	}
	e.grouped += more.grouped
}

// doubtful reports whether a plain number is spelled like 1.234 or 1,234.
func doubtful(v float64, f form) bool {
	return (f == 3 || f == formComma+3) && math.Abs(v) >= 1 && math.Abs(v) < 1000
}

func newSurvey(c *cells, missing markers, unit string) *survey {
	s := &survey{cells: c, uses: make([]int, len(c.words))}
	for row, f := range c.forms {
		switch {
		case f == 0 || f == formShortest:
			s.numbers++
		case f == formWord:
			s.uses[int(c.values[row])]++
		case f.isTime():
			s.times++
		case doubtful(c.values[row], f):
			s.numbers++
			s.marks.doubts[f/formComma]++
		default:
			s.numbers++
			s.marks.proofs[f/formComma]++
		}
	}
	for i, word := range c.words {
		if s.uses[i] > 0 && !missing.isMissingValue(word) {
			s.judgeWord(i, unit)
		}
	}
	return s
}

func (s *survey) judgeWord(i int, unit string) {
	uses := s.uses[i]
	if a, ok := parseMeasure(s.words[i], unit); ok {
		if s.amounts == nil {
			s.amounts = make([]parsedAmount, len(s.words))
		}
		s.amounts[i] = parsedAmount{a, true}
		s.numbers += uses
		if a.rounded {
			s.rounded += uses
		}
		if a.shows != 0 {
			s.marks.proofs[markIndex(a.shows)] += uses
		} else if a.doubt != 0 {
			s.marks.doubts[markIndex(a.doubt)] += uses
		}
		if a.grouped {
			s.marks.grouped += uses
		}
	} else if d, ok := parseDate(s.words[i]); ok {
		if s.dates == nil {
			s.dates = make([]parsedDate, len(s.words))
		}
		s.dates[i] = parsedDate{d, true}
		s.times += uses
	} else {
		s.others += uses
	}
}

func (s *survey) isAmount(word int) bool { return s.amounts != nil && s.amounts[word].ok }
func (s *survey) isDate(word int) bool   { return s.dates != nil && s.dates[word].ok }

// guessType picks the type that fits most cells.
func (s *survey) guessType(missing markers) Type {
	present := s.numbers + s.times + s.others
	switch {
	case 4*s.rounded > present:
		return Category
	case present == 0:
		return s.guessForMarkers(missing)
	case s.times > 0 && s.times >= s.others && s.others <= max(1, present/10) && s.times >= s.numbers:
		return Date
	case s.numbers == present && s.holdsCompactDays():
		return Date
	case s.numbers > 0 && s.isMostlyNumbers(present, missing):
		return Number
	case s.isProse(present):
		return Text
	}
	return Category
}

// commonUnit returns the unit that follows a number in most cells, if there are too many such numbers to be labels.
func (s *survey) commonUnit() string {
	const sampled = 200
	words := map[string]int{}
	sample := s.words[:min(len(s.words), sampled)]
	for _, word := range sample {
		if unit := unitOf(word); unit != "" {
			if words[unit]++; words[unit] > max(fewNumbers, len(sample)/2) {
				return unit
			}
		}
	}
	return ""
}

// guessForMarkers types a column that holds nothing but words like "none" and "unknown".
func (s *survey) guessForMarkers(missing markers) Type {
	for i, word := range s.words {
		if s.uses[i] > 0 && !missing.isMissing(word) {
			return Category
		}
	}
	return Number
}

func (s *survey) holdsCompactDays() bool {
	for row, f := range s.forms {
		switch v := s.values[row]; {
		case f == formWord && !s.isAmount(int(v)):
		case f != 0 && f != formShortest, v != math.Trunc(v), math.IsNaN(compactDay(int(v))):
			return false
		}
	}
	return true
}

// fewNumbers is how many different numbers may well be labels.
const fewNumbers = 12

// isMostlyNumbers tells numbers with some bad cells from labels of which some are numbers, such as 0, 1, 2 and 3+.
func (s *survey) isMostlyNumbers(present int, missing markers) bool {
	const fewStrays = 3
	strays := present - s.numbers
	if strays == 0 {
		return true
	}
	kinds, commonest, allTruths := 0, 0, true
	for i, word := range s.words {
		if s.uses[i] > 0 && !s.isAmount(i) && !missing.isMissingValue(word) {
			kinds, commonest = kinds+1, max(commonest, s.uses[i])
			if allTruths {
				_, allTruths = parseBool(word)
			}
		}
	}
	switch distinct := s.distinctNumbers(fewNumbers + 1); {
	case distinct <= 2 && allTruths && kinds > 0:
		return false
	case distinct > fewNumbers:
		return strays*10 <= present || kinds <= fewStrays && strays <= s.numbers
	case commonest > 2:
		return strays*100 <= present
	}
	return strays < s.numbers && strays <= max(1, present/10)
}

// distinctNumbers counts up to most.
func (s *survey) distinctNumbers(most int) int {
	seen := map[float64]bool{}
	for row := 0; row < s.rows() && len(seen) < most; row++ {
		if v := s.values[row]; s.forms[row] != formWord {
			seen[v] = true
		} else if s.isAmount(int(v)) {
			seen[s.amounts[int(v)].point] = true
		}
	}
	return len(seen)
}

// isProse reports whether cells have several words and seldom repeat, so that their words say more than they do whole.
func (s *survey) isProse(present int) bool {
	const sampled = 2000
	distinct, words := len(s.words), 0
	for _, text := range s.words[:min(distinct, sampled)] {
		words += countWords(text)
	}
	mean := float64(words) / float64(min(distinct, sampled))
	return mean >= 3.5 && (distinct > 50 || distinct >= 8 && distinct*10 >= present) ||
		mean >= 2.5 && (distinct > 1000 || distinct >= 20 && distinct*5 >= present)
}

// countWords takes two characters as a word in scripts that do not write spaces.
func countWords(text string) int {
	unspaced := 0
	for _, r := range text {
		if r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced++
		}
	}
	return max(strings.Count(text, " ")+1, unspaced/2)
}
