package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/pounce-gp/pounce/engine"
)

const (
	redrawEvery = 100 * time.Millisecond
	barSteps    = 1000
	barWidth    = 10
	// barColumns is what the bar and its percentage take of the line.
	barColumns = barWidth + 10
)

func canRedraw() bool { return isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb" }

// A statusLine is a bar and some text, kept up to date on a terminal that can redraw it. Elsewhere it shows nothing.
type statusLine struct {
	bar   *progressbar.ProgressBar
	drawn time.Time
}

func newStatusLine() *statusLine {
	return &statusLine{bar: progressbar.NewOptions(barSteps,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(canRedraw()),
		progressbar.OptionSetWidth(barWidth), progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionUseANSICodes(true),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
	)}
}

// show sets the share that is done, and the text, which is cut so that the line cannot wrap.
func (l *statusLine) show(done float64, text string) {
	if columns, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && columns > 0 {
		text = fmt.Sprintf("%.*s", max(0, columns-barColumns), text)
	}
	l.drawn = time.Now()
	l.bar.Describe(inert(text))
	_ = l.bar.Set(min(int(done*barSteps), barSteps-1)) // a run goes on without its progress line
}

func (l *statusLine) clear() {
	if canRedraw() {
		_ = l.bar.Clear() // as in show
	}
}

// follow returns an observer that shows a run's progress.
func (l *statusLine) follow(e *engine.Experiment) func(engine.Progress) {
	l.show(0, "starting")
	start, first := time.Now(), 0
	return func(p engine.Progress) {
		if first == 0 {
			first = p.Generations // a resumed run does not begin at 1
		} else if time.Since(l.drawn) < redrawEvery {
			return
		}
		s, elapsed, made := &e.Settings, time.Since(start).Seconds(), float64(p.Generations-first+1)
		done := float64(p.Generations) / float64(s.Generations)
		left := elapsed / made * float64(s.Generations-p.Generations)
		if limit := s.Time.Seconds(); limit > 0 {
			done, left = max(done, elapsed/limit), max(0, min(left, limit-elapsed))
		}
		l.show(done, fmt.Sprintf("gen %d  best %.4g  size %.0f  %s ind/s  %s left",
			p.Generations, p.Train.Fitness, p.MeanSize, brief(made*float64(s.Population)/elapsed), roughly(left)))
	}
}
