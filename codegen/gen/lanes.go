package gen

import (
	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/codegen/lane"
)

const lanesVar = "pounceLanes"

// lanes writes a module as data, which costs nothing when a program starts.
func (g *generator) lanes(m *lane.Module) {
	var tables, loops, primitives []jen.Code
	for _, table := range m.Tables {
		tables = append(tables, numbers(table))
	}
	for i := range m.Loops {
		loops = append(loops, function(&m.Loops[i]))
	}
	for i, p := range m.Primitives {
		fields := []jen.Code{field("Func", jen.Qual(lanePkg, "Func").Add(function(&p.Func)))}
		if p.Lazy != nil {
			var lazy []jen.Code
			for _, isLazy := range p.Lazy {
				lazy = append(lazy, jen.Lit(isLazy))
			}
			fields = append(fields, field("Lazy", jen.Index().Bool().Values(lazy...)))
		}
		primitives = append(primitives, jen.Comment(g.Primitives[i].Name).Line().Values(fields...))
	}
	g.file.Var().Id(lanesVar).Op("=").Qual(lanePkg, "Module").Add(multiline([]jen.Code{
		field("Tables", jen.Index().Index().Uint32().Add(multiline(tables))),
		field("Loops", jen.Index().Qual(lanePkg, "Func").Add(multiline(loops))),
		field("Words", jen.Index().Int().Add(numbers(m.Words))),
		field("State", jen.Lit(m.State)),
		field("Senses", jen.Lit(m.Senses)),
		field("Primitives", jen.Index().Qual(lanePkg, "Primitive").Add(multiline(primitives))),
		field("Step", jen.Qual(lanePkg, "Func").Add(function(&m.Step))),
		field("Unrounded", jen.Lit(m.Unrounded)),
	}))
}

func numbers[N int | uint32 | lane.Value](all []N) *jen.Statement {
	var literals []jen.Code
	for _, n := range all {
		literals = append(literals, jen.Lit(int(n)))
	}
	return jen.Values(literals...)
}

// instrsPerLine keeps the file short; people read lane IR through Func.String.
const instrsPerLine = 4

func function(f *lane.Func) *jen.Statement {
	var code []jen.Code
	for i, in := range f.Code {
		fields := []jen.Code{field("Op", jen.Qual(lanePkg, in.Op.String()))}
		for k, v := range []lane.Value{in.A, in.B, in.C} {
			if v != 0 {
				fields = append(fields, field("ABC"[k:k+1], jen.Lit(int(v))))
			}
		}
		start := jen.Null()
		if i%instrsPerLine == 0 {
			start = jen.Line()
		}
		code = append(code, start.Values(fields...))
	}
	fields := []jen.Code{
		field("Params", jen.Lit(f.Params)),
		field("Code", jen.Index().Qual(lanePkg, "Instr").Values(code...)),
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
