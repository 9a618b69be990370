package gen

import (
	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/source"
)

// domain writes the method by which the engine finds everything else.
func (g *generator) domain(notLifted error) {
	world := g.goType(g.World)
	fields := []jen.Code{
		field("Set", g.set()),
		field("Result", jen.Lit(int(g.Result))),
		field("HasFitness", jen.Lit(g.HasFitness)),
		field("NewMachine", jen.Func().Params().Qual(vmPkg, "Machine").Types(world).Block(jen.Return(jen.New(jen.Id(machineType))))),
		field("Source", jen.Id(excerptFunc)),
		field("Stale", jen.Id(staleFunc).Call()),
	}
	if notLifted != nil {
		fields = append(fields, field("NotLifted", jen.Lit(notLifted.Error())))
	} else {
		fields = append(fields, field("Lanes", jen.Id(lanesFunc).Call()))
	}
	g.file.Comment("PounceDomain returns the package's primitives and back ends.")
	g.file.Func().Params(jen.Op("*").Add(world)).Id("PounceDomain").Params().Op("*").Qual(vmPkg, "Domain").Types(world).Block(
		jen.Return(jen.Op("&").Qual(vmPkg, "Domain").Types(world).Add(multiline(fields))),
	).Line()
}

// set returns the literal of the primitive set.
func (g *generator) set() jen.Code {
	var typeNames, primitives []jen.Code
	for _, t := range g.Types {
		typeNames = append(typeNames, jen.Lit(g.TypeName(t)))
	}
	for _, p := range g.Primitives {
		primitives = append(primitives, g.primitive(p))
	}
	return jen.Qual(bytecodePkg, "Set").Add(multiline([]jen.Code{
		field("Types", jen.Index().String().Values(typeNames...)),
		field("Primitives", jen.Index().Qual(bytecodePkg, "Primitive").Add(multiline(primitives))),
	}))
}

// How a constant of each kind goes into an operand and comes out again.
var constantForms = map[bytecode.Operand]struct {
	name, goType, word string
	toBits, fromBits   string // functions of package math, for floats
}{
	bytecode.Int32:   {"Int32", "int32", "uint32", "", ""},
	bytecode.Int64:   {"Int64", "int64", "uint64", "", ""},
	bytecode.Float32: {"Float32", "float32", "uint32", "Float32bits", "Float32frombits"},
	bytecode.Float64: {"Float64", "float64", "uint64", "Float64bits", "Float64frombits"},
}

func (g *generator) primitive(p source.Primitive) jen.Code {
	fields := []jen.Code{field("Name", jen.Lit(p.Name)), field("Result", jen.Lit(int(p.Result)))}
	if len(p.Args) > 0 {
		var args []jen.Code
		for _, arg := range p.Args {
			args = append(args, jen.Lit(int(arg.Type)))
		}
		fields = append(fields, field("Args", jen.Index().Qual(bytecodePkg, "Type").Values(args...)))
	}
	if form, isConstant := constantForms[p.Operand]; isConstant {
		drawn := jen.Id(p.Func.Name()).Call(jen.Id("pounceStream"))
		bits := jen.Id(form.word).Call(drawn)
		if form.toBits != "" {
			bits = jen.Qual("math", form.toBits).Call(jen.Id(form.goType).Call(drawn))
		}
		fields = append(fields,
			field("Operand", jen.Qual(bytecodePkg, form.name)),
			field("Draw", jen.Func().Params(jen.Id("pounceStream").Op("*").Qual(randomPkg, "Stream")).Uint64().Block(jen.Return(jen.Uint64().Call(bits)))))
	}
	return jen.Values(fields...)
}

// constantIn returns the value of a random constant's node.
func (g *generator) constantIn(p source.Primitive, node *jen.Statement) jen.Code {
	form := constantForms[p.Operand]
	word := jen.Id(form.word).Call(node.Clone().Dot("Operand"))
	value := jen.Id(form.goType).Call(word)
	if form.fromBits != "" {
		value = jen.Qual("math", form.fromBits).Call(word)
	}
	return g.goType(g.Types[p.Result]).Call(value)
}
