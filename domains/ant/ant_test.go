package ant

import (
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

func TestKnownPrograms(t *testing.T) {
	const koza = `(IfFoodAhead Move (Prog3 Left (Prog2 (IfFoodAhead Move Right) (Prog2 Right (Prog2 Left Right)))
		(Prog2 (IfFoodAhead Move Left) Move)))`
	e := Experiments()[0]
	grammar, err := e.Grammar()
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]float64{koza: pellets, "Move": 3, "Left": 0, "(IfFoodAhead Move Right)": 11} {
		program, err := grammar.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		got, err := engine.Evaluate(t.Context(), e, []bytecode.Program{program}, e.TestCases(), false)
		if err != nil {
			t.Fatal(err)
		}
		if got.Scores[0].Fitness != want {
			t.Errorf("%s eats %v, want %v", text, got.Scores[0].Fitness, want)
		}
	}
}

func TestNothingIsEatenAfterTheLastStep(t *testing.T) {
	var w World
	start(&w, new(santaFe()))
	w.ant.steps = maxSteps - 1
	Move(&w.ant)
	Move(&w.ant)
	if w.ant.eaten != 1 {
		t.Errorf("ate %d pellets in one step", w.ant.eaten)
	}
}

func TestRandomTrailsHaveAllTheirPellets(t *testing.T) {
	r := random.New(1)
	for range 200 {
		trail := randomTrail(&r)
		cells := slices.Compact(slices.Sorted(slices.Values(trail[:])))
		if len(cells) != pellets || cells[0] == 0 {
			t.Fatalf("the trail %v repeats a cell or covers the start", trail)
		}
	}
}

func TestEvolutionClearsTheTrail(t *testing.T) {
	e := Experiments()[0]
	e.Settings.StopWhenSolved = true
	for e.Settings.Seed = 1; e.Settings.Seed <= 10; e.Settings.Seed++ {
		result, err := engine.Run(t.Context(), e)
		if err != nil {
			t.Fatal(err)
		}
		if result.Test.Fitness == pellets {
			return
		}
	}
	t.Error("none of ten runs ate every pellet")
}

// A child that differs from its mother only where she never ran takes her score.
func TestTheCacheSparesMostChildrenAndChangesNothing(t *testing.T) {
	for _, trails := range []string{"false", "true"} {
		var results []*engine.Result
		for _, cache := range []engine.CacheMode{engine.CacheOn, engine.CacheOff} {
			e := Experiments()[0]
			s := &e.Settings
			s.Population, s.Generations, s.Training, s.Reproduction, s.Mutation, s.Workers, s.Cache = 300, 30, 2, 0, 10, 1, cache
			if err := e.Set("random-trails", trails); err != nil {
				t.Fatal(err)
			}
			result, err := engine.Run(t.Context(), e)
			if err != nil {
				t.Fatal(err)
			}
			results = append(results, result)
		}
		cached, plain := results[0], results[1]
		if cached.Digest != plain.Digest {
			t.Errorf("with random trails %s, the cache changed the run", trails)
		}
		if trails == "false" && cached.Usage.Spared < cached.Nodes/3 {
			t.Errorf("the cache spared only %d of %d nodes", cached.Usage.Spared, cached.Nodes)
		}
	}
}

// Co-evolution rewrites the mothers that the cache would look at.
func TestTheCacheChangesNothingInCoevolution(t *testing.T) {
	digests := map[string]bool{}
	for _, cache := range []engine.CacheMode{engine.CacheOn, engine.CacheOff} {
		e := Experiments()[0]
		s := &e.Settings
		e.Team, s.Coevolve, s.Demes = []int{0, 1}, true, 2
		s.Population, s.Generations, s.Workers, s.Cache = 300, 15, 1, cache
		result, err := engine.Run(t.Context(), e)
		if err != nil {
			t.Fatal(err)
		}
		digests[result.Digest] = true
	}
	if len(digests) != 1 {
		t.Error("the cache changed the run")
	}
}

func BenchmarkKozaRun(b *testing.B) {
	e := Experiments()[0]
	e.Settings.Workers = 1
	var nodes, individuals int64
	for b.Loop() {
		result, err := engine.Run(b.Context(), e)
		if err != nil {
			b.Fatal(err)
		}
		nodes, individuals = nodes+result.Nodes, individuals+result.Individuals
		e.Settings.Seed++
	}
	b.ReportMetric(float64(nodes)/float64(individuals), "nodes/individual")
}
