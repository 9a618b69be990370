package serengeti

import "github.com/pounce-gp/pounce/codegen/lanemath"

// A View is what a lion senses.
type View struct {
	Way, Last Vector        // its way to the gazelle, and its last move
	Ways      [pride]Vector // every lion's way to the gazelle
	Number    uint32        // its own place among them
	Rand      lanemath.Rand
}

// Last is the lion's previous move.
//
//pounce:primitive last
func Last(v *View) Vector { return v.Last }

// RandomDirection is a new random unit vector.
//
//pounce:primitive rand-dir
func RandomDirection(v *View) Vector { return randomDirection(&v.Rand) }

// Gazelle is the way to the gazelle.
//
//pounce:primitive gazelle
func Gazelle(v *View) Vector { return v.Way }

// Add is a + b.
//
//pounce:primitive +
func Add(a, b Vector) Vector { return a.plus(b) }

// Negate is -a.
//
//pounce:primitive -
func Negate(a Vector) Vector { return Vector{-a.X, -a.Y} }

// Double is 2a.
//
//pounce:primitive *2
func Double(a Vector) Vector { return a.times(2) }

// Halve is a / 2.
//
//pounce:primitive /2
func Halve(a Vector) Vector { return a.times(0.5) }

// Rotate turns a clockwise by a right angle.
//
//pounce:primitive ->90
func Rotate(a Vector) Vector { return Vector{a.Y, -a.X} }

// Shrink scales a by a random number below 1.
//
//pounce:primitive rand
func Shrink(v *View, a Vector) Vector { return a.times(v.Rand.Float32()) }

// Invert keeps the direction of a, and makes it long if it is short.
//
//pounce:primitive inv
func Invert(a Vector) Vector {
	if length := lanemath.Sqrt(a.square()); length > 0 {
		return a.times((farthest - length) / length)
	}
	return a
}

// IfDot tests whether a and b are within a right angle of each other.
//
//pounce:primitive ifdot
func IfDot(a, b Vector, then, otherwise func() Vector) Vector {
	if a.dot(b) >= 0 {
		return then()
	}
	return otherwise()
}

// IfLonger tests whether a is at least as long as b.
//
//pounce:primitive if>=
func IfLonger(a, b Vector, then, otherwise func() Vector) Vector {
	if a.square() >= b.square() {
		return then()
	}
	return otherwise()
}
