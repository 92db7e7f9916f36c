package table

import (
	"math"
	"slices"
)

// spell turns every cell into a word, and returns each row's word and the number of rows that each word has.
func (c *cells) spell() (spelled []int32, uses []int) {
	type spelling struct {
		bits uint64
		form form
	}
	numbers := map[spelling]int32{}
	spelled = make([]int32, c.rows())
	for row, f := range c.forms {
		if f == formWord {
			spelled[row] = int32(c.values[row])
			continue
		}
		key := spelling{math.Float64bits(c.values[row]), f}
		i, ok := numbers[key]
		if !ok {
			i = c.intern(c.text(row))
			numbers[key] = i
		}
		spelled[row] = i
	}
	uses = make([]int, len(c.words))
	for _, i := range spelled {
		uses[i]++
	}
	return spelled, uses
}

// texts makes a Text column, in which only equal words share a level.
func (c *cells) texts(field Field, missing markers) *Column {
	spelled, _ := c.spell()
	column := &Column{field: field}
	column.setCodes(spelled, c.words, func(word int32) int32 {
		if missing.isMissing(c.words[word]) {
			return -1
		}
		column.levels = append(column.levels, c.words[word])
		return int32(len(column.levels) - 1)
	})
	return column
}

// categories makes a Category column. Words with one key share a level, spelled as most of its rows are.
// With learn set, the field takes the column's spellings of yes and no.
func (c *cells) categories(field Field, missing markers, learn bool) *Column {
	spelled, uses := c.spell()
	if learn {
		field.True, field.False = yesAndNo(c.words, uses, missing)
	}
	column := &Column{field: field}
	byKey := make(map[string]int32, len(c.words))
	var mostUses []int
	column.setCodes(spelled, c.words, func(word int32) int32 {
		if missing.isMissing(c.words[word]) {
			return -1
		}
		label := field.respell(c.words[word])
		key := Key(label)
		level, ok := byKey[key]
		if !ok {
			level = int32(len(column.levels))
			byKey[key] = level
			column.levels, mostUses = append(column.levels, ""), append(mostUses, 0)
		}
		if uses[word] > mostUses[level] {
			column.levels[level], mostUses[level] = label, uses[word]
		}
		return level
	})
	return column
}

// setCodes gives each row the level of its word, asking levelOf once a word, in order of appearance.
func (c *Column) setCodes(spelled []int32, words []string, levelOf func(word int32) int32) {
	const unknown = -2
	levels := slices.Repeat([]int32{unknown}, len(words))
	c.codes = make([]int32, len(spelled))
	for row, word := range spelled {
		if levels[word] == unknown {
			levels[word] = levelOf(word)
		}
		c.codes[row] = levels[word]
	}
	for word, level := range levels {
		if level == -1 && words[word] != "" || level >= 0 && c.levels[level] != words[word] {
			c.spelled, c.words = spelled, words
			return
		}
	}
}

// yesAndNo returns the commonest spellings of yes and of no, if the words are nothing else and hold both.
func yesAndNo(words []string, uses []int, missing markers) (yes, no string) {
	var yesUses, noUses int
	var pair byte
	for i, word := range words {
		if uses[i] == 0 || missing.isMissing(word) {
			continue
		}
		t, ok := parseBool(word)
		if !ok || t.pair != 0 && pair != 0 && t.pair != pair {
			return "", ""
		}
		pair = max(pair, t.pair)
		if t.value && uses[i] > yesUses {
			yes, yesUses = word, uses[i]
		} else if !t.value && uses[i] > noUses {
			no, noUses = word, uses[i]
		}
	}
	if yes == "" || no == "" {
		return "", ""
	}
	return yes, no
}
