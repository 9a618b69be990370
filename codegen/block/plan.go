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
	// columns has the Ref of each input, plus 1 so that 0 means none yet.
	inputs  [][]V
	columns []Ref
	used    []uint16

	trees [][]node // of the program being planned
	steps []int32
	// A tree is read backwards. The value at each height of the stack goes to the block there.
	stack, blocks []Ref
}

type form uint8

const (
	function form = iota
	fixedColumn
	chosenColumn
	constant
	argument
	call
)

type rule struct {
	form         form
	arity, width uint8
	index        int32 // a function's first variant; the place of a column, argument or ADF
}

// A node is a rule and its operand. A column or constant has become the Ref in index.
type node struct {
	isValue bool
	form    form
	arity   uint8
	index   int32
}

// NewPlanner returns a planner for programs with one member.
func NewPlanner[V vm.Word](m *Machine[V], grammar *bytecode.Grammar) *Planner[V] {
	p := &Planner[V]{machine: m, trees: make([][]node, grammar.Roles())}
	primitives := len(m.tables[0].Set.Primitives)
	for op, s := range grammar.Symbols() {
		r := rule{arity: uint8(len(s.Args)), width: uint8(1 + s.Operand.Width()), index: int32(s.Index)}
		switch {
		case s.Kind == bytecode.Argument:
			r.form = argument
		case s.Kind == bytecode.Call:
			r.form = call
		case s.Operand == bytecode.Choice:
			r.form = chosenColumn
		case s.Operand != bytecode.NoOperand:
			r.form = constant
		case s.Index >= primitives:
			r.form, r.index = fixedColumn, int32(s.Index-primitives)
		default:
			r.index = m.kernels[s.Index].firstVariant
		}
		p.rules[op] = r
	}
	return p
}

// Reset resets the machine, and sets the columns that programs read.
func (p *Planner[V]) Reset(inputs [][]V) {
	p.machine.Reset()
	for _, column := range p.used {
		p.columns[column] = 0
	}
	p.inputs, p.used, p.blocks = inputs, p.used[:0], p.blocks[:0]
	p.columns = slices.Grow(p.columns[:0], len(inputs))[:len(inputs)]
}

// Plan makes t the tape of a program, and returns the Ref of its output. All
// tapes share their blocks. It fails if there are more than [MostSteps] steps.
func (p *Planner[V]) Plan(t *Tape, program bytecode.Program) (output Ref, ok bool) {
	t.Reset()
	for i, tree := range program {
		p.trees[i] = p.read(p.trees[i][:0], tree)
	}
	if len(program) > 1 && p.tooLong() {
		return 0, false
	}
	p.steps = t.steps
	p.expand(p.trees[len(program)-1], 0)
	t.steps, t.era = p.steps, p.machine.era
	return p.stack[0], true
}

// Size returns the number of nodes in the latest program.
func (p *Planner[V]) Size() (nodes int) {
	for _, tree := range p.trees {
		nodes += len(tree)
	}
	return nodes
}

func (p *Planner[V]) read(nodes []node, tree bytecode.Tree) []node {
	for at := 0; at < len(tree); {
		r := p.rules[tree[at]]
		n := node{form: r.form, arity: r.arity, index: r.index}
		switch r.form {
		case chosenColumn:
			r.index = int32(binary.LittleEndian.Uint16(tree[at+1:]))
			fallthrough
		case fixedColumn:
			if p.columns[r.index] == 0 {
				p.bind(uint16(r.index))
			}
			n.isValue, n.index = true, int32(p.columns[r.index]-1)
		case constant:
			n.isValue, n.index = true, int32(p.machine.Scalar(native.FromBits[V](binary.LittleEndian.Uint32(tree[at+1:]))))
		}
		nodes, at = append(nodes, n), at+int(r.width)
	}
	return nodes
}

func (p *Planner[V]) bind(input uint16) {
	column := p.machine.Column(p.inputs[input])
	p.machine.stores[column.index()].input = input
	p.columns[input], p.used = column+1, append(p.used, input)
}

func (p *Planner[V]) tooLong() bool {
	var steps [256]int // of each tree, with its calls
	for i, nodes := range p.trees {
		for _, n := range nodes {
			if n.form == call {
				steps[i] = min(steps[i]+1+steps[n.index], MostSteps+1)
			} else if n.form == function {
				steps[i]++
			}
		}
	}
	return steps[len(p.trees)-1] > MostSteps
}

// expand leaves the value of a tree at a height of the stack. Its arguments lie below.
func (p *Planner[V]) expand(nodes []node, base int) {
	if need := base + len(nodes); need > len(p.stack) {
		p.stack = append(p.stack, make([]Ref, need)...)
	}
	top := base
	for i := len(nodes) - 1; i >= 0; i-- {
		n := nodes[i]
		switch top -= int(n.arity); {
		case n.isValue:
			p.stack[top] = Ref(n.index)
		case n.form == function:
			p.apply(n, top)
		case n.form == argument:
			p.stack[top] = p.stack[base-1-int(n.index)]
		default:
			p.call(n, top)
		}
		top++
	}
}

func (p *Planner[V]) apply(n node, top int) {
	start, scalars := len(p.steps), int32(0)
	steps := slices.Grow(p.steps, int(n.arity)+2)[:start+int(n.arity)+2]
	step := steps[start:]
	for i := range int(n.arity) {
		arg := int32(p.stack[top+int(n.arity)-1-i])
		step[1+i], scalars = arg, scalars|arg&1<<i
	}
	for top >= len(p.blocks) {
		p.blocks = append(p.blocks, p.machine.Block())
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
