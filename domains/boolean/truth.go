package boolean

import (
	"sync"

	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/engine"
)

const (
	caseBits    = 5
	casesPerRow = 1 << caseBits
)

// A Truth is cases of a Boolean function, 32 to a row. It is an [engine.Table].
type Truth struct {
	cases int
	// columns has the inputs and then the target. The bits past the last case
	// repeat the first. It is made on first use, since every command lists every experiment.
	columns func() [][]Bits
}

// NewTruth returns all the cases of a function: in case c, input i is bit i of c.
func NewTruth(inputs int, function func(inputs []Bits) Bits) *Truth {
	alternating := [caseBits]Bits{0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, 0xffff0000}
	return newTruth(1<<inputs, inputs+1, func(columns [][]Bits) {
		words := make([]Bits, inputs)
		for row := range columns[0] {
			for i := range words {
				if i < caseBits {
					words[i] = alternating[i]
				} else {
					words[i] = -Bits(row >> (i - caseBits) & 1)
				}
				columns[i][row] = words[i]
			}
			columns[inputs][row] = function(words)
		}
	})
}

func newTruth(cases, width int, fill func(columns [][]Bits)) *Truth {
	return &Truth{cases, sync.OnceValue(func() [][]Bits {
		columns := block.NewColumns[Bits](width, (cases+casesPerRow-1)/casesPerRow)
		fill(columns)
		spare := ^Bits(0) << ((cases-1)%casesPerRow + 1)
		for _, column := range columns {
			column[len(column)-1] = If(spare, -bit(column, 0), column[len(column)-1])
		}
		return columns
	})}
}

func bit(column []Bits, c int) Bits { return column[c/casesPerRow] >> (c % casesPerRow) & 1 }

// Len returns the number of cases.
func (t *Truth) Len() int { return t.cases }

// Inputs returns a column for each input.
func (t *Truth) Inputs() [][]Bits { return t.columns()[:len(t.columns())-1] }

// Target returns the column of right answers.
func (t *Truth) Target() []Bits { return t.columns()[len(t.columns())-1] }

// Subset returns the *Truth with some cases, one at least.
func (t *Truth) Subset(positions []int) engine.Cases {
	subset := newTruth(len(positions), len(t.columns()), func(columns [][]Bits) {
		for i, column := range t.columns() {
			for c, position := range positions {
				columns[i][c/casesPerRow] |= bit(column, position) << (c % casesPerRow)
			}
		}
	})
	subset.columns() // while the positions are as they were given
	return subset
}

// Score returns the share of the cases that are wrong, and the number that are right.
func (t *Truth) Score(totals []float64, first Bits) (engine.Score, bool) {
	target := t.Target()
	spare := len(target)*casesPerRow - t.cases
	return t.score(int(totals[0]) - spare*int((first^target[0])&1)), true
}

func (t *Truth) score(misses int) engine.Score {
	return engine.Score{Fitness: float64(misses) / float64(t.cases), Hits: t.cases - misses}
}

// Judge is like Score, a case at a time.
func (t *Truth) Judge(outputs []Bits, perCase []engine.Score) engine.Score {
	misses, target := 0, t.Target()
	for c := range t.cases {
		miss := int(bit(outputs, c) ^ bit(target, c))
		if misses += miss; perCase != nil {
			perCase[c] = engine.Score{Fitness: float64(miss), Hits: 1 - miss}
		}
	}
	return t.score(misses)
}
