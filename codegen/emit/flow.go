package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/excerpt"
)

// A destination is where a subtree's value goes: into a variable, and then on
// to a label. The zero destination is the function's result.
type destination struct{ variable, label string }

func (d destination) before() *jen.Statement {
	if d.variable == "" {
		return jen.Id("return")
	}
	return jen.Id(d.variable).Op("=")
}

func (d destination) after() *jen.Statement {
	if d.variable == "" {
		return jen.Null()
	}
	return jen.Line().Goto().Id(d.label)
}

// statements returns code that evaluates a node in place, and never runs past its end.
func (e *emitter) statements(n *node, to destination) (list []jen.Code) {
	if !e.isInlined(n) {
		value := e.expression(n, &list)
		return append(list, to.before().Add(value, to.after()))
	}
	p := &e.source.Primitives[n.Index]
	var names, values []jen.Code
	operator := "="
	for i, value := range e.arguments(n, &list) {
		if value == nil || i == 0 && p.TakesAgent && p.Params[i] == "_" {
			continue
		}
		if names, values = append(names, jen.Id(p.Params[i])), append(values, value); p.Params[i] != "_" {
			operator = ":="
		}
	}
	if len(names) > 0 {
		list = append(list, jen.List(names...).Op(operator).List(values...))
	}
	body := jen.Null()
	for _, piece := range e.bodies[n.Index] {
		body.Add(e.fill(piece, n, to))
	}
	return append(list, body)
}

// fill returns the code for a piece of a node's primitive.
func (e *emitter) fill(piece excerpt.Piece, n *node, to destination) jen.Code {
	switch piece.Verb {
	case excerpt.Return:
		return to.before()
	case excerpt.End:
		return to.after()
	case excerpt.Jump:
		return scoped(e.deliver(n.args[position(piece)], to))
	case excerpt.Do:
		var list []jen.Code
		value := e.value(n.args[position(piece)], &list)
		return scoped(append(list, jen.Id("_").Op("=").Add(value)))
	case excerpt.Call:
		// Go could reject a constant here, as a divisor or an index, and could
		// put off reading a variable; a call keeps its place in the order.
		if arg := n.args[position(piece)]; arg.flows || len(arg.args) == 0 {
			return e.callOf(arg)
		}
		return e.value(n.args[position(piece)], nil)
	}
	return e.piece(piece)
}

// scoped gives statements a block of their own if there are several, and so may declare something.
func scoped(list []jen.Code) jen.Code {
	if len(list) == 1 {
		return list[0]
	}
	return jen.Block(list...)
}

// deliver is statements for a node that may be a function of its own.
func (e *emitter) deliver(n *node, to destination) []jen.Code {
	if n.apart {
		return []jen.Code{to.before().Add(e.callOf(n), to.after())}
	}
	list := e.statements(n, to)
	if e.isInlined(n) && len(list) == 1 {
		return []jen.Code{jen.Block(list...)} // the primitive's own statements may declare something
	}
	return list
}

// value returns an expression for a node, and appends any statements that must come first.
func (e *emitter) value(n *node, list *[]jen.Code) jen.Code {
	switch {
	case n.apart:
		return e.callOf(n)
	case !e.isInlined(n):
		return e.expression(n, list)
	}
	e.locals++
	to := destination{numbered("value", e.locals), numbered("done", e.locals)}
	*list = append(*list, jen.Var().Id(to.variable).Add(e.goType(n.Result)), jen.Block(e.statements(n, to)...), jen.Id(to.label).Op(":"))
	return jen.Id(to.variable)
}

// expression is value for a terminal or a call.
func (e *emitter) expression(n *node, list *[]jen.Code) jen.Code {
	switch {
	case n.Kind == bytecode.Argument:
		return jen.Id(numbered("arg", n.Index))
	case e.isColumn(n.Symbol):
		column := n.Index - len(e.source.Primitives) + int(n.operand)
		return jen.Id(agentVar).Dot("Inputs").Index(jen.Lit(column)).Index(jen.Id(agentVar).Dot("Row"))
	case n.Operand != bytecode.NoOperand:
		return e.constant(n)
	case n.Kind == bytecode.Call:
		return jen.Id(e.function(n.in.adfs[n.Index])).Call(e.arguments(n, list)...)
	case e.source.Primitives[n.Index].IsConst:
		return jen.Id(e.source.Primitives[n.Index].Name)
	}
	return jen.Id(e.source.Primitives[n.Index].Name).Call(e.arguments(n, list)...)
}

// arguments returns the value of each parameter; nil for the lazy ones of a primitive that is inlined.
func (e *emitter) arguments(n *node, list *[]jen.Code) (values []jen.Code) {
	if n.Kind == bytecode.Call || e.source.Primitives[n.Index].TakesAgent {
		values = append(values, jen.Id(agentVar))
	}
	lastFlow := -1
	for i, arg := range slices.Backward(n.args) {
		if arg.flows && !e.isLazy(n, i) {
			lastFlow = i
			break
		}
	}
	for i, arg := range n.args {
		var value jen.Code
		switch {
		case e.isLazy(n, i) && e.isInlined(n):
		case e.isLazy(n, i):
			value = jen.Func().Params().Add(e.goType(arg.Result)).Block(e.deliver(arg, destination{})...)
		case i < lastFlow && (arg.apart || !e.isInlined(arg)):
			// Its side effects must come before the statements of a later argument.
			early := e.value(arg, list)
			e.locals++
			value = jen.Id(numbered("value", e.locals))
			*list = append(*list, jen.Add(value).Op(":=").Add(early))
		default:
			value = e.value(arg, list)
		}
		values = append(values, value)
	}
	return values
}
