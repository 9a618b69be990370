package lanemath

// Rand is a random stream small enough to live in a lane. Keep one in the
// world, seeded from the case, and an episode repeats on every back end.
// Any value is a valid seed, and the period is 2³².
type Rand uint32

const increment = 0x9e3779b9

// Fork returns a stream of the next 65,536 draws, which r then skips. What is
// drawn from r afterwards does not wait to learn how many the fork has used.
func (r *Rand) Fork() Rand {
	fork := *r
	*r += increment << 16 & (1<<32 - 1)
	return fork
}

// Uint32 returns the next 32 random bits.
func (r *Rand) Uint32() uint32 {
	// The state only counts, so successive draws do not wait for each other's mixing.
	*r += increment
	z := uint32(*r)
	z = (z ^ z>>16) * 0x21f0aaad
	z = (z ^ z>>15) * 0x735a2d97
	return z ^ z>>15
}

// Float32 returns a number in [0, 1).
func (r *Rand) Float32() float32 { return float32(float32(int32(r.Uint32()>>8)) * 0x1p-24) }

// Below returns a number in [0, n), for n up to 65,536.
func (r *Rand) Below(n int32) int32 { return int32(r.Uint32() >> 16 * uint32(n) >> 16) }

// Direction returns a vector of length 1, to rounding, at an angle that is uniform to within 1%.
func (r *Rand) Direction() (x, y float32) {
	// Half the angle lies within ±π/2, where the sine is a short polynomial and the cosine is not negative.
	t := float32(float32(int32(r.Uint32())) * 0x1p-31)
	square := float32(t * t)
	sin := float32(t * (c1 + float32(square*(c3+float32(square*c5)))))
	sinSquared := float32(sin * sin)
	return 1 - (sinSquared + sinSquared), float32((sin + sin) * Sqrt(Abs(1-sinSquared)))
}

// These make the polynomial for sin(πt/2) reach 1 at t = 1, with a slope of 0.
const (
	c1 = 1.5703
	c3 = 2.5 - 2*c1
	c5 = c1 - 1.5
)
