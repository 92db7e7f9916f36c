package table

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
)

// sparseRows holds row i in indices[offsets[i]:offsets[i+1]] and the same range of values.
type sparseRows struct {
	offsets []int
	indices []int64
	values  []float64
}

func newSparseRows(rows, entries int) *sparseRows {
	return &sparseRows{make([]int, 1, rows+1), make([]int64, 0, entries), make([]float64, 0, entries)}
}

func (s *sparseRows) endRow() { s.offsets = append(s.offsets, len(s.indices)) }

func (s *sparseRows) extend(more *sparseRows, scale float64) {
	rows := len(s.offsets)
	s.offsets = extended(s.offsets, more.offsets[1:], scale)
	for i := rows; i < len(s.offsets); i++ {
		s.offsets[i] += len(s.indices)
	}
	s.indices, s.values = extended(s.indices, more.indices, scale), extended(s.values, more.values, scale)
}

func (s *sparseRows) text(row int) string {
	var text []byte
	for i := s.offsets[row]; i < s.offsets[row+1]; i++ {
		if text != nil {
			text = append(text, ' ')
		}
		text = appendNumber(append(strconv.AppendInt(text, s.indices[i], 10), ':'), s.values[i])
	}
	return string(text)
}

func (s *sparseRows) selectRows(rows []int) sparseRows {
	entries := 0
	for _, row := range rows {
		entries += s.offsets[row+1] - s.offsets[row]
	}
	selected := newSparseRows(len(rows), entries)
	for _, row := range rows {
		selected.indices = append(selected.indices, s.indices[s.offsets[row]:s.offsets[row+1]]...)
		selected.values = append(selected.values, s.values[s.offsets[row]:s.offsets[row+1]]...)
		selected.endRow()
	}
	return *selected
}

// addPairs adds a row written as "3:1 7:0.5", up to any '#'.
func (s *sparseRows) addPairs(text []byte) error {
	last, sorted := int64(-1), true
	for i := 0; i < len(text) && text[i] != '#'; {
		if text[i] <= ' ' {
			i++
			continue
		}
		index, value, end := scanPair(text, i)
		if end < 0 {
			var err error
			end = i + wordLength(text[i:])
			if index, value, err = parsePair(text[i:end]); err != nil {
				return err
			}
		}
		if i = end; index >= 0 {
			s.indices, s.values = append(s.indices, index), append(s.values, value)
			last, sorted = index, sorted && index > last
		}
	}
	if !sorted {
		if err := s.sortOpenRow(); err != nil {
			return err
		}
	}
	s.endRow()
	return nil
}

// scanPair reads the usual spelling of index:value at text[i]. For any other, end is -1.
func scanPair(text []byte, i int) (index int64, value float64, end int) {
	const safeDigits = 18
	start := i
	for ; i < len(text) && isDigit(text[i]); i++ {
		index = index*10 + int64(text[i]-'0')
	}
	if i == start || i-start > safeDigits || i+1 >= len(text) || text[i] != ':' {
		return 0, 0, -1
	}
	if i+2 < len(text) && text[i+2] == ' ' && isDigit(text[i+1]) {
		return index, float64(text[i+1] - '0'), i + 2
	}
	value, f, end := scanNumber(text, i+1, false)
	if f == formWord || end < len(text) && text[end] > ' ' {
		return 0, 0, -1
	}
	return index, value, end
}

// wordLength counts the bytes before the first blank or '#'.
func wordLength(text []byte) int {
	if n := slices.IndexFunc(text, func(c byte) bool { return c <= ' ' || c == '#' }); n >= 0 {
		return n
	}
	return len(text)
}

// parsePair reads any index:value. The index is -1 for a query number, which is not a feature.
func parsePair(pair []byte) (index int64, value float64, err error) {
	colon := slices.Index(pair, ':')
	if colon < 0 {
		return 0, 0, fmt.Errorf("found %s where index:value belongs", quote(string(pair)))
	}
	if view(pair[:colon]) == "qid" {
		return -1, 0, nil
	}
	if index, err = strconv.ParseInt(view(pair[:colon]), 10, 64); err != nil || index < 0 {
		return 0, 0, fmt.Errorf("the index in %s is not a whole number from 0 to %d", quote(string(pair)), int64(math.MaxInt64))
	}
	if value, err = strconv.ParseFloat(view(pair[colon+1:]), 64); err != nil || !finite(value) {
		return 0, 0, fmt.Errorf("the value in %s is not a finite number", quote(string(pair)))
	}
	return index, value, nil
}

// sortOpenRow orders the entries added since the last endRow.
func (s *sparseRows) sortOpenRow() error {
	type entry struct {
		index int64
		value float64
	}
	start := s.offsets[len(s.offsets)-1]
	entries := make([]entry, len(s.indices)-start)
	for i := range entries {
		entries[i] = entry{s.indices[start+i], s.values[start+i]}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.index, b.index) })
	for i, e := range entries {
		if i > 0 && e.index == entries[i-1].index {
			return fmt.Errorf("index %d appears twice", e.index)
		}
		s.indices[start+i], s.values[start+i] = e.index, e.value
	}
	return nil
}

// parseSparse reads one row from text, or from a map whose keys and values are numbers or their text.
func parseSparse(value any) (Cell, error) {
	var text []byte
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Invalid:
	case reflect.String:
		text = []byte(v.String())
	case reflect.Map:
		for key, element := range v.Seq2() {
			text = fmt.Appendf(text, "%v:%v ", key, element)
		}
	default:
		return Cell{}, fmt.Errorf(`sparse features are a map from index to value or text like "3:1 7:0.5", not a %T`, value)
	}
	row := newSparseRows(1, 0)
	err := row.addPairs(text)
	return Cell{Indices: row.indices, Values: row.values}, err
}
