package block

import (
	"encoding/binary"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// MostSteps is the most functions that a program may apply to a row. Only ADFs can reach it.
const MostSteps = 1 << 18

// A Planner turns programs into tapes.
//
// The grammar's set has the primitives of the machine's first table, in their
// order. After those comes either a [bytecode.Choice] of the columns, or a
// terminal for each.
type Planner[V vm.Word] struct {
	machine *Machine[V]
	rules   [256]rule
	// narrow says that every node is one byte.
	narrow bool
	// columns has the Ref of each input, plus 1 so that 0 means none yet.
	inputs  [][]V
	columns []Ref
	used    []uint16

	padded []byte
	trees  [][]node // of the program being planned
	steps  []int32
	// A tree is read backwards. The value at each height of the stack goes to the block there.
	stack, blocks []Ref
}

// The nodes of a tree come in no order that a CPU could predict, so the loops
// over them use masks in place of branches wherever they can.

type form uint8

const (
	terminal form = iota // its index is a Ref
	function             // its index is the kernel's first variant
	wideFunction
	argument
	call
)

// mostNarrowInputs is the most inputs of a function that is not wide.
const mostNarrowInputs = 3

type node struct {
	form  form
	arity uint8
	// length is that of a function's step, and scalars its bits if every input is one.
	// A terminal's are neverFolded, and 0 keeps the other forms out of the inner loop.
	length, scalars uint8
	index           int32
}

type rule struct {
	node
	width int32
	// Each mask is all ones for a node of that kind.
	isChoice, isConstant int32
}

// NewPlanner returns a planner for programs with one member.
func NewPlanner[V vm.Word](m *Machine[V], grammar *bytecode.Grammar) *Planner[V] {
	p := &Planner[V]{machine: m, trees: make([][]node, grammar.Roles()), narrow: true, stack: make([]Ref, window), blocks: make([]Ref, 0, window)}
	for op, s := range grammar.Symbols() {
		r := rule{node: node{arity: uint8(len(s.Args))}, width: int32(1 + s.Operand.Width())}
		switch {
		case s.Kind == bytecode.Argument:
			r.form, r.index = argument, int32(s.Index)
		case s.Kind == bytecode.Call:
			r.form, r.index = call, int32(s.Index)
		case s.Operand == bytecode.Choice:
			r.isChoice = -1
		case s.Operand != bytecode.NoOperand:
			r.isConstant = -1
		case s.Index < len(m.tables[0].Set.Primitives):
			r.form, r.index, r.length, r.scalars = function, m.kernels[s.Index].firstVariant, r.arity+2, 1<<r.arity-1
			if r.arity > mostNarrowInputs {
				r.form, r.scalars = wideFunction, 0
			}
		default: // Reset binds these columns first
			r.index = int32(s.Index-len(m.tables[0].Set.Primitives)) << 1
		}
		if r.form == terminal {
			r.scalars = neverFolded
		}
		p.rules[op], p.narrow = r, p.narrow && r.width == 1
	}
	return p
}

// neverFolded is more than the bits of a narrow function's inputs.
const neverFolded = 1 << mostNarrowInputs

// Reset resets the machine, and sets the columns that programs read.
func (p *Planner[V]) Reset(inputs [][]V) {
	p.machine.Reset()
	for _, column := range p.used {
		p.columns[column] = 0
	}
	p.inputs, p.used, p.blocks = inputs, p.used[:0], p.blocks[:0]
	p.columns = slices.Grow(p.columns[:0], len(inputs))[:len(inputs)]
	for input := 0; input < len(inputs) && (p.narrow || input == 0); input++ {
		p.bind(uint16(input))
	}
}

func (p *Planner[V]) bind(input uint16) {
	column := p.machine.Column(p.inputs[input])
	p.machine.stores[column.index()].input = input
	p.columns[input], p.used = column+1, append(p.used, input)
}

// Plan makes t the tape of a program, and returns the Ref of its output. All
// tapes share their blocks. It fails if there are more than [MostSteps] steps.
func (p *Planner[V]) Plan(t *Tape, program bytecode.Program) (output Ref, ok bool) {
	t.Reset()
	for i, tree := range program {
		p.trees[i] = p.read(slices.Grow(p.trees[i][:0], len(tree))[:len(tree)], tree)
	}
	if len(program) > 1 && p.tooLong() {
		return 0, false
	}
	p.steps = t.steps
	p.expand(p.trees[len(program)-1], floor)
	t.steps, t.era = p.steps, p.machine.era
	return p.output(), true
}

// floor is the height of the stack's first value. Any node may read those below, and ignore them.
const floor = mostNarrowInputs

func (p *Planner[V]) output() Ref { return p.stack[floor] }

// Size returns the number of nodes in the latest program.
func (p *Planner[V]) Size() (nodes int) {
	for _, tree := range p.trees {
		nodes += len(tree)
	}
	return nodes
}

// read fills the first of some nodes from a tree, and returns those.
func (p *Planner[V]) read(nodes []node, tree bytecode.Tree) []node {
	if p.narrow {
		for i, op := range tree {
			nodes[i] = p.rules[op].node
		}
		return nodes
	}
	m := p.machine
	p.padded = append(append(p.padded[:0], tree...), 0, 0, 0, 0)
	count, scalar, padded := 0, int32(len(m.scalars)), p.padded
	scalars := slices.Grow(m.scalars, len(tree))[:len(m.scalars)+len(tree)]
	for at := 0; at < len(tree); count++ {
		r, operand := &p.rules[tree[at]], binary.LittleEndian.Uint32(padded[at+1:])
		input := uint16(operand) & uint16(r.isChoice)
		if p.columns[input] == 0 {
			p.bind(input)
		}
		nodes[count], scalars[scalar] = r.node, native.FromBits[V](operand)
		nodes[count].index = r.index | int32(p.columns[input]-1)&r.isChoice | (scalar<<1|1)&r.isConstant
		at, scalar = at+int(r.width), scalar-r.isConstant
	}
	m.scalars = scalars[:scalar]
	return nodes[:count]
}

func (p *Planner[V]) tooLong() bool {
	var steps [256]int // of each tree, with its calls
	for i, nodes := range p.trees {
		for _, n := range nodes {
			if steps[i] += min(int(n.length), 1); n.form == call {
				steps[i] = min(steps[i]+1+steps[n.index], MostSteps+1)
			}
		}
	}
	return steps[len(p.trees)-1] > MostSteps
}

// expand leaves the value of a tree at a height of the stack. Its arguments lie below.
func (p *Planner[V]) expand(nodes []node, base int) {
	if need := base + len(nodes) + 1; need > len(p.stack) {
		p.stack = append(p.stack, make([]Ref, need)...)
	}
	for top := base; len(nodes) > 0; {
		if nodes, top = p.expandPlain(nodes, top); len(nodes) == 0 {
			return
		}
		n := nodes[len(nodes)-1]
		nodes, top = nodes[:len(nodes)-1], top-int(n.arity)
		for top >= len(p.blocks) {
			p.blocks = append(p.blocks, p.machine.Block())
		}
		switch n.form {
		case terminal:
			p.stack[top] = Ref(n.index)
		case argument:
			p.stack[top] = p.stack[base-1-int(n.index)]
		case call:
			p.call(n, top)
		default:
			p.apply(n, top)
		}
		top++
	}
}

// expandPlain is the inner loop of expand. It stops at the first node that
// needs more than a step or a push, and returns what is left.
func (p *Planner[V]) expandPlain(nodes []node, top int) ([]node, int) {
	for len(nodes) > 0 && top < nearTop {
		p.steps = slices.Grow(p.steps, window)
		first, at := max(len(nodes)-nearNodes, 0), len(p.steps)
		left, height, words := expandNear(nodes[first:], uint8(top-floor), len(p.blocks)-floor,
			(*[window]Ref)(p.stack), (*[window]Ref)(p.blocks[:window]), (*[window]int32)(p.steps[at:at+window]))
		if nodes, top, p.steps = nodes[:first+left], int(height)+floor, p.steps[:at+int(words)]; left > 0 {
			break
		}
	}
	return nodes, top
}

const (
	longestStep = mostNarrowInputs + 2
	// window is as much of a list as a byte can index, with room for a step beyond. No such index needs a check.
	window = 256 + longestStep
	// From below nearTop, nearNodes can take neither the stack nor the steps out of their windows.
	nearNodes = 255 / longestStep
	nearTop   = 255 - nearNodes
)

// expandNear takes nodes from the last on, while the stack stays within the heights that have a block. These
// count from the floor. It returns how many nodes are left, the new height, and the words of steps.
func expandNear(nodes []node, height uint8, heights int, values, blocks *[window]Ref, steps *[window]int32) (left int, _, at uint8) {
	_, _, _ = values[0], blocks[0], steps[0]
	for left = len(nodes); left > 0; left-- {
		top, arity, all := int(height), nodes[left-1].arity, int32(nodes[left-1].scalars)
		a, b, c := int32(values[top+2]), int32(values[top+1]), int32(values[top])
		step := int(at)
		steps[step+1], steps[step+2], steps[step+3] = a, b, c
		scalars := (a&1 + b&1*2 + c&1*4) & all
		if height -= arity; scalars == all || int(height) >= heights {
			return left, height + arity, at
		}
		index, result := nodes[left-1].index, int32(blocks[int(height)+floor])
		steps[step], steps[step+1+int(arity&mostNarrowInputs)] = index+scalars, result
		values[int(height)+floor] = Ref(result ^ (result^index)&-(all>>mostNarrowInputs))
		at, height = at+nodes[left-1].length, height+1
	}
	return left, height, at
}

func (p *Planner[V]) apply(n node, top int) {
	start, scalars := len(p.steps), int32(0)
	steps := slices.Grow(p.steps, int(n.arity)+2)[:start+int(n.arity)+2]
	step := steps[start:]
	for i := range int(n.arity) {
		arg := int32(p.stack[top+int(n.arity)-1-i])
		step[1+i], scalars = arg, scalars|arg&1<<i
	}
	result := p.blocks[top]
	step[0], step[len(step)-1] = n.index+scalars, int32(result)
	if scalars == 1<<n.arity-1 { // it is the same in every row
		result, steps = p.machine.fold(step), steps[:start]
	}
	p.steps, p.stack[top] = steps, result
}

// fold returns the result of a step whose inputs are all scalars.
func (m *Machine[V]) fold(step []int32) Ref {
	result := m.Scalar(0)
	m.operands = m.operands[:0]
	for _, input := range step[1 : len(step)-1] {
		m.operands = append(m.operands, m.scalars[Ref(input).index():][:1])
	}
	m.operands = append(m.operands, m.scalars[result.index():])
	m.variants[step[0]].Run(nil, m.operands)
	return result
}

func (p *Planner[V]) call(n node, top int) {
	above := top + int(n.arity)
	p.expand(p.trees[n.index], above)
	p.stack[top] = p.stack[above]
	// The result's block moves down the stack with it.
	for height := top + 1; height <= above && height < len(p.blocks); height++ {
		if p.blocks[height] == p.stack[top] {
			p.blocks[top], p.blocks[height] = p.blocks[height], p.blocks[top]
		}
	}
}
