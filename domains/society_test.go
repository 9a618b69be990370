package domains_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/domains/rendezvous"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func withSettings(t *testing.T, name, settings string) *engine.Experiment {
	e := named(name)
	for setting := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(setting, "=")
		domaintest.Must(t, e.Set(key, value))
	}
	return e
}

func evolve(t *testing.T, e *engine.Experiment, opts ...engine.Option) *engine.Result {
	r, err := engine.Run(t.Context(), e, opts...)
	domaintest.Must(t, err)
	return r
}

func TestSocietiesAreTheSameOnEveryBackEndAndResumed(t *testing.T) {
	for name, settings := range map[string]string{
		"rendezvous-6": "mutation=30 point-mutation=30 free-breeding=true",
		"pursuit-7a":   "dynamic-subset=3 boundary=50",
		"pursuit-7b":   "coevolve=true demes=2 screen=3",
		"rendezvous-5": "challengers=600 challenge-after=1 uniform-crossover=20",
		"pursuit-1b":   "coevolve=true demes=4",
	} {
		settings += " population=100 generations=4 init-depth=3 testing=20 "
		want := evolve(t, withSettings(t, name, settings+"backend=vm workers=1"))
		var saved bytes.Buffer
		evolve(t, withSettings(t, name, settings+"generations=2"), engine.Checkpoints(func(s *engine.State) error {
			saved.Reset()
			_, err := s.WriteTo(&saved)
			return err
		}))
		e := withSettings(t, name, settings+"workers=3")
		if got := evolve(t, e, engine.Restore(&saved)); got.Digest != want.Digest || got.Text != want.Text || got.Test != want.Test {
			t.Errorf("%s gives\n%+v\nwant\n%+v", name, got, want)
		}
		for member, text := range e.Fixed {
			if !strings.Contains(want.Text, text) {
				t.Errorf("%s has lost its fixed member %d", name, member)
			}
		}
	}
}

// The two partners differ only in which channel carries x, so each newcomer must fail with the other's.
func TestANewcomerLearnsItsPartnersConvention(t *testing.T) {
	partners := []string{named("rendezvous-6").Fixed[0], ""}
	partners[1] = strings.NewReplacer("SendA", "SendB", "SendB", "SendA", "RecvA", "RecvB", "RecvB", "RecvA").Replace(partners[0])
	for own, partner := range partners {
		e := withSettings(t, "rendezvous-6", "generations=40")
		domaintest.Must(t, e.Fix(0, partner))
		r := evolve(t, e)
		_, newcomer, _ := strings.Cut(r.Text, "|")
		strangers, err := e.ReadPrograms(strings.NewReader(partners[1-own] + "|" + newcomer))
		domaintest.Must(t, err)
		abroad, err := engine.Evaluate(t.Context(), e, strangers, e.TestCases(), false)
		domaintest.Must(t, err)
		if r.Test.Hits < 600 || abroad.Scores[0].Hits > r.Test.Hits/4 {
			t.Errorf("a newcomer meets its own partner %d times, and the other %d", r.Test.Hits, abroad.Scores[0].Hits)
		}
	}
}

func TestChallengersImproveTheBestAndLeaveThePopulationAlone(t *testing.T) {
	const settings = "population=200 generations=20 training=1000 hits-first=true mutation=40 insert-mutation=30 "
	plain, hits := evolve(t, withSettings(t, "rendezvous-5", settings)), 0
	e := withSettings(t, "rendezvous-5", settings+"challengers=1000 challenge-after=15")
	raced := evolve(t, e, engine.Observe(func(p engine.Progress) {
		if p.Train.Hits < hits {
			t.Errorf("generation %d takes the best from %d hits to %d", p.Generations, hits, p.Train.Hits)
		}
		hits = p.Train.Hits
	}))
	if raced.Digest != plain.Digest || raced.Individuals != plain.Individuals+5*1000 {
		t.Errorf("the run has %d individuals and ends as %s, against %d and %s", raced.Individuals, raced.Digest, plain.Individuals, plain.Digest)
	}
	if raced.Test.Hits < plain.Test.Hits+50 {
		t.Errorf("challengers take the unseen meetings from %d to %d", plain.Test.Hits, raced.Test.Hits)
	}
}

func TestChallengersRaceAlikeWhenFitnessIsMinimised(t *testing.T) {
	const settings = "population=100 generations=12 training=60 hits-first=true mutation=40 challengers=3000 challenge-after=1"
	mirrored := withSettings(t, "rendezvous-5", settings)
	problem := mirrored.Problem.(*engine.Episodes[rendezvous.Case, rendezvous.World])
	score := problem.Score
	mirrored.Measures.Minimise, problem.Score = true, func(w *rendezvous.World, c *rendezvous.Case) engine.Score {
		s := score(w, c)
		s.Fitness = -s.Fitness
		return s
	}
	if got, want := evolve(t, mirrored), evolve(t, withSettings(t, "rendezvous-5", settings)); got.Text != want.Text {
		t.Errorf("the best is\n%s\nand not\n%s", got.Text, want.Text)
	}
}

func TestChallengersThatCannotWorkAreRefused(t *testing.T) {
	for settings, want := range map[string]string{
		"coevolve=true demes=4": "coevolve", "training=0": "training set", "rescore=false": "rescore=true", "": "history",
	} {
		e := withSettings(t, "pursuit-1b", "challengers=1 "+settings)
		if _, err := engine.Run(t.Context(), e, engine.Births(func(*engine.Birth) error { return nil })); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", settings, err, want)
		}
	}
}

func TestEachDemeBreedsItsOwnRole(t *testing.T) {
	const roles, each = 4, 50
	e := withSettings(t, "pursuit-1b", "coevolve=true demes=4 population=200 generations=15 init-depth=3 testing=0")
	grammar, err := e.Grammar()
	domaintest.Must(t, err)
	var versions [roles][roles][]string // by deme and member, in the last generation
	var first engine.Progress
	r := evolve(t, e, engine.Observe(func(p engine.Progress) {
		if p.Generations == 1 {
			first = p
		}
	}), engine.Births(func(b *engine.Birth) error {
		for member := 0; member < roles && b.Generation == 14; member++ {
			seen := &versions[b.ID%(roles*each)/each][member]
			if text := grammar.Format(grammar.Member(b.Program, member)); !slices.Contains(*seen, text) {
				*seen = append(*seen, text)
			}
		}
		return nil
	}))
	for deme := range roles {
		for member, seen := range versions[deme] {
			if (len(seen) > 1) != (member == deme) {
				t.Errorf("deme %d has %d versions of member %d", deme, len(seen), member)
			}
		}
	}
	if r.Train.Fitness < 1.5*first.Train.Fitness {
		t.Errorf("the team's fitness went from %g to %g", first.Train.Fitness, r.Train.Fitness)
	}
}
