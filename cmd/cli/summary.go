package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/pounce-gp/pounce/engine"
)

// A summary is text for people, built up and then printed at once.
type summary struct{ strings.Builder }

func (s *summary) line(format string, args ...any) {
	s.WriteString(inert(fmt.Sprintf(format, args...)) + "\n")
}

// row adds a line with a label in the margin.
func (s *summary) row(label, format string, args ...any) {
	s.line("  %-10s%s", label, fmt.Sprintf(format, args...))
}

// headline says how the run ended.
func (s *summary) headline(e *engine.Experiment, r *engine.Result) {
	generations := counted(int64(r.Generations), "generation")
	ending := map[engine.Stop]string{
		engine.AllGenerations: "ran all " + generations,
		engine.OutOfTime:      "time was up after " + generations,
		engine.Solved:         "solved in " + generations,
		engine.Converged:      "converged after " + generations,
		engine.OutOfMemory:    "out of memory after " + generations,
		engine.Interrupted:    "interrupted after " + generations,
	}[r.Stop]
	s.line("%s, seed %d: %s, %s", e.Name, e.Settings.Seed, cmp.Or(ending, "stopped after "+generations), r.Elapsed.Round(10*time.Millisecond))
}

// effort adds the rows on the work done, and on what did it.
func (s *summary) effort(r *engine.Result) {
	s.row("Work", "%s of %.0f nodes on average, %s a second",
		counted(r.Individuals, "individual"), float64(r.Nodes)/float64(r.Individuals), brief(float64(r.Individuals)/r.Elapsed.Seconds()))
	u := r.Usage
	var shares []string
	for _, b := range []struct {
		name       engine.Backend
		executions int64
	}{{engine.JIT, u.JIT}, {engine.Plugin, u.Plugin}, {engine.VM, u.VM}} {
		if b.executions > 0 {
			shares = append(shares, fmt.Sprintf("%s %s", b.name, percent(b.executions, u.JIT+u.Plugin+u.VM)))
		}
	}
	spared := ""
	if u.Spared > 0 {
		spared = fmt.Sprintf("; the cache spared %s of the nodes", percent(min(u.Spared, r.Nodes), r.Nodes))
	}
	s.row("Ran on", "%s%s", strings.Join(shares, ", "), spared)
	if r.Digest != "" {
		s.row("Digest", "%s", r.Digest)
	}
}

// noticeBackend says why the fastest back end was not used, if it was not.
func noticeBackend(u engine.Usage) {
	switch {
	case u.NoJIT != nil && u.JIT > 0:
		notice("the jit was used only in part: %v", u.NoJIT)
	case u.NoJIT != nil:
		notice("the jit was not used: %v", u.NoJIT)
	}
	if u.NoPlugin != nil {
		notice("plugins would have been faster, but were not used: %v", u.NoPlugin)
	}
}
