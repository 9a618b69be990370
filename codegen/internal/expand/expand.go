// Package expand turns a program's trees into one lane function.
//
// It walks the bytes once and puts each primitive's lane code in place, in a
// graph that folds constants and shares equal values. A branch that a constant,
// or an enclosing test, has decided is skipped unread. The graph outlives the
// program, so most nodes cost one look-up, and two programs that come to the
// same value are known to behave the same, in every lane that does not fault.
package expand

import (
	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A bundle stands for the words of one Go value: the word itself if there is
// one, and otherwise their list.
type bundle = lane.Value

// An Expander belongs to one goroutine.
type Expander struct {
	module  *lane.Module
	grammar *bytecode.Grammar
	graph   *lane.Graph
	rules   [256]rule
	memo    [1 << memoBits]memo
	phrases
	// inputs is the parameters that stand for the state and the senses.
	inputs []lane.Value
	fresh  int // the size of the graph after a reset

	tree  bytecode.Tree
	at    int
	state bundle
	adfs  []lane.Value // the outcome of each
	// budget falls with the work done on a program, which ADFs and repeated
	// lazy calls can make exponential in its size.
	budget int

	bundles   []bundle     // a stack of evaluated arguments
	words     []lane.Value // a stack of the words passed to a primitive
	results   []lane.Value
	binding   lane.Binding
	lazyNodes []lazyNode
	lazyArgs  []int

	pruner
}

// workLimit is how many lane instructions a program may expand to.
const workLimit = 1 << 20

// New returns an expander for programs of a grammar over the module's primitives.
func New(module *lane.Module, grammar *bytecode.Grammar) *Expander {
	e := &Expander{module: module, grammar: grammar, graph: lane.NewGraph(module.Tables), adfs: make([]lane.Value, grammar.Roles()-1)}
	e.graph.Reserve(crowd + headroom)
	symbols := grammar.Symbols()
	for op := range symbols {
		e.rules[op] = e.classify(&symbols[op])
		e.rules[op].changed = e.boundBy(&e.rules[op])
		e.steps[op] = stepOf(&e.rules[op])
	}
	e.inputs = make([]lane.Value, module.State+module.Senses)
	e.Reset()
	return e
}

// Graph returns the graph that the values are in.
func (e *Expander) Graph() *lane.Graph { return e.graph }

// crowd is the size at which the graph no longer fits the CPU's cache. The
// headroom is for the primitives, and for the program that passes it.
const crowd, headroom = 14 << 10, 2 << 10

// Crowded reports whether it is time for [Expander.Reset].
func (e *Expander) Crowded() bool { return e.graph.Len()-e.fresh > crowd || e.graph.Worn() }

// Reset forgets every value.
func (e *Expander) Reset() {
	e.graph.Reset()
	clear(e.memo[:])
	clear(e.known[:])
	for i := range e.inputs {
		e.inputs[i] = e.graph.Param(i)
	}
	e.binding.Args = append(e.binding.Args[:0], e.inputs...)
	e.budget, e.state = workLimit, e.bundle(e.inputs[:e.module.State])
	// An ADF's arguments are the parameters after the inputs.
	next := 0
	for op := range e.grammar.Symbols() {
		switch r := &e.rules[op]; {
		case r.symbol.Kind == bytecode.Argument:
			if r.symbol.Index == 0 {
				next = len(e.inputs)
			}
			e.results = e.results[:0]
			for range r.words {
				e.results = append(e.results, e.graph.Param(next))
				next++
			}
			r.value = e.bundle(e.results)
		case r.form == fixed:
			r.value = e.accept(r, e.graph.Elements(e.templateOf(r)))
		case r.form != lazy && r.form != callADF:
			r.template = e.templateOf(r)
		}
	}
	e.fresh = e.graph.Len()
}

// Member expands the trees of one team member. The outcome is the list of its
// result and new state, in terms of parameters for the state and the senses;
// the fault mask is taken to come in clear. It fails if the code is too large.
func (e *Expander) Member(trees bytecode.Program) (outcome lane.Value, ok bool) {
	e.budget = workLimit
	state := e.inputs[:e.module.State]
	for i := range e.adfs {
		e.adfs[i] = e.outcome(trees, i, state)
	}
	e.results = append(append(e.results[:0], state[:len(state)-1]...), lane.False)
	outcome = e.outcome(trees, len(e.adfs), e.results)
	return outcome, e.budget > 0
}

func (e *Expander) outcome(trees bytecode.Program, i int, state []lane.Value) lane.Value {
	// The room after the tree lets a phrase be read in whole words.
	e.tree = append(append(e.tree[:0], trees[i]...), make([]byte, longestPhrase)...)[:len(trees[i])]
	e.at, e.state = 0, e.bundle(state)
	e.beginPruning()
	result := e.walk()
	e.endPruning(i)
	return e.withState(result, e.module.Words[e.rules[e.tree[0]].symbol.Result])
}

// withState returns the list of a result's words and the current state's.
func (e *Expander) withState(result bundle, words int) lane.Value {
	e.results = e.unbundle(e.unbundle(e.results[:0], result, words), e.state, e.module.State)
	return e.graph.List(e.results)
}

func (e *Expander) bundle(words []lane.Value) bundle {
	if len(words) == 1 {
		return words[0]
	}
	return e.graph.List(words)
}

func (e *Expander) unbundle(out []lane.Value, b bundle, words int) []lane.Value {
	if words == 1 {
		return append(out, b)
	}
	return append(out, e.graph.Elements(b)...)
}

// walk expands the subtree at the current byte, and moves past it.
func (e *Expander) walk() bundle {
	op := e.tree[e.at]
	r := &e.rules[op]
	e.at++
	switch r.form {
	case fixed:
		return r.value
	case lazy:
		return e.lazy(r)
	case withOperand:
		return e.operand(r)
	}
	start, before := e.at-1, e.state
	result := e.phrase(op, r)
	if r.form == conditional {
		return e.branch(result, r, start, e.state == before)
	}
	return result
}

// eager expands the eager arguments of a node, and applies it to them.
func (e *Expander) eager(op bytecode.Op, r *rule) bundle {
	base := len(e.bundles)
	for range r.eager {
		// Half of all nodes are terminals, and need no call.
		arg := &e.rules[e.tree[e.at]]
		b := arg.value
		if arg.form == fixed {
			e.at++
		} else {
			b = e.walk()
		}
		e.bundles = append(e.bundles, b)
	}
	result := e.apply(op, r, e.bundles[base:])
	e.bundles = e.bundles[:base]
	return result
}

func (e *Expander) operand(r *rule) bundle {
	_, operand, next := e.grammar.Node(e.tree, e.at-1)
	e.at = next
	e.results = e.results[:0]
	for word := range r.eager[0] {
		e.results = append(e.results, e.graph.Const(uint32(operand>>(32*word))))
	}
	return e.instantiate(r, []bundle{e.bundle(e.results)})
}

func (e *Expander) skip() { e.at = e.grammar.End(e.tree, e.at) }

// branch expands the two lazy arguments of a conditional, and merges them.
// The node began at start, and its test is pure if it has left the state alone.
func (e *Expander) branch(test lane.Value, r *rule, start int, pure bool) bundle {
	if holds, decided := e.graph.Decided(test); decided {
		if !holds {
			e.skip()
		}
		from := e.at
		result := e.walk()
		to := e.at
		if holds {
			e.skip()
		}
		e.keepOnly(from, to, start, pure)
		return result
	}
	before, from, missed := e.state, e.at, e.missed
	e.graph.Assume(test, true)
	then := e.walk()
	after, to, standsAlone := e.state, e.at, e.missed == missed
	e.state = before
	e.graph.Assume(test, false)
	otherwise := e.walk()
	e.graph.Retract(test)
	if then == otherwise && after == e.state {
		e.keepOnly(from, to, start, pure && standsAlone)
	}
	e.state = e.merge(test, after, e.state, e.module.State)
	return e.merge(test, then, otherwise, e.module.Words[r.symbol.Result])
}

func (e *Expander) merge(test lane.Value, then, otherwise bundle, words int) bundle {
	switch {
	case then == otherwise:
		return then
	case words == 1:
		return e.graph.Select(test, then, otherwise)
	}
	e.results = e.results[:0]
	others := e.graph.Elements(otherwise)
	for i, word := range e.graph.Elements(then) {
		e.results = append(e.results, e.graph.Select(test, word, others[i]))
	}
	return e.graph.List(e.results)
}
