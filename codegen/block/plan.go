package block

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// mostSteps is the most functions that a program may apply to a row. Only ADFs can reach it.
const mostSteps = 1 << 18

// A Planner turns programs into tapes.
//
// The grammar's set has the primitives of the machine's first table, in their
// order. After those comes either a [bytecode.Choice] of the columns, or a
// terminal for each.
type Planner[V vm.Word] struct {
	machine *Machine[V]
	rules   rules
	// narrow says that every node is one byte.
	narrow bool
	// columns has the Ref of each input, plus 1 so that 0 means none yet.
	inputs  [][]V
	columns []Ref
	used    []uint16

	padded []byte
	trees  [][]node // of the program being planned
	steps  []int32
	// A tree is read backwards. The lowest levels of the stack have been given blocks.
	stack  []level
	blocks int
}

// A level is one height of the stack. A value that is computed there goes to its block.
type level struct{ value, block Ref }

const noBlock Ref = -1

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
	// isStep is all ones for a function. The padding makes a node one move to copy.
	isStep, _ int32
}

// rules says how to read each opcode. A node's place waits for the width of the
// one before, so widths have a table of their own that takes one load.
type rules struct {
	nodes  [256]node
	widths [256]uint8
	// These masks are 0 for a node of another kind.
	choiceBits, isConstant [256]uint32
}

// NewPlanner returns a planner for programs with one member.
func NewPlanner[V vm.Word](m *Machine[V], grammar *bytecode.Grammar) *Planner[V] {
	p := &Planner[V]{machine: m, trees: make([][]node, grammar.Roles()), narrow: true}
	p.deepen(window)
	for op, s := range grammar.Symbols() {
		r, width := node{arity: uint8(len(s.Args))}, uint8(1+s.Operand.Width())
		switch {
		case s.Kind == bytecode.Argument:
			r.form, r.index = argument, int32(s.Index)
		case s.Kind == bytecode.Call:
			r.form, r.index = call, int32(s.Index)
		case s.Operand == bytecode.Choice:
			p.rules.choiceBits[op] = math.MaxUint16
		case s.Operand != bytecode.NoOperand:
			p.rules.isConstant[op] = math.MaxUint32
		case s.Index < len(m.tables[0].Set.Primitives):
			r.form, r.index, r.length, r.scalars = function, m.kernels[s.Index].firstVariant, r.arity+2, 1<<r.arity-1
			if r.isStep = -1; r.arity > mostNarrowInputs {
				r.form, r.scalars = wideFunction, 0
			}
		default: // Reset binds these columns first
			r.index = int32(s.Index-len(m.tables[0].Set.Primitives)) << 1
		}
		if r.form == terminal {
			r.scalars = neverFolded
		}
		p.rules.nodes[op], p.rules.widths[op], p.narrow = r, width, p.narrow && width == 1
	}
	return p
}

// neverFolded is more than the bits of a narrow function's inputs.
const neverFolded = 1 << mostNarrowInputs

// mostBoundAtOnce is the most columns that all get a Ref, whether or not a program reads them.
const mostBoundAtOnce = 128

// Reset resets the machine, and sets the columns that programs read.
func (p *Planner[V]) Reset(inputs [][]V) {
	p.machine.Reset()
	for _, column := range p.used {
		p.columns[column] = 0
	}
	for i := range p.stack[:p.blocks] {
		p.stack[i].block = noBlock
	}
	p.inputs, p.used, p.blocks = inputs, p.used[:0], floor
	p.columns = slices.Grow(p.columns[:0], len(inputs))[:len(inputs)]
	for input := 0; input < len(inputs) && (p.narrow || len(inputs) <= mostBoundAtOnce); input++ {
		p.bind(uint16(input))
	}
}

func (p *Planner[V]) bind(input uint16) {
	column := p.machine.Column(p.inputs[input])
	p.machine.stores[column.index()].input = input
	p.columns[input], p.used = column+1, append(p.used, input)
}

// Plan makes t the tape of a program, and returns the Ref of its output. All
// tapes share their blocks. It fails if ADFs make more than 262,144 steps.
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

func (p *Planner[V]) output() Ref { return p.stack[floor].value }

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
		nodes, rules := nodes[:len(tree)], &p.rules.nodes
		for i, op := range tree {
			nodes[i] = rules[op]
		}
		return nodes
	}
	m := p.machine
	p.padded = append(append(p.padded[:0], tree...), 0, 0, 0, 0)
	nodes, m.scalars = decode(&p.rules, p.padded, nodes, slices.Grow(m.scalars, len(tree)))
	if len(p.inputs) > mostBoundAtOnce {
		p.bindLate(nodes)
	}
	return nodes
}

