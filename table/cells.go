package table

import (
	"bytes"
	"slices"
)

// cells is a column as read, before its type is known. A plain number is stored as its value and form.
// Anything else is a word, stored once, so that typing parses each distinct word once.
type cells struct {
	values []float64 // under formWord, an index in words
	forms  []form
	words  []string
	index  map[string]int32 // of words; only while there are too many to search

	verbatim bool // treat every cell as a word
	sparse   *sparseRows

	// A block's words are looked up again in its chunk, so it stops doing so itself once they seem all to differ.
	inBlock, repeats bool
}

func newCells(rows int) *cells {
	return &cells{values: make([]float64, 0, rows), forms: make([]form, 0, rows)}
}

func wordCells(words []string) *cells {
	c := newCells(len(words))
	for _, word := range words {
		c.addWord(trim(word))
	}
	return c
}

func (c *cells) reset() {
	c.values, c.forms, c.words = c.values[:0], c.forms[:0], c.words[:0]
	c.repeats = false
	clear(c.index)
}

func (c *cells) rows() int {
	if c.sparse != nil {
		return len(c.sparse.offsets) - 1
	}
	return len(c.forms)
}

func (c *cells) add(v float64, f form) {
	c.values, c.forms = append(c.values, v), append(c.forms, f)
}

func (c *cells) addWord(word string) { c.add(float64(c.intern(word)), formWord) }

// addText adds a cell from a file. It does not hold on to text.
func (c *cells) addText(text []byte) {
	text = trimBytes(text)
	if !c.verbatim && len(text) > 0 && (isDigit(text[0]) || text[0] == '-') {
		v, f, end := scanNumber(text, 0, true)
		if end < len(text) {
			v, f = scanTimestamp(text)
		}
		if f != formWord {
			c.add(v, f)
			return
		}
	}
	i := int32(-1)
	if !c.repeats {
		i = c.find(view(text))
	}
	if i < 0 {
		c.repeats = c.repeats || c.inBlock && c.allDiffer()
		i = c.insert(string(text))
	}
	c.add(float64(i), formWord)
}

func (c *cells) allDiffer() bool { return len(c.words) > 100 && 10*len(c.words) > 9*len(c.forms) }

func trimBytes(text []byte) []byte {
	if n := len(text); n == 0 || text[0]-'!' < 0x7f-'!' && text[n-1]-'!' < 0x7f-'!' {
		return text
	}
	return bytes.TrimFunc(text, isPadding)
}

func (c *cells) addScalar(s scalar) {
	if s.form == formWord {
		c.addText([]byte(s.word))
		return
	}
	c.add(s.number, s.form)
}

// pad adds empty cells up to the given number of rows.
func (c *cells) pad(rows int) {
	if c.rows() < rows {
		for empty := float64(c.intern("")); len(c.forms) < rows; {
			c.add(empty, formWord)
		}
	}
}

func (c *cells) truncate(rows int) {
	if len(c.forms) > rows {
		c.values, c.forms = c.values[:rows], c.forms[:rows]
	}
}

// searchedWords is the number of words up to which a search beats a map.
const searchedWords = 6

func (c *cells) find(word string) int32 {
	if len(c.words) <= searchedWords {
		for i, known := range c.words {
			if len(known) == len(word) && (word == "" || known[0] == word[0] && known[1:] == word[1:]) {
				return int32(i)
			}
		}
	} else if i, ok := c.index[word]; ok {
		return i
	}
	return -1
}

func (c *cells) insert(word string) int32 {
	c.words = append(c.words, word)
	if len(c.words) > searchedWords && !c.repeats {
		if c.index == nil {
			c.index = make(map[string]int32, 4*searchedWords)
		}
		for i := len(c.index); i < len(c.words); i++ {
			c.index[c.words[i]] = int32(i)
		}
	}
	return int32(len(c.words) - 1)
}

func (c *cells) intern(word string) int32 {
	if i := c.find(word); i >= 0 {
		return i
	}
	return c.insert(word)
}

// extend appends the rows of more. See extended for scale.
func (c *cells) extend(more *cells, scale float64) {
	if more.sparse != nil {
		if c.sparse == nil {
			c.sparse = newSparseRows(0, 0)
		}
		c.sparse.extend(more.sparse, scale)
		return
	}
	start := c.rows()
	c.values, c.forms = extended(c.values, more.values, scale), extended(c.forms, more.forms, scale)
	if len(more.words) == 0 {
		return
	}
	if c.words == nil && more.allDiffer() {
		expected := int(float64(len(more.words)) * min(scale, 2*chunkBlocks))
		c.words, c.index = make([]string, 0, expected), make(map[string]int32, expected)
	}
	// Words enter as their rows do, which leaves out those of rows that were taken back.
	moved := slices.Repeat([]int32{-1}, len(more.words))
	for row, f := range more.forms {
		if f == formWord {
			i := int(more.values[row])
			if moved[i] < 0 {
				moved[i] = c.intern(more.words[i])
			}
			c.values[start+row] = float64(moved[i])
		}
	}
}

func (c *cells) text(row int) string {
	if c.forms[row] == formWord {
		return c.words[int(c.values[row])]
	}
	return c.forms[row].format(c.values[row])
}

// uses counts the rows that hold each word.
func (c *cells) uses() []int {
	uses := make([]int, len(c.words))
	if len(uses) > 0 {
		for row, f := range c.forms {
			if f == formWord {
				uses[int(c.values[row])]++
			}
		}
	}
	return uses
}

func (c *cells) allEmpty() bool {
	return len(c.words) == 1 && c.words[0] == "" && c.uses()[0] == c.rows()
}

// cells undoes the typing of a column.
func (c *Column) cells() *cells {
	if c.field.Type == Sparse {
		return &cells{sparse: &c.sparse}
	}
	raw := newCells(c.Len())
	for row := range c.Len() {
		switch {
		case c.numbers == nil || c.spelled != nil || c.forms != nil && c.forms[row] > formShortest && !c.forms[row].isTime() || c.Missing(row):
			raw.addText([]byte(c.Text(row)))
		case c.forms != nil:
			raw.add(c.numbers[row], c.forms[row])
		case c.field.Type == Date:
			raw.add(c.numbers[row], formTime)
		default:
			raw.add(c.numbers[row], formShortest)
		}
	}
	return raw
}
