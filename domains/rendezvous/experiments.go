package rendezvous

import (
	_ "embed"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

// partner was evolved by the command in docs/studies.md.
//
//go:embed partner.txt
var partner string

// Experiments returns the experiments of the thesis's chapters 5 and 6.
func Experiments() []*engine.Experiment {
	newcomer := experiment("6", "A new vehicle learns the language of one that was evolved before", []int{0, 1})
	newcomer.Fixed = map[int]string{0: strings.TrimSpace(partner)}
	return []*engine.Experiment{experiment("5", "Two blind vehicles evolve a language in order to meet", []int{0, 0}), newcomer}
}

func experiment(number, about string, team []int) *engine.Experiment {
	s := engine.Defaults()
	s.Population, s.Generations, s.MaxDepth = 1000, 100, 7
	s.Training, s.Sample, s.Testing = 100, 5, 1000
	return &engine.Experiment{
		Name: "rendezvous-" + number, About: about,
		Problem:  &engine.Episodes[Case, World]{Draw: draw, Start: start, Score: score, Parse: parse, Paint: paint},
		Measures: engine.Measures{Fitness: "success", Extra: "efficiency", Hits: "meetings", ExtraBreaksTies: true},
		Team:     team, Settings: s,
	}
}

// A Case is where the two vehicles start.
type Case [2]struct{ X, Y int32 }

const (
	drawnRange  = 50
	parsedRange = 1_000_000
)

func draw(cases []Case, r *random.Stream) {
	for k := 0; k < len(cases); {
		c := &cases[k]
		for i := range c {
			c[i].X = int32(r.Below(2*drawnRange+1) - drawnRange)
			c[i].Y = int32(r.Below(2*drawnRange+1) - drawnRange)
		}
		if c[0] != c[1] {
			k++
		}
	}
}

func distance(dx, dy int32) float64 {
	return math.Sqrt(float64(int64(dx)*int64(dx) + int64(dy)*int64(dy)))
}

// energy gives each vehicle three quarters of the distance, rounded up.
func (c *Case) energy() (energy int32, apart float64) {
	apart = distance(c[0].X-c[1].X, c[0].Y-c[1].Y)
	return 2 * int32(math.Ceil(0.75*apart)), apart
}

func start(w *World, c *Case) {
	*w = World{Vehicles: [2]Vehicle{{X: c[0].X, Y: c[0].Y}, {X: c[1].X, Y: c[1].Y}}}
	w.Energy, _ = c.energy()
}

// score is table 5.3 of the thesis: the share of the distance covered, and of the energy left.
func score(w *World, c *Case) engine.Score {
	energy, before := c.energy()
	if before == 0 {
		return engine.Score{Fitness: 1, Extra: 1, Hits: 1}
	}
	a, b := &w.Vehicles[0], &w.Vehicles[1]
	s := engine.Score{Fitness: 1 - distance(a.X-b.X, a.Y-b.Y)/before, Extra: float64(w.Energy) / float64(energy)}
	if w.met() {
		s.Hits = 1
	}
	return s
}

// parse reads x and y for each vehicle.
func parse(line string) (c Case, err error) {
	fields, coordinates := strings.Fields(line), []*int32{&c[0].X, &c[0].Y, &c[1].X, &c[1].Y}
	if len(fields) != len(coordinates) {
		return c, fmt.Errorf("a case has 4 fields separated by spaces (x y for 2 vehicles), not %d", len(fields))
	}
	for i, field := range fields {
		n, err := strconv.ParseFloat(field, 64)
		if err != nil || math.Abs(n) > parsedRange || n != math.Trunc(n) {
			return c, fmt.Errorf("the coordinate %.20q is not a whole number within ±%d", field, parsedRange)
		}
		*coordinates[i] = int32(n)
	}
	return c, nil
}
