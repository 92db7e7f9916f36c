package console

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

// A Bar shows how much of a job is done, and the time left. It appears only on a terminal, and only if the job lasts
// long enough to read it. Any goroutine may use it.
type Bar struct {
	printer *Printer
	label   string
	start   time.Time

	mutex    sync.Mutex
	closed   bool
	due      bool // a timer will show it
	steps    int64
	progress *mpb.Progress
	bar      *mpb.Bar

	// The goroutine that draws reads this, under a lock of its own, since Close waits for that goroutine.
	status struct {
		sync.Mutex
		text string
	}
}

const (
	barDelay = 300 * time.Millisecond
	barSteps = 1 << 20
)

// Bar starts a bar. Close it before anything else is printed.
func (p *Printer) Bar(label string) *Bar {
	file, _ := p.w.(*os.File)
	return &Bar{printer: p, label: label, start: time.Now(), closed: p.width == 0 || !understandsEscapes(file)}
}

// Set reports the share that is done, from 0 to 1, and a few words on the present state.
func (b *Bar) Set(done float64, state string) {
	b.update(done, fmt.Sprintf("%3.0f%%  %s  %s", 100*done, timeLeft(done, time.Since(b.start)), Clean(state)))
}

// Say is Set for a job of unknown length, which shows only its state.
func (b *Bar) Say(state string) { b.update(-1, Clean(state)) }

func (b *Bar) update(done float64, text string) {
	b.status.Lock()
	b.status.text = text
	b.status.Unlock()

	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.steps = int64(min(max(done, 0)*barSteps, barSteps-1)) // a full bar would stay on the screen
	switch {
	case b.closed:
	case b.bar != nil:
		b.bar.SetCurrent(b.steps)
	case !b.due:
		b.due = true
		time.AfterFunc(barDelay-time.Since(b.start), func() { b.show(done >= 0) })
	}
}

func (b *Bar) show(measured bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.closed {
		return
	}
	status := decor.Any(func(decor.Statistics) string {
		b.status.Lock()
		defer b.status.Unlock()
		return b.status.text
	})
	b.progress = mpb.New(mpb.WithOutput(b.printer.w))
	var style mpb.BarFillerBuilder = mpb.SpinnerStyle()
	width := 1
	if measured {
		style, width = mpb.BarStyle().Lbound("").Filler("█").Tip("█").Padding("░").Rbound(""), 20
	}
	b.bar = b.progress.New(barSteps, style, mpb.BarWidth(width), mpb.PrependDecorators(decor.Name(b.label)), mpb.AppendDecorators(status))
	b.bar.SetCurrent(b.steps)
}

func timeLeft(done float64, elapsed time.Duration) string {
	if done < 1e-6 {
		return "starting"
	}
	seconds := elapsed.Seconds() * (1 - done) / done
	return (time.Duration(min(seconds, 1e9)+1) * time.Second).String() + " left"
}

// Close removes the bar. It may be called twice.
func (b *Bar) Close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if !b.closed && b.bar != nil {
		b.bar.Abort(true)
		b.progress.Wait()
	}
	b.closed = true
}
