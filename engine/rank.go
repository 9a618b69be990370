package engine

import (
	"math"

	"github.com/pounce-gp/pounce/engine/internal/ordinal"
)

// A rank orders individuals: the greater is the better. Its parts are codes of package ordinal.
type rank struct{ first, second uint64 }

// last is the rank of a fitness that is not finite.
var last rank

func (r rank) beats(other rank) bool {
	return r.first > other.first || r.first == other.first && r.second > other.second
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func (m *Measures) rank(s Score) rank {
	if !isFinite(s.Fitness) {
		return last
	}
	if m.Minimise {
		s.Fitness = -s.Fitness
	}
	r := rank{first: ordinal.Of(s.Fitness)}
	if m.ExtraBreaksTies && isFinite(s.Extra) {
		r.second = ordinal.Of(s.Extra)
	}
	return r
}

// rank orders scores on the same cases, as the settings ask.
func (e *Experiment) rank(s Score) rank {
	r := e.Measures.rank(s)
	if e.Settings.HitsFirst && r != last {
		return rank{ordinal.Of(float64(s.Hits)), r.first}
	}
	return r
}

// breaksTies reports whether ranks have a second part.
func (e *Experiment) breaksTies() bool { return e.Measures.ExtraBreaksTies || e.Settings.HitsFirst }
