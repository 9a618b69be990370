package teams

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/jit"
	"github.com/pounce-gp/pounce/domains/fixtures/hash"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

var reference = domaintest.Reference[World, Player, int]{Step: (*World).Step, Primitives: domaintest.Primitives{
	"Some": 0, "Seen": Seen, "Next": Next, "Sub": Sub, "Rarely": Rarely, "Twice": Twice, "IfLess": IfLess,
}}

var clones = make([]int, agents)

func draw(cases []World, r *random.Stream) {
	for k := range cases {
		cases[k] = World{Rounds: int32(r.Below(4)), Total: r.Below(1000), Rule: int32(r.Below(200) / 199)}
		for i := range cases[k].Players {
			cases[k].Players[i] = Player{Seen: int32(r.Below(100)), Count: int32(r.Below(100))}
		}
	}
}

func experiment(team []int) *engine.Experiment {
	problem := &engine.Episodes[World, World]{Draw: draw, Start: func(w, c *World) { *w = *c }, Score: hash.Score[World, World]}
	return &engine.Experiment{Problem: problem, Team: team, Settings: engine.Defaults()}
}

func parse(t *testing.T, e *engine.Experiment, lines ...string) []bytecode.Program {
	t.Helper()
	programs, err := e.ReadPrograms(strings.NewReader(strings.Join(lines, "\n")))
	domaintest.Must(t, err)
	return programs
}

func needsJIT(t *testing.T) {
	if !slices.Contains(domaintest.Backends(), engine.JIT) {
		t.Skip("there is no jit here")
	}
}

func TestClonesShareVectors(t *testing.T) {
	for _, team := range [][]int{clones, {0, 1, 0, 1, 0, 2, 0, 1, 0}} {
		for _, cases := range []int{1, 2, 10, 20} {
			t.Run(fmt.Sprint(team, cases), func(t *testing.T) {
				e := experiment(team)
				tally := reference.Check(t, e, domaintest.RandomPrograms(t, e, 41, 4), e.DrawCases(cases, 1))
				if u := tally.Usage; tally.Panicked > 0 || len(domaintest.Backends()) > 1 && (u.JIT == 0 || u.VM == 0) {
					t.Errorf("the programs do not both finish in lanes and fault: %+v", tally)
				}
			})
		}
	}
}

func TestAProgramTooLargeLeavesItsNeighbours(t *testing.T) {
	needsJIT(t)
	e := experiment(clones)
	large := "(IfLess Seen -999 " + strings.Repeat("(Twice ", 20) + "Next" + strings.Repeat(")", 20) + " Next)"
	tally := reference.Check(t, e, parse(t, e, "Seen", "Next", large, "(Twice Seen)", "(Sub Seen Next)"), e.DrawCases(2, 1))
	if u := tally.Usage; u.VM == 0 || u.JIT < 2*u.VM {
		t.Errorf("just the large program should go to the VM: %+v", u)
	}
}

// A scorer returns each program's score on each of some cases, which are shared or its own.
type scorer func(cases int, shared bool) ([][]engine.Score, error)

// scorerOf keeps one evaluator, as a run does.
func scorerOf(t *testing.T, e *engine.Experiment, backend engine.Backend) scorer {
	grammar, err := e.Grammar()
	domaintest.Must(t, err)
	evaluator, err := e.Problem.NewEvaluator(engine.Setup{Grammar: grammar, Team: e.Team, Backend: backend, CacheBytes: 1 << 20})
	domaintest.Must(t, err)
	t.Cleanup(func() { domaintest.Must(t, evaluator.Close()) })
	programs := domaintest.RandomPrograms(t, e, 19, 3)
	return func(cases int, shared bool) ([][]engine.Score, error) {
		b := engine.Batch{Programs: programs, Count: cases, Scores: make([]engine.Score, len(programs))}
		for i := range programs {
			b.PerCase, b.Streams = append(b.PerCase, make([]engine.Score, cases)), append(b.Streams, random.New(uint64(i)))
		}
		if shared {
			b.Cases = e.DrawCases(cases, 1)
		}
		return b.PerCase, evaluator.Evaluate(t.Context(), &b)
	}
}

func matchesVM(t *testing.T, e *engine.Experiment, backend engine.Backend, counts ...int) {
	t.Helper()
	tested, vm := scorerOf(t, e, backend), scorerOf(t, e, engine.VM)
	for _, cases := range counts {
		for _, shared := range []bool{true, false} {
			want, vmErr := vm(cases, shared)
			got, err := tested(cases, shared)
			if domaintest.Must(t, errors.Join(vmErr, err)); !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("on %d cases, shared %t, %s gives\n%v, but the VM gives\n%v", cases, shared, backend, got, want)
			}
		}
	}
}

func TestTheNumberOfCasesMayChange(t *testing.T) {
	needsJIT(t)
	matchesVM(t, experiment(clones), engine.JIT, 1, 8, 3, 5, 2, 10, 16, 7, 21, 50, 4, 1)
}

// Every agent of a team takes room in the jit for each seat, whether the step calls it or not.
func TestTeamsThatOutgrowTheJIT(t *testing.T) {
	needsJIT(t)
	matchesVM(t, experiment(make([]int, 3000)), engine.JIT, 16, 2, 10)

	e := experiment(make([]int, 9000))
	matchesVM(t, e, engine.Auto, 2)
	if _, err := scorerOf(t, e, engine.JIT)(2, true); !errors.Is(err, engine.ErrNoJIT) {
		t.Errorf("the jit gives the error %v", err)
	}
}

func TestATeamThatLacksAnAgentFails(t *testing.T) {
	for _, backend := range domaintest.Backends() {
		for _, size := range []int{2, agents - 1} {
			if _, err := scorerOf(t, experiment(clones[:size]), backend)(2, true); err == nil || !strings.Contains(err.Error(), fmt.Sprintf("can run 9 agents, but the team has %d", size)) {
				t.Errorf("with %d agents, %s gives the error %.200v", size, backend, err)
			}
		}
	}
}

func TestPerfGetsOneNameForEachAddress(t *testing.T) {
	needsJIT(t)
	var names strings.Builder
	jit.NameCode(&names)
	defer jit.NameCode(nil)
	matchesVM(t, experiment(clones), engine.JIT, 16, 2)
	var end uint64
	for line := range strings.Lines(names.String()) {
		var from, size uint64
		if _, err := fmt.Sscanf(line, "%x %x", &from, &size); err != nil || from < end {
			t.Fatalf("the map is\n%s", &names)
		}
		end = from + size
	}
	if end == 0 {
		t.Error("nothing is named")
	}
}
