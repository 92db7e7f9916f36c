package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// countFits adds, for each order, the rows like 01/02/03 that are valid under it.
func (t *typer) countFits(s *survey) {
	for i, d := range s.dates {
		for o := dayFirst; d.ok && !d.certain() && o <= yearFirst; o++ {
			if _, ok := d.in(o); ok {
				t.fits[o] += s.uses[i]
			}
		}
	}
}

// bestOrders returns the orders that fit the most rows so far; none if no date depends on the order.
func (t *typer) bestOrders() (best []order) {
	most := slices.Max(t.fits[:])
	for o := dayFirst; most > 0 && o <= yearFirst; o++ {
		if t.fits[o] == most {
			best = append(best, o)
		}
	}
	return best
}

func (t *typer) dateColumn(s *survey, around *surroundings) (*Column, error) {
	order, sure, err := t.settleOrder(s, around)
	if err != nil {
		return nil, err
	}
	if t.learning && t.order != noOrder {
		t.field.DateOrder = orderNames[t.order]
	}
	column := &Column{field: t.field, numbers: make([]float64, s.rows())}
	if sure {
		column.settled.order = order
	}
	t.noteCentury(s, order)
	missing := t.field.markers()
	for row, f := range s.forms {
		v, ok := s.values[row], true
		switch word := int(v); {
		case f.isTime():
		case f == formWord && s.isDate(word):
			v, ok = s.dates[word].in(order)
		case f == formWord && s.isAmount(word):
			v, ok = dateOfNumber(s.amounts[word].value(s.amounts[word].shows, false))
		case f == formWord:
			v, ok = math.NaN(), missing.isMissingValue(s.words[word])
		case missing.isMissingNumber(v):
			v = math.NaN()
		default:
			v, ok = dateOfNumber(v)
		}
		if !ok {
			v = t.stray(s.text(row), row, around)
		}
		column.numbers[row] = v
	}
	if s.dates != nil || s.numbers > 0 || s.others > 0 {
		column.spelled, _ = s.spell()
		column.words = s.words
		return column, nil
	}
	for row, f := range s.forms {
		if f == formWord {
			s.forms[row] = formTime // it is missing
		}
	}
	column.forms = s.forms
	return column, nil
}

// noteCentury speaks up where a year of two digits lands so far ahead that it may be a birth date.
func (t *typer) noteCentury(s *survey, o order) {
	const farAhead = 2045
	for i, d := range s.dates {
		if seconds, ok := d.in(o); ok && d.ok {
			if year := timeOf(seconds).Year(); year >= farAhead && year <= 2068 && !strings.Contains(s.words[i], strconv.Itoa(year)) {
				t.notef("years of two digits are read as 1969 to 2068, so 50 is 2050; if some are earlier, save them with four digits")
				return
			}
		}
	}
}

// settleOrder weighs, in this order, the user's word, the column, the other columns and the training file.
// If none decides, it guesses for a new column and fails for one that a model will use.
func (t *typer) settleOrder(s *survey, around *surroundings) (o order, sure bool, err error) {
	best := t.bestOrders()
	switch {
	case len(best) == 0:
		return noOrder, true, nil
	case t.told.order != noOrder:
		t.order = t.told.order
		return t.order, true, nil
	case t.order != noOrder && !slices.Contains(best, t.order):
		return 0, false, fmt.Errorf("dates were read as %s, but those from %s on are %s: give --date-order",
			orderNames[t.order], around.places.at(0), orderNames[best[0]])
	case t.order != noOrder:
		return t.order, len(best) == 1, nil
	}
	recalled := orderNamed(t.field.DateOrder)
	if len(best) > 1 && best[len(best)-1] == yearFirst && recalled != yearFirst {
		// Nearly every 31/01/24 is also a valid 2031-01-24. The wrong reading scatters days over decades.
		if t.recalled || s.rows() < 10 || 4*s.span(yearFirst) >= min(s.span(best[0]), s.span(best[len(best)-2])) {
			best = best[:len(best)-1]
			if t.recalled && recalled == noOrder && slices.ContainsFunc(s.words, isDashedNumbers) {
				t.notef("dates like 23-05-01 are read with the year last; --date-order ymd reads it first")
			}
		} else {
			best = best[len(best)-1:]
		}
	}
	row := s.firstUnsureDate()
	switch {
	case len(best) == 1:
		t.order = best[0]
		return t.order, true, nil
	case slices.Contains(best, around.order):
		t.order = around.order
	case slices.Contains(best, recalled):
		t.order = recalled
	case row < 0:
		return best[0], false, nil
	case t.recalled:
		return 0, false, fmt.Errorf("%s at %s could be day first or month first: give --date-order dmy or --date-order mdy",
			quote(s.text(row)), around.places.at(row))
	default:
		t.guessOrder(s, row, around)
	}
	return t.order, false, nil
}

func isDashedNumbers(word string) bool {
	return len(word) >= len("23-05-01") && word[2] == '-' && word[5] == '-' && allDigits(word[3:5])
}

func (t *typer) guessOrder(s *survey, row int, around *surroundings) {
	t.order = monthFirst
	read, other := "month first", "dmy"
	if s.allFirstOfMonth(dayFirst) || around.semicolons && !s.allFirstOfMonth(monthFirst) {
		t.order, read, other = dayFirst, "day first", "mdy"
	}
	t.notef("dates like %s (%s) could be day first or month first; they are read %s, and --date-order %s reads them the other way",
		quote(s.text(row)), around.places.at(row).brief(), read, other)
}

// firstUnsureDate returns a row on which day first and month first disagree, or -1.
func (s *survey) firstUnsureDate() int {
	for row, f := range s.forms {
		if word := int(s.values[row]); f == formWord && s.isDate(word) {
			if _, sure := s.dates[word].onlyReading(); !sure {
				return row
			}
		}
	}
	return -1
}

func (s *survey) span(o order) float64 {
	low, high := math.Inf(1), math.Inf(-1)
	for _, d := range s.dates {
		if seconds, ok := d.in(o); ok && d.ok {
			low, high = min(low, seconds), max(high, seconds)
		}
	}
	return high - low
}

func (s *survey) allFirstOfMonth(o order) bool {
	return !slices.ContainsFunc(s.dates, func(d parsedDate) bool {
		seconds, ok := d.in(o)
		return ok && d.ok && timeOf(seconds).Day() != 1
	})
}
