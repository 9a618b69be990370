package engine

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine/internal/gang"
	"github.com/pounce-gp/pounce/engine/internal/ordinal"
)

func TestEverySchemeIsTheSameAtAnyWorkerCount(t *testing.T) {
	for _, scheme := range schemes {
		want := achievement(mustRun(t, curveExperiment(t, scheme+" workers=1")))
		if got := achievement(mustRun(t, curveExperiment(t, scheme+" workers=5"))); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: five workers give\n%+v\nand one gives\n%+v", scheme, got, want)
		}
	}
}

func TestEverySchemeImprovesOnTheFirstGeneration(t *testing.T) {
	for _, scheme := range schemes[:len(schemes)-1] {
		first, later := mustRun(t, curveExperiment(t, scheme+" generations=1")), mustRun(t, curveExperiment(t, scheme+" generations=25"))
		if later.Train.Fitness >= first.Train.Fitness {
			t.Errorf("%s: the error went from %g to %g", scheme, first.Train.Fitness, later.Train.Fitness)
		}
	}
}

func recordBirths(all *[]Birth) Option {
	return Births(func(b *Birth) error {
		*all = append(*all, *b)
		(*all)[len(*all)-1].Program = b.Program.Clone()
		return nil
	})
}

func TestBirthsNameTheRealParents(t *testing.T) {
	for _, scheme := range schemes {
		var births []Birth
		e := curveExperiment(t, scheme+" reproduction=20 workers=3")
		r, plain := mustRun(t, e, recordBirths(&births)), mustRun(t, e)
		if r.Digest != plain.Digest || int64(len(births)) != r.Individuals {
			t.Fatalf("%s: %d births of %d individuals; digests %s and %s", scheme, len(births), r.Individuals, r.Digest, plain.Digest)
		}
		grammar, _ := e.Grammar()
		for id, b := range births {
			first := b.Generation == 0 || e.Settings.Selection == RandomSearch
			if b.ID != int64(id) || b.Generation != id/e.Settings.Population || b.Size != grammar.Size(b.Program...) ||
				max(b.Mother, b.Father) >= b.ID || (b.Mother == NoParent) != first || (b.Father != NoParent) != b.Operator.mates() {
				t.Fatalf("%s: birth %d is %+v", scheme, id, b)
			}
			if !first && b.Operator.copies() && !reflect.DeepEqual(b.Program, births[b.Mother].Program) {
				t.Fatalf("%s: birth %d, by %s, differs from its mother", scheme, id, b.Operator)
			}
		}
	}
}

func TestFrontIsTheUndominatedOfAllBirths(t *testing.T) {
	for _, scheme := range []string{"", "selection=nsga2", "selection=lexicase", "steady-state=true"} {
		var births []Birth
		r := mustRun(t, curveExperiment(t, scheme+" workers=3"), recordBirths(&births))
		slices.SortStableFunc(births, func(a, b Birth) int {
			return cmp.Or(a.Size-b.Size, cmp.Compare(a.Score.Fitness, b.Score.Fitness))
		})
		var want []Solution
		least := math.Inf(1)
		for _, b := range births {
			if b.Score.Fitness < least {
				want, least = append(want, b.Solution), b.Score.Fitness
			}
		}
		if !reflect.DeepEqual(r.Front, want) {
			t.Errorf("%s: the front is\n%v, want\n%v", scheme, r.Front, want)
		}
	}
}

func TestFrontOfSamplesIsScoredOnTheWholeTrainingSet(t *testing.T) {
	e := curveExperiment(t, "sample=2 generations=20 selection=nsga2")
	front := mustRun(t, e).Front
	if len(front) < 2 {
		t.Fatalf("the front is %v", front)
	}
	for i, s := range front {
		whole, err := Evaluate(t.Context(), e, []bytecode.Program{s.Program}, newSampler(e).training, false)
		if err != nil || whole.Scores[0] != s.Score {
			t.Errorf("size %d has the score %v, and on all cases %v (%v)", s.Size, s.Score, whole, err)
		}
		if i > 0 && (s.Size <= front[i-1].Size || s.Score.Fitness >= front[i-1].Score.Fitness) {
			t.Errorf("%v follows %v", s, front[i-1])
		}
	}
}

// shares returns how often each of some slots is picked.
func shares(slots int, pick func(*random.Stream) int) []float64 {
	const picks = 40_000
	r, counts := random.New(3), make([]float64, slots)
	for range picks {
		counts[pick(&r)] += 1.0 / picks
	}
	return counts
}

func near(a, b float64) bool { return math.Abs(a-b) < 0.01 }

