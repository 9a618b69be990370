package gen

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/record"
	"github.com/pounce-gp/pounce/codegen/internal/source"
	"github.com/pounce-gp/pounce/codegen/vm"
)

const loopLabel = "pounceLoop"

func instr() *jen.Statement { return jen.Id(instrVar) }

// execute writes the VM's loop, which returns the register of a sequence's value.
func (g *generator) execute(forms []vm.Form) error {
	next := instr().Op("=").Add(instr()).Dot("Next")
	cases := []jen.Code{jen.Case(jen.Qual(vmPkg, "Return")).Block(jen.Return(jen.Id(eagerField(0))))}
	cases = append(cases, jen.Case(jen.Qual(vmPkg, "Count")).Block(instr().Dot("Operand").Op("++"), next),
		jen.Case(jen.Qual(vmPkg, "Unlinked")).Block(instr().Op("=").Add(self()).Dot("linker").Dot("Resume").Call(instr())))
	for i := range g.Types {
		t := bytecode.Type(i)
		cases = append(cases,
			jen.Case(jen.Lit(vm.Move+i)).Block(result(t).Add(registers(t)).Index(jen.Id(eagerField(0))), next),
			jen.Case(jen.Lit(vm.CallCode(len(g.Types), t))).Block(result(t).Add(valueOf(t, jen.Id(lazyField(0)))), next))
	}
	loop := jen.Null()
	for i, p := range g.Primitives {
		if forms[i].Resident || forms[i].Sequence {
			continue
		}
		body := []jen.Code{label(p.Name), result(p.Result).Add(g.call(p)), next}
		if g.inlines(p) {
			inlined, err := g.inline(p, forms[i].Args)
			if err != nil {
				return err
			}
			body, loop = append(body[:1], inlined...), jen.Id(loopLabel).Op(":").Line()
		} else if slices.Contains(forms[i].Args, vm.Called) {
			// The closures get a copy, or the loop's own variable would leave its register.
			body[1] = jen.Block(instr().Op(":=").Add(instr()), body[1])
		}
		cases = append(cases, jen.Case(jen.Lit(vm.PrimitiveCode(len(g.Types), i))).Block(body...))
	}
	g.method("execute").Params(instr().Op("*").Qual(vmPkg, "Instr"), g.agentParam()).Uint32().Block(
		loop.For().Block(jen.Switch(instr().Dot("Code")).Block(cases...)))
	return nil
}

func result(t bytecode.Type) *jen.Statement { return registers(t).Index(instr().Dot("To")).Op("=") }

func eagerField(n int) string {
	return fmt.Sprintf("%s%s.Args[%d]", instrVar, strings.Repeat(".More", n/vm.EagerFields), n%vm.EagerFields)
}

func lazyField(n int) string {
	return fmt.Sprintf("%s%s.Lazy[%d]", instrVar, strings.Repeat(".More", n/vm.LazyFields), n%vm.LazyFields)
}

// An argument is a parameter of a primitive that a subtree supplies.
type argument struct {
	source.Arg
	param *types.Var
	field string // of the instruction
}

func arguments(p source.Primitive) []argument {
	var all []argument
	eager, lazy := 0, 0
	for i, arg := range p.Args {
		params := p.Func.Signature().Params()
		a := argument{arg, params.At(params.Len() - len(p.Args) + i), eagerField(eager)}
		if arg.Lazy {
			a.field = lazyField(lazy)
			lazy++
		} else {
			eager++
		}
		all = append(all, a)
	}
	return all
}

// values returns the code for each parameter of a primitive, a lazy one as a closure.
func (g *generator) values(p source.Primitive) []jen.Code {
	var values []jen.Code
	if p.TakesAgent {
		values = append(values, jen.Id(agentVar))
	}
	for _, arg := range arguments(p) {
		if arg.Lazy {
			values = append(values, jen.Func().Params().Add(g.goType(g.Types[arg.Type])).Block(jen.Return(valueOf(arg.Type, jen.Id(arg.field)))))
		} else {
			values = append(values, registers(arg.Type).Index(jen.Id(arg.field)))
		}
	}
	return values
}

