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
				ref.checkPanic(t, e, program, cases.Subset([]int{k}), cause, grammar.Format(program))
			}
		}
		tally.Finished, tally.Panicked = tally.Finished+len(finished), tally.Panicked+panics
		if panics == 0 {
			together.programs, together.want = append(together.programs, program), append(together.want, want)
		} else {
			ref.checkScores(t, e, grammar, batch{[]bytecode.Program{program}, cases.Subset(finished), [][]engine.Score{want}}, &tally)
		}
	}
	ref.checkScores(t, e, grammar, together, &tally)
	return tally
}

type batch struct {
	programs []bytecode.Program
	cases    engine.Cases
	want     [][]engine.Score
}

// panicsChecked bounds a program's panics that are tried, since each needs an evaluation of its own.
const panicsChecked = 3

func (ref Reference[W, A, R]) checkPanic(t *testing.T, e *engine.Experiment, program bytecode.Program, one engine.Cases, cause, text string) {
	t.Helper()
	for _, backend := range ref.Backends {
		if _, err := Evaluate(t, *e, backend, []bytecode.Program{program}, one); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives the error %v, but Go panics with %q\nprogram: %s\ncase: %+v", backend, err, cause, text, one)
		}
	}
}

func (ref Reference[W, A, R]) checkScores(t *testing.T, e *engine.Experiment, grammar *bytecode.Grammar, b batch, tally *Tally) {
	t.Helper()
	if len(b.programs) == 0 || b.cases.Len() == 0 {
		return
	}
	var usage engine.Usage
	for _, backend := range ref.Backends {
		result, err := Evaluate(t, *e, backend, b.programs, b.cases)
		if err != nil {
			t.Fatalf("%s: %v", backend, err)
		}
		for i, want := range b.want {
			for k, got := range result.PerCase[i] {
				if !got.Same(want[k]) {
					t.Fatalf("%s gives %v, but Go gives %v\nprogram: %s\ncase: %+v", backend, got, want[k], grammar.Format(b.programs[i]), b.cases.Subset([]int{k}))
				}
			}
		}
		usage = result.Usage
	}
	tally.Usage.VM += usage.VM
	tally.Usage.JIT += usage.JIT
}

// A replayer is an [engine.Episodes] with any type of case.
type replayer[W any] interface {
	Replay(cases engine.Cases, position int, play func(*W)) engine.Score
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
		score = problem.Replay(cases, k, func(w *W) { fitness = ref.play(w, run) })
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
