package pursuit

const side = 30

// A Direction is a move.
type Direction uint32

// The moves. North is y + 1 and East is x + 1.
//
//pounce:terminals
const (
	North Direction = iota
	East
	South
	West
	Here
)

// A Cell is a place on the board or, until it is wrapped, just off its edge.
type Cell struct{ X, Y int32 }

var moves = [...]Cell{North: {0, 1}, East: {1, 0}, South: {0, -1}, West: {-1, 0}, Here: {0, 0}}

func centre() Cell { return Cell{side / 2, side / 2} }

func (c Cell) step(d Direction) Cell { return Cell{c.X + moves[d].X, c.Y + moves[d].Y} }

func (c Cell) wrapped() Cell { return Cell{wrap(c.X), wrap(c.Y)} }

// wrap brings a coordinate that is less than a side away back onto the board.
// Of the three candidates, a negative one is huge as an unsigned number.
func wrap(c int32) int32 { return int32(min(uint32(c), uint32(c+side), uint32(c-side))) }

func (c Cell) distanceToCentre() int32 { return max(c.X, side-c.X) + max(c.Y, side-c.Y) - side }

// A Key is a cell on the board with a byte for each coordinate, so that one
// operation adds or compares both.
type Key int32

const eachByte Key = 0x0101

func (c Cell) key() Key { return Key(c.Y<<8 | c.X) }

func (k Key) cell() Cell { return Cell{int32(k & 0xff), int32(k >> 8)} }

// plus adds two keys, going round the board.
func (k Key) plus(other Key) Key {
	// A coordinate that has reached 30 is at least 32 with 2 added.
	over := (k + other + 2*eachByte) & (32 * eachByte)
	return k + other - over + over>>4
}

// toCentre returns the key that, added to k, gives the centre.
func (k Key) toCentre() Key { return (side*eachByte - k).plus(centre().key()) }

// keyOfMove has the moves as keys, so a step back is 29 steps on.
var keyOfMove = [...]Key{North: 1 << 8, East: 1, South: (side - 1) << 8, West: side - 1, Here: 0}
