package expand

import (
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A form is the way that nodes with some opcode are expanded.
type form uint8

const (
	fixed       form = iota // a terminal that always has the same value
	strict                  // all arguments are evaluated first
	conditional             // strict arguments, then one of two lazy ones
	lazy                    // anything else with lazy arguments
	withOperand             // a constant or a choice
	callADF
)

// A rule is what the expander knows about an opcode.
type rule struct {
	form      form
	usesState bool
	value     lane.Value    // of a fixed terminal, in the current graph
	template  lane.Value    // the list of the body's results, in the current graph
	changed   lane.ParamSet // what a node binds
	words     int           // of the result; of the test, for a conditional
	eager     []int         // the words of each eager argument
	body      *lane.Func    // the primitive; only its test, for a conditional
	symbol    *bytecode.Symbol
}

// classify finds the rule of a symbol by trying its code on parameters.
func (e *Expander) classify(s *bytecode.Symbol) rule {
	r := rule{form: fixed, words: e.module.Words[s.Result], symbol: s}
	if s.Kind == bytecode.Argument {
		return r
	}
	var primitive *lane.Primitive
	if s.Kind == bytecode.FromSet {
		primitive = &e.module.Primitives[s.Index]
		r.body = &primitive.Func
	}
	for i, t := range s.Args {
		if primitive == nil || primitive.Lazy == nil || !primitive.Lazy[i] {
			r.eager = append(r.eager, e.module.Words[t])
		}
	}
	switch {
	case s.Kind == bytecode.Call:
		r.form, r.usesState = callADF, true
		return r
	case s.Operand != bytecode.NoOperand:
		r.form, r.eager = withOperand, []int{(s.Operand.Width() + 3) / 4}
	case primitive.Lazy == nil:
		r.form = strict
	default:
		test := e.testOf(primitive, r.words)
		if test == nil {
			r.form, r.usesState = lazy, true
			return r
		}
		r.form, r.body, r.words = conditional, test, 1
	}
	r.usesState = e.usesState(r.body, r.words)
	if r.form == strict && len(s.Args) == 0 && !r.usesState {
		r.form = fixed
	}
	return r
}

// boundBy returns the parameters of the state and of the eager arguments.
func (e *Expander) boundBy(r *rule) lane.ParamSet {
	inputs, words := e.module.State+e.module.Senses, 0
	for _, count := range r.eager {
		words += count
	}
	return lane.ParamsBetween(0, e.module.State) | lane.ParamsBetween(inputs, inputs+words)
}

func (e *Expander) params(from, count int) []lane.Value {
	return e.graph.Params(from + count)[from:]
}

// usesState reports whether a function reads or changes the state.
func (e *Expander) usesState(f *lane.Func, words int) bool {
	args := e.params(0, f.Params)
	before := e.graph.Inline(nil, f, args, nil)
	other := e.params(f.Params, e.module.State)
	copy(args[f.Params-e.module.Senses-e.module.State:], other)
	after := e.graph.Inline(nil, f, args, nil)
	return !slices.Equal(before[:words], after[:words]) || !slices.Equal(after[words:], other)
}

// A probe records the calls of lazy arguments, and answers with new parameters.
type probe struct {
	expander    *Expander
	next, words int
	calls       []probed
}

type probed struct {
	arg         int
	mask, state lane.Value
	results     []lane.Value
}

func (p *probe) Call(arg int, mask, state lane.Value) lane.Value {
	results := p.expander.params(p.next, p.words)
	p.next += p.words
	p.calls = append(p.calls, probed{arg, mask, state, results})
	return p.expander.graph.List(results)
}

// testOf returns the test of a primitive that only chooses between its last
// two arguments, or nil for any other. The test returns a mask and the state.
func (e *Expander) testOf(primitive *lane.Primitive, words int) *lane.Func {
	first := slices.Index(primitive.Lazy, true)
	if first != len(primitive.Lazy)-2 || !primitive.Lazy[first+1] {
		return nil
	}
	g, params := e.graph, e.params(0, primitive.Params)
	p := probe{expander: e, next: len(params), words: words + e.module.State}
	results := g.Inline(nil, &primitive.Func, params, &p)
	if len(p.calls) != 2 {
		return nil
	}
	slices.SortFunc(p.calls, func(a, b probed) int { return a.arg - b.arg })
	then, otherwise := p.calls[0], p.calls[1]
	if then.arg == otherwise.arg || then.state != otherwise.state || otherwise.mask != g.Not(then.mask) {
		return nil
	}
	for i, result := range results {
		if result != g.Select(then.mask, then.results[i], otherwise.results[i]) {
			return nil
		}
	}
	test := new(lane.Func)
	g.Extract(test, append([]lane.Value{then.mask}, g.Elements(then.state)...), params)
	if test.Params != len(params) { // the test needs the result of a lazy argument
		return nil
	}
	return test
}
