package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/pounce-gp/pounce/engine"
)

// A summary is text for people, built up and then printed at once.
type summary struct{ strings.Builder }

func (s *summary) line(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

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

func fitnessName(m *engine.Measures) string { return cmp.Or(m.Fitness, "fitness") }

// describe words a score on a number of cases.
func describe(m *engine.Measures, s engine.Score, cases int) string {
	text := fmt.Sprintf("%s %.6g", fitnessName(m), s.Fitness)
	if m.Extra != "" {
		text += fmt.Sprintf(", %s %.4g", m.Extra, s.Extra)
	}
	if m.Hits != "" {
		text = fmt.Sprintf("%s %s of %s, %s", m.Hits, humanize.Comma(int64(s.Hits)), humanize.Comma(int64(cases)), text)
	}
	return text
}

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}

// brief gives a rate as 950, 12.3k or 1.23M.
func brief(x float64) string {
	scaled, prefix := humanize.ComputeSI(x)
	if x < 1 {
		scaled, prefix = x, ""
	}
	if scaled >= 100 {
		return fmt.Sprintf("%.0f%s", scaled, prefix)
	}
	return fmt.Sprintf("%.3g%s", scaled, prefix)
}

func percent(part, whole int64) string {
	share := 100 * float64(part) / float64(whole)
	if share < 0.1 {
		return "under 0.1%"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", share), ".0") + "%"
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
