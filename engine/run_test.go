package engine_test

import (
	"context"
	"errors"
	"flag"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

// noisy makes the best on a sample differ from the best on all cases.
func noisy(text string, c int) engine.Score {
	return engine.Score{Fitness: float64((c/(1+len(text)) + strings.Count(text, "a")) % 100)}
}

func TestSamplingAndRescoring(t *testing.T) {
	e, p := recorded(noisy)
	s := &e.Settings
	s.Generations, s.Training, s.Sample, s.Testing = 30, 12, 4, 20
	result := p.run(t, t.Context(), e)
	training, seen, champion := p.rescored[0].cases, map[int]bool{}, p.rescored[0]
	for g, generation := range p.generations[:s.Generations] {
		sample, best := generation[0].cases, generation[0]
		for _, a := range generation {
			if !slices.Equal(a.cases, sample) {
				t.Fatalf("generation %d is scored on both %v and %v", g, sample, a.cases)
			}
			if p.mean(a).Fitness > p.mean(best).Fitness {
				best = a
			}
		}
		for i, c := range sample {
			if seen[c] = true; len(sample) != s.Sample || !slices.Contains(training, c) || slices.Contains(sample[:i], c) {
				t.Fatalf("%v is not a sample of %v", sample, training)
			}
		}
		again := asked{best.text, training}
		if !slices.ContainsFunc(p.rescored, func(a asked) bool { return a.text == best.text && slices.Equal(a.cases, training) }) {
			t.Fatalf("%s, the best of generation %d, is not scored on the training set", best.text, g)
		}
		if p.mean(again).Fitness > p.mean(champion).Fitness {
			champion = again
		}
	}
	if len(seen) != s.Training {
		t.Errorf("the samples cover %d of %d training cases", len(seen), s.Training)
	}
	test := asked{champion.text, e.TestCases().(engine.CaseList[int])}
	if result.Text != champion.text || result.Train != p.mean(champion) || !result.Tested || result.Test != p.mean(test) {
		t.Errorf("got %+v, want %s with %v and %v", result, champion.text, p.mean(champion), p.mean(test))
	}
	if len(test.cases) != s.Testing || slices.Contains(training, test.cases[0]) {
		t.Errorf("the generality test is %v, and the training set %v", test.cases, training)
	}
}

func TestCasesDrawnAnew(t *testing.T) {
	for shared, want := range map[bool]int{true: 2 * 3, false: 2 * 3 * 200} {
		e, p := recorded(noisy)
		e.Settings.Training, e.Settings.Sample, e.Settings.Shared = 0, 3, shared
		p.run(t, t.Context(), e)
		distinct := map[int]bool{}
		for _, a := range slices.Concat(p.generations...) {
			for _, c := range a.cases {
				distinct[c] = true
			}
		}
		if len(distinct) != want {
			t.Errorf("with shared %t two generations meet %d cases, want %d", shared, len(distinct), want)
		}
	}
}

func TestStopsWhenSolved(t *testing.T) {
	for stop, want := range map[bool]engine.Stop{true: engine.Solved, false: engine.AllGenerations} {
		e, p := recorded(func(text string, _ int) engine.Score {
			s := countsA(text, 0)
			s.Hits = min(1, int(s.Fitness)/20)
			return s
		})
		s := &e.Settings
		s.Generations, s.Training, s.Sample, s.StopWhenSolved, s.MaxDepth = 25, 9, 2, stop, 6
		var hits []int
		result := p.run(t, t.Context(), e, engine.Observe(func(p engine.Progress) { hits = append(hits, p.Train.Hits) }))
		generations := s.Generations
		if stop {
			generations = 1 + slices.Index(hits, s.Training)
		}
		if result.Stop != want || result.Generations != generations || len(hits) != generations {
			t.Errorf("the run ends with %q after %d generations with the hits %v", result.Stop, result.Generations, hits)
		}
	}
}

// mustReplay requires a run that was cut short to equal one that was asked for as many generations.
func mustReplay(t *testing.T, got *engine.Result, stop engine.Stop, generations int) {
	t.Helper()
	e, p := recorded(countsA)
	e.Settings.Generations = generations
	if want := p.run(t, t.Context(), e); got.Stop != stop || got.Generations != generations || got.Digest != want.Digest || got.Text != want.Text {
		t.Errorf("got %+v\nwant %q and otherwise %+v", got, stop, want)
	}
}

func TestStopsOnTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, p := recorded(func(text string, c int) engine.Score {
			time.Sleep(time.Second)
			return countsA(text, c)
		})
		e.Settings.Generations, e.Settings.Time = 100, 700*time.Second
		mustReplay(t, p.run(t, t.Context(), e), engine.OutOfTime, 3)
	})
}

