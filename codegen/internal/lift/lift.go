// Package lift turns a domain's Go into lane IR.
//
// It runs each function's SSA form on symbolic values. Calls are inlined, both
// sides of a branch are run and merged with selects, a loop with a constant
// bound is unrolled, and any other becomes a lane loop. Where Go would panic,
// the lane's fault mask is set. Whatever it cannot lift faithfully it refuses,
// with the place in the source; it never guesses.
package lift

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/source"
	"github.com/pounce-gp/pounce/codegen/lane"
)

type lifter struct {
	domain  *source.Domain
	program *ssa.Program
	graph   *lane.Graph
	module  lane.Module
	globals map[*ssa.Global]*object
	rounded map[token.Pos]bool       // the products that a conversion encloses
	fusible map[lane.Value]token.Pos // the products that none does

	// Cells of the agent, by position.
	state, senses []int
	// agent is the object that the primitive being lifted works on; nil in the step.
	agent *object
	// executions is the variable that counts the programs that the step runs.
	executions *object

	placeholders int
	objects      int
	work         int // instructions run so far
	depth        int // of calls
	loopDepth    int
	pos          token.Pos // the last known place in the source
}

// A refusal unwinds the lifter.
type refusal struct{ error }

func (l *lifter) refuse(reason string) {
	panic(refusal{fmt.Errorf("%s: %s", l.domain.Position(l.pos), reason)})
}

// Lift returns the lane IR of a domain, or says what keeps it off the jit.
func Lift(d *source.Domain) (module *lane.Module, err error) {
	if d.HasFitness {
		return nil, fmt.Errorf("%s: a fitness method is not lifted; mark a method that plays one step with //pounce:step, and give the episodes a Score", d.Position(d.Entry.Pos()))
	}
	err = lifting(d, func(l *lifter) { module = l.episodes() })
	return module, err
}

// lifting gives a new lifter to a function, and returns its refusal, if any.
func lifting(d *source.Domain, lift func(*lifter)) (err error) {
	program, _ := ssautil.AllPackages([]*packages.Package{d.Package}, ssa.InstantiateGenerics)
	l := &lifter{
		domain: d, program: program, graph: lane.NewGraph(nil), pos: d.Entry.Pos(),
		globals: map[*ssa.Global]*object{}, rounded: roundedProducts(d.Package), fusible: map[lane.Value]token.Pos{},
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = r.error
		default: // the domain can still run on the VM
			err = fmt.Errorf("%s: the lifter fails here, which is a fault of Pounce: %v", d.Position(l.pos), r)
		}
	}()
	lift(l)
	return nil
}

func (l *lifter) episodes() *lane.Module {
	d := l.domain
	// A primitive that finds new state or senses outdates all that were lifted before it, and itself.
	primitives := make([]lane.Primitive, len(d.Primitives))
	for i, current := 0, 0; current < len(primitives); i = (i + 1) % len(primitives) {
		state, senses := len(l.state), len(l.senses)
		primitives[i] = l.primitive(d.Primitives[i])
		if current++; state != len(l.state) || senses != len(l.senses) {
			current, l.module = 0, lane.Module{}
		}
	}
	l.module.Primitives, l.module.State, l.module.Senses = primitives, len(l.state)+1, len(l.senses)
	for _, t := range d.Types {
		l.module.Words = append(l.module.Words, len(leavesOf(t)))
	}
	l.step()
	l.module.Tables = l.graph.Tables
	return &l.module
}

// placeholder returns a value about which nothing is known.
func (l *lifter) placeholder() lane.Value {
	l.placeholders++
	return l.graph.Param(l.placeholders - 1)
}

// unknown returns a value of a type whose every word is a placeholder.
func (l *lifter) unknown(t types.Type) value {
	v := l.variable(t)
	for i := range v {
		if v[i].ref == nil {
			v[i].word = l.placeholder()
		}
	}
	return v
}

