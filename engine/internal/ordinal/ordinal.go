// Package ordinal codes floats as integers of the same order, which compare without a
// branch and sort by radix. Checkpoints and digests hold these codes, so they never change.
package ordinal

import "math"

// None is below the code of every number.
const None = 0

const signBit = 1 << 63

// Of returns the code of a number. Both zeros have the same.
func Of(x float64) uint64 {
	if x < 0 {
		return ^math.Float64bits(x)
	}
	return math.Float64bits(x) | signBit
}

// Float undoes [Of]. It gives NaN for [None].
func Float(code uint64) float64 {
	if code < signBit {
		return math.Float64frombits(^code)
	}
	return math.Float64frombits(code - signBit)
}
