package serengeti

import "github.com/pounce-gp/pounce/codegen/lanemath"

// The deictic senses pick out a lion by how it stands to the hunter or the gazelle.

// other returns where the ith of the other lions is.
func (v *View) other(i uint32) Vector { return v.At[(v.Number+1+i)%pride] }

// Nearest is the way to the gazelle from the lion nearest to it.
//
//pounce:primitive nearest
func Nearest(v *View) Vector {
	best := Gazelle(v)
	for i := range uint32(pride - 1) {
		best = shorter(best, v.other(i).to(v.Gazelle))
	}
	return best
}

// Closest is the way to the closest other lion.
//
//pounce:primitive lion
func Closest(v *View) Vector {
	return shorter(shorter(v.Me.to(v.other(0)), v.Me.to(v.other(1))), v.Me.to(v.other(2)))
}

func shorter(a, b Vector) Vector {
	if b.square() < a.square() {
		return b
	}
	return a
}

// ToTheRight is the way to the first lion met in a clockwise sweep from the last move.
//
//pounce:primitive rlion
func ToTheRight(v *View) Vector { return v.sweep(-1) }

// ToTheLeft is the way to the first lion met in an anticlockwise sweep.
//
//pounce:primitive llion
func ToTheLeft(v *View) Vector { return v.sweep(1) }

func (v *View) sweep(anticlockwise float32) (first Vector) {
	least := float32(4)
	for i := range uint32(pride - 1) {
		way := v.Me.to(v.other(i))
		along, across := v.Last.dot(way), float32(anticlockwise*v.Last.dot(Rotate(way)))
		// This rises from -1 to 3 with the angle swept, and needs no arctangent.
		turn := -along / (lanemath.Abs(along) + lanemath.Abs(across))
		if across < 0 {
			turn = 2 - turn
		}
		if turn < least {
			least, first = turn, way
		}
	}
	return first
}

// The named senses give the way to one particular lion.

// Lion1 is the way to the first lion.
//
//pounce:primitive lion-1
func Lion1(v *View) Vector { return v.Me.to(v.At[0]) }

// Lion2 is the way to the second lion.
//
//pounce:primitive lion-2
func Lion2(v *View) Vector { return v.Me.to(v.At[1]) }

// Lion3 is the way to the third lion.
//
//pounce:primitive lion-3
func Lion3(v *View) Vector { return v.Me.to(v.At[2]) }

// Lion4 is the way to the fourth lion.
//
//pounce:primitive lion-4
func Lion4(v *View) Vector { return v.Me.to(v.At[3]) }
