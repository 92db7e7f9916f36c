package encode

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Surprise is a kind of value that training did not prepare the model for.
type Surprise string

// The surprises.
const (
	UnseenLevel       Surprise = "unseen_level"
	UnseenFeature     Surprise = "unseen_feature"
	UnexpectedMissing Surprise = "unexpected_missing"
	InfiniteValue     Surprise = "infinite_value"
	HugeValue         Surprise = "huge_value"
)

// A Note counts the rows with one kind of surprise in one column.
type Note struct {
	Column  string
	Kind    Surprise
	Count   int
	Example string // the first unseen level

	position int
}

func (n Note) String() string {
	return fmt.Sprintf("column %q: %s with %s", n.Column, counted(n.Count, "row"), n.What())
}

// What describes the kind of value.
func (n Note) What() (what string) {
	switch n.Kind {
	case UnseenLevel:
		what = fmt.Sprintf("a category that the model does not know, such as %.60q", n.Example)
	case UnseenFeature:
		what = "a feature that training never saw, which is ignored"
	case UnexpectedMissing:
		what = "a missing value, which training never saw"
	case InfiniteValue:
		what = "an infinite value, which counts as missing"
	case HugeValue:
		what = "a value so large that it is clipped"
	}
	return what
}

// Notes collects notes while rows are encoded, for one goroutine. The zero value is ready to use, and a nil *Notes
// discards them.
type Notes struct{ notes map[noteKey]Note }

type noteKey struct {
	position int
	kind     Surprise
}

func (n *Notes) add(c *column, kind Surprise, example string) {
	if n != nil {
		n.include(Note{Column: c.Field.Name, Kind: kind, Count: 1, Example: example, position: c.position})
	}
}

func (n *Notes) include(note Note) {
	if n.notes == nil {
		n.notes = make(map[noteKey]Note)
	}
	key := noteKey{note.position, note.Kind}
	if earlier, ok := n.notes[key]; ok {
		note.Count += earlier.Count
		note.Example = earlier.Example
	}
	n.notes[key] = note
}

// Merge adds the notes on later rows.
func (n *Notes) Merge(later *Notes) {
	for _, note := range later.notes {
		n.include(note)
	}
}

// Reset forgets the notes and keeps their memory.
func (n *Notes) Reset() { clear(n.notes) }

// List returns the notes in the order of their columns, or nil if there are none.
func (n *Notes) List() []Note {
	if len(n.notes) == 0 {
		return nil
	}
	return slices.SortedFunc(maps.Values(n.notes), func(a, b Note) int {
		return cmp.Or(a.position-b.position, strings.Compare(string(a.Kind), string(b.Kind)))
	})
}
