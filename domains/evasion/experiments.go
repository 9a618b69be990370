package evasion

import (
	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

var reflexes = []string{"North", "East", "South", "West", "Here", "x", "y", "+", "-", "*", "Constant", "<", "if.Move"}

// Experiments returns the contest, and the hunt in the dark with and without memory.
func Experiments() []*engine.Experiment {
	contest := experiment("evasion", "Two hunters and their prey evolve against each other", false, reflexes)
	contest.Rivals, contest.Settings.Coevolve, contest.Settings.Demes = []int{1}, true, 2
	return []*engine.Experiment{
		contest,
		experiment("evasion-dark", "Two hunters glimpse a still prey once in four cycles", true, reflexes),
		experiment("evasion-dark-memory", "The same, with indexed memory", true, append([]string{"read", "write"}, reflexes...)),
	}
}

func experiment(name, about string, dark bool, primitives []string) *engine.Experiment {
	s := engine.Defaults()
	s.Training, s.Sample, s.Mutation = 512, 16, 20
	start := func(w *World, c *Case) { *w = World{At: *c, Dark: dark} }
	e := &engine.Experiment{
		Name: name, About: about, Settings: s,
		Problem:  &engine.Episodes[Case, World]{Draw: draw, Start: start, Score: score, Paint: paint},
		Measures: engine.Measures{Fitness: "gap", Extra: "cycles", Hits: "catches", Minimise: true},
		Trees:    []bytecode.TreeSpec{{Primitives: primitives}},
		Team:     []int{0, 0, 1},
	}
	if dark {
		e.Fixed = map[int]string{1: "Here"}
	}
	return e
}

// draw starts the prey at the origin, and the hunters anywhere else.
func draw(cases []Case, r *random.Stream) {
	for k := range cases {
		cases[k] = Case{}
		for i := range hunters {
			cell := int32(1 + r.Below(side*side-1))
			cases[k][i] = Vector{cell % side, cell / side}
		}
	}
}

// score is the mean gap, which is 0 in the cycles after a catch.
func score(w *World, _ *Case) engine.Score {
	s := engine.Score{Fitness: float64(w.Gaps) / cycles, Extra: float64(w.Cycle)}
	if w.Gap == 0 {
		s.Hits = 1
	}
	return s
}