func TestSelectionsHaveTheirTextbookChances(t *testing.T) {
	p := &population{firsts: []uint64{ordinal.Of(1), ordinal.Of(3), ordinal.Of(3), last.first}, sizes: []uint32{1, 5, 3, 7}}
	for settings, want := range map[string][]float64{
		"tournament=2":                  {3. / 16, 6. / 16, 6. / 16, 1. / 16},
		"tournament=2 parsimony=true":   {3. / 16, 5. / 16, 7. / 16, 1. / 16},
		"tournament=0":                  {1. / 7, 3. / 7, 3. / 7, 0},
		"tournament=1 selection=double": {5.2 / 16, 3.6 / 16, 4.4 / 16, 2.8 / 16},
		"tournament=2 selection=nsga2":  {7. / 16, 5. / 16, 3. / 16, 1. / 16},
	} {
		s, d := selector{Settings: &curveExperiment(t, settings).Settings, parents: p, wheel: make([]float64, 4)}, deme{span: span{0, 4}}
		s.prepareWheel(d.span, false)
		if got := shares(4, func(r *random.Stream) int { return s.pick(nil, &d, r) }); !slices.EqualFunc(got, want, near) {
			t.Errorf("%s: got %.3f, want %.3f", settings, got, want)
		}
	}
}

func TestDemesMixOnlyByMigrationFromNeighbours(t *testing.T) {
	for topology, want := range map[string][]int{"ring": {1, 11}, "torus": {1, 3, 4, 8}} {
		var births []Birth
		e := curveExperiment(t, "population=605 demes=12 migration=20 migration-every=2 generations=9 topology="+topology)
		mustRun(t, e, recordBirths(&births))
		home := func(id int64) int { return e.Settings.demeOf(int(id % 605)) }
		var sources []int
		for _, b := range births[605:] {
			if migrant := b.Operator == Migration; migrant != (home(b.Mother) != home(b.ID)) || migrant && b.Generation%2 != 0 ||
				b.Father != NoParent && home(b.Father) != home(b.ID) {
				t.Fatalf("%s: %+v", topology, b)
			} else if migrant && home(b.ID) == 0 {
				sources = append(sources, home(b.Mother))
			}
		}
		if slices.Sort(sources); len(sources) != 4*10 || !slices.Equal(slices.Compact(sources), want) {
			t.Errorf("%s: the first deme's migrants come from %v, want 40 from %v", topology, sources, want)
		}
	}
}

// A doubler starts from x and adds the parents.
type doubler struct{}

func (doubler) Create(out bytecode.Tree, _ *random.Stream) bytecode.Tree { return append(out, 3) }

func (doubler) Vary(out, mother, father bytecode.Tree, _ *random.Stream) bytecode.Tree {
	return append(append(append(out, 0), mother...), father...)
}

func TestVariatorMakesEveryTreeUntilTheGoalIsMet(t *testing.T) {
	e := curveExperiment(t, "reproduction=0 mutation=50")
	e.NewVariator = func(*bytecode.Grammar, *bytecode.Breeder) Variator { return doubler{} }
	if r := mustRun(t, e, Until(func(p Progress) bool { return p.MeanSize > 10 })); r.Stop != Solved || r.Generations != 4 || r.MeanSize != 15 {
		t.Errorf("stopped by %s after %d generations at a mean size of %g", r.Stop, r.Generations, r.MeanSize)
	}
}

func TestGradesChangeNoWinner(t *testing.T) {
	const slots = 3000
	r := random.New(1)
	for _, settings := range []string{"", "tournament=2", "parsimony=true", "ties"} {
		for _, values := range []int{1, 5, 300, 1 << 30} {
			v := &evolution{Experiment: curveExperiment(t, settings), gang: gang.New(1)}
			v.current = v.newPopulation(slots)
			for slot := range slots {
				v.current.setRank(slot, rank{uint64(r.Below(values)), uint64(r.Below(3))})
				v.current.sizes[slot] = uint32(r.Below(3))
			}
			v.selector = selector{Settings: &v.Settings, parents: v.current}
			v.grade()
			for range 3000 {
				d := span{r.Below(100), slots}
				again := r
				got := v.selector.fittest(d, &r)
				want, b := newBallot(&again).draw(d.len())
				for range v.Settings.Tournament - 1 {
					var rival int
					if rival, b = b.draw(d.len()); v.selector.outranks(d.from+rival, d.from+want) == 1 {
						want = rival
					}
				}
				if got != d.from+want {
					t.Fatalf("%q with %d values: slot %d wins, want %d", settings, values, got, d.from+want)
				}
			}
		}
	}
}

func TestSurvivorsAreScoredOnTheLatestSample(t *testing.T) {
	for _, scheme := range []string{"selection=nsga2", "steady-state=true"} {
		e := curveExperiment(t, scheme+" sample=2")
		mustRun(t, e, Checkpoints(func(s *State) error {
			v := s.evolution
			cases := v.sampler.sample(random.New(e.Settings.Seed).Fork(uint64(s.Generations - 1)).Fork(sampleStream))
			for slot, at := range v.current.places {
				score, err := v.crew.score(t.Context(), 0, v.current.at(at).program(v.grammar), cases)
				if err != nil || e.Measures.rank(score) != v.current.rank(slot) {
					t.Fatalf("%s: after %d generations slot %d has a stale rank (%v)", scheme, s.Generations, slot, err)
				}
			}
			return nil
		}))
	}
}
