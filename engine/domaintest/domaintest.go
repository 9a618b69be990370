// Package domaintest holds the back ends to a domain's own Go. Its reference
// shares nothing with them: it walks a tree, and calls the functions as written.
package domaintest

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

// Backends returns the VM, and the jit if this machine can run it.
func Backends() []engine.Backend {
	if runtime.GOOS == "linux" && cpu.X86.HasAVX2 && runtime.GOARCH == "amd64" {
		return []engine.Backend{engine.VM, engine.JIT}
	}
	return []engine.Backend{engine.VM}
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Evaluate scores programs case by case on one back end.
func Evaluate(t testing.TB, e engine.Experiment, backend engine.Backend, programs []bytecode.Program, cases engine.Cases) (*engine.Evaluation, error) {
	e.Settings.Backend = backend
	return engine.Evaluate(t.Context(), &e, programs, cases, true)
}

// RandomPrograms returns ramped programs of at most a depth, which are the same every time.
func RandomPrograms(t testing.TB, e *engine.Experiment, count, depth int) []bytecode.Program {
	t.Helper()
	grammar, err := e.Grammar()
	Must(t, err)
	breeder, err := bytecode.NewBreeder(grammar, bytecode.Limits{Depth: depth, TreeSize: 200, ProgramSize: math.MaxInt32})
	Must(t, err)
	programs, r := make([]bytecode.Program, count), random.New(1)
	for i := range programs {
		for place := range grammar.Trees() {
			tree, _ := breeder.Create(nil, place, 0, bytecode.Ramped, depth, &r)
			programs[i] = append(programs[i], tree)
		}
	}
	return programs
}

// A Reference is a domain as it was written, with a world W, agents A and
// programs that return R.
type Reference[W, A, R any] struct {
	Primitives Primitives
	// Only one of these is set.
	Step    func(*W, func(int, *A) R) bool
	Fitness func(*W, func(int, *A) R) float64
	// Backends is those to be checked; nil is all that [Backends] returns.
	Backends []engine.Backend
}

// A Tally says what a check covered.
type Tally struct {
	Finished, Panicked int    // episodes of the reference
	Cause              string // of the last panic
	// Usage is the executions of the last back end, in the finished episodes.
	Usage engine.Usage
}

// Check requires every back end to give the reference's bits where that
// finishes an episode, and to fail for the same cause where it panics.
func (ref Reference[W, A, R]) Check(t *testing.T, e *engine.Experiment, programs []bytecode.Program, cases engine.Cases) Tally {
	t.Helper()
	grammar, err := e.Grammar()
	Must(t, err)
	if ref.Backends == nil {
		ref.Backends = Backends()
	}
	var judges []judge
	for _, backend := range ref.Backends {
		judges = append(judges, newJudge(t, e, grammar, backend))
	}
	var tally Tally
	together := batch{cases: cases} // the programs that finish every case
	for _, program := range programs {
		var finished []int
		var want []engine.Score
		play, panics := ref.player(e, grammar, program), 0
		for k := range cases.Len() {
			score, cause := play(cases, k)
			if cause == "" {
				finished, want = append(finished, k), append(want, score)
			} else if panics, tally.Cause = panics+1, cause; panics <= panicsChecked {
				checkPanic(t, judges, program, cases.Subset([]int{k}), cause, grammar.Format(program))
			}
		}
		tally.Finished, tally.Panicked = tally.Finished+len(finished), tally.Panicked+panics
		if panics == 0 {
			together.programs, together.want = append(together.programs, program), append(together.want, want)
		} else {
			checkScores(t, judges, grammar, batch{[]bytecode.Program{program}, cases.Subset(finished), [][]engine.Score{want}}, &tally)
		}
	}
	checkScores(t, judges, grammar, together, &tally)
	return tally
}

// A judge is one back end's evaluator. It is kept, as in a run, since starting the jit can cost more than many programs.
type judge struct {
	engine.Evaluator
	backend engine.Backend
}

func newJudge(t *testing.T, e *engine.Experiment, grammar *bytecode.Grammar, backend engine.Backend) judge {
	t.Helper()
	const cacheBytes = 16 << 20
	setup := engine.Setup{Grammar: grammar, Team: e.Team, Backend: backend, Cache: e.Settings.Cache, CacheBytes: cacheBytes}
	if len(e.Team) == 0 {
		setup.Team = []int{0}
	}
	evaluator, err := e.Problem.NewEvaluator(setup)
	Must(t, err)
	t.Cleanup(func() { Must(t, evaluator.Close()) })
	return judge{evaluator, backend}
}

// score returns each program's score on each case.
func (j judge) score(t *testing.T, programs []bytecode.Program, cases engine.Cases) ([][]engine.Score, error) {
	b := engine.Batch{Programs: programs, Cases: cases, Scores: make([]engine.Score, len(programs))}
	for range programs {
		b.PerCase = append(b.PerCase, make([]engine.Score, cases.Len()))
	}
	return b.PerCase, j.Evaluate(t.Context(), &b)
}

type batch struct {
	programs []bytecode.Program
	cases    engine.Cases
	want     [][]engine.Score
}

// panicsChecked bounds a program's panics that are tried, since each needs an evaluation of its own.
const panicsChecked = 3

func checkPanic(t *testing.T, judges []judge, program bytecode.Program, one engine.Cases, cause, text string) {
	t.Helper()
	for _, j := range judges {
		if _, err := j.score(t, []bytecode.Program{program}, one); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives the error %v, but Go panics with %q\nprogram: %s\ncase: %+v", j.backend, err, cause, text, one)
		}
	}
}

