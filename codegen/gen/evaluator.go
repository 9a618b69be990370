package gen

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/source"
	"github.com/pounce-gp/pounce/codegen/vm"
)

const walkLabel = "pounceWalk"

// evaluator writes the method that evaluates nodes of one type.
func (g *generator) evaluator(t bytecode.Type) error {
	node := jen.Id(nodeVar)
	cases := []jen.Code{
		jen.Case(jen.Qual(vmPkg, "Argument")).Block(jen.Return(argument(t, node))),
		jen.Case(jen.Qual(vmPkg, "Call")).Block(
			self().Dot("pass").Call(node, jen.Id(agentVar)),
			jen.Id("pounceCaller").Op(":=").Add(self()).Dot("base"),
			self().Dot("base").Op("=").Add(node).Dot("Operand"),
			jen.Id("pounceResult").Op(":=").Add(evaluate(t, node.Clone().Dot("First").Dot("First"))),
			self().Dot("base").Op("=").Id("pounceCaller"),
			jen.Return(jen.Id("pounceResult")),
		),
	}
	jumps := false
	for i, p := range g.Primitives {
		if p.Result != t {
			continue
		}
		body, err := g.node(p, &jumps)
		if err != nil {
			return err
		}
		cases = append(cases, jen.Case(jen.Lit(vm.FirstPrimitive+i)).Block(append([]jen.Code{jen.Comment(p.Name)}, body...)...))
	}
	body := jen.Switch(node.Clone().Dot("Code")).Block(append(cases, jen.Default().Block(jen.Panic(jen.Lit("a node has the wrong type"))))...)
	if jumps {
		body = jen.Id(walkLabel).Op(":").Line().For().Block(body)
	}
	g.method(numbered("eval", int(t))).Params(node.Clone().Add(nodeType()), g.agentParam()).Add(g.goType(g.Types[t])).Block(body)
	return nil
}

func argument(t bytecode.Type, node *jen.Statement) jen.Code {
	return self().Dot(numbered("slots", int(t))).Index(self().Dot("base").Op("+").Add(node).Dot("Operand"))
}

// terminal returns the value of a primitive without arguments.
func (g *generator) terminal(p source.Primitive, node *jen.Statement) jen.Code {
	switch {
	case p.Const != nil:
		return jen.Id(p.Const.Name())
	case p.Operand != bytecode.NoOperand:
		return g.constantIn(p, node)
	case p.TakesAgent:
		return jen.Id(p.Func.Name()).Call(jen.Id(agentVar))
	}
	return jen.Id(p.Func.Name()).Call()
}

// node returns the statements that evaluate a node, and notes if they jump to walkLabel.
func (g *generator) node(p source.Primitive, jumps *bool) ([]jen.Code, error) {
	if len(p.Args) == 0 {
		return []jen.Code{jen.Return(g.terminal(p, jen.Id(nodeVar)))}, nil
	}
	var statements, values []jen.Code
	if p.TakesAgent {
		values = append(values, jen.Id(agentVar))
	}
	params := slices.Collect(p.Func.Signature().Params().Variables())
	lazy := lazyArgs{}
	copyable := canCopy(p.Func)
	link := jen.Id(nodeVar).Dot("First")
	for i, arg := range p.Args {
		child := jen.Id(numbered("pounceChild", i))
		statements, link = append(statements, child.Clone().Op(":=").Add(link)), child.Clone().Dot("Next")
		if arg.Lazy {
			param := params[len(values)]
			lazy[param], copyable = lazyArg{i, arg.Type}, copyable && g.onlyCalls(p.Func.Decl, param)
			values = append(values, jen.Func().Params().Add(g.goType(g.Types[arg.Type])).Block(jen.Return(evaluate(arg.Type, child))))
		} else {
			values = append(values, jen.Id(numbered("pounceValue", i)))
			statements = append(statements, g.eager(numbered("pounceValue", i), arg.Type, child)...)
		}
	}
	if len(lazy) == 0 || !copyable {
		return append(statements, jen.Return(jen.Id(p.Func.Name()).Call(values...))), nil
	}
	for i, param := range params {
		if _, isLazy := lazy[param]; isLazy {
			values[i] = nil
		}
	}
	body, err := g.copyBody(p.Func, g.inlineLazyCalls(p, lazy, jumps))
	statements = append(statements, jen.Id("_").Op("=").Id(numbered("pounceChild", len(p.Args)-1)))
	return append(append(statements, bind(params, values)...), body), err
}

// eager evaluates an argument. Half of all nodes are leaves, so the cheap ones
// are tried in place, without a call.
func (g *generator) eager(name string, t bytecode.Type, child *jen.Statement) []jen.Code {
	set := func(value jen.Code) jen.Code { return jen.Id(name).Op("=").Add(value) }
	cases := []jen.Code{jen.Case(jen.Qual(vmPkg, "Argument")).Block(set(argument(t, child)))}
	for i, p := range g.Primitives {
		if p.Result == t && len(p.Args) == 0 && (p.Func.Decl == nil || isAccessor(p.Func.Decl)) {
			cases = append(cases, jen.Case(jen.Lit(vm.FirstPrimitive+i)).Block(set(g.terminal(p, child))))
		}
	}
	return []jen.Code{
		jen.Var().Id(name).Add(g.goType(g.Types[t])),
		jen.Switch(child.Clone().Dot("Code")).Block(append(cases, jen.Default().Block(set(evaluate(t, child))))...),
	}
}

// isAccessor reports whether a function is one statement that calls nothing.
func isAccessor(f *ast.FuncDecl) bool {
	for n := range ast.Preorder(f.Body) {
		if _, calls := n.(*ast.CallExpr); calls {
			return false
		}
	}
	return len(f.Body.List) == 1
}

type lazyArg struct {
	position int
	result   bytecode.Type
}

type lazyArgs map[types.Object]lazyArg

func (g *generator) calledParam(n ast.Node) types.Object {
	if call, ok := n.(*ast.CallExpr); ok {
		if name, ok := call.Fun.(*ast.Ident); ok {
			return g.Package.TypesInfo.Uses[name]
		}
	}
	return nil
}

// inlineLazyCalls turns the call of a lazy argument into the evaluation of its
// subtree and, where its result is simply returned, into a jump.
func (g *generator) inlineLazyCalls(p source.Primitive, lazy lazyArgs, jumps *bool) func(ast.Node) (string, bool) {
	var closure *ast.FuncLit // the latest outermost one, where return means something else
	return func(n ast.Node) (string, bool) {
		inClosure := closure != nil && n.Pos() < closure.End()
		if literal, ok := n.(*ast.FuncLit); ok && !inClosure {
			closure = literal
		}
		if statement, ok := n.(*ast.ReturnStmt); ok && !inClosure {
			if arg, ok := lazy[g.calledParam(statement.Results[0])]; ok && arg.result == p.Result {
				*jumps = true
				return fmt.Sprintf("%s = pounceChild%d\ncontinue %s", nodeVar, arg.position, walkLabel), true
			}
		}
		arg, ok := lazy[g.calledParam(n)]
		return fmt.Sprintf("%s.eval%d(pounceChild%d, %s)", machineVar, arg.result, arg.position, agentVar), ok
	}
}
