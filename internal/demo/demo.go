// Package demo shows the perceptron's mathematics at work. Every number and picture comes from running the algorithms.
package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/perceptron/perceptron/internal/chart"
)

// A Topic is one demonstration.
type Topic struct {
	Name, Summary string
	run           func(ctx context.Context, s *Show, random *rand.Rand) error
}

// Topics lists the demonstrations, in the order in which a course would take them.
func Topics() []Topic {
	return []Topic{
		{"logic", "Gates and an adder from threshold units", logic},
		{"convergence", "The boundary moves, and Novikoff's bound says how often it can", convergence},
		{"cycling", "Where no line parts the classes, the weights go round", cycling},
		{"xor", "Why no perceptron computes XOR, and how a hidden layer does", xor},
		{"approximation", "One hidden layer fits a curve better as it gets wider", approximation},
		{"backprop", "The chain rule on a graph of + − × ÷, and then on a network", backprop},
		{"mark1", "Rosenblatt's image machine reads noisy letters", mark1},
	}
}

// A Show is what a demonstration found.
type Show struct {
	text strings.Builder
	// Facts holds the main numbers of the text, for a program to read.
	Facts map[string]any
	// Frames are an animation. The last is also the still picture.
	Frames []chart.Figure
}

// Run computes the demonstration. The seed chooses its data and starting weights.
func (t Topic) Run(ctx context.Context, seed uint64) (*Show, error) {
	s := &Show{Facts: map[string]any{"topic": t.Name}}
	return s, t.run(ctx, s, rand.New(rand.NewPCG(seed, 0)))
}

// Text returns the explanation, with its pictures for a terminal.
func (s *Show) Text() string { return strings.TrimRight(s.text.String(), "\n") + "\n" }

// say adds a paragraph.
func (s *Show) say(format string, args ...any) {
	const width = 78
	column := 0
	for word := range strings.SplitSeq(fmt.Sprintf(format, args...), " ") {
		length := len([]rune(word))
		if column > 0 && column+1+length > width {
			s.text.WriteByte('\n')
			column = 0
		} else if column > 0 {
			s.text.WriteByte(' ')
			column++
		}
		s.text.WriteString(word)
		column += length
	}
	s.text.WriteString("\n\n")
}

// show adds lines as they are.
func (s *Show) show(block string) { s.text.WriteString(strings.TrimRight(block, "\n") + "\n\n") }

func (s *Show) plot(c chart.Chart) { s.show(c.Text(56, 14)) }

// table adds rows of cells, aligned to the right.
func (s *Show) table(rows ...[]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len([]rune(cell)))
		}
	}
	for _, row := range rows {
		for i, cell := range row {
			fmt.Fprintf(&s.text, "  %*s", widths[i], cell)
		}
		s.text.WriteByte('\n')
	}
	s.text.WriteByte('\n')
}

// cells formats a row of a table, whose cells are parted by "|".
func cells(format string, args ...any) []string {
	return strings.Split(fmt.Sprintf(format, args...), "|")
}

func (s *Show) frame(panels ...chart.Panel) {
	s.Frames = append(s.Frames, chart.Figure{Panels: panels})
}

// mostFrames keeps an animation quick to draw.
const mostFrames = 36

// moments returns up to mostFrames numbers that spread from 0 to last.
func moments(last int) []int {
	picked := []int{0}
	for i, steps := 1, min(last, mostFrames-1); i <= steps; i++ {
		picked = append(picked, i*last/steps)
	}
	return picked
}
