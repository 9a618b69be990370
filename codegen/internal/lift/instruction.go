package lift

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pounce-gp/pounce/codegen/lane"
)

func (a *activation) value(v ssa.Value, s *state) value {
	switch v := v.(type) {
	case *ssa.Const:
		return a.constant(v.Value, v.Type())
	case *ssa.Global:
		return pointerTo(a.global(v))
	case *ssa.Function:
		return value{{ref: &closure{function: v}}}
	}
	return s.values[v]
}

func (a *activation) instruction(in ssa.Instruction, p path) {
	switch in := in.(type) {
	case *ssa.Phi:
	case *ssa.Store:
		a.store(a.pointer(in.Addr, p.state), a.value(in.Val, p.state), p.state)
	case *ssa.Call:
		result := a.orderedCall(in, p)
		p.values[in] = result
	case ssa.Value:
		p.values[in] = a.compute(in, p.state)
	default:
		a.refuse("defer, go, channels and maps are not lifted; make the call directly, or use an array")
	}
}

func (a *activation) compute(in ssa.Value, s *state) value {
	switch in := in.(type) {
	case *ssa.Alloc:
		o := a.newObject()
		o.local, s.memory[o] = in, a.variable(pointee(in.Type()))
		return pointerTo(o)
	case *ssa.BinOp:
		return a.binary(in, a.value(in.X, s), a.value(in.Y, s), s)
	case *ssa.UnOp:
		if in.Op == token.MUL {
			return a.load(a.pointer(in.X, s), len(leavesOf(in.Type())), s)
		}
		return a.unary(in, a.value(in.X, s))
	case *ssa.Convert:
		return a.convert(a.value(in.X, s), in.X.Type(), in.Type(), s)
	case *ssa.ChangeType:
		return a.value(in.X, s)
	case *ssa.Field:
		from, to := span(in.X.Type(), in.Field)
		return a.value(in.X, s)[from:to]
	case *ssa.Extract:
		from, to := span(in.Tuple.Type(), in.Index)
		return a.value(in.Tuple, s)[from:to]
	case *ssa.FieldAddr:
		if pointee(in.X.Type()).Underlying().(*types.Struct).Field(in.Field).Name() == "_" {
			a.refuse("a literal gives a value to a blank field, which Go ignores; name the fields")
		}
		from, _ := span(pointee(in.X.Type()), in.Field)
		return value{{ref: a.pointer(in.X, s).plus(from)}}
	case *ssa.IndexAddr:
		base := a.sequence(in.X, s)
		return value{{ref: a.element(base, in.Index, len(leavesOf(pointee(in.Type()))), s)}}
	case *ssa.Index:
		if array, ok := in.X.Type().Underlying().(*types.Array); ok {
			whole := &pointer{object: &object{table: a.value(in.X, s)}, offsets: []int{0}, length: int(array.Len())}
			cells := len(leavesOf(in.Type()))
			return a.load(a.element(whole, in.Index, cells, s), cells, s)
		}
	case *ssa.Slice:
		return a.slice(in, s)
	case *ssa.MakeClosure:
		c := &closure{function: in.Fn.(*ssa.Function)}
		for _, binding := range in.Bindings {
			c.bindings = append(c.bindings, a.value(binding, s))
		}
		return value{{ref: c}}
	}
	a.refuse("maps, strings, interfaces and slices made at run time are not lifted; use numbers, structs and arrays")
	return nil
}

func pointee(t types.Type) types.Type { return t.Underlying().(*types.Pointer).Elem() }

func (a *activation) invoke(call *ssa.CallCommon, p path) value {
	var args []value
	for _, arg := range call.Args {
		args = append(args, a.value(arg, p.state))
	}
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return a.builtin(builtin.Name(), call.Args, args, p.state)
	}
	switch callee := a.value(call.Value, p.state)[0].ref.(type) {
	case *closure:
		return a.callKnown(callee, args, p)
	case lazyArgument:
		return a.callLazy(callee, p)
	case programs:
		return a.callProgram(args[0], a.pointer(call.Args[1], p.state), p)
	}
	a.refuse("the function to call is not known until run time; call each function in a branch of its own")
	return nil
}

