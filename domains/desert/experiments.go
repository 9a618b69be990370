package desert

import (
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/lanemath"
	"github.com/pounce-gp/pounce/engine"
)

// Experiments returns the experiment. A case is a world at its start.
func Experiments() []*engine.Experiment {
	s := engine.Defaults()
	s.Population, s.Generations, s.Mutation, s.Parsimony = 2000, 50, 20, true
	s.Training, s.Sample, s.Testing = 8, 0, 200
	return []*engine.Experiment{{
		Name: "painted-desert", About: "Ten ants sort thirty grains of sand by colour",
		Problem:  &engine.Episodes[World, World]{Draw: draw, Start: func(w, c *World) { *w = *c }, Score: score, Paint: paint},
		Measures: engine.Measures{Fitness: "distance", Minimise: true, Extra: "placed", Hits: "sorted"},
		Team:     make([]int, ants),
		Settings: s,
	}}
}

func draw(cases []World, r *random.Stream) {
	place := func() int32 { return int32(r.Below(side)) }
	for i := range cases {
		w := World{Rand: lanemath.Rand(r.Uint64())}
		for grains := 0; grains < colours*side; {
			if x, y := place(), place(); w.Sand.At(x, y) == 0 {
				w.Sand.Set(x, y, int32(1+grains%colours))
				w.Placed += isHome(w.Sand.At(x, y), x)
				grains++
			}
		}
		for a := range w.Ants {
			w.Ants[a] = Ant{X: place(), Y: place()}
		}
		cases[i] = w
	}
}

// carriedDistance is charged for a grain that is still held. It is the farthest
// that one can lie from its column, so that holding on never pays.
const carriedDistance = side / 2

// score sums how many columns each grain lies from its own.
func score(w, _ *World) engine.Score {
	var distance int32
	for x := range int32(side) {
		for y := range int32(side) {
			if colour := w.Sand.At(x, y); colour != 0 {
				east := next(colour, side-x)
				distance += min(east, side-east)
			}
		}
	}
	for _, a := range w.Ants {
		if a.Carrying != 0 {
			distance += carriedDistance
		}
	}
	return engine.Score{Fitness: float64(distance), Extra: float64(w.Placed), Hits: int(w.Placed / (colours * side))}
}
