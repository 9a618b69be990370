package gen

import (
	"go/types"

	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/bytecode"
)

const referenceVar = "pounceReference"

// test writes the test that holds the generated code to the domain's own.
func (g *generator) test() {
	test := func(name string, body jen.Code) {
		g.file.Line().Func().Id(name).Params(jen.Id("t").Op("*").Qual("testing", "T")).Block(body)
	}
	test("TestPounceGeneratedCodeIsFresh", jen.If(jen.Err().Op(":=").Qual(genPkg, "Verify").Call(jen.Lit(".")), jen.Err().Op("!=").Nil()).
		Block(jen.Id("t").Dot("Fatal").Call(jen.Err())))
	if g.IsTable() {
		if g.hasExperiments() {
			test("TestPounceBackEndsMatchGo", jen.Qual(domaintestPkg, "CheckTables").Call(jen.Id("t"), jen.Id("Experiments").Call()))
		}
		return
	}
	g.reference()
	if g.hasExperiments() {
		test("TestPounceBackEndsMatchGo", jen.Id(referenceVar).Dot("CheckExperiments").Call(jen.Id("t"), jen.Id("Experiments").Call()))
	} else {
		test("TestPounceBackEndsMatchGo", jen.Id("t").Dot("Skip").Call(jen.Lit(
			"there are no cases to play: declare func Experiments() []*engine.Experiment and generate again, or call "+referenceVar+".CheckExperiments")))
	}
}

func (g *generator) reference() {
	var primitives []jen.Code
	for _, p := range g.Primitives {
		var written jen.Code
		switch {
		case p.Const != nil:
			written = jen.Id(p.Const.Name())
		case p.Operand != bytecode.NoOperand:
			written = g.goType(g.Types[p.Result]).Call(jen.Lit(0))
		default:
			written = jen.Id(p.Func.Name())
		}
		primitives = append(primitives, jen.Lit(p.Name).Op(":").Add(written))
	}
	entry := "Step"
	if g.HasFitness {
		entry = "Fitness"
	}
	g.file.Line().Comment(referenceVar + " is the domain as it was written.")
	g.file.Var().Id(referenceVar).Op("=").Qual(domaintestPkg, "Reference").Types(g.goType(g.World), g.goType(g.Agent), g.goType(g.Types[g.Result])).Add(multiline([]jen.Code{
		field(entry, jen.Parens(jen.Op("*").Add(g.goType(g.World))).Dot(g.Entry.Name())),
		field("Primitives", jen.Qual(domaintestPkg, "Primitives").Add(multiline(primitives))),
	}))
}

func (g *generator) hasExperiments() bool {
	f, ok := g.Package.Types.Scope().Lookup("Experiments").(*types.Func)
	return ok && f.Signature().Params().Len() == 0 && f.Signature().Results().Len() == 1 &&
		f.Signature().Results().At(0).Type().String() == "[]*"+pouncePkg+"engine.Experiment"
}
