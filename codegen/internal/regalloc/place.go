// Package regalloc decides where the values of a lane function live: with an
// [Allocator] for code that runs often, or with a [Ring], which is several times
// quicker. Neither knows an instruction set, or allocates once warm.
//
// Compiled code works in three areas of vectors. The frame holds parameters
// and spilled values; no function is recursive, so each has fixed slots there.
// The pool holds constants and tables. Results go where the caller points.
package regalloc

// An Area is a kind of storage.
type Area uint32

// The areas.
const (
	Register Area = iota
	Frame
	Pool
	Results
	Rows // of an operand of a kernel, from the current row on
	Sums // of an operand of a kernel
)

// A Place is a register or a vector in memory.
type Place uint32

const (
	areaShift       = 28
	nowhere   Place = 1<<32 - 1
)

// At returns the place with an index in the area.
func (a Area) At(index int) Place { return Place(a)<<areaShift | Place(index) }

const operandShift = 14

// Of returns a vector in the rows or sums of a kernel's operand.
func (a Area) Of(operand, vector int) Place { return a.At(operand<<operandShift | vector) }

// Operand is the inverse of [Area.Of].
func (p Place) Operand() (operand, vector int) {
	return p.Index() >> operandShift, p.Index() & (1<<operandShift - 1)
}

// Area returns the kind of storage.
func (p Place) Area() Area { return Area(p >> areaShift) }

// Index returns the number of the register or vector.
func (p Place) Index() int { return int(p & (1<<areaShift - 1)) }

// Folded returns the area just above an index that has some bits. The upper bits are of no use.
func (p Place) Folded(bits int) uint32 { return uint32(p | p>>(areaShift-bits)) }

// InRegister reports whether the place is a register.
func (p Place) InRegister() bool { return p < 1<<areaShift }

// A Layout gives a function its slots of the frame.
type Layout struct {
	Params  int // the slot of the first parameter
	Scratch int // the first slot that the function may use as it likes
	// A kernel lists the place of each parameter and result instead.
	From, To []Place
}

// Param returns the place of a parameter.
func (l *Layout) Param(position int) Place {
	if l.From != nil {
		return l.From[position]
	}
	return Frame.At(l.Params + position)
}

// A Callee says how to call a function.
type Callee struct {
	Entry   Place // its first eight bytes are the address of the code
	Params  int   // the slot of the first parameter
	Results int   // how many it returns
}

// Links is what compiled code refers to outside itself.
type Links struct {
	Calls, Loops []Callee
	Tables       []Table
	LaneNumbers  Place // the vector 0, 1, 2 and so on
	Constants    *Constants
}

// NewLinks returns links to some tables, which it adds to the pool.
func NewLinks(constants *Constants, tables [][]uint32) Links {
	numbers := make([]uint32, constants.Lanes)
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	links := Links{Constants: constants, LaneNumbers: constants.Add(numbers)}
	for _, words := range tables {
		links.Tables = append(links.Tables, Table{First: constants.Add(words), Short: len(words) <= constants.Lanes})
	}
	return links
}

// A Table is consecutive words in the pool.
type Table struct {
	First Place
	Short bool // it fits one vector
}
