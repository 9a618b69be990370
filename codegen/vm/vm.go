// Package vm is the part of the bytecode VM that all domains share.
//
// The VM proper is generated for each domain: one loop around one switch, with
// the primitives inlined, and a file of registers for each type. Before it runs
// a program, a [Linker] threads the prefix bytes into instructions. Constants,
// senses and the arguments of ADFs are simply registers, so only functions cost
// a dispatch, and a conditional is a jump. A branch is threaded when it is first
// taken, since most of an evolved program never runs.
//
// Users need only [TableOf], and to pass on a [Functions] or a [Compiler]. The rest
// serves generated code and the engine, and may change in any release.
package vm

import "github.com/pounce-gp/pounce/bytecode"

// The codes of an instruction. A domain with T types has T codes from Move on,
// then T of [CallCode], and then one for each primitive.
const (
	// Return ends a sequence, whose value is in register Args[0].
	Return = iota
	// Count adds 1 to its own Operand.
	Count
	// Unlinked stands for a branch that has not run yet. The VM goes on with what [Linker.Resume] returns.
	Unlinked
	// Move copies register Args[0] to To.
	Move
)

// CallCode returns the code that runs the sequence Lazy[0] and puts its value in To.
func CallCode(types int, t bytecode.Type) int { return Move + types + int(t) }

// PrimitiveCode returns the code of the set's ith primitive.
func PrimitiveCode(types, i int) int { return Move + 2*types + i }

// How many arguments an [Instr] holds itself.
const (
	EagerFields = 4
	LazyFields  = 2
)

// An Instr is one step of a sequence.
type Instr struct {
	Code    uint32
	To      uint32 // the register for the result
	Args    [EagerFields]uint32
	Next    *Instr
	Lazy    [LazyFields]*Instr
	More    *Instr // holds the arguments that do not fit
	Operand uint64
}

// Read returns a register. Generated code uses it for the call of a lazy argument:
// as a call it can be a statement, and it happens before the next call reuses the register.
func Read[T any](registers []T, register uint32) T { return registers[register] }

// A Passing says how a primitive gets an argument.
type Passing uint8

// The ways to pass an argument.
const (
	// Eager arguments are in registers.
	Eager Passing = iota
	// Called arguments are sequences that end in Return.
	Called
	// Jumped arguments are only ever returned by the primitive. Their sequences
	// set its register themselves, and go on with what follows it.
	Jumped
)

// A Form is how the generated VM executes a primitive.
type Form struct {
	Args []Passing
	// A Sequence does nothing but return its last argument, and so needs no instruction.
	Sequence bool
	// A Resident terminal always has its value in Register.
	Resident bool
	Register uint32
}

// A Team is a program, and the member of it that each agent runs.
type Team struct {
	Grammar *bytecode.Grammar
	Members []int
	Program bytecode.Program
	// Counters, if it is set, gets a Count for each node in prefix order, which is run before it.
	Counters *[]*Instr
	// Untaken, if it is set, is kept as a list of branches that have not run. Some of its spans are empty.
	Untaken *[]Span
}

// A Span is a range of bytes in a program's trees, laid end to end.
type Span struct{ From, To int32 }
