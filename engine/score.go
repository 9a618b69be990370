package engine

import (
	"cmp"
	"math"
)

// A Score is the result of one case. For several, Fitness and Extra are means
// and Hits is a sum.
type Score struct {
	Fitness float64
	// Extra is a second measure, which may break ties.
	Extra float64
	// Hits counts the cases that were solved.
	Hits int
}

// Same reports whether two scores have the same bits, but takes any NaN for any other.
func (s Score) Same(other Score) bool {
	same := func(x, y float64) bool {
		return math.Float64bits(x) == math.Float64bits(y) || math.IsNaN(x) && math.IsNaN(y)
	}
	return same(s.Fitness, other.Fitness) && same(s.Extra, other.Extra) && s.Hits == other.Hits
}

// Measures says what the parts of a [Score] are called, and which way is better.
type Measures struct {
	// The names in output. Extra and Hits are left out if they have none.
	Fitness, Extra, Hits string

	Minimise bool
	// ExtraBreaksTies ranks the greater Extra first where Fitness is equal.
	ExtraBreaksTies bool
}

// FitnessName returns Fitness, or "fitness" if there is none.
func (m *Measures) FitnessName() string { return cmp.Or(m.Fitness, "fitness") }
