package serengeti

import (
	"flag"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
)

// Experiments returns the paper's nine experiments and three controls.
func Experiments() []*engine.Experiment {
	teams := []struct {
		name, about string
		members     []int
	}{
		{"restricted", "a program each, bred apart", []int{0, 1, 2, 3}},
		{"free", "a program each, bred together", []int{0, 1, 2, 3}},
		{"clones", "four clones", []int{0, 0, 0, 0}},
	}
	sensings := []struct {
		name, about string
		senses      []string
	}{
		{"deictic", "sensing others by where they are", []string{"nearest", "lion", "rlion", "llion"}},
		{"named", "sensing others by name", []string{"lion-1", "lion-2", "lion-3", "lion-4"}},
		{"none", "not sensing others", nil},
	}
	var all []*engine.Experiment
	for _, team := range teams {
		for _, sensing := range sensings {
			e := experiment(team.name+"-"+sensing.name, team.about+", "+sensing.about, team.members, sensing.senses)
			e.Settings.FreeBreeding = team.name == "free"
			all = append(all, e)
		}
	}
	return append(all,
		experiment("one-lion", "control, a lone lion", []int{0}, nil),
		wandering(experiment("one-random", "control, one lion moving at random", []int{0}, nil)),
		wandering(experiment("four-random", "control, four lions moving at random", []int{0, 0, 0, 0}, nil)),
	)
}

func experiment(name, about string, team []int, senses []string) *engine.Experiment {
	common := []string{"last", "rand-dir", "gazelle", "+", "-", "*2", "/2", "->90", "rand", "inv", "ifdot", "if>="}
	s := engine.Defaults()
	s.Population, s.Generations = 500, 51
	s.Mutation, s.Reproduction, s.FunctionBias, s.CrossAll, s.Tries = 0, 10, 90, false, 1
	s.InitDepth, s.MutationDepth, s.MaxDepth, s.MaxTree = 6, 4, 17, 70
	s.Training, s.Sample, s.Shared, s.Testing = 0, 5, false, 1000
	h := &rules{lions: len(team)}
	return &engine.Experiment{
		Name: "serengeti-" + name, About: "Lions hunt a gazelle: " + about,
		Problem:  &engine.Episodes[Case, World]{Draw: h.draw, Start: h.start, Score: score, Parse: h.parse, Paint: paint},
		Measures: engine.Measures{Fitness: "grade", Extra: "turns", Hits: "kills", Minimise: true},
		Trees:    []bytecode.TreeSpec{{Primitives: slices.Concat(common, senses)}},
		Team:     team, Settings: s,
		Options: func(f *flag.FlagSet) {
			f.BoolVar(&h.lateKill, "late-kill", h.lateKill, "check for a kill after the gazelle moves, not after the lions")
		},
	}
}

// wandering makes every individual of every generation the program rand-dir.
func wandering(e *engine.Experiment) *engine.Experiment {
	e.Seeds, e.Settings.Seeded, e.Settings.Reproduction = []string{"rand-dir"}, 100, 100
	return e
}