func checkScores(t *testing.T, judges []judge, grammar *bytecode.Grammar, b batch, tally *Tally) {
	t.Helper()
	if len(b.programs) == 0 || b.cases.Len() == 0 {
		return
	}
	var before, after engine.Usage
	for _, j := range judges {
		before = j.Usage()
		scores, err := j.score(t, b.programs, b.cases)
		if err != nil {
			t.Fatalf("%s: %v", j.backend, err)
		}
		for i, want := range b.want {
			for k, got := range scores[i] {
				if !got.Same(want[k]) {
					t.Fatalf("%s gives %v, but Go gives %v\nprogram: %s\ncase: %+v", j.backend, got, want[k], grammar.Format(b.programs[i]), b.cases.Subset([]int{k}))
				}
			}
		}
		after = j.Usage()
	}
	tally.Usage.VM += after.VM - before.VM
	tally.Usage.JIT += after.JIT - before.JIT
}

// A replayer is an [engine.Episodes] with any type of case.
type replayer[W any] interface {
	PlayWith(cases engine.Cases, position int, play func(*W)) engine.Score
}

// player returns a function that plays a case, and gives its score or the cause of its panic.
func (ref Reference[W, A, R]) player(e *engine.Experiment, grammar *bytecode.Grammar, program bytecode.Program) func(engine.Cases, int) (engine.Score, string) {
	problem, in := e.Problem.(replayer[W]), &interpreter{grammar: grammar, primitives: ref.Primitives}
	roots := []expression{in.member(grammar.Member(program, 0))}
	for agent, member := range e.Team {
		roots = append(roots[:agent], in.member(grammar.Member(program, member)))
	}
	run := func(agent int, a *A) R {
		in.agent = reflect.ValueOf(a)
		return roots[agent]().Interface().(R)
	}
	return func(cases engine.Cases, k int) (score engine.Score, cause string) {
		defer func() {
			if r := recover(); r != nil {
				cause = fmt.Sprint(r)
			}
		}()
		var fitness float64
		score = problem.PlayWith(cases, k, func(w *W) { fitness = ref.play(w, run) })
		if ref.Fitness != nil {
			score = engine.Score{Fitness: fitness}
		}
		return score, ""
	}
}

func (ref Reference[W, A, R]) play(w *W, run func(int, *A) R) (fitness float64) {
	if ref.Fitness != nil {
		return ref.Fitness(w, run)
	}
	for range engine.MaxSteps {
		if ref.Step(w, run) {
			return 0
		}
	}
	panic("an episode is not done")
}