// returnTo is deferred around a call. A refusal in another package gets the domain's own line too.
func (a *activation) returnTo(pos token.Pos, callee *ssa.Function) {
	cause := recover()
	own := a.program.Package(a.domain.Package.Types)
	if r, refused := cause.(refusal); refused && packageOf(a.function) == own && packageOf(callee) != own {
		a.pos = pos
		a.refuse(cmp.Or(substitute(callee), "in "+callee.Name()+": "+r.Error()))
	} else if cause != nil {
		panic(cause)
	}
	a.pos = pos
}

// packageOf returns the package that declares a function, since an instance of a generic one has none.
func packageOf(f *ssa.Function) *ssa.Package { return cmp.Or(f.Origin(), f).Pkg }

// substitute advises on a function of the standard library, whose inner lines a user cannot mend.
func substitute(f *ssa.Function) string {
	if f.Object() == nil || f.Object().Pkg() == nil {
		return ""
	}
	switch p := f.Object().Pkg(); p.Path() {
	case "math/rand", "math/rand/v2", "crypto/rand":
		return "package rand is not lifted, and its shared stream would make runs unrepeatable; keep a " + lanemath + "Rand in the world, seeded from the case"
	case "time":
		return "package time is not lifted, and its clock would make runs unrepeatable; count the steps in the world"
	}
	return ""
}

func (a *activation) builtin(name string, operands []ssa.Value, args []value, s *state) value {
	switch name {
	case "len":
		return wordsValue(a.word(a.sequence(operands[0], s).length), lane.False)
	case "min", "max":
		result := args[0]
		for _, arg := range args[1:] {
			result = a.extreme(name == "max", result, arg, operands[0].Type())
		}
		return result
	}
	a.refuse("the built-in function " + name + " is not lifted; use an array and a count, and assign its elements")
	return nil
}

func (a *activation) callLazy(arg lazyArgument, p path) value {
	agent := p.memory[a.agent]
	a.noteWrites(*arg.agent, agent)
	args := a.graph.List(append(agent.at(a.state), p.fault))
	result, agent, fault := a.results(a.graph.Emit(lane.Call, a.lanes(p), args, lane.Value(arg.position)), arg.result, agent)
	p.memory[a.agent], p.fault = agent, fault
	return result
}

func (a *activation) callProgram(index value, to *pointer, p path) value {
	number, ok := a.whole(index)
	if !ok {
		a.refuse("the agent's number must be a constant, or the counter of a short loop with a constant bound")
	}
	agent := a.load(to, len(leavesOf(a.domain.Agent)), p.state)
	args := a.graph.List(slices.Concat(agent.at(a.state), []lane.Value{lane.False}, agent.at(a.senses)))
	call := a.graph.Emit(lane.Call, a.lanes(p), args, lane.Value(number))
	result, agent, fault := a.results(call, a.programType(a.domain.Result), agent)
	for _, position := range a.state {
		a.store(to.plus(position), agent[position:position+1], p.state)
	}
	a.faultIf(fault, p.state)
	p.memory[a.executions] = wordsValue(a.emit(lane.Add, p.memory[a.executions][0].word, a.word(1)))
	return result
}

// results reads what a call of a program or subtree gives back.
func (l *lifter) results(call lane.Value, t types.Type, before value) (result, agent value, fault lane.Value) {
	count := lane.Value(0)
	next := func() lane.Value {
		count++
		return l.emit(lane.Result, call, count-1)
	}
	for range leavesOf(t) {
		result = append(result, cell{word: next()})
	}
	agent = slices.Clone(before)
	for _, position := range l.state {
		agent[position].word = next()
	}
	return result, agent, next()
}

func (l *lifter) faultIf(mask lane.Value, s *state) { s.fault = l.emit(lane.Or, s.fault, mask) }
