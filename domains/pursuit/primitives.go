package pursuit

// A View is what a predator senses.
type View struct {
	Me       Agent
	Occupied [agents]Key
}

// An ID tells the predators apart.
type ID uint32

//pounce:terminals
const (
	id0 ID = iota
	id1
	id2
	id3
)

// An Agent is a predator or the prey.
type Agent struct {
	ID ID
	At Cell
}

// Me is the predator that runs the program.
//
//pounce:primitive
func Me(v *View) Agent { return v.Me }

// Agent4 is the prey.
//
//pounce:primitive
func Agent4() Agent { return Agent{prey, centre()} }

// CellYofX is the cell next to an agent in a direction.
//
//pounce:primitive
func CellYofX(a Agent, d Direction) Cell { return a.At.step(d) }

// Programs can name only the cells beside the prey or one predator, so no two
// are further apart than this, and they are one cell only if they are equal.
const farthest = side/2 + 2

// leads reports whether a is 1 to 14 past b, going round the board.
func leads(a, b int32) bool {
	// From the top, a bit for each difference from -farthest on. Those of -17 and
	// -16 are 13 and 14 the other way round.
	const leading uint32 = 0b11_0000000000000000_11111111111111
	return int32(leading<<uint32(a-b+farthest)) < 0
}

// IfNorth tests whether a is 1 to 14 rows north of b.
//
//pounce:primitive
func IfNorth(a, b Cell, then, otherwise func() Direction) Direction {
	if leads(a.Y, b.Y) {
		return then()
	}
	return otherwise()
}

// IfEast tests whether a is 1 to 14 columns east of b.
//
//pounce:primitive
func IfEast(a, b Cell, then, otherwise func() Direction) Direction {
	if leads(a.X, b.X) {
		return then()
	}
	return otherwise()
}

// IfCellsEqual tests whether a and b are one cell.
//
//pounce:primitive
func IfCellsEqual(a, b Cell, then, otherwise func() Direction) Direction {
	if a == b {
		return then()
	}
	return otherwise()
}

// IfCellOccupied tests whether any agent is in a cell, the caller included.
//
//pounce:primitive
func IfCellOccupied(v *View, c Cell, then, otherwise func() Direction) Direction {
	key, at := c.wrapped().key(), &v.Occupied
	if key == at[0] || key == at[1] || key == at[2] || key == at[3] || key == centre().key() {
		return then()
	}
	return otherwise()
}

// IfAgentIDEquals tests an agent's identity.
//
//pounce:primitive IfAgentIdEquals
func IfAgentIDEquals(a Agent, id ID, then, otherwise func() Direction) Direction {
	if a.ID == id {
		return then()
	}
	return otherwise()
}
