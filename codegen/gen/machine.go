package gen

import (
	"go/ast"
	"go/types"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/bytecode"
)

// The domain's own statements are copied into the VM, so every name that the
// VM declares starts with "pounce" and shadows none of theirs.
const (
	machineType = "pounceMachine"
	machineVar  = "pounceM"
	nodeVar     = "pounceNode"
	agentVar    = "pounceAgent"
	worldVar    = "pounceWorld"
)

func self() *jen.Statement { return jen.Id(machineVar) }

func nodeType() *jen.Statement { return jen.Op("*").Qual(vmPkg, "Node") }

func numbered(prefix string, n int) string { return prefix + strconv.Itoa(n) }

func (g *generator) method(name string) *jen.Statement {
	return g.file.Line().Func().Params(self().Op("*").Id(machineType)).Id(name)
}

func (g *generator) agentParam() jen.Code { return jen.Id(agentVar).Op("*").Add(g.goType(g.Agent)) }

// machine writes the VM.
func (g *generator) machine() error {
	fields := []jen.Code{
		jen.Id("roots").Index().Add(nodeType()),
		jen.Id("executions").Int64(),
		jen.Id("base").Uint64().Comment("the first slot of the current ADF's arguments"),
	}
	field := []jen.Code{self().Dot("roots").Op("=").Id("pounceTeam").Dot("Roots")}
	for i, t := range g.Types {
		slots := self().Dot(numbered("slots", i))
		fields = append(fields, jen.Id(numbered("slots", i)).Index().Add(g.goType(t)))
		field = append(field, slots.Clone().Op("=").Qual("slices", "Grow").Call(
			slots.Clone().Index(jen.Op(":").Lit(0)), jen.Id("pounceTeam").Dot("Slots")).Index(jen.Op(":").Id("pounceTeam").Dot("Slots")))
	}
	g.file.Type().Id(machineType).Struct(fields...)
	g.method("Field").Params(jen.Id("pounceTeam").Qual(vmPkg, "Team")).Block(field...)
	g.method("Executions").Params().Int64().Block(jen.Return(self().Dot("executions")))
	g.method("run").Params(jen.Id("pounceNumber").Int(), g.agentParam()).Add(g.goType(g.Types[g.Result])).Block(
		self().Dot("executions").Op("++"),
		jen.Return(evaluate(g.Result, self().Dot("roots").Index(jen.Id("pounceNumber")))),
	)
	if err := g.play(); err != nil {
		return err
	}
	g.pass()
	for t := range g.Types {
		if err := g.evaluator(bytecode.Type(t)); err != nil {
			return err
		}
	}
	return nil
}

// play copies the entry's statements where it can. The programs are then called
// directly, and an agent that is a local variable stays off the heap.
func (g *generator) play() error {
	world := jen.Id(worldVar).Op("*").Add(g.goType(g.World))
	enter := self().Dot("enter").Call(jen.Id(worldVar))
	body := []jen.Code{
		jen.For(jen.Range().Id("pounceSteps")).Block(jen.If(enter).Block(jen.Return(jen.Lit(0), jen.True()))),
		jen.Return(jen.Lit(0), jen.False()),
	}
	if g.HasFitness {
		body = []jen.Code{jen.Return(enter, jen.True())}
	}
	g.method("Play").Params(world, jen.Id("pounceSteps").Int()).Params(jen.Float64(), jen.Bool()).Block(body...)

	signature := g.Entry.Signature()
	copied, err := g.copyBody(g.Entry, func(n ast.Node) (string, bool) {
		name, ok := n.(*ast.Ident)
		return machineVar + ".run", ok && g.Package.TypesInfo.Uses[name] == signature.Params().At(0)
	})
	body = append(bind([]*types.Var{signature.Recv()}, []jen.Code{jen.Id(worldVar)}), copied)
	if !g.onlyCalls(g.Entry.Decl, signature.Params().At(0)) {
		body = []jen.Code{jen.Return(jen.Id(worldVar).Dot(g.Entry.Name()).Call(self().Dot("run")))}
	}
	result := signature.Results().At(0)
	g.method("enter").Params(world).Params(jen.Id(result.Name()).Add(g.goType(result.Type()))).Block(body...)
	return err
}

// onlyCalls reports whether every use of a parameter is a call of it.
func (g *generator) onlyCalls(f *ast.FuncDecl, param *types.Var) bool {
	otherUses := 0
	for n := range ast.Preorder(f.Body) {
		if name, ok := n.(*ast.Ident); ok && g.Package.TypesInfo.Uses[name] == param {
			otherUses++
		} else if g.calledParam(n) == param {
			otherUses--
		}
	}
	return otherUses == 0
}

// pass writes the method that evaluates the arguments of an ADF's call into its slots.
func (g *generator) pass() {
	arg := jen.Id("pounceArg")
	var cases []jen.Code
	for t := range g.Types {
		cases = append(cases, jen.Case(jen.Lit(t)).Block(
			self().Dot(numbered("slots", t)).Index(jen.Id("pounceSlot")).Op("=").Add(evaluate(bytecode.Type(t), arg))))
	}
	g.method("pass").Params(jen.Id(nodeVar).Add(nodeType()), g.agentParam()).Block(
		jen.Id("pounceSlot").Op(":=").Id(nodeVar).Dot("Operand"),
		jen.For(arg.Clone().Op(":=").Id(nodeVar).Dot("First").Dot("Next"), arg.Clone().Op("!=").Nil(), arg.Clone().Op("=").Add(arg).Dot("Next")).Block(
			jen.Switch(arg.Clone().Dot("Type")).Block(cases...),
			jen.Id("pounceSlot").Op("++"),
		),
	)
}

func evaluate(t bytecode.Type, node jen.Code) *jen.Statement {
	return self().Dot(numbered("eval", int(t))).Call(node, jen.Id(agentVar))
}
