package ant

import (
	"flag"
	"slices"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

// Experiments returns the experiment with Koza's settings.
func Experiments() []*engine.Experiment {
	s := engine.Defaults()
	s.Population, s.Generations, s.InitDepth, s.MaxDepth = 4000, 50, 6, 17
	s.Mutation, s.Reproduction, s.FunctionBias, s.Tries = 0, 10, 90, 1
	s.Training, s.Sample, s.Testing = 1, 0, 1
	var randomTrails bool
	draw := func(trails []Trail, r *random.Stream) {
		fixed := santaFe()
		for i := range trails {
			if trails[i] = fixed; randomTrails {
				trails[i] = randomTrail(r)
			}
		}
	}
	return []*engine.Experiment{{
		Name: "ant", About: "An ant follows the broken Santa Fe trail of food",
		Problem:  &engine.Episodes[Trail, World]{Draw: draw, Start: start, Score: score, Paint: paint},
		Measures: engine.Measures{Fitness: "food", Hits: "cleared"},
		Settings: s,
		Options: func(f *flag.FlagSet) {
			f.BoolVar(&randomTrails, "random-trails", randomTrails, "each case is a random trail, and not the Santa Fe trail")
		},
	}}
}

func start(w *World, trail *Trail) {
	food := slices.Grow(w.ant.food[:0], side*side)[:side*side]
	clear(food)
	for _, at := range trail {
		food[at] = true
	}
	w.ant = Ant{pose: origin, food: food}
}

func score(w *World, _ *Trail) engine.Score {
	return engine.Score{Fitness: float64(w.ant.eaten), Hits: w.ant.eaten / pellets}
}
