package pursuit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

// A Case is where the agents start, the prey last, and what the prey attempts.
type Case struct {
	Start [agents]Cell
	Walk  [cycles]Direction
}

// draw makes cases in pairs with the same start: a still prey, then a moving one.
func draw(cases []Case, r *random.Stream) {
	for k := range cases {
		c := &cases[k]
		moving := k%2 == 1
		for i := range c.Walk {
			if c.Walk[i] = Here; moving && r.Below(10) > 0 {
				c.Walk[i] = Direction(r.Below(int(Here)))
			}
		}
		if moving {
			c.Start = cases[k-1].Start
			continue
		}
		c.Start[prey] = centre()
		for i := predators - 1; i >= 0; {
			c.Start[i] = Cell{int32(r.Below(side)), int32(r.Below(side))}
			if !slices.Contains(c.Start[i+1:], c.Start[i]) {
				i--
			}
		}
	}
}

func start(w *World, c *Case) {
	*w = World{Walk: c.Walk}
	for i := range w.At {
		w.At[i] = c.Start[i].key().plus(c.Start[prey].key().toCentre())
	}
}

// score is table 4.2 of the thesis. The extra measure is the cycle at which the
// final, unbroken capture began.
func score(w *World, _ *Case) engine.Score {
	const bonus = cycles * side
	s := engine.Score{Fitness: float64(w.Reward + bonus*w.Adjacent), Extra: cycles}
	if w.Adjacent == predators {
		s = engine.Score{Fitness: s.Fitness + bonus*predators, Extra: float64(w.LastFree + 1), Hits: 1}
	}
	return s
}

const moveLetters = "NESWH"

// parse reads x and y for each agent, and then the prey's moves as letters.
func parse(line string) (c Case, err error) {
	fields := strings.Fields(line)
	if want := 2*len(c.Start) + 1; len(fields) != want {
		return c, fmt.Errorf("a case has %d fields separated by spaces (x y for 5 agents, then the prey's moves), not %d", want, len(fields))
	}
	var coordinates []int32
	for _, field := range fields[:len(fields)-1] {
		n, err := strconv.ParseFloat(field, 64)
		if err != nil || n < 0 || n >= side || n != float64(int(n)) {
			return c, fmt.Errorf("the coordinate %.20q is not a whole number from 0 to %d", field, side-1)
		}
		coordinates = append(coordinates, int32(n))
	}
	for i := range c.Start {
		c.Start[i] = Cell{coordinates[2*i], coordinates[2*i+1]}
		if other := slices.Index(c.Start[:i], c.Start[i]); other >= 0 {
			return c, fmt.Errorf("agents %d and %d start in one cell", other, i)
		}
	}
	walk := strings.ToUpper(fields[len(fields)-1])
	if len(walk) != cycles || strings.Trim(walk, moveLetters) != "" {
		return c, fmt.Errorf("the prey's moves must be %d letters from %s", cycles, moveLetters)
	}
	for i := range c.Walk {
		c.Walk[i] = Direction(strings.IndexByte(moveLetters, walk[i]))
	}
	return c, nil
}
