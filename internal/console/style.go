package console

import "github.com/charmbracelet/x/ansi"

// Styled is text that a [Printer] shows in a style, as an argument for %s.
type Styled struct {
	text  string
	style ansi.Style
}

// Bold is for headings and the figure that matters most.
func Bold(text string) Styled { return Styled{text, ansi.Style{}.Bold()} }

// Faint is for what a reader may skip.
func Faint(text string) Styled { return Styled{text, ansi.Style{}.Faint()} }

// Yellow is for warnings.
func Yellow(text string) Styled {
	return Styled{text, ansi.Style{}.Bold().ForegroundColor(ansi.Yellow)}
}

// Red is for errors.
func Red(text string) Styled { return Styled{text, ansi.Style{}.Bold().ForegroundColor(ansi.Red)} }

func (p *Printer) paint(style ansi.Style, text string) string {
	if !p.styled || text == "" {
		return text
	}
	return style.Styled(text)
}
