// Package bytecode defines programs and the operations that make new ones.
//
// A [Tree] is its nodes in prefix order, one byte a node. A constant, or a
// terminal chosen from a long list, is followed by its operand in little-endian
// order, so equal subtrees have equal bytes. Size counts nodes, and a lone
// terminal has depth 0.
//
// A [Grammar] gives the bytes their meaning. Every tree that this package
// creates, varies or parses is well typed under its grammar, and a [Breeder]
// never returns one that breaks its [Limits].
package bytecode

import "github.com/pounce-gp/pounce/bytecode/random"

// A Type is an index into [Set.Types].
type Type uint8

// An Op is the first byte of a node. The primitives of the set come first, in
// their order, and then the calls and arguments of the ADFs.
type Op = byte

// An Operand is the kind of value that follows an opcode inline.
type Operand uint8

// The kinds of operand. Their numbers are hashed in checkpoints, so new ones go last.
const (
	NoOperand Operand = iota
	Choice            // an index into Primitive.Choices
	Int32
	Float32
	Int64
	Float64
)

// Width returns the operand's length in bytes.
func (o Operand) Width() int { return [...]int{0, 2, 4, 4, 8, 8}[o] }

// A Primitive is a function or, if it has no arguments, a terminal.
type Primitive struct {
	Name   string
	Result Type
	Args   []Type

	// Operand makes a terminal stand for a whole family of terminals.
	Operand Operand
	// Choices names the members of a family whose operand is a [Choice].
	Choices []string
	// Draw returns the bits of a new constant, for the numeric operands.
	Draw func(*random.Stream) uint64
	// Weight is how many times over the primitive enters a random draw; 0 means 1.
	Weight int
}

// A Set is everything that a domain offers to programs.
type Set struct {
	Types      []string
	Primitives []Primitive
}

// A Tree is one expression in prefix order.
type Tree []byte

// A Program is the trees of one individual: for each member of the team in
// turn, its ADFs and then its main tree.
type Program []Tree

// Clone returns a copy that shares no memory with p.
func (p Program) Clone() Program {
	clone := make(Program, len(p))
	for i, tree := range p {
		clone[i] = append(Tree(nil), tree...)
	}
	return clone
}

// AppendKey appends the program's bytes. A tree shows where it ends, so
// different programs of one grammar give different keys.
func (p Program) AppendKey(key []byte) []byte {
	for _, tree := range p {
		key = append(key, tree...)
	}
	return key
}
