package term

import (
	"cmp"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
)

const (
	progressDelay = 400 * time.Millisecond // quicker work shows no bar
	progressTick  = 100 * time.Millisecond
	progressSteps = 100_000
)

// A Progress shows how far long work has come. Its methods may be called from
// any goroutine, and Add and Set are cheap.
type Progress struct {
	done atomic.Int64
	stop func()
}

// StartProgress starts a bar that is full at total, or a spinner if total is 0.
// It draws on w only if s is a terminal, and only once the work proves long.
// The caller must call Stop before it prints anything else.
func StartProgress(w io.Writer, s Screen, label string, total int64) *Progress {
	p := &Progress{stop: func() {}}
	if !s.Terminal {
		return p
	}
	quit, gone := make(chan struct{}), make(chan struct{})
	p.stop = sync.OnceFunc(func() {
		close(quit)
		<-gone
	})
	go func() {
		defer close(gone)
		select {
		case <-time.After(progressDelay):
			p.draw(w, s, label, total, quit)
		case <-quit:
		}
	}()
	return p
}

// Add records n more units of work as done.
func (p *Progress) Add(n int64) { p.done.Add(n) }

// Set records the units of work done so far.
func (p *Progress) Set(n int64) { p.done.Store(n) }

// Write counts bytes as units of work.
func (p *Progress) Write(data []byte) (int, error) {
	p.Add(int64(len(data)))
	return len(data), nil
}

// Stop erases the bar. Further calls do nothing, nor does one on a nil Progress.
func (p *Progress) Stop() {
	if p != nil {
		p.stop()
	}
}

// draw keeps the bar up to date until quit is closed. A bar that cannot be
// written is no reason to fail the work, so errors are dropped.
func (p *Progress) draw(w io.Writer, s Screen, label string, total int64, quit <-chan struct{}) {
	steps := int64(progressSteps)
	if total == 0 {
		steps = -1
	}
	width := 30
	if s.Width > 0 {
		width = max(1, min(width, s.Width-len(label)-len(Count(total))-32))
	}
	bar := progressbar.NewOptions64(steps,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetDescription(Clean(label)),
		progressbar.OptionSetWidth(width),
		progressbar.OptionSetSpinnerChangeInterval(0),
	)
	// The bar's own Clear would leave the ^C that a terminal echoes after it.
	defer fmt.Fprintf(w, "\r%*s\r", cmp.Or(s.Width, 80)-1, "")
	_ = bar.RenderBlank()

	ticker := time.NewTicker(progressTick)
	defer ticker.Stop()
	for {
		if total == 0 {
			_ = bar.Add(1)
		} else {
			// The bar stays one step short, as a full one stops drawing.
			done := p.done.Load()
			_ = bar.Set64(min(steps-1, int64(float64(done)/float64(total)*progressSteps)))
			// Set64 draws only at whole percents, which can be minutes apart.
			bar.Describe(Clean(label) + " " + Count(done))
		}
		select {
		case <-ticker.C:
		case <-quit:
			return
		}
	}
}