func (g *generator) call(p source.Primitive) jen.Code {
	if p.Operand != bytecode.NoOperand {
		return g.constantIn(p, instr())
	}
	return jen.Id(p.Func.Name()).Call(g.values(p)...)
}

// inlines reports whether a primitive has lazy arguments and statements that can be copied.
func (g *generator) inlines(p source.Primitive) bool {
	lazy := slices.DeleteFunc(arguments(p), func(a argument) bool { return !a.Lazy })
	if len(lazy) == 0 || !record.CanCopy(p.Func) {
		return false
	}
	for n := range ast.Preorder(p.Func.Decl.Body) {
		if _, isClosure := n.(*ast.FuncLit); isClosure {
			return false
		}
	}
	return !slices.ContainsFunc(lazy, func(a argument) bool { return !g.onlyCalls(p.Func.Decl, a.param) })
}

func (g *generator) passings(p source.Primitive) []vm.Passing {
	var passings []vm.Passing
	for _, arg := range arguments(p) {
		switch {
		case !arg.Lazy:
			passings = append(passings, vm.Eager)
		case g.inlines(p) && arg.Type == p.Result && g.onlyReturns(p.Func.Decl, arg.param):
			passings = append(passings, vm.Jumped)
		default:
			passings = append(passings, vm.Called)
		}
	}
	return passings
}

// onlyReturns reports whether the result of every call of a parameter is returned as it is.
func (g *generator) onlyReturns(f *ast.FuncDecl, param *types.Var) bool {
	otherCalls := 0
	for n := range ast.Preorder(f.Body) {
		if statement, ok := n.(*ast.ReturnStmt); ok && g.calledParam(statement.Results[0]) == param {
			otherCalls--
		} else if g.calledParam(n) == param {
			otherCalls++
		}
	}
	return otherCalls == 0
}

func (g *generator) calledParam(n ast.Node) types.Object {
	if call, ok := n.(*ast.CallExpr); ok {
		if name, ok := call.Fun.(*ast.Ident); ok {
			return g.Package.TypesInfo.Uses[name]
		}
	}
	return nil
}

// inline returns a primitive's own statements, with its returns and its calls
// of lazy arguments put in the VM's terms.
func (g *generator) inline(p source.Primitive, passings []vm.Passing) ([]jen.Code, error) {
	args, values := arguments(p), g.values(p)
	for i, arg := range args {
		if arg.Lazy {
			values[len(values)-len(args)+i] = nil
		}
	}
	called := func(n ast.Node) int {
		return slices.IndexFunc(args, func(a argument) bool { return a.Lazy && g.calledParam(n) == a.param })
	}
	var replace func(n ast.Node) (string, bool)
	var failure error
	replace = func(n ast.Node) (string, bool) {
		statement, returns := n.(*ast.ReturnStmt)
		if i := called(n); i >= 0 {
			return fmt.Sprintf("%s.Read(%s.registers%d, %[2]s.execute(%[4]s, %s))", mark+vmPkg+mark, machineVar, args[i].Type, args[i].field, agentVar), true
		} else if !returns {
			return "", false
		}
		if i := called(statement.Results[0]); i >= 0 && passings[i] == vm.Jumped {
			return fmt.Sprintf("%s = %s\ncontinue %s", instrVar, args[i].field, loopLabel), true
		}
		value, err := g.copyText(statement.Results[0], statement.Results[0].Pos(), statement.Results[0].End(), replace)
		if err != nil {
			failure = err
		}
		return fmt.Sprintf("%s.registers%d[%s.To] = %s\n%[3]s = %[3]s.Next\ncontinue %[5]s", machineVar, p.Result, instrVar, value, loopLabel), true
	}
	body, err := g.copyBody(p.Func, replace)
	if failure != nil {
		err = failure
	}
	return append(bind(slices.Collect(p.Func.Signature().Params().Variables()), values), body), err
}
