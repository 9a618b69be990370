// Package random is the source of all chance in a run.
//
// A stream is a value that can be forked by number, so every population slot
// and every case has its own, and no result depends on which worker got there
// first. The generator is SplitMix64 and gives the same numbers on every CPU.
package random

// A Stream is a sequence of random numbers. It is not safe for concurrent use.
type Stream struct{ state uint64 }

// New returns the stream for a seed.
func New(seed uint64) Stream { return Stream{seed} }

// Fork returns the nth stream derived from s, and leaves s as it is.
func (s Stream) Fork(n uint64) Stream { return Stream{mix(mix(s.state+gamma) + n*gamma)} }

const gamma = 0x9e3779b97f4a7c15

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() uint64 {
	s.state += gamma
	return mix(s.state)
}

// Below returns a number in [0, n), for n below 2³².
func (s *Stream) Below(n int) int { return int(s.Uint64() >> 32 * uint64(n) >> 32) }

// Float64 returns a number in [0, 1).
func (s *Stream) Float64() float64 { return float64(float64(int64(s.Uint64()>>11)) * 0x1p-53) }
