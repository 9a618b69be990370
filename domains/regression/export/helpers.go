package export

import (
	"slices"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// A helper is a function that an export defines because the language's own is
// missing or behaves differently from the formula's.
type helper struct{ name, source string }

// needs returns the names and the source of the helpers that the plan calls.
func (p plan) needs(helpers map[formula.Func]helper) (names map[formula.Func]string, source string) {
	names = map[formula.Func]string{}
	for _, fn := range formula.Funcs() {
		if h, found := helpers[fn]; found && p.calls(fn) {
			names[fn] = h.name
			source += h.source
		}
	}
	return names, source
}

func (p plan) calls(fn formula.Func) bool {
	return anyCalls(p.steps, fn) || anyCalls([]*formula.Expr{p.result}, fn)
}

func anyCalls(exprs []*formula.Expr, wanted formula.Func) bool {
	return slices.ContainsFunc(exprs, func(e *formula.Expr) bool {
		fn, args, isCall := e.AsCall()
		return isCall && fn == wanted || anyCalls(args, wanted)
	})
}
