// Package lane is the intermediate form between Go and vector machine code.
//
// A [Value] holds one 32-bit word for each lane, and a lane is one case. Wider
// Go values are several words. A bool is a mask: all ones or all zeros. There
// are no branches and no stores: both sides of an if are computed and merged
// with [Select], and state is passed in and out. So every instruction is a pure
// function of its operands, and equal ones can be shared and unused ones dropped.
//
// [Op.Apply] and [Op.ApplyDouble] define each operation. A [Graph] only rewrites
// in ways that keep every bit, and a back end must give the same bits as they
// do. Nothing here knows an instruction set.
//
// It is public only because generated code imports it, and may change in any release.
package lane

// Width is the number of lanes in a [Vector]. A back end may run several vectors as one.
const Width = 8

// A Vector is a word for each lane.
type Vector [Width]uint32

// Splat returns the vector with one word in every lane.
func Splat(w uint32) Vector { return Vector{w, w, w, w, w, w, w, w} }

// A Value is the result of an instruction, and its index in a [Graph] or [Func].
type Value int32

// An Instr is one instruction. The first [Op.Operands] of A, B and C are
// values; the meaning of the rest is given with each op.
type Instr struct {
	Op      Op
	A, B, C Value
}

// Operands returns the fields that are values.
func (in Instr) Operands() []Value { return []Value{in.A, in.B, in.C}[:in.Op.Operands()] }

// A Func is straight-line code in which every value is defined before its use.
type Func struct {
	Params  int
	Code    []Instr
	Lists   []Value // the elements of the List instructions
	Results []Value

	// A loop runs again while its last result holds in some lane. The first
	// Carried results then replace the first parameters. The caller gets the
	// results between the two, from the last round.
	Loops   bool
	Carried int
}

// List returns the elements of one of the function's List instructions.
func (f *Func) List(list Value) []Value {
	in := f.Code[list]
	return f.Lists[in.A : in.A+in.B]
}

// Returned returns the results that the caller gets.
func (f *Func) Returned() []Value {
	if f.Loops {
		return f.Results[f.Carried : len(f.Results)-1]
	}
	return f.Results
}

// Operations counts the instructions that compute something. A nil function has none.
func (f *Func) Operations() (count int) {
	if f == nil {
		return 0
	}
	for _, in := range f.Code {
		if in.Op.Operands() > 0 && in.Op != Result && in.Op != Call {
			count++
		}
	}
	return count
}

// A Module is a whole domain in lanes.
//
// The words of the agent that some primitive may change are its state, and the
// other words that some primitive reads are its senses. The state ends with one
// more word, the fault mask, which is set where Go would have panicked, a loop
// ran too long, or a number was too wide for the lanes' arithmetic. The other
// words of such a lane mean nothing, and its case must be run again as Go.
type Module struct {
	Tables [][]uint32
	Loops  []Func

	// Words is the number of words in each type of the primitive set.
	Words         []int
	State, Senses int
	// Primitives has an entry for each primitive of the set.
	Primitives []Primitive

	// Step takes the words of the world, and returns them followed by the done
	// mask, the fault mask and the number of programs that it ran. Its Call k
	// passes state and senses to agent k, and gets a result and the new state.
	Step Func

	// Unrounded is the place of a floating-point product that Go may fuse with
	// a sum on some CPUs, as lanes never do. It is empty if there is none.
	Unrounded string
}

// Agents returns one more than the greatest agent that the step can run.
func (m *Module) Agents() (agents int) {
	for _, f := range append([]Func{m.Step}, m.Loops...) {
		for _, in := range f.Code {
			if in.Op == Call {
				agents = max(agents, int(in.C)+1)
			}
		}
	}
	return agents
}

// A Primitive takes its inline operand, its eager arguments, the state and the
// senses, and returns its result and the new state. Its Call k passes the state
// to lazy argument k, and likewise gets a result and the new state.
type Primitive struct {
	Func
	Lazy []bool // for each argument; nil if none is lazy
}
