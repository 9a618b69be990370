package expand

import (
	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A memo is the outcome of a primitive or ADF on given arguments.
type memo struct {
	key           memoKey
	result, state bundle
}

type memoKey struct {
	// function is an opcode plus 1, or an ADF's outcome made negative; 0 is unused.
	function int32
	state    bundle
	args     [4]bundle
}

const memoBits = 12

// apply returns what a primitive or ADF gives for its eager arguments.
func (e *Expander) apply(op bytecode.Op, r *rule, args []bundle) bundle {
	key := memoKey{function: int32(op) + 1}
	if len(args) > len(key.args) {
		return e.instantiate(r, args)
	}
	if r.form == callADF {
		key.function = -int32(e.adfs[r.symbol.Index])<<8 - key.function
	}
	if r.usesState {
		key.state = e.state
	}
	hash := uint32(key.function)*0x2545f491 + uint32(key.state)
	for i, arg := range args {
		key.args[i&3] = arg
		hash = hash*0x01000193 + uint32(arg)
	}
	m := &e.memo[hash*0x9e3779b1>>(32-memoBits)]
	if m.key.equals(&key) {
		if r.usesState {
			e.state = m.state
		}
		return m.result
	}
	result := e.instantiate(r, args)
	if e.budget > 0 {
		*m = memo{key, result, e.state}
	}
	return result
}

// equals has no branch, and compiles to less than == does.
func (k *memoKey) equals(o *memoKey) bool {
	return lane.Value(k.function^o.function)|(k.state^o.state)|
		(k.args[0]^o.args[0])|(k.args[1]^o.args[1])|(k.args[2]^o.args[2])|(k.args[3]^o.args[3]) == 0
}

// instantiate emits the code of a primitive or ADF, and updates the state.
func (e *Expander) instantiate(r *rule, args []bundle) bundle {
	b, state, template := &e.binding, e.module.State, r.template
	e.unbundle(b.Args[:0], e.state, state)
	b.Args = b.Args[:len(e.inputs)]
	for i, arg := range args {
		b.Args = e.unbundle(b.Args, arg, r.eager[i])
	}
	b.Name, b.Work = lane.False, 0
	if r.form == callADF {
		// An ADF is mostly its parent's, and is called with much the same arguments.
		e.results = append(append(e.results[:0], b.Args[:state]...), b.Args[len(e.inputs):]...)
		template, b.Name = e.adfs[r.symbol.Index], e.graph.List(e.results)
	}
	if e.budget <= 0 { // any words will do for a program that is given up
		return e.accept(r, e.graph.Elements(template))
	}
	b.Changed = r.changed
	e.results = e.graph.Substitute(e.results[:0], e.graph.Elements(template), b)
	e.budget -= b.Work + 1
	return e.accept(r, e.results)
}

// accept takes a result and a new state.
func (e *Expander) accept(r *rule, results []lane.Value) bundle {
	if r.usesState {
		e.state = e.bundle(results[r.words:])
	}
	return e.bundle(results[:r.words])
}

// templateOf returns a primitive's results in the terms of an ADF: its arguments
// are the parameters after the inputs.
func (e *Expander) templateOf(r *rule) lane.Value {
	e.words = e.words[:0]
	for position := len(e.inputs); position < r.body.Params; position++ {
		e.words = append(e.words, e.graph.Param(position))
	}
	e.words = append(e.words, e.inputs...)
	e.results = e.graph.Inline(e.results[:0], r.body, e.words, nil)
	e.words = e.words[:0]
	return e.graph.List(e.results)
}