func TestTheShortestTimeGivesAGenerationOrSaysWhyNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pause := time.Millisecond
		e, p := recorded(func(text string, c int) engine.Score {
			time.Sleep(pause)
			return countsA(text, c)
		})
		e.Settings.Time = time.Nanosecond
		mustReplay(t, p.run(t, t.Context(), e), engine.OutOfTime, 1)
		pause = time.Second
		if _, err := engine.Run(t.Context(), e); err == nil || !strings.Contains(err.Error(), "allow more time") {
			t.Errorf("got %v", err)
		}
	})
}

func TestCancellingGivesTheBestSoFar(t *testing.T) {
	cancelledAfter := func(programs int) *engine.Result {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		e, p := recorded(func(text string, c int) engine.Score {
			if programs--; programs == 0 {
				cancel()
			}
			return countsA(text, c)
		})
		e.Settings.Generations = 100
		return p.run(t, ctx, e)
	}
	mustReplay(t, cancelledAfter(500), engine.Interrupted, 2)
	if r := cancelledAfter(150); r.Stop != engine.Interrupted || r.Generations != 0 || r.Train != countsA(r.Text, 0) || r.Train.Fitness == 0 {
		t.Errorf("within the first generation, got %+v", r)
	}
}

func TestBadExperiments(t *testing.T) {
	for want, spoil := range map[string]func(*engine.Experiment){
		`population cannot be "0"`:   func(e *engine.Experiment) { e.Settings.Population = 0 },
		`generations cannot be "-1"`: func(e *engine.Experiment) { e.Settings.Generations = -1 },
		`mutation cannot be "NaN"`:   func(e *engine.Experiment) { e.Settings.Mutation = math.NaN() },
		`backend cannot be "gpu"`:    func(e *engine.Experiment) { e.Settings.Backend = "gpu" },
		"more than 100%":             func(e *engine.Experiment) { e.Settings.Mutation, e.Settings.Reproduction = 60, 60 },
		"elites (201)":               func(e *engine.Experiment) { e.Settings.Elites = 201 },
		"cannot both be 0":           func(e *engine.Experiment) { e.Settings.Training = 0 },
		"need a case at least":       func(e *engine.Experiment) { e.TrainingCases = engine.CaseList[int]{} },
		"panicked: no cases": func(e *engine.Experiment) {
			e.DrawTraining = func(int, *random.Stream) engine.Cases { panic("no cases") }
		},
		"panicked: runtime error": func(e *engine.Experiment) {
			e.NewVariator = func(*bytecode.Grammar, *bytecode.Breeder) engine.Variator { return struct{ engine.Variator }{} }
		},
		"has no problem":                func(e *engine.Experiment) { e.Problem = nil },
		"without a gap":                 func(e *engine.Experiment) { e.Team = []int{0, 2} },
		"type T has no terminal":        func(e *engine.Experiment) { e.Trees = []bytecode.TreeSpec{{Primitives: []string{"f"}}} },
		"needs 3 nodes":                 func(e *engine.Experiment) { e.Team, e.Settings.MaxTotal = []int{0, 1, 2}, 2 },
		"seed program 2: column 5":      func(e *engine.Experiment) { e.Seeds = []string{"a", "(f a)"} },
		"seed program 1: tree 1 has":    func(e *engine.Experiment) { e.Seeds, e.Settings.MaxDepth = []string{"(f a a)"}, 0 },
		"run pounce gen on its package": func(e *engine.Experiment) { e.Problem = new(engine.Episodes[int, recorder]) },
	} {
		e, p := recorded(indifferent)
		spoil(e)
		if _, err := engine.Run(t.Context(), e); err == nil || !strings.Contains(err.Error(), want) || p.open != 0 {
			t.Errorf("got the error %v with %d evaluators open, want %q", err, p.open, want)
		}
	}
}

