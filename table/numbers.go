package table

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode"
)

// A reading is a decision on what the mark in 1,234 or 1.234 does.
type reading struct {
	made      bool
	thousands bool
	sure      bool // not a guess
}

// numberColumn reuses the survey's cells.
func (t *typer) numberColumn(s *survey, around *surroundings) (*Column, error) {
	if t.recalled && s.times > 0 && s.numbers == 0 {
		return nil, errors.New("it held numbers in training and holds dates here; if those numbers were dates, train with --type COLUMN=date")
	}
	const manyLabels = 100
	if !t.learning && !t.recalled && !t.field.Declared && s.others > manyLabels && s.guessType(t.field.markers()) != Number {
		return nil, fmt.Errorf("it was read as numbers, but the rows from %s on hold labels: give --type COLUMN=category, or =number to read those as missing",
			around.places.at(0))
	}
	for mark := range marks {
		if s.marks.doubts[mark] > 0 {
			if err := t.settleMark(mark, s, around); err != nil {
				return nil, err
			}
		}
	}
	t.noteMixedUnits(s)
	missing := t.field.markers()
	column := &Column{numbers: s.values, forms: s.forms}
	if len(s.words) > 0 || s.times > 0 || missing.numbers != nil || t.thousands[0].thousands || t.thousands[1].thousands {
		t.convertNumbers(s, column, missing, around)
	}
	percent := slices.ContainsFunc(s.amounts, func(a parsedAmount) bool { return a.percent })
	switch {
	case t.learning:
		t.learnNumbers(s, percent)
	case !t.recalled:
	case percent && t.field.Unit != "%" && !t.field.Fraction:
		t.notef("it had no percent signs in training; 12%% is read as 12")
	case !percent && t.field.Unit == "%" && s.numbers > 0:
		t.readBarePercents(column)
	}
	column.field = t.field
	for mark, r := range t.thousands {
		if r.sure {
			column.settled.decimal = r.decimal(mark)
		}
	}
	return column, nil
}

// noteMixedUnits speaks up where a column's numbers may be on different scales.
func (t *typer) noteMixedUnits(s *survey) {
	var currency rune
	percents := 0
	for i, a := range s.amounts {
		if a.percent {
			percents += s.uses[i]
		}
		for _, r := range s.words[i] {
			if !a.ok || !unicode.Is(unicode.Sc, r) {
				continue
			}
			if currency = cmp.Or(currency, r); r != currency {
				t.notef("it has amounts in several currencies, which are read as if they were in one")
				return
			}
		}
	}
	if percents == 0 || t.field.Fraction {
		return
	}
	for row, f := range s.forms {
		if v := s.values[row]; f != formWord && v > 0 && v < 1 {
			t.notef("it has both percent signs and bare fractions; 25%% is read as 25, and 0.25 as 0.25")
			return
		}
	}
}

// readBarePercents reads a column that has lost its percent signs. A workbook holds 12% as 0.12, and other
// exports write 12. The first chunk decides for all.
func (t *typer) readBarePercents(column *Column) {
	const fewestFractions = 5
	if t.perPercent == 0 {
		fractions, larger := countSizes(column.numbers)
		if t.perPercent = 1; t.field.Percents && larger == 0 && fractions >= fewestFractions {
			t.perPercent = 100
		}
	}
	if t.perPercent == 1 {
		t.notef("it had percent signs in training and has none here; 0.5 is read as 0.5%%, not as 50%%")
		return
	}
	t.notef("it had percent signs in training and holds fractions here; 0.5 is read as 50%%")
	for row, v := range column.numbers {
		if finite(v) {
			column.numbers[row], column.forms[row] = shift(v, 2), formShortest
		}
	}
}

// countSizes counts the numbers whose size lies between 0 and 1, and above 1.
func countSizes(numbers []float64) (fractions, larger int) {
	for _, v := range numbers {
		if size := math.Abs(v); size > 1 {
			larger++
		} else if size > 0 && size < 1 {
			fractions++
		}
	}
	return fractions, larger
}

func (r reading) decimal(mark int) byte {
	if r.thousands {
		return marks[1-mark]
	}
	return marks[mark]
}

// convertNumbers gives words their values and thousands their size.
func (t *typer) convertNumbers(s *survey, column *Column, missing markers, around *surroundings) {
	const alwaysKept = 1024
	values, isStray := t.wordNumbers(s, missing)
	keepWords := len(s.words) <= min(max(alwaysKept, s.rows()/32), math.MaxUint16-int(formWord))
	if keepWords {
		column.words = s.words
	}
	for row, f := range s.forms {
		v := s.values[row]
		switch {
		case f == formWord:
			word := int(v)
			if v, f = values[word], formShortest; isStray[word] {
				t.stray(s.words[word], row, around)
			}
			if keepWords {
				f = formWord + form(word)
			}
		case f.isTime():
			v, f = t.stray(s.text(row), row, around), formShortest
		case doubtful(v, f) && t.thousands[f/formComma].thousands:
			v, f = math.Round(v*1000), formPointGap+f/formComma
		}
		if missing.isMissingNumber(v) {
			v = math.NaN()
		}
		s.values[row], s.forms[row] = v, f
	}
}

