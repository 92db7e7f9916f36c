package table

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// typeOfDigits says what a column that reads as numbers really holds: codes, dates or amounts.
func (t *typer) typeOfDigits(s *survey) Type {
	if code := s.paddedCode(); code != "" {
		t.notef("numbers like %s keep their zeros, so they are read as labels (--type overrides the column's type)", quote(code))
		return Category
	}
	if what := s.clockCounted(namedAsDate(t.field.Name)); what != "" {
		t.notef("its numbers are read as dates, in %s (--type overrides the column's type)", what)
		return Date
	}
	return Number
}

// paddedCode returns a cell like 02134 if the column holds such codes. Months like 01, times like 0730
// and amounts that are padded to fill a field are not codes.
func (s *survey) paddedCode() (example string) {
	const shortest, mostCodes = 3, 100
	padded, distinct := 0, 0
	for i, word := range s.words {
		if !s.isAmount(i) {
			continue
		}
		if !allDigits(word) {
			return ""
		}
		if word[0] == '0' && len(word) >= shortest {
			if padded, distinct = padded+s.uses[i], distinct+1; example == "" {
				example = word
			}
		}
	}
	if padded == 0 || 2*padded > s.numbers && (distinct > mostCodes || distinct > fewNumbers && 2*distinct > padded) {
		return ""
	}
	sameWidth, clocks := 0, len(example) == len("0730")
	for row, f := range s.forms {
		text := s.text(row)
		if f == formWord && !s.isAmount(int(s.values[row])) {
			continue
		}
		if !allDigits(text) {
			return ""
		}
		if len(text) == len(example) {
			sameWidth++
			clocks = clocks && text[:2] <= "24" && text[2:] < "60"
		}
	}
	if clocks || 10*sameWidth < 9*s.numbers {
		return ""
	}
	return example
}

// clockCounted names the way in which a column's numbers count time, or returns "". Most ways are
// plausible amounts too, and count only under the name of a date.
func (s *survey) clockCounted(named bool) string {
	const (
		firstDay, lastDay       = 18264, 58439 // 1950 and 2060 in a spreadsheet
		firstSecond, lastSecond = 6e8, 2.8e9   // 1989 and 2058
	)
	low, high, midnights := math.Inf(1), math.Inf(-1), true
	for row, f := range s.forms {
		v := s.values[row]
		if f == formWord {
			if !s.isAmount(int(v)) {
				continue
			}
			v = s.amounts[int(v)].point
		}
		if v < firstDay || !named && v < firstSecond {
			return ""
		}
		seconds, ok := dateOfNumber(v)
		if !ok {
			return ""
		}
		low, high, midnights = min(low, v), max(high, v), midnights && math.Mod(seconds, 86400) == 0
	}
	if named && high <= lastDay {
		return "a spreadsheet's count of days"
	}
	if finite(compactTime(low)) && finite(compactTime(high)) {
		return "the form 20240131235959"
	}
	for _, unit := range unixUnits {
		if low >= firstSecond*unit && high <= lastSecond*unit && (named || midnights && low < high) {
			return "Unix time"
		}
	}
	return ""
}

// namedAsDate recognises such names as date, OrderDate, event_timestamp and created_at.
func namedAsDate(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) == 0 {
		return false
	}
	first, last := words[0], words[len(words)-1]
	return slices.Contains([]string{"date", "datum", "fecha", "timestamp"}, first) ||
		slices.Contains([]string{"date", "datum", "datetime", "timestamp", "ts", "at"}, last) ||
		strings.HasSuffix(name, "Date") || strings.HasSuffix(name, "At") || strings.HasSuffix(name, "Timestamp")
}
