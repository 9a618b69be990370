package engine

import "math"

// A rank orders individuals: the greater is the better. Its parts are floats
// coded as integers of the same order, which compare without a branch.
type rank struct{ first, second uint64 }

// last is the rank of a fitness that is not finite.
var last rank

func (r rank) beats(other rank) bool {
	return r.first > other.first || r.first == other.first && r.second > other.second
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

const signBit = 1 << 63

func ordinal(x float64) uint64 {
	if x < 0 {
		return ^math.Float64bits(x)
	}
	return math.Float64bits(x) | signBit
}

// merit undoes ordinal.
func merit(ordinal uint64) float64 {
	if ordinal < signBit {
		return math.Float64frombits(^ordinal)
	}
	return math.Float64frombits(ordinal - signBit)
}

func (m *Measures) rank(s Score) rank {
	if !isFinite(s.Fitness) {
		return last
	}
	if m.Minimise {
		s.Fitness = -s.Fitness
	}
	r := rank{first: ordinal(s.Fitness)}
	if m.ExtraBreaksTies && isFinite(s.Extra) {
		r.second = ordinal(s.Extra)
	}
	return r
}

// rank orders scores on the same cases, as the settings ask.
func (e *Experiment) rank(s Score) rank {
	r := e.Measures.rank(s)
	if e.Settings.HitsFirst && r != last {
		return rank{ordinal(float64(s.Hits)), r.first}
	}
	return r
}

// breaksTies reports whether ranks have a second part.
func (e *Experiment) breaksTies() bool { return e.Measures.ExtraBreaksTies || e.Settings.HitsFirst }