// decode reads a tree that has four spare bytes at its end, and appends its constants to
// scalars, which has the room. The Ref of a column is twice its place among the inputs.
func decode[V vm.Word](r *rules, padded []byte, nodes []node, scalars []V) ([]node, []V) {
	count, scalar, room := 0, uint32(len(scalars)), scalars[:cap(scalars)]
	for at := 0; at < len(padded)-4; count++ {
		op, operand := padded[at], binary.LittleEndian.Uint32(padded[at+1:at+5])
		at += int(r.widths[op])
		n, isConstant := &nodes[count], r.isConstant[op]
		*n, room[scalar] = r.nodes[op], native.FromBits[V](operand)
		n.index |= int32(operand&r.choiceBits[op]<<1 | (2*scalar+1)&isConstant)
		scalar -= isConstant
	}
	return nodes[:count], room[:scalar]
}

// bindLate gives the columns that some nodes read their Refs.
func (p *Planner[V]) bindLate(nodes []node) {
	for i := range nodes {
		if n := &nodes[i]; n.form == terminal && !Ref(n.index).isScalar() {
			input := uint16(Ref(n.index).index())
			if p.columns[input] == 0 {
				p.bind(input)
			}
			n.index = int32(p.columns[input] - 1)
		}
	}
}

func (p *Planner[V]) tooLong() bool {
	var steps [256]int // of each tree, with its calls
	for i, nodes := range p.trees {
		for _, n := range nodes {
			if steps[i] += min(int(n.length), 1); n.form == call {
				steps[i] = min(steps[i]+1+steps[n.index], mostSteps+1)
			}
		}
	}
	return steps[len(p.trees)-1] > mostSteps
}

// expand leaves the value of a tree at a height of the stack. Its arguments lie below.
func (p *Planner[V]) expand(nodes []node, base int) {
	if need := base + len(nodes) + 1; need > len(p.stack) {
		p.deepen(need)
	}
	for top := base; len(nodes) > 0; {
		if nodes, top = p.expandPlain(nodes, top); len(nodes) == 0 {
			return
		}
		n := nodes[len(nodes)-1]
		nodes, top = nodes[:len(nodes)-1], top-int(n.arity)
		for ; top >= p.blocks; p.blocks++ {
			p.stack[p.blocks].block = p.machine.Block()
		}
		switch n.form {
		case terminal:
			p.stack[top].value = Ref(n.index)
		case argument:
			p.stack[top].value = p.stack[base-1-int(n.index)].value
		case call:
			p.call(n, top)
		default:
			p.apply(n, top)
		}
		top++
	}
}

func (p *Planner[V]) deepen(levels int) {
	p.stack = append(p.stack, slices.Repeat([]level{{block: noBlock}}, levels)...)
}

// expandPlain is the inner loop of expand. It stops at the first node that
// needs more than a step or a push, and returns what is left.
func (p *Planner[V]) expandPlain(nodes []node, top int) ([]node, int) {
	for len(nodes) > 0 && top < nearTop {
		p.steps = slices.Grow(p.steps, window)
		first, at := max(len(nodes)-nearNodes, 0), len(p.steps)
		left, height, words := expandNear(nodes[first:], uint8(top-floor), (*[window]level)(p.stack), (*[window]int32)(p.steps[at:at+window]))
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
func expandNear(nodes []node, height uint8, stack *[window]level, steps *[window]int32) (left int, _, at uint8) {
	_, _ = stack[0], steps[0]
	for left = len(nodes); left > 0; left-- {
		n, top, step := &nodes[left-1], (*[floor]level)(stack[height:]), (*[longestStep]int32)(steps[at:])
		a, b, c := int32(top[2].value), int32(top[1].value), int32(top[0].value)
		step[1], step[2], step[3] = a, b, c
		scalars, below := (a&1+(b&1+c&1*2)*2)&int32(n.scalars), height-n.arity
		to := &stack[int(below)+floor]
		if scalars == int32(n.scalars) || to.block == noBlock {
			break
		}
		result := n.index ^ (n.index^int32(to.block))&n.isStep
		step[0], step[1+int(n.arity)&mostNarrowInputs], to.value = n.index+scalars, result, Ref(result)
		at, height = at+n.length, below+1
	}
	return left, height, at
}

func (p *Planner[V]) apply(n node, top int) {
	start, scalars := len(p.steps), int32(0)
	steps := slices.Grow(p.steps, int(n.arity)+2)[:start+int(n.arity)+2]
	step := steps[start:]
	for i := range int(n.arity) {
		arg := int32(p.stack[top+int(n.arity)-1-i].value)
		step[1+i], scalars = arg, scalars|arg&1<<i
	}
	result := p.stack[top].block
	step[0], step[len(step)-1] = n.index+scalars, int32(result)
	if scalars == 1<<n.arity-1 { // it is the same in every row
		result, steps = p.machine.fold(step), steps[:start]
	}
	p.steps, p.stack[top].value = steps, result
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
	p.stack[top].value = p.stack[above].value
	// The result's block moves down the stack with it.
	for height := top + 1; height <= above && height < p.blocks; height++ {
		if p.stack[height].block == p.stack[top].value {
			p.stack[top].block, p.stack[height].block = p.stack[height].block, p.stack[top].block
		}
	}
}
