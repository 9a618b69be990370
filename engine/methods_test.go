package engine

import (
	"math"
	"strings"
	"testing"
)

func eachBirth(do func(*Birth)) Option {
	return Births(func(b *Birth) error { do(b); return nil })
}

func TestRandomSearchMatchesASizeAndLosesToBreeding(t *testing.T) {
	const effort = "generations=20 "
	births := 0
	search := mustRun(t, curveExperiment(t, effort+"selection=none match-size=60"), eachBirth(func(b *Birth) {
		if births++; b.Operator != Creation || b.Size < 42 || b.Size > 78 {
			t.Fatalf("a child of %s has %d nodes", b.Operator, b.Size)
		}
	}))
	bred := mustRun(t, curveExperiment(t, effort))
	if int64(births) != bred.Individuals || search.Train.Fitness <= bred.Train.Fitness {
		t.Errorf("%d random programs miss by %g, and %d bred ones by %g", births, search.Train.Fitness, bred.Individuals, bred.Train.Fitness)
	}
}

func TestWithoutRescoringALuckySampleWins(t *testing.T) {
	worse := 0
	for _, seed := range []string{"1", "2", "3", "4", "5", "6"} {
		settings := "sample=1 population=30 generations=12 seed=" + seed
		careful, trusting := mustRun(t, curveExperiment(t, settings)), mustRun(t, curveExperiment(t, settings+" rescore=false"))
		if careful.Digest != trusting.Digest || trusting.Train.Fitness < careful.Train.Fitness {
			t.Errorf("seed %s: rescoring gives %g and %s, and trust %g and %s", seed, careful.Train.Fitness, careful.Digest, trusting.Train.Fitness, trusting.Digest)
		}
		if trusting.Train.Fitness > careful.Train.Fitness {
			worse++
		}
	}
	if worse == 0 {
		t.Error("rescoring never found a better program")
	}
}

// A population of x is exact at 0 alone, so the other cases are the hard ones.
func TestADynamicSubsetFavoursTheCasesThatAreFailed(t *testing.T) {
	hardShare := func(settings string) float64 {
		e := curveExperiment(t, "population=8 workers=1 generations=100 sample=2 seeded=100 reproduction=100 mutation=0 "+settings)
		cases, hard, all := make(abscissas, 40), 0, 0
		copy(cases, abscissas{1, 2, 3, 4})
		e.Seeds, e.TrainingCases = []string{"x"}, cases
		e.Problem = &curve{onBatch: func(b *Batch) {
			for i := 0; b.Newborn && i < b.Cases.Len(); i++ {
				if all++; b.Cases.(abscissas)[i] != 0 {
					hard++
				}
			}
		}}
		mustRun(t, e)
		return float64(hard) / float64(all)
	}
	if plain, dynamic := hardShare(""), hardShare("dynamic-subset=3"); plain > 0.2 || dynamic < 0.6 {
		t.Errorf("a tenth of the cases is %g of plain samples and %g of dynamic ones", plain, dynamic)
	}
	if mild := hardShare("dynamic-subset=3 candidates=4"); mild < 0.15 || mild > 0.4 {
		t.Errorf("with 4 candidates a case, a tenth of the cases is %g of the samples", mild)
	}
}

func TestAScreenSparesWorkAndKeepsTheBest(t *testing.T) {
	run := func(settings string) (r *Result, work, givenUp int) {
		e := curveExperiment(t, "workers=1 training=100 generations=1 "+settings)
		e.Problem = &curve{onBatch: func(b *Batch) { work += len(b.Programs) * b.Cases.Len() }}
		r = mustRun(t, e, eachBirth(func(b *Birth) {
			if math.IsNaN(b.Score.Fitness) {
				givenUp++
			}
		}))
		return r, work, givenUp
	}
	full, fullWork, _ := run("")
	screened, work, givenUp := run("screen=10")
	if screened.Train != full.Train || work > fullWork/2 || givenUp < 120 {
		t.Errorf("giving up %d of 200 finds %v for %d evaluations, against %v for %d", givenUp, screened.Train, work, full.Train, fullWork)
	}
}

