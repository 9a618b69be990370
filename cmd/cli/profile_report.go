package cli

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/pounce-gp/pounce/bench/profile"
	"github.com/pounce-gp/pounce/engine"
)

const (
	shareWidth     = 30
	listedBranches = 8
	// fewSamples is the CPU time below which the phases rest on under a hundred samples.
	fewSamples = time.Second
)

func bar(share float64) string {
	return strings.TrimRight(fmt.Sprintf("%5.1f%%  %s", 100*share, strings.Repeat("█", int(share*shareWidth+0.5))), " ")
}

func (p *profiler) describe() *summary {
	s, e, r := new(summary), p.experiment, p.report
	s.headline(e, r.Result)
	s.effort(r.Result)
	s.row("Because", "%s", reasonForBackend(e.Settings.Backend, r.Usage))
	if l := r.Lanes; l != nil {
		s.row("Lanes", "%.0f%% have a case, and %.0f%% an episode that is not over", 100*l.Filled, 100*l.Busy)
		s.row("Code", "%.0f operations a program; programs are %.0f%% of those run, the world's step the rest", l.ProgramOperations, 100*l.ProgramShare)
	}
	s.phases(r.Phases)
	if r.Programs == 0 {
		return s
	}
	s.line("\nEstimated from %s of the last generation, as bred, on %s\n", counted(int64(r.Programs), "program"), counted(int64(r.Cases), "case"))
	s.line("  %-22s %14s  %6s", "Primitive", "Executions", "Cost")
	for _, primitive := range r.Primitives {
		s.line("  %-22s %14s  %s", clip(primitive.Name, 22), humanize.Comma(primitive.Executions), bar(primitive.Share))
	}
	s.line("\n  %6s %7s  %s", "Cost", "Copies", "Hottest subtrees")
	for _, subtree := range r.Subtrees {
		s.line("  %5.1f%% %7s  %s", 100*subtree.Share, humanize.Comma(subtree.Copies), clip(subtree.Text, lineWidth-18))
	}
	s.unreached(r)
	return s
}

func reasonForBackend(asked engine.Backend, u engine.Usage) string {
	switch {
	case asked != engine.Auto:
		return "the setting backend is " + string(asked)
	case u.NoJIT == nil && u.VM+u.Plugin == 0:
		return "the domain is lifted"
	case u.NoJIT == nil:
		return "the domain is lifted; the VM ran timing trials, spot checks and any case that the jit could not finish"
	case u.Plugin > 0:
		return fmt.Sprintf("some programs ran long enough to repay a build; not the jit: %v", u.NoJIT)
	case u.NoPlugin != nil:
		return fmt.Sprintf("not the jit: %v; no plugins: %v", u.NoJIT, u.NoPlugin)
	}
	return fmt.Sprintf("no program ran long enough to repay a plugin's build; not the jit: %v", u.NoJIT)
}

func (s *summary) phases(phases []profile.Phase) {
	var total time.Duration
	for _, phase := range phases {
		total += phase.Time
	}
	s.line("\nWhere %s of CPU time went\n", total)
	for _, phase := range phases {
		s.line("  %-28s %8s  %s", phase.Name, phase.Time, bar(float64(phase.Time)/float64(total)))
	}
	if total < fewSamples {
		s.line("  (one sample is 10ms: run for longer to get sound shares)")
	}
}

func (s *summary) unreached(r *profile.Report) {
	if r.BestCases == 0 {
		return
	}
	dead := 0
	for _, branch := range r.Unreached {
		dead += branch.Size
	}
	s.line("\nOn %s, %d of the best program's %d nodes are never reached", counted(int64(r.BestCases), "case"), dead, r.Size)
	for i, branch := range r.Unreached[:min(len(r.Unreached), listedBranches)] {
		place := fmt.Sprintf("all of tree %d", branch.Tree)
		if branch.Parent != "" {
			place = fmt.Sprintf("tree %d, argument %d of %s", branch.Tree, branch.Argument+1, branch.Parent)
		}
		if i == 0 {
			s.line("")
		}
		s.line("  %s", clip(fmt.Sprintf("%4d  %s: %s", branch.Size, place, branch.Text), lineWidth-2))
	}
	if more := len(r.Unreached) - listedBranches; more > 0 {
		s.line("  and %d smaller", more)
	}
}

func (p *profiler) addTo(o *object) {
	r := p.report
	var phases object
	for _, phase := range r.Phases {
		phases.number(phase.Name, phase.Time.Seconds())
	}
	o.raw("phases", phases.bytes())
	o.text("because", reasonForBackend(p.experiment.Settings.Backend, r.Usage))
	if r.Lanes != nil {
		o.number("lanes_filled", r.Lanes.Filled)
		o.number("lanes_busy", r.Lanes.Busy)
	}
	o.raw("primitives", arrayOf(r.Primitives, func(o *object, primitive profile.Primitive) {
		o.text("name", primitive.Name)
		o.integer("executions", primitive.Executions)
		o.number("cost", primitive.Share)
	}))
	o.raw("subtrees", arrayOf(r.Subtrees, func(o *object, subtree profile.Subtree) {
		o.text("text", subtree.Text)
		o.integer("copies", subtree.Copies)
		o.number("cost", subtree.Share)
	}))
	o.raw("unreached", arrayOf(r.Unreached, func(o *object, branch profile.Branch) {
		o.integer("tree", int64(branch.Tree))
		o.integer("size", int64(branch.Size))
		o.text("text", branch.Text)
	}))
}

func arrayOf[T any](elements []T, fill func(*object, T)) []byte {
	objects := make([][]byte, len(elements))
	for i, element := range elements {
		var o object
		fill(&o, element)
		objects[i] = o.bytes()
	}
	return fmt.Appendf(nil, "[%s]", bytes.Join(objects, []byte(",")))
}
