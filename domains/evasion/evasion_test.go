package evasion

import (
	"bytes"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func evolve(t *testing.T, e *engine.Experiment, generations int, opts ...engine.Option) *engine.Result {
	e.Settings.Population, e.Settings.Generations, e.Settings.Sample = 400, generations, 8
	r, err := engine.Run(t.Context(), e, opts...)
	domaintest.Must(t, err)
	return r
}

func TestBothSidesOfAContestImprove(t *testing.T) {
	e := Experiments()[0]
	sides := func(generations int) (hunter, quarry string) {
		hunter, quarry, _ = strings.Cut(evolve(t, e, generations).Text, "|")
		return hunter, quarry
	}
	gap := func(hunter, quarry string) float64 {
		team, err := e.ReadPrograms(strings.NewReader(hunter + "|" + quarry))
		domaintest.Must(t, err)
		scored, err := engine.Evaluate(t.Context(), e, team, e.TestCases(), false)
		domaintest.Must(t, err)
		return scored.Scores[0].Fitness
	}
	earlyHunter, earlyPrey := sides(1)
	hunter, quarry := sides(30)
	if late, oldHunter, oldPrey := gap(hunter, quarry), gap(earlyHunter, quarry), gap(hunter, earlyPrey); oldHunter <= late || oldPrey >= late {
		t.Errorf("the gap is %g, and %g with the first hunters and %g with the first prey", late, oldHunter, oldPrey)
	}
}

func TestAContestResumes(t *testing.T) {
	var saved bytes.Buffer
	evolve(t, Experiments()[0], 2, engine.Checkpoints(func(s *engine.State) error {
		saved.Reset()
		_, err := s.WriteTo(&saved)
		return err
	}))
	whole, resumed := evolve(t, Experiments()[0], 4), evolve(t, Experiments()[0], 4, engine.Restore(&saved))
	if whole.Digest != resumed.Digest || whole.Text != resumed.Text {
		t.Errorf("resumed, it gives %s and not %s", resumed.Text, whole.Text)
	}
}

func TestMemoryHelpsInTheDark(t *testing.T) {
	without, with := evolve(t, Experiments()[1], 60), evolve(t, Experiments()[2], 60)
	if with.Test.Fitness > 0.9*without.Test.Fitness {
		t.Errorf("the gap is %g with memory and %g without", with.Test.Fitness, without.Test.Fitness)
	}
}