// programType returns a type of the primitive set, which must be words throughout.
func (l *lifter) programType(t bytecode.Type) types.Type {
	goType := l.domain.Types[t]
	if slices.Contains(leavesOf(goType), otherLeaf) {
		l.refuse("type " + l.domain.TypeName(goType) + " holds more than numbers and bools; pass an index or a named constant instead")
	}
	return goType
}

func (l *lifter) primitive(p source.Primitive) lane.Primitive {
	var lifted lane.Primitive
	l.agent = l.newObject()
	agent, fault := l.unknown(l.domain.Agent), l.placeholder()
	s := &state{memory: map[*object]value{l.agent: agent}, fault: fault}
	var args []value
	var params []lane.Value
	if p.Const != nil {
		l.pos = p.Const.Pos()
	} else {
		l.pos = p.Func.Pos()
	}
	if p.TakesAgent {
		args = append(args, pointerTo(l.agent))
	}
	for i, arg := range p.Args {
		if t := l.programType(arg.Type); arg.Lazy {
			lifted.Lazy = append(lifted.Lazy, make([]bool, len(p.Args)-len(lifted.Lazy))...)
			lifted.Lazy[i] = true
			args = append(args, value{{ref: lazyArgument{i, t, &agent}}})
		} else {
			args = append(args, l.unknown(t))
			params = append(params, args[len(args)-1].words()...)
		}
	}
	var result value
	switch t := l.programType(p.Result); {
	case p.Const != nil:
		result = l.constant(p.Const.Val(), t)
	case p.Operand != bytecode.NoOperand:
		result = l.unknown(t)
		params = result.words()
	default:
		result = l.call(l.program.FuncValue(p.Func.Func), args, nil, s, lane.True)
	}
	l.noteWrites(agent, s.memory[l.agent])
	params = slices.Concat(params, agent.at(l.state), []lane.Value{fault}, agent.at(l.senses))
	l.graph.Extract(&lifted.Func, slices.Concat(result.words(), s.memory[l.agent].at(l.state), []lane.Value{s.fault}), params)
	l.noteReads(agent, lifted.Code[len(params):])
	return lifted
}

// noteWrites makes state of every cell that a primitive has changed.
func (l *lifter) noteWrites(before, after value) {
	for i := range before {
		if before[i] == after[i] || slices.Contains(l.state, i) {
			continue
		}
		if after[i].ref != nil {
			l.refuse("a primitive changes a part of the agent that is not a number or a bool; keep what changes in numbers and arrays")
		}
		l.state = append(l.state, i)
		l.senses = slices.DeleteFunc(l.senses, func(cell int) bool { return cell == i })
		slices.Sort(l.state)
	}
}

// noteReads makes a sense of every cell that code uses without being passed it.
func (l *lifter) noteReads(agent value, code []lane.Instr) {
	for _, in := range code {
		if in.Op == lane.Param {
			l.senses = append(l.senses, slices.Index(agent, cell{word: l.graph.Param(int(in.A))}))
			slices.Sort(l.senses)
		}
	}
}

func (l *lifter) step() {
	l.agent, l.pos = nil, l.domain.Entry.Pos()
	world, before := l.newObject(), l.unknown(l.domain.World)
	l.executions = l.newObject()
	s := &state{memory: map[*object]value{world: before, l.executions: {{}}}}
	done := l.call(l.program.FuncValue(l.domain.Entry.Func), []value{pointerTo(world), {{ref: programs{}}}}, nil, s, lane.True)
	for i, after := range s.memory[world] {
		if after.ref != before[i].ref {
			l.pos = l.domain.Entry.Pos()
			l.refuse("the step changes a part of the world that is not a number or a bool; keep what changes in numbers and arrays")
		}
	}
	results := append(s.memory[world].words(), done[0].word, s.fault, s.memory[l.executions][0].word)
	l.graph.Extract(&l.module.Step, results, before.words())
}
