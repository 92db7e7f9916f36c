package perceptron

import (
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/encode"
	"github.com/perceptron/perceptron/internal/train"
)

// A Note is something about the data that a person should know, though the work went on.
type Note struct {
	Column  string `json:"column,omitzero"` // empty if it concerns none
	Rows    int    `json:"rows,omitzero"`   // how many it concerns, if they can be counted
	Message string `json:"message"`
	// Warning is set if the results are likely to mislead.
	Warning bool `json:"warning,omitzero"`
}

// String returns the whole note as one line.
func (n Note) String() string {
	text := n.Message
	if n.Column != "" {
		text = fmt.Sprintf("column %q: %s", n.Column, text)
	}
	switch {
	case n.Rows == 1:
		text += " (1 row)"
	case n.Rows > 1:
		text += fmt.Sprintf(" (%d rows)", n.Rows)
	}
	return text
}

func trainingNotes(from []train.Note) (notes []Note) {
	for _, n := range from {
		notes = append(notes, Note(n))
	}
	return notes
}

// surprises adds up the encoder's notes over the chunks of a stream.
type surprises []encode.Note

func (s *surprises) add(notes []encode.Note) {
	for _, n := range notes {
		same := func(earlier encode.Note) bool { return earlier.Column == n.Column && earlier.Kind == n.Kind }
		if i := slices.IndexFunc(*s, same); i >= 0 {
			(*s)[i].Count += n.Count
		} else {
			*s = append(*s, n)
		}
	}
}

func (s surprises) notes() (notes []Note) {
	for _, n := range s {
		notes = append(notes, Note{Column: n.Column, Rows: n.Count, Message: n.What()})
	}
	return notes
}
