package cli

import (
	"context"
	"sync"
	"time"

	"github.com/pounce-gp/pounce/engine"
)

// promptly is how long an interrupted run may take to end before its best is printed ahead of the summary.
const promptly = 300 * time.Millisecond

// A watch keeps the user informed while a run goes on.
type watch struct {
	experiment *engine.Experiment
	draw       func(engine.Progress)

	mutex  sync.Mutex
	line   *statusLine
	latest engine.Progress
	quiet  bool // the progress line is gone for good
}

// newWatch shows progress until stop is called. The context is that of signals.
func newWatch(ctx context.Context, e *engine.Experiment) *watch {
	w := &watch{experiment: e, line: newStatusLine()}
	w.draw = w.line.follow(e)
	context.AfterFunc(ctx, func() { time.AfterFunc(promptly, w.printBest) })
	return w
}

func (w *watch) observe(p engine.Progress) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.latest = p; !w.quiet {
		w.draw(p)
	}
}

func (w *watch) notice(format string, args ...any) {
	w.line.clear()
	notice(format, args...)
}

func (w *watch) printBest() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.quiet {
		return
	}
	w.quiet = true
	w.line.clear()
	if grammar, err := w.experiment.Grammar(); err == nil && w.latest.Program != nil {
		notice("the best so far, with %s %.6g:\n%s", w.experiment.Measures.FitnessName(), w.latest.Train.Fitness, grammar.Format(w.latest.Program))
	}
	notice("finishing the generation and saving; a second Ctrl-C exits at once, and keeps the last checkpoint")
}

func (w *watch) stop() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !w.quiet {
		w.quiet = true
		w.line.clear()
	}
}