func TestOwnOptionsAreSetOrSayWhyNot(t *testing.T) {
	var step, reach int
	e := &engine.Experiment{Settings: engine.Defaults(), Options: func(f *flag.FlagSet) {
		f.IntVar(&step, "step_size", step, "")
		f.IntVar(&reach, "reach", 3, "")
	}}
	if err := errors.Join(e.Set("step_size", "4"), e.Set("Step-Size", "5")); err != nil || step != 5 {
		t.Errorf("the step is %d: %v", step, err)
	}
	if err := e.Set("reach", "7"); err == nil || !strings.Contains(err.Error(), "does not keep its value") {
		t.Errorf("a constant default gives %v", err)
	}
	e, _ = recorded(indifferent)
	e.Options = func(f *flag.FlagSet) { f.Int("Max_Depth", 1, "") }
	_, saving := engine.Run(t.Context(), e, engine.Checkpoints(func(*engine.State) error { return nil }))
	for _, err := range []error{saving, e.Set("seed", "2")} {
		if err == nil || !strings.Contains(err.Error(), "a name that is taken") {
			t.Errorf("an option with a setting's name gives %v", err)
		}
	}
}

// endless repeats a text for ever, a page at a time as a pipe does.
type endless string

func (text endless) Read(p []byte) (int, error) { return copy(p, text), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	e, _ := recorded(indifferent)
	for want, page := range map[string]string{
		"line 1 is longer than the limit of 64 MiB": strings.Repeat("a", 4096),
		"it is longer than the limit of 512 MiB":    strings.Repeat("#", 1023) + "\n",
		"more programs than the limit":              "a\n",
	} {
		if _, err := e.ReadPrograms(endless(page)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLinesEndAsAnyEditorEndsThem(t *testing.T) {
	e, _ := recorded(indifferent)
	for _, end := range []string{"\n", "\r\n", "\r"} {
		text := strings.ReplaceAll("# two\na\n\n(f a b)\n", "\n", end)
		// A byte at a time, so that reads part each CR from its LF.
		if programs, err := e.ReadPrograms(iotest.OneByteReader(strings.NewReader(text))); err != nil || len(programs) != 2 {
			t.Errorf("%q gives %v and %v", text, programs, err)
		}
		if _, err := e.ReadPrograms(iotest.OneByteReader(strings.NewReader(text + "e"))); err == nil || !strings.HasPrefix(err.Error(), "line 5:") {
			t.Errorf("%q gives the error %v, want one on line 5", text+"e", err)
		}
	}
}

func TestReadPrograms(t *testing.T) {
	e, _ := recorded(indifferent)
	if programs, err := e.ReadPrograms(strings.NewReader("\ufeff# two\r\na\r\n\r\n (f a b)")); err != nil || len(programs) != 2 {
		t.Errorf("got %v and %v", programs, err)
	}
	for text, want := range map[string]string{"# none\n": "there are no programs", "a\n\n(f a e)": "line 3: column 6: unknown primitive"} {
		if _, err := e.ReadPrograms(strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives the error %v, want %q", text, err, want)
		}
	}
}
