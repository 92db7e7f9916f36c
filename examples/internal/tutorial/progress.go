package tutorial

import (
	"fmt"
	"time"

	"github.com/perceptron/perceptron/internal/console"
)

const reports = 10

// Progress shows a bar on a terminal, and prints the mean loss after each tenth of the steps.
type Progress struct {
	log         *console.Printer
	bar         *console.Bar
	start       time.Time
	done, steps int
	// The losses since the last line.
	sum   float64
	count int
}

// Progress starts the display for that many steps. Close it after use.
func (r Run) Progress(steps int) *Progress {
	log := console.New(r.Log)
	return &Progress{log: log, bar: log.Bar("Training"), start: time.Now(), steps: steps}
}

// Step records a step's loss.
func (p *Progress) Step(loss float64) {
	p.done, p.count, p.sum = p.done+1, p.count+1, p.sum+loss
	mean := p.sum / float64(p.count)
	p.bar.Set(float64(p.done)/float64(p.steps), fmt.Sprintf("loss %.3f", mean))
	if p.done*reports/p.steps > (p.done-1)*reports/p.steps {
		p.bar.Close()
		p.log.Printf("step %s of %s: loss %.3f, %s\n", console.Count(p.done), console.Count(p.steps), mean, console.Duration(time.Since(p.start)))
		p.bar, p.sum, p.count = p.log.Bar("Training"), 0, 0
	}
}

// Close removes the bar.
func (p *Progress) Close() { p.bar.Close() }
