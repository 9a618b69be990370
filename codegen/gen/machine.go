package gen

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/source"
	"github.com/pounce-gp/pounce/codegen/lane"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// The domain's own statements are copied into the VM, so every name that the
// VM declares starts with "pounce" and shadows none of theirs.
const (
	machineType = "pounceMachine"
	machineVar  = "pounceM"
	instrVar    = "pounceInstr"
	agentVar    = "pounceAgent"
	worldVar    = "pounceWorld"
)

func self() *jen.Statement { return jen.Id(machineVar) }

func numbered(prefix string, n int) string { return prefix + strconv.Itoa(n) }

func (g *generator) method(name string) *jen.Statement {
	return g.file.Line().Func().Params(self().Op("*").Id(machineType)).Id(name)
}

func (g *generator) agentParam() jen.Code { return jen.Id(agentVar).Op("*").Add(g.goType(g.Agent)) }

// mostResidentSenses bounds the senses that are read at every decision, used or not.
const mostResidentSenses = 8

// forms decides how the VM executes each primitive, and counts the resident
// registers of each type. The lane IR, if there is any, shows which terminals
// only read what no primitive changes.
func (g *generator) forms(lanes *lane.Module) (forms []vm.Form, resident []uint32) {
	resident = make([]uint32, len(g.Types))
	senses := 0
	for i, p := range g.Primitives {
		form := vm.Form{Args: g.passings(p), Resident: p.Const != nil}
		form.Sequence = isSequence(p, form.Args)
		if lanes != nil && p.TakesAgent && len(p.Args) == 0 && senses < mostResidentSenses && onlySenses(lanes, i) {
			form.Resident = true
			senses++
		}
		if form.Resident {
			form.Register = resident[p.Result]
			resident[p.Result]++
		}
		forms = append(forms, form)
	}
	return forms, resident
}

// isSequence reports whether a primitive's only statement jumps to its only lazy argument, the last.
func isSequence(p source.Primitive, args []vm.Passing) bool {
	if len(args) == 0 || args[len(args)-1] != vm.Jumped || slices.Max(append([]vm.Passing{vm.Eager}, args[:len(args)-1]...)) != vm.Eager {
		return false
	}
	statement, returns := p.Func.Decl.Body.List[0].(*ast.ReturnStmt)
	if !returns {
		return false
	}
	call, calls := statement.Results[0].(*ast.CallExpr)
	if !calls {
		return false
	}
	params := p.Func.Signature().Params()
	name, named := call.Fun.(*ast.Ident)
	return named && name.Name == params.At(params.Len()-1).Name()
}

// onlySenses reports whether a terminal computes nothing, and leaves the state alone.
func onlySenses(lanes *lane.Module, primitive int) bool {
	f := &lanes.Primitives[primitive]
	words := len(f.Results) - lanes.State
	for i, result := range f.Results {
		switch in := f.Code[result]; {
		case i >= words && int(result) != i-words:
			return false
		case i < words && in.Op != lane.Const && (in.Op != lane.Param || int(in.A) < lanes.State):
			return false
		}
	}
	return true
}

func registers(t bytecode.Type) *jen.Statement { return self().Dot(numbered("registers", int(t))) }

// machine writes the VM.
func (g *generator) machine(lanes *lane.Module) error {
	forms, resident := g.forms(lanes)
	fields := []jen.Code{jen.Id("linker").Qual(vmPkg, "Linker"), jen.Id("executions").Int64()}
	link := []jen.Code{self().Dot("linker").Dot("Link").Call(jen.Id("pounceTeam"), jen.Id("pounceForms"), jen.Id("pounceResident"))}
	for i, t := range g.Types {
		file, size := registers(bytecode.Type(i)), jen.Int().Call(self().Dot("linker").Dot("Registers").Index(jen.Lit(i)))
		fields = append(fields, jen.Id(numbered("registers", i)).Index().Add(g.goType(t)))
		link = append(link, file.Clone().Op("=").Qual("slices", "Grow").Call(file.Clone().Index(jen.Op(":").Lit(0)), size).Index(jen.Op(":").Add(size)))
	}
	run := []jen.Code{self().Dot("executions").Op("++")}
	for i, p := range g.Primitives {
		load := registers(p.Result).Index(jen.Lit(int(forms[i].Register))).Op("=")
		if p.Const != nil {
			link = append(link, load.Id(p.Const.Name()))
		} else if forms[i].Resident {
			run = append(run, load.Id(p.Func.Name()).Call(jen.Id(agentVar)))
		}
	}
	g.file.Type().Id(machineType).Struct(fields...)
	g.file.Line().Var().Id("pounceForms").Op("=").Index().Qual(vmPkg, "Form").Add(formsLiteral(forms))
	g.file.Line().Var().Id("pounceResident").Op("=").Index().Uint32().Add(numbers(resident))
	g.method("Field").Params(jen.Id("pounceTeam").Qual(vmPkg, "Team")).Block(
		append(link, self().Dot("execute").Call(self().Dot("linker").Dot("Setup"), jen.Nil()))...)
	g.method("Executions").Params().Int64().Block(jen.Return(self().Dot("executions")))
	g.method("Decide").Params(jen.Id("pounceNumber").Int(), g.agentParam()).Add(g.goType(g.Types[g.Result])).Block(
		jen.Return(self().Dot("run").Call(jen.Id("pounceNumber"), jen.Id(agentVar))))
	g.method("run").Params(jen.Id("pounceNumber").Int(), g.agentParam()).Add(g.goType(g.Types[g.Result])).Block(
		append(run, jen.Return(valueOf(g.Result, self().Dot("linker").Dot("Entries").Index(jen.Id("pounceNumber")))))...)
	if err := g.play(); err != nil {
		return err
	}
	return g.execute(forms)
}

func formsLiteral(forms []vm.Form) jen.Code {
	var literals []jen.Code
	for _, form := range forms {
		var fields, args []jen.Code
		for _, passing := range form.Args {
			args = append(args, jen.Qual(vmPkg, [...]string{vm.Eager: "Eager", vm.Called: "Called", vm.Jumped: "Jumped"}[passing]))
		}
		if len(args) > 0 {
			fields = append(fields, field("Args", jen.Index().Qual(vmPkg, "Passing").Values(args...)))
		}
		if form.Sequence {
			fields = append(fields, field("Sequence", jen.True()))
		}
		if form.Resident {
			fields = append(fields, field("Resident", jen.True()), field("Register", jen.Lit(int(form.Register))))
		}
		literals = append(literals, jen.Values(fields...))
	}
	return multiline(literals)
}

// valueOf returns the code that runs a sequence and gives its value.
func valueOf(t bytecode.Type, sequence jen.Code) *jen.Statement {
	return registers(t).Index(self().Dot("execute").Call(sequence, jen.Id(agentVar)))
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
