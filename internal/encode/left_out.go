package encode

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/perceptron/perceptron/table"
)

// A Reason says why a column is left out.
type Reason string

// The reasons.
const (
	Empty      Reason = "empty"
	Constant   Reason = "constant"
	Identifier Reason = "identifier"
	RowCounter Reason = "row counter"
	TooRare    Reason = "no value is common enough"
)

// Below these numbers of rows, values that all differ may do so by chance, and only a column's name can condemn it.
const (
	fewestNamedIdentifiers = 3
	fewestIdentifiers      = 30
	fewestSerialNumbers    = 300 // more than a table has years
)

// numbersIdentify says whether a column only numbers the rows. It looks at the values and not at their order, so
// that a shuffled or filtered table is judged like the whole one.
func numbersIdentify(s *numberStats, named bool, thinning float64) Reason {
	if s.missing+s.infinite > 0 || s.count < fewestNamedIdentifiers {
		return ""
	}
	dense := s.max-s.min < 2*float64(s.count)*thinning
	fromTheStart := s.min >= 0 && s.min <= 10
	counter := dense && (named || s.count >= fewestSerialNumbers || fromTheStart && s.count >= fewestIdentifiers)
	if !counter && !named || s.max-s.min+1 < 0.9*float64(s.count) || !s.whole() {
		return ""
	}
	switch distinct := s.allDistinct(); {
	case counter && distinct == s.count:
		return RowCounter
	case named && nearlyAll(distinct, s.count):
		return Identifier
	}
	return ""
}

// labelsIdentify says whether nearly every row has a label of its own.
func labelsIdentify(distinct, present int, named bool) bool {
	return nearlyAll(distinct, present) && (present >= fewestIdentifiers || named && present >= fewestNamedIdentifiers)
}

func nearlyAll(part, whole int) bool { return 10*part >= 9*whole }

func singleWords(texts []Level) bool {
	return !slices.ContainsFunc(texts, func(text Level) bool {
		return strings.ContainsFunc(text.Label, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII })
	})
}

// namedAsIdentifier recognises such names as id, customer_id, PassengerId, rowid, "Unnamed: 0" and "...1", and the
// nameless first column that pandas and R write for an index.
func namedAsIdentifier(t *table.Table, name string) bool {
	if name == "column1" {
		return !slices.ContainsFunc(t.Columns(), func(c *table.Column) bool { return c.Name() == "column2" })
	}
	words := nameWords(name)
	if len(words) == 0 {
		return name == "#" || strings.HasPrefix(name, "...")
	}
	ends := []string{"id", "uuid", "guid", "rowid", "rownames", "rownum", "idx"}
	wholeNames := []string{"index", "index level", "row", "row number", "row names", "no", "nr", "key", "unnamed", "serial no"}
	return words[0] == "id" || slices.Contains(ends, words[len(words)-1]) || slices.Contains(wholeNames, strings.Join(words, " "))
}

// nameWords splits at anything but letters, and before a capital that follows a small letter.
func nameWords(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsLower(previous) && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func nothingToLearn(columns []*column) error {
	const shown = 5
	if len(columns) == 0 {
		return errors.New("there is no column to learn from besides the target")
	}
	var reasons []string
	for _, c := range columns[:min(len(columns), shown)] {
		reasons = append(reasons, fmt.Sprintf("%q (%s)", c.Field.Name, c.LeftOut))
	}
	if len(columns) > shown {
		reasons = append(reasons, fmt.Sprintf("and %d more", len(columns)-shown))
	}
	return fmt.Errorf("there is no column to learn from, since all are left out: %s", strings.Join(reasons, ", "))
}
