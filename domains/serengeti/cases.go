package serengeti

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/lanemath"
	"github.com/pounce-gp/pounce/engine"
)

// A Case is where the animals start, and the seed of all chance in the hunt.
type Case struct {
	Lions   [pride]Vector
	Gazelle Vector
	Seed    uint64
}

// rules is what the experiments vary in the world.
type rules struct {
	lions    int
	lateKill bool
}

// place returns the ith animal of a case: the lions that hunt, and then the gazelle.
func (h *rules) place(c *Case, i int) *Vector {
	if i < h.lions {
		return &c.Lions[i]
	}
	return &c.Gazelle
}

func (h *rules) draw(cases []Case, r *random.Stream) {
	for k := range cases {
		for i := range h.lions + 1 {
			*h.place(&cases[k], i) = Vector{float32(side * r.Float64()), float32(side * r.Float64())}
		}
		cases[k].Seed = r.Uint64()
	}
}

func (h *rules) start(w *World, c *Case) {
	*w = World{Lions: h.lions, LateKill: h.lateKill, Gazelle: c.Gazelle, Rand: lanemath.Rand(c.Seed ^ c.Seed>>32)}
	for i := range h.lions {
		w.Ways[i], w.Last[i] = c.Lions[i].to(c.Gazelle), randomDirection(&w.Rand)
	}
}

// score grades a hunt by how far the gazelle ends out of reach.
func score(w *World, _ *Case) engine.Score {
	if w.Gap > reach*reach {
		return engine.Score{Fitness: math.Sqrt(float64(w.Gap)) - reach, Extra: float64(w.Turn)}
	}
	return engine.Score{Extra: float64(w.Turn), Hits: 1}
}

const parsedRange = 1_000_000

// parse reads x and y for each lion and for the gazelle, and then the seed.
func (h *rules) parse(line string) (c Case, err error) {
	fields := strings.Fields(line)
	if want := 2*h.lions + 3; len(fields) != want {
		return c, fmt.Errorf("a case has %d fields separated by spaces (x y for %d animals, then a seed), not %d", want, h.lions+1, len(fields))
	}
	var coordinates []float32
	for _, field := range fields[:len(fields)-1] {
		n, err := strconv.ParseFloat(field, 64)
		if inRange := math.Abs(n) <= parsedRange; err != nil || !inRange {
			return c, fmt.Errorf("the coordinate %.30q is not a number within ±%d", field, parsedRange)
		}
		coordinates = append(coordinates, float32(math.Mod(n, side)))
	}
	for i := range h.lions + 1 {
		*h.place(&c, i) = Vector{coordinates[2*i], coordinates[2*i+1]}
	}
	if c.Seed, err = strconv.ParseUint(fields[len(fields)-1], 10, 64); err != nil {
		return c, fmt.Errorf("the seed %.30q is not a whole number from 0 to 2^64 - 1", fields[len(fields)-1])
	}
	return c, nil
}
