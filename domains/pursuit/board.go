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

// seenFrom returns where c is once another cell has been made the centre.
func (c Cell) seenFrom(other Cell) Cell {
	return Cell{c.X + (side/2 - other.X), c.Y + (side/2 - other.Y)}.wrapped()
}

func (c Cell) distanceToCentre() int32 { return max(c.X, side-c.X) + max(c.Y, side-c.Y) - side }

// A Key is a cell on the board as one number, which is quicker to compare.
type Key int32

func (c Cell) key() Key { return Key(c.Y<<5 | c.X) }

func (k Key) cell() Cell { return Cell{int32(k & 31), int32(k >> 5)} }
