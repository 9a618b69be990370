package profile

import (
	"slices"
	"strings"
	"time"

	stacks "github.com/google/pprof/profile"
)

// A Phase is a kind of work, and the CPU time that went into it.
type Phase struct {
	Name string
	Time time.Duration
}

// machineCode is the phase, and the function in a CPU profile, of all that the jit compiled.
const machineCode = "machine code"

// A phaseRule claims the samples in some functions, and in whatever they call that no rule claims.
type phaseRule struct {
	name      string
	functions []string // parts of their names
	files     []string // parts of their paths within the module
}

// phaseRules is in the order of the report. The first that matches a frame wins.
var phaseRules = []phaseRule{
	{name: "creating", functions: []string{").Create", ").create"}},
	{name: "selecting", files: []string{
		"engine/selection.go", "engine/tournament.go", "engine/nsga.go", "engine/lexicase.go",
		"engine/internal/lexicase/", "engine/internal/pareto/", "engine/internal/radix/",
	}},
	{name: "breeding", files: []string{"engine/breed.go", "engine/generational.go", "engine/steady.go"}},
	{name: "tuning constants", functions: []string{").Improve"}},
	{name: "simplifying", files: []string{"codegen/internal/expand/", "codegen/simplify/"}},
	{
		name: "compiling", functions: []string{"jit.(*programs).compile", "jit.(*programs).add", "jit.(*machine).build"},
		files: []string{
			"codegen/internal/regalloc/", "codegen/internal/x86/", "codegen/jit/tailor.go", "codegen/vm/linker.go",
			"codegen/block/plan.go", "codegen/block/fuse.go", "codegen/internal/kernels/weave.go",
			"codegen/emit/", "codegen/plugins/",
		},
	},
	{name: machineCode, functions: []string{machineCode, "native.enter"}},
	{name: "programs on the VM", functions: []string{"pounceMachine).execute", "pounceMachine).run"}},
	{name: "the world's step on the VM", functions: []string{"pounceMachine).enter", "pounceMachine).Play"}},
	{name: "plugins", functions: []string{"PouncePlay"}},
	{name: "cache", files: []string{"codegen/jit/programs.go", "codegen/jit/ledger.go", "engine/internal/scorecache/", "bytecode/dag/", "codegen/block/cache.go"}},
	{name: "cases and scores", files: []string{"engine/play", "engine/tally.go", "engine/sample.go", "codegen/block/"}},
	{name: "statistics", files: []string{"engine/worker.go", "engine/brood.go", "engine/digest.go", "engine/front.go", "engine/generation.go"}},
	{name: "checkpoints and history", functions: []string{"compress/zstd"}, files: []string{"engine/save.go", "engine/births.go", "engine/history/", "cmd/internal/runfolder/"}},
	{name: "waiting for workers", files: []string{"engine/internal/gang/"}},
	{name: "garbage collection", functions: []string{"runtime.gcBgMarkWorker", "runtime.bgsweep", "runtime.gcAssistAlloc"}},
	{name: "other"},
}

func (r *phaseRule) claims(f *stacks.Function) bool {
	return slices.ContainsFunc(r.functions, func(part string) bool { return strings.Contains(f.Name, part) }) ||
		slices.ContainsFunc(r.files, func(part string) bool { return strings.Contains(f.Filename, "/"+part) })
}

// nameMachineCode renames what Go calls code that it did not compile.
func nameMachineCode(p *stacks.Profile) {
	for _, f := range p.Function {
		if f.Name == "runtime._ExternalCode" {
			f.Name, f.SystemName = "pounce: "+machineCode, "pounce: "+machineCode
		}
	}
}

func phasesOf(p *stacks.Profile) []Phase {
	phases := make([]Phase, len(phaseRules))
	for i, rule := range phaseRules {
		phases[i].Name = rule.name
	}
	for _, sample := range p.Sample {
		phases[ruleOf(sample)].Time += time.Duration(sample.Value[len(sample.Value)-1])
	}
	return slices.DeleteFunc(phases, func(p Phase) bool { return p.Time == 0 })
}

// ruleOf goes outwards from the sampled function until a rule claims a frame.
func ruleOf(sample *stacks.Sample) int {
	for _, location := range sample.Location {
		for _, line := range location.Line {
			if i := slices.IndexFunc(phaseRules, func(r phaseRule) bool { return r.claims(line.Function) }); i >= 0 {
				return i
			}
		}
	}
	return len(phaseRules) - 1
}
