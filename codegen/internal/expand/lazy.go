package expand

import "github.com/pounce-gp/pounce/codegen/lane"

// A lazyNode is a node whose primitive is being inlined, and may call its lazy
// arguments in any order, any number of times.
type lazyNode struct {
	rule *rule
	args int // where the first bytes of its arguments are noted in lazyArgs
}

func (e *Expander) lazy(r *rule) bundle {
	node, base := lazyNode{r, len(e.lazyArgs)}, len(e.bundles)
	for _, isLazy := range e.module.Primitives[r.symbol.Index].Lazy {
		e.lazyArgs = append(e.lazyArgs, e.at)
		if isLazy {
			e.skip()
		} else {
			arg := e.walk()
			e.bundles = append(e.bundles, arg)
		}
	}
	end := e.at
	e.lazyNodes = append(e.lazyNodes, node)
	result := e.inline(r, e.bundles[base:])
	e.lazyNodes, e.lazyArgs = e.lazyNodes[:len(e.lazyNodes)-1], e.lazyArgs[:node.args]
	e.at, e.bundles = end, e.bundles[:base]
	return result
}

// inline emits the code of a primitive with lazy arguments.
func (e *Expander) inline(r *rule, args []bundle) bundle {
	base := len(e.words)
	for i, arg := range args {
		e.words = e.unbundle(e.words, arg, r.eager[i])
	}
	e.words = append(e.unbundle(e.words, e.state, e.module.State), e.inputs[e.module.State:]...)
	var results []lane.Value
	if e.budget -= len(r.body.Code); e.budget > 0 {
		results = e.graph.Inline(e.words, r.body, e.words[base:], (*lazyCallee)(e))
	} else { // any words will do for a program that is given up
		results = append(e.words, make([]lane.Value, len(r.body.Results))...)
	}
	e.words = results[:base]
	return e.accept(r, results[len(results)-len(r.body.Results):])
}

// lazyCallee expands the lazy arguments of the innermost lazy node.
type lazyCallee Expander

func (c *lazyCallee) Call(arg int, mask, state lane.Value) lane.Value {
	e := (*Expander)(c)
	if mask == lane.False {
		return lane.False
	}
	node := e.lazyNodes[len(e.lazyNodes)-1]
	e.at, e.state = e.lazyArgs[node.args+arg], e.bundle(e.graph.Elements(state))
	return e.withState(e.walk(), e.module.Words[node.rule.symbol.Args[arg]])
}
