package lift

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// An outline moves the body of a loop into a function of its own. Whatever does
// not depend on a carried value stays outside, and is passed in.
type outline struct {
	*lifter
	params, args []lane.Value
	next, wanted []lane.Value // the carried results, and the returned ones
	varies       map[lane.Value]bool
	oldest       lane.Value // of the placeholders; no earlier value can depend on one
	call         lane.Value
}

func (o *outline) carry(placeholder, first, next lane.Value) {
	o.params, o.args, o.next = append(o.params, placeholder), append(o.args, first), append(o.next, next)
	o.varies[placeholder], o.oldest = true, min(o.oldest, placeholder)
}

func (o *outline) dependsOnRound(v lane.Value) bool {
	if v < o.oldest {
		return false
	}
	varies, known := o.varies[v]
	if !known {
		varies = slices.ContainsFunc(o.graph.Operands(nil, v), o.dependsOnRound)
		o.varies[v] = varies
	}
	return varies
}

// want notes that a value is needed after the loop, and returns it.
func (o *outline) want(v lane.Value) lane.Value {
	if o.dependsOnRound(v) && !slices.Contains(o.wanted, v) {
		o.wanted = append(o.wanted, v)
	}
	return v
}

// close adds the function to the module, and calls it for the lanes of a mask.
func (o *outline) close(mask, again lane.Value) {
	results, seen := slices.Concat(o.next, o.wanted, []lane.Value{again}), map[lane.Value]bool{}
	for _, v := range results {
		o.capture(v, seen)
	}
	var loop lane.Func
	o.graph.Extract(&loop, results, o.params)
	loop.Loops, loop.Carried = true, len(o.next)
	if o.agent != nil && slices.ContainsFunc(loop.Code, func(in lane.Instr) bool { return in.Op == lane.Call }) {
		o.refuse("a lazy argument is called in a loop whose bound is not constant; loop to a constant bound of at most 64, and break early")
	}
	o.call = o.graph.Emit(lane.Loop, mask, o.graph.List(o.args), lane.Value(len(o.module.Loops)))
	o.module.Loops = append(o.module.Loops, loop)
}

func (o *outline) capture(v lane.Value, seen map[lane.Value]bool) {
	op := o.graph.Instr(v).Op
	if seen[v] || op == lane.Const {
		return
	}
	if seen[v] = true; op != lane.List && !o.dependsOnRound(v) {
		o.params, o.args = append(o.params, v), append(o.args, v)
		return
	}
	for _, operand := range o.graph.Operands(nil, v) {
		o.capture(operand, seen)
	}
}

// result returns what stands for a wanted value after the loop.
func (o *outline) result(v lane.Value) lane.Value {
	if i := slices.Index(o.wanted, v); i >= 0 {
		return o.emit(lane.Result, o.call, lane.Value(i))
	}
	return v
}
