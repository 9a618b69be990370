package lanemath

import "math"

// highHalf keeps few enough bits of a float32 for its product with any
// exponent to be exact.
const highHalf = 0xfffff000

// Pow returns x to the power y, to within 3 + 2|y| ulp, and exactly when both
// x and the result are powers of two.
//
// A negative x needs a whole y, or the result is NaN. A NaN in either argument
// gives NaN; otherwise x⁰ and 1ʸ are 1. Results overflow to infinity, and a
// subnormal x or result counts as zero.
func Pow(x, y float32) float32 {
	whole := Round(y) == y
	if x != x || y != y || x < 0 && !whole {
		return notANumber()
	}
	power := powPositive(Abs(x), y)
	if half := float32(y * 0.5); whole && Round(half) != half {
		return flipSign(power, math.Float32bits(x)&signBit)
	}
	return power
}

func powPositive(x, y float32) float32 {
	if x == 1 || y == 0 {
		return 1
	}
	exponent, rest := logParts(x)
	if x < minNormal {
		rest = -infinity()
	}
	if x > math.MaxFloat32 {
		rest = x
	}
	rough := float32(y * mulAdd(rest, math.Log2E, exponent))
	if rough < -126 {
		return 0
	}
	if rough > 129 {
		return infinity()
	}
	// The rough log₂ of the result has lost up to seven bits to its whole part
	// n, so the remainder is worked out again from exact products.
	shifted := rough + roundingShift
	yHigh := math.Float32frombits(math.Float32bits(y) & highHalf)
	left := mulAdd(y-yHigh, exponent, mulAdd(yHigh, exponent, roundingShift-shifted))
	r := mulAdd(left, math.Ln2, float32(y*rest))
	bits := scaledBits(1+expMinusOne(r), shifted)
	return math.Float32frombits(min(max(bits, minNormalBits), infinityBits))
}
