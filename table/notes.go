package table

import (
	"fmt"
	"slices"
	"strings"
)

// columnNotes words the typers' notes, with one line for all columns that have the same.
func columnNotes(typers []*typer) []string {
	var notes []string
	columns := map[string][]string{}
	for _, t := range typers {
		for _, note := range t.allNotes() {
			if columns[note] == nil {
				notes = append(notes, note)
			}
			columns[note] = append(columns[note], t.field.Name)
		}
	}
	for i, note := range notes {
		notes[i] = listColumns(columns[note]) + ": " + note
	}
	return abridged(notes, "note")
}

func listColumns(names []string) string {
	const shown = 5
	if len(names) == 1 {
		return "column " + quote(names[0])
	}
	var listed []string
	for _, name := range names[:min(len(names), shown)] {
		listed = append(listed, quote(name))
	}
	if len(names) > shown {
		listed = append(listed, fmt.Sprintf("%d more", len(names)-shown))
	}
	return fmt.Sprintf("columns %s and %s", strings.Join(listed[:len(listed)-1], ", "), listed[len(listed)-1])
}

// abridged keeps a wide table from burying its reader in notes.
func abridged(notes []string, noun string) []string {
	const shown = 30
	if len(notes) <= shown {
		return notes
	}
	return append(notes[:shown], fmt.Sprintf("and %s like these", count(len(notes)-shown, "more "+noun)))
}

// withNotes adds the notes that are new.
func withNotes(notes []string, more ...string) []string {
	for _, note := range more {
		if !slices.Contains(notes, note) {
			notes = append(slices.Clip(notes), note)
		}
	}
	return notes
}

// count writes a number with its noun: "1 row", "2 rows".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// quote shows a user's text in a message, escaped and cut short.
func quote(s string) string {
	const most = 60
	if short := fmt.Sprintf("%.*s", most, s); len(short) < len(s) {
		return fmt.Sprintf("%q...", short)
	}
	return fmt.Sprintf("%q", s)
}
