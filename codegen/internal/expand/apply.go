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
		return e.inline(r, args)
	}
	if r.form == callADF {
		key.function = -int32(e.adfs[r.symbol.Index].outcome)<<8 - key.function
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
	result := e.inline(r, args)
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

// inline emits the code of a primitive or ADF, and updates the state.
func (e *Expander) inline(r *rule, args []bundle) bundle {
	base, body := len(e.words), r.body
	if r.form == callADF {
		body = e.bodyOf(&e.adfs[r.symbol.Index])
		e.pushInputs()
	}
	for i, arg := range args {
		e.words = e.unbundle(e.words, arg, r.eager[i])
	}
	if r.form != callADF {
		e.pushInputs()
	}
	var results []lane.Value
	if e.budget -= len(body.Code); e.budget > 0 {
		results = e.graph.Inline(e.words, body, e.words[base:], e.callee(r))
	} else { // any words will do for a program that is given up
		results = append(e.words, make([]lane.Value, len(body.Results))...)
	}
	e.words, results = results[:base], results[len(results)-len(body.Results):]
	if r.usesState {
		e.state = e.bundle(results[r.words:])
	}
	return e.bundle(results[:r.words])
}

func (e *Expander) pushInputs() {
	e.words = append(e.unbundle(e.words, e.state, e.module.State), e.inputs[e.module.State:]...)
}

func (e *Expander) bodyOf(a *adf) *lane.Func {
	if a.extracted != a.outcome {
		a.extracted = a.outcome
		e.graph.Extract(&a.body, e.graph.Elements(a.outcome), nil)
	}
	return &a.body
}