func (t *typer) wordNumbers(s *survey, missing markers) (values []float64, isStray []bool) {
	values, isStray = make([]float64, len(s.words)), make([]bool, len(s.words))
	for i, word := range s.words {
		values[i] = math.NaN()
		if s.isAmount(i) {
			a, decimal := s.amounts[i], byte('.')
			if mark := markIndex(a.doubt); mark >= 0 {
				decimal = t.thousands[mark].decimal(mark)
			}
			values[i] = a.value(decimal, t.field.Fraction)
		} else if truth, ok := parseBool(word); ok && t.recalled {
			values[i] = truth.number()
		} else {
			isStray[i] = !missing.isMissingValue(word)
		}
	}
	return values, isStray
}

func (t *typer) learnNumbers(s *survey, percent bool) {
	point, comma := t.thousands[0], t.thousands[1]
	t.field.Grouped = s.marks.grouped > 0 || point.thousands || comma.thousands
	switch {
	case point.thousands || comma.made && !comma.thousands || s.marks.proofs[1] > s.marks.proofs[0]:
		t.field.Decimal = "comma"
	case t.field.Grouped:
		t.field.Decimal = "point"
	}
	if percent {
		fractions, larger := countSizes(s.values)
		t.field.Unit, t.field.Percents = "%", larger > fractions
	}
	t.field.Fraction = s.numbers > 0 && !percent && !slices.ContainsFunc(s.values, func(v float64) bool { return math.Abs(v) > 1 })
}

// settleMark decides what a doubtful mark does. Rows of earlier chunks are gone, so a guess cannot be taken back.
func (t *typer) settleMark(mark int, s *survey, around *surroundings) error {
	now, quiet := t.readMark(mark, s, around)
	before := t.thousands[mark]
	if before.made && now.sure && now.thousands != before.thousands {
		return fmt.Errorf("numbers like 1%c234 were read as %s, but those from %s on show otherwise: give --decimal point or --decimal comma",
			marks[mark], before.example(), around.places.at(0))
	}
	if before.made {
		return nil
	}
	t.thousands[mark] = now
	if !now.sure && !quiet {
		text, row := s.firstDoubt(mark)
		other := "comma"
		if now.decimal(mark) == ',' {
			other = "point"
		}
		t.notef("numbers like %s (%s) could have decimals or thousands; 1%c234 is read as %s, and --decimal %s reads it the other way",
			quote(text), around.places.at(row).brief(), marks[mark], now.example(), other)
	}
	return nil
}

func (r reading) example() string {
	if r.thousands {
		return "1234"
	}
	return "a little over 1"
}

// readMark weighs, in this order, the user's word, the column, the other columns, the training file and
// the separator. A guess is quiet if nobody would expect another.
func (t *typer) readMark(mark int, s *survey, around *surroundings) (r reading, quiet bool) {
	if t.told.decimal != 0 {
		return reading{made: true, sure: true, thousands: t.told.decimal != marks[mark]}, true
	}
	// One mistyped cell must not rescale a whole column.
	own, other, doubts := t.marks.proofs[mark], t.marks.proofs[1-mark], t.marks.doubts[mark]
	switch {
	case own > 0 && (own >= other || t.marks.grouped == 0) && (mark == 0 || own*50 >= doubts):
		return reading{made: true, sure: true}, true
	case other > own && (t.marks.grouped > 0 || mark == 1):
		return reading{made: true, sure: true, thousands: true}, true
	}
	decimal, recalled := byte('.'), t.field.rememberedDecimal(marks[mark])
	switch {
	case around.proofs[0] > around.proofs[1]:
	case around.proofs[1] > 0 && (mark == 1 || around.proofs[0] == 0 && (around.semicolons || around.proofs[1]*10 >= doubts)):
		decimal = ','
	case t.field.Decimal != "":
		decimal = recalled
	case around.semicolons && mark == 1:
		decimal = ','
	case mark == 0 && s.hasBareHundreds():
		return reading{made: true, thousands: true}, false
	}
	r = reading{made: true, thousands: decimal != marks[mark]}
	if t.field.Decimal != "" && decimal == recalled {
		return r, true
	}
	if mark == 1 {
		return r, !r.thousands && around.proofs[1] > 0 && around.semicolons
	}
	return r, !r.thousands && (!around.semicolons || around.proofs[0] > 0)
}

// hasBareHundreds reports whether the numbers without a mark are those of a column like 990, 1.050, 2.580: all below a
// thousand, and several above a hundred.
func (s *survey) hasBareHundreds() bool {
	hundreds := map[float64]bool{}
	for row, f := range s.forms {
		v := s.values[row]
		if f == formWord && s.isAmount(int(v)) && s.amounts[int(v)].doubt == 0 {
			v = s.amounts[int(v)].point
		} else if f != 0 {
			continue
		}
		if v = math.Abs(v); v >= 1000 {
			return false
		} else if v >= 100 {
			hundreds[v] = true
		}
	}
	return len(hundreds) > 1
}

func (s *survey) firstDoubt(mark int) (text string, row int) {
	for row, f := range s.forms {
		v := s.values[row]
		if doubtful(v, f) && int(f/formComma) == mark || f == formWord && s.isAmount(int(v)) && s.amounts[int(v)].doubt == marks[mark] {
			return s.text(row), row
		}
	}
	return "", 0
}
