package domaintest

import (
	"math"
	"reflect"

	"github.com/pounce-gp/pounce/bytecode"
)

// Primitives has the Go behind each name of a primitive set: a function or a
// constant's value. For a random constant it has any value of its type.
type Primitives map[string]any

// An interpreter runs trees by calling the domain's functions through reflection.
type interpreter struct {
	grammar    *bytecode.Grammar
	primitives Primitives
	agent      reflect.Value
	arguments  []reflect.Value // of the ADF that is running
}

type expression func() reflect.Value

// member returns the main tree of a team member.
func (in *interpreter) member(trees bytecode.Program) expression {
	var roots []expression
	for _, tree := range trees {
		root, _ := in.subtree(tree, 0, roots)
		roots = append(roots, root)
	}
	return roots[len(roots)-1]
}

func (in *interpreter) subtree(tree bytecode.Tree, at int, adfs []expression) (expression, int) {
	op, operand, at := in.grammar.Node(tree, at)
	symbol := in.grammar.Symbols()[op]
	children := make([]expression, len(symbol.Args))
	for i := range children {
		children[i], at = in.subtree(tree, at, adfs)
	}
	switch symbol.Kind {
	case bytecode.Argument:
		return func() reflect.Value { return in.arguments[symbol.Index] }, at
	case bytecode.Call:
		return in.callADF(adfs[symbol.Index], children), at
	}
	written := reflect.ValueOf(in.primitives[symbol.Name])
	switch {
	case !written.IsValid():
		panic("domaintest: the test gives no Go for the primitive " + symbol.Name)
	case written.Kind() == reflect.Func:
		return in.call(written, children), at
	case symbol.Operand != bytecode.NoOperand:
		written = constant(symbol.Operand, operand).Convert(written.Type())
	}
	return func() reflect.Value { return written }, at
}

func constant(kind bytecode.Operand, bits uint64) reflect.Value {
	switch kind {
	case bytecode.Float32:
		return reflect.ValueOf(math.Float32frombits(uint32(bits)))
	case bytecode.Float64:
		return reflect.ValueOf(math.Float64frombits(bits))
	default:
		return reflect.ValueOf(bits)
	}
}

func evaluateAll(expressions []expression) []reflect.Value {
	values := make([]reflect.Value, len(expressions))
	for i, e := range expressions {
		values[i] = e()
	}
	return values
}

func (in *interpreter) callADF(body expression, children []expression) expression {
	return func() reflect.Value {
		callers := in.arguments
		in.arguments = evaluateAll(children)
		defer func() { in.arguments = callers }()
		return body()
	}
}

func (in *interpreter) call(function reflect.Value, children []expression) expression {
	var args []expression
	if function.Type().NumIn() > len(children) {
		args = append(args, func() reflect.Value { return in.agent })
	}
	for _, child := range children {
		arg := child
		if param := function.Type().In(len(args)); param.Kind() == reflect.Func {
			lazy := reflect.MakeFunc(param, func([]reflect.Value) []reflect.Value { return []reflect.Value{child()} })
			arg = func() reflect.Value { return lazy }
		}
		args = append(args, arg)
	}
	return func() reflect.Value { return function.Call(evaluateAll(args))[0] }
}
