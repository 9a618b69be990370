package lanemath

import "math"

// Rand is a random stream small enough to live in a lane. Keep one in the
// world, seeded from the case, and an episode repeats on every back end.
// Any value is a valid seed, and the period is 2³².
type Rand uint32

// Uint32 returns the next 32 random bits.
func (r *Rand) Uint32() uint32 {
	// The state only counts, so successive draws do not wait for each other's mixing.
	*r += 0x9e3779b9
	z := uint32(*r)
	z = (z ^ z>>16) * 0x21f0aaad
	z = (z ^ z>>15) * 0x735a2d97
	return z ^ z>>15
}

// Float32 returns a number in [0, 1).
func (r *Rand) Float32() float32 { return float32(float32(int32(r.Uint32()>>8)) * 0x1p-24) }

// Below returns a number in [0, n), for n up to 65,536.
func (r *Rand) Below(n int32) int32 { return int32(r.Uint32() >> 16 * uint32(n) >> 16) }

// Direction returns a vector at a uniform angle, of length 1 to within 2e-5.
func (r *Rand) Direction() (x, y float32) {
	// Half the angle lies within ±π/2, where short series need no range reduction.
	half := float32(float32(int32(r.Uint32())) * (math.Pi * 0x1p-32))
	square := float32(half * half)
	sin := float32(half * series(square, 1, -1.0/6, 1.0/120, -1.0/5040, 2.6944e-6))
	cos := series(square, 1, -0.5, 1.0/24, -1.0/720, 2.4133e-5)
	return float32(cos*cos) - float32(sin*sin), float32(2 * float32(sin*cos))
}

func series(x, c0, c1, c2, c3, c4 float32) float32 {
	return c0 + float32(x*(c1+float32(x*(c2+float32(x*(c3+float32(x*c4)))))))
}
