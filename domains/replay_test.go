package domains_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/domains/ant"
	"github.com/pounce-gp/pounce/domains/cartpole"
	"github.com/pounce-gp/pounce/domains/desert"
	"github.com/pounce-gp/pounce/domains/pursuit"
	"github.com/pounce-gp/pounce/domains/rendezvous"
	"github.com/pounce-gp/pounce/domains/serengeti"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/scene"
)

func TestAReplayIsTheEpisodeThatWasScored(t *testing.T) {
	for _, domain := range []func() []*engine.Experiment{
		pursuit.Experiments, rendezvous.Experiments, serengeti.Experiments, ant.Experiments, cartpole.Experiments, desert.Experiments,
	} {
		e := domain()[0]
		t.Run(e.Name, func(t *testing.T) {
			e.Settings.Population, e.Settings.Generations, e.Settings.Testing = 20, 2, 1
			result, err := engine.Run(t.Context(), e)
			if err != nil {
				t.Fatal(err)
			}
			simple, err := e.Simplify(result.Program)
			if err != nil {
				t.Fatal(err)
			}
			var films [2][]*scene.Scene
			for i, program := range []bytecode.Program{result.Program, simple} {
				score, done, err := e.Replay(program, e.TestCases(), 0, func(s *scene.Scene) bool {
					films[i] = append(films[i], s)
					return true
				})
				if err != nil || !done || score != result.Test {
					t.Fatalf("the replay gives %v, %v, %v, and the test gave %v", score, done, err, result.Test)
				}
			}
			if film := films[0]; len(film[0].Shapes) == 0 || film[0].Caption == film[len(film)-1].Caption && slices.Equal(film[0].Shapes, film[len(film)-1].Shapes) {
				t.Errorf("nothing happens in %d scenes", len(film))
			}
			if !slices.EqualFunc(films[0], films[1], func(a, b *scene.Scene) bool { return slices.Equal(a.Shapes, b.Shapes) }) {
				t.Error("the simplified program behaves differently")
			}
		})
	}
}

func TestAReplayCanBeCutShortAndSurvivesAPanic(t *testing.T) {
	e := rendezvous.Experiments()[0]
	programs, err := e.ReadPrograms(strings.NewReader("North"))
	if err != nil {
		t.Fatal(err)
	}
	scenes := 0
	watch := func(*scene.Scene) bool { scenes++; return scenes < 3 }
	if _, done, err := e.Replay(programs[0], e.TestCases(), 0, watch); done || err != nil || scenes != 3 {
		t.Errorf("after %d scenes, done is %v and the error %v", scenes, done, err)
	}
	e.Problem.(*engine.Episodes[rendezvous.Case, rendezvous.World]).Paint = func(*scene.Scene, *rendezvous.World, *rendezvous.Case) { panic("no ink") }
	if _, _, err := e.Replay(programs[0], e.TestCases(), 0, watch); err == nil || !strings.Contains(err.Error(), "no ink") {
		t.Errorf("got the error %v", err)
	}
}
