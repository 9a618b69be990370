package gen

import (
	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/codegen/lane"
)

const lanesFunc = "pounceLanes"

// lanes writes a module that is decoded on first use, and so costs nothing when a program starts.
func (g *generator) lanes(m *lane.Module) {
	var tables, loops, primitives []jen.Code
	for _, table := range m.Tables {
		tables = append(tables, numbers(table))
	}
	for i := range m.Loops {
		loops = append(loops, function(&m.Loops[i]))
	}
	for i, p := range m.Primitives {
		primitives = append(primitives, label(g.Primitives[i].Name).Line().Values(
			field("Func", jen.Qual(lanePkg, "Func").Add(function(&p.Func))), sliceField("Lazy", jen.Bool(), p.Lazy)))
	}
	module := jen.Op("&").Qual(lanePkg, "Module").Add(multiline([]jen.Code{
		field("Tables", jen.Index().Index().Uint32().Add(multiline(tables))),
		field("Loops", jen.Index().Qual(lanePkg, "Func").Add(multiline(loops))),
		field("Words", jen.Index().Int().Add(numbers(m.Words))),
		field("State", jen.Lit(m.State)),
		field("Senses", jen.Lit(m.Senses)),
		field("Primitives", jen.Index().Qual(lanePkg, "Primitive").Add(multiline(primitives))),
		field("Step", jen.Qual(lanePkg, "Func").Add(function(&m.Step))),
		field("Unrounded", jen.Lit(m.Unrounded)),
	}))
	g.once(lanesFunc, jen.Op("*").Qual(lanePkg, "Module"), module)
}

// once writes a function that computes a value when it is first called.
func (g *generator) once(name string, result, value jen.Code) {
	g.file.Line().Var().Id(name+"Once").Qual(vmPkg, "Once").Types(result).Line()
	g.file.Func().Id(name).Params().Add(result).Block(
		jen.Return(jen.Id(name + "Once").Dot("Get").Call(jen.Func().Params().Add(result).Block(jen.Return(value)))),
	).Line()
}

func function(f *lane.Func) *jen.Statement {
	fields := []jen.Code{
		field("Params", jen.Lit(f.Params)),
		field("Code", jen.Qual(lanePkg, "Decode").Call(text(lane.Encode(f.Code)))),
		field("Results", jen.Index().Qual(lanePkg, "Value").Add(numbers(f.Results))),
	}
	if len(f.Lists) > 0 {
		fields = append(fields, field("Lists", jen.Index().Qual(lanePkg, "Value").Add(numbers(f.Lists))))
	}
	if f.Loops {
		fields = append(fields, field("Loops", jen.True()), field("Carried", jen.Lit(f.Carried)))
	}
	return multiline(fields)
}
