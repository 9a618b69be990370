package serengeti

import "github.com/pounce-gp/pounce/codegen/lanemath"

// The deictic senses pick out a lion by how it stands to the hunter or the gazelle.

// lion returns the way to a lion: to the gazelle, and back along that lion's way.
func (v *View) lion(number uint32) Vector { return v.Ways[number%pride].to(v.Way) }

// other returns the way to the ith of the other lions.
func (v *View) other(i uint32) Vector { return v.lion(v.Number + 1 + i) }

// Nearest is the way to the gazelle from the lion nearest to it.
//
//pounce:primitive nearest
func Nearest(v *View) Vector {
	return shorter(shorter(v.Ways[0], v.Ways[1]), shorter(v.Ways[2], v.Ways[3]))
}

// Closest is the way to the closest other lion.
//
//pounce:primitive lion
func Closest(v *View) Vector {
	return shorter(shorter(v.other(0), v.other(1)), v.other(2))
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
		way := v.other(i)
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
func Lion1(v *View) Vector { return v.lion(0) }

// Lion2 is the way to the second lion.
//
//pounce:primitive lion-2
func Lion2(v *View) Vector { return v.lion(1) }

// Lion3 is the way to the third lion.
//
//pounce:primitive lion-3
func Lion3(v *View) Vector { return v.lion(2) }

// Lion4 is the way to the fourth lion.
//
//pounce:primitive lion-4
func Lion4(v *View) Vector { return v.lion(3) }
