package serengeti

import "github.com/pounce-gp/pounce/codegen/lanemath"

const (
	side = 15
	// farthest is the greatest distance on the torus, the root of side² / 2.
	farthest = 10.606601717798213
)

// A Vector is a place on the savannah, or the way from one to another.
type Vector struct{ X, Y float32 }

// Each product is converted, which stops Go from fusing it with a sum on some CPUs.

func (v Vector) plus(w Vector) Vector   { return Vector{v.X + w.X, v.Y + w.Y} }
func (v Vector) times(k float32) Vector { return Vector{float32(v.X * k), float32(v.Y * k)} }
func (v Vector) dot(w Vector) float32   { return float32(v.X*w.X) + float32(v.Y*w.Y) }
func (v Vector) square() float32        { return v.dot(v) }

// to returns the shortest way to another place.
func (v Vector) to(w Vector) Vector { return Vector{w.X - v.X, w.Y - v.Y}.shortest() }

// shortest returns the shortest way round the torus that leads where v does.
func (v Vector) shortest() Vector { return Vector{shorten(v.X), shorten(v.Y)} }

func shorten(d float32) float32 {
	// Adding this leaves no bits for a fraction, which rounds faster than a call does on the VM.
	const rounder = 3 << 22
	laps := float32(d*(1.0/side)) + rounder - rounder
	return d - float32(side*laps)
}

func randomDirection(r *lanemath.Rand) Vector {
	x, y := r.Direction()
	return Vector{x, y}
}

// heading returns the unit vector along v, or a random one if v is zero.
func (v Vector) heading(r lanemath.Rand) Vector {
	if square := v.square(); square > 0 {
		return v.times(1 / lanemath.Sqrt(square))
	}
	// Vector code computes both sides of an if, but skips a loop that no case enters.
	for {
		if v = randomDirection(&r); v != (Vector{}) {
			return v
		}
	}
}