func TestLexicaseDoesNotMeasureTheGivenUp(t *testing.T) {
	e, measured, kept := curveExperiment(t, "workers=1 generations=2 selection=lexicase screen=3"), 0, 0
	e.Problem = &curve{onBatch: func(b *Batch) { measured += len(b.Errors) }}
	mustRun(t, e, eachBirth(func(b *Birth) {
		if b.Generation == 0 && isFinite(b.Score.Fitness) {
			kept++
		}
	}))
	if measured != kept || kept > 100 {
		t.Errorf("%d of 200 passed the screen, and %d were measured", kept, measured)
	}
}

func TestLexicaseScoresOnceOnCasesThatNeverChange(t *testing.T) {
	e, scored := curveExperiment(t, "workers=1 selection=lexicase"), int64(0)
	e.Problem = &curve{onBatch: func(b *Batch) { scored += int64(len(b.Programs)) }}
	if r := mustRun(t, e); scored != r.Individuals {
		t.Errorf("%d individuals are scored %d times", r.Individuals, scored)
	}
}

func TestLexicaseLeavesTiesToTheMeasureThatBreaksThem(t *testing.T) {
	// Both have the errors of x. The extra measure is a program's last byte.
	share := func(settings string) float64 {
		e, greater := curveExperiment(t, "generations=2 selection=lexicase seeded=100 reproduction=100 mutation=0 "+settings), 0.0
		e.Seeds = []string{"(mul x 1)", "(mul 1 x)"}
		var extras []float64
		mustRun(t, e, eachBirth(func(b *Birth) { extras = append(extras, b.Score.Extra) }))
		for _, extra := range extras[200:] {
			if extra == max(extras[0], extras[1]) {
				greater++
			}
		}
		return greater / 200
	}
	if plain, broken := share(""), share("ties"); math.Abs(plain-0.5) > 0.15 || broken < 0.95 {
		t.Errorf("the greater extra has %g of the children, and %g if it breaks ties", plain, broken)
	}
}

func TestHitsFirstPutsHitsBeforeFitness(t *testing.T) {
	e := curveExperiment(t, "hits-first=true")
	worstFirst := []Score{{Fitness: math.NaN(), Hits: 9}, {Fitness: 2}, {Fitness: 1}, {Fitness: 8, Hits: 1}, {Fitness: 7, Hits: 1}}
	for i, better := range worstFirst[1:] {
		if !e.rank(better).beats(e.rank(worstFirst[i])) {
			t.Errorf("%v does not beat %v", better, worstFirst[i])
		}
	}
	if near, hit := e.errorOf(worstFirst[2]), e.errorOf(worstFirst[3]); hit != e.errorOf(worstFirst[4]) || hit >= near || near >= e.errorOf(worstFirst[1]) {
		t.Errorf("a hit has the error %g, and a near miss %g", hit, near)
	}
}

func TestPatienceEndsARunThatHasStoppedImproving(t *testing.T) {
	best, improved := math.Inf(1), 0
	r := mustRun(t, curveExperiment(t, "generations=1000 patience=4"), Observe(func(p Progress) {
		if p.Train.Fitness < best {
			best, improved = p.Train.Fitness, p.Generations
		}
	}))
	if r.Stop != Converged || r.Generations != improved+4 {
		t.Errorf("it last improved in generation %d, and stopped for %q in %d", improved, r.Stop, r.Generations)
	}
}

func TestMethodsThatCannotWorkAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*Experiment){
		"match-size":        func(e *Experiment) { e.Settings.MatchSize, e.Settings.MaxDepth = 500, 2 },
		"dynamic-subset":    func(e *Experiment) { e.Settings.DynamicSubset = 4 },
		"race for hits":     func(e *Experiment) { e.Settings.Challengers = 1 },
		"demes must be 2":   func(e *Experiment) { e.Settings.Coevolve = true },
		"needs coevolve":    func(e *Experiment) { e.Rivals = []int{1} },
		"nothing to evolve": func(e *Experiment) { e.Fixed = map[int]string{0: "x", 1: "x"} },
		"no member 2":       func(e *Experiment) { e.Fixed = map[int]string{2: "x"} },
		"member 1: column":  func(e *Experiment) { e.Fixed = map[int]string{1: "(add x"} },
		"no room":           func(e *Experiment) { e.Fixed, e.Settings.MaxTotal = map[int]string{1: "(add x x)"}, 3 },
	} {
		e := curveExperiment(t, "")
		e.Team = []int{0, 1}
		spoil(e)
		if _, err := Run(t.Context(), e); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
