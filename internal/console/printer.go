// Package console prints for people: lines, tables and a progress bar, in which users' text stays text.
package console

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// A Printer writes to one stream. It uses styles, and fits lines to the window, only if that is a terminal.
type Printer struct {
	w      io.Writer
	width  int // of the terminal; 0 for anything else
	styled bool
	err    error
}

// New returns a Printer for w.
func New(w io.Writer) *Printer {
	p := &Printer{w: w}
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.width = 80
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			p.width = width
		}
		p.styled = os.Getenv("NO_COLOR") == "" && understandsEscapes(file)
	}
	return p
}

// Width returns the terminal's width in cells, or 0 if the stream is no terminal.
func (p *Printer) Width() int { return p.width }

// Err returns the first error in writing.
func (p *Printer) Err() error { return p.err }

// Printf is [fmt.Printf] that passes strings, errors and Stringers among args through [Clean].
func (p *Printer) Printf(format string, args ...any) { p.write(p.sprintf(format, args...)) }

// Sayf is Printf for a sentence: it ends the line, and breaks it between words to fit a terminal.
func (p *Printer) Sayf(format string, args ...any) {
	p.write(wrap(p.sprintf(format, args...), p.width, 0, 0) + "\n")
}

// Labelled prints "label: text", and indents what does not fit a terminal's line.
func (p *Printer) Labelled(label Styled, text string) {
	p.write(wrap(p.sprintf("%s %s", label, text), p.width, 0, 2) + "\n")
}

// Definitions prints terms, each with its meaning beside it.
func (p *Printer) Definitions(list [][2]string) {
	widest := 0
	for _, item := range list {
		widest = max(widest, len(item[0]))
	}
	for _, item := range list {
		term := p.sprintf("  %-*s  ", widest, item[0])
		p.write(term + wrap(Clean(item[1]), p.width, len(term), len(term)) + "\n")
	}
}

// wrap breaks text, which starts after used cells of its line, into lines of at most limit cells, unless that is 0.
func wrap(text string, limit, used, indent int) string {
	if limit == 0 {
		return text
	}
	var wrapped strings.Builder
	// ansi.Wordwrap would also break at hyphens, and so inside flags.
	for i, word := range strings.Split(text, " ") {
		width := ansi.StringWidth(word)
		if i > 0 && used+1+width > limit {
			wrapped.WriteString("\n" + strings.Repeat(" ", indent))
			used = indent
		} else if i > 0 {
			wrapped.WriteByte(' ')
			used++
		}
		wrapped.WriteString(word)
		used += width
	}
	return wrapped.String()
}

func (p *Printer) sprintf(format string, args ...any) string {
	cleaned := make([]any, len(args))
	for i, arg := range args {
		cleaned[i] = p.clean(arg)
	}
	return fmt.Sprintf(format, cleaned...)
}

func (p *Printer) clean(arg any) any {
	switch arg := arg.(type) {
	case Styled:
		return p.paint(arg.style, Clean(arg.text))
	case string:
		return Clean(arg)
	case error:
		return Clean(arg.Error())
	case fmt.Stringer:
		return Clean(arg.String())
	}
	return arg
}

func (p *Printer) write(text string) {
	if _, err := io.WriteString(p.w, text); p.err == nil {
		p.err = err
	}
}
