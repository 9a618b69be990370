package gen

import (
	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/codegen/excerpt"
	"github.com/pounce-gp/pounce/codegen/internal/record"
)

const excerptFunc = "pounceExcerpt"

// excerpt writes the function that returns the source that the emitter needs.
func (g *generator) excerpt(e record.Excerpt) {
	var types, primitives, shared []jen.Code
	for _, t := range e.Types {
		types = append(types, text(t))
	}
	for _, p := range e.Primitives {
		primitives = append(primitives, excerptPrimitive(p))
	}
	for i, v := range e.Variables {
		address := jen.Qual("reflect", "ValueOf").Call(jen.Op("&").Id(e.Shared[i].Name()))
		shared = append(shared, jen.Values(field("Name", text(v.Name)), field("Type", text(v.Type)), field("Address", address)))
	}
	g.file.Func().Id(excerptFunc).Params().Op("*").Qual(excerptPkg, "Domain").Block(jen.Return(jen.Op("&").Qual(excerptPkg, "Domain").Add(multiline([]jen.Code{
		unlessEmpty("NoPlugin", e.NoPlugin), unlessEmpty("NoExport", e.NoExport), unlessEmpty("Unrounded", e.Unrounded),
		field("World", text(e.World)), field("Agent", text(e.Agent)),
		field("Types", jen.Index().Qual(excerptPkg, "Text").Values(types...)),
		field("Primitives", jen.Index().Qual(excerptPkg, "Primitive").Add(multiline(primitives))),
		field("Enter", text(e.Enter)), field("Declarations", text(e.Declarations)),
		field("Variables", jen.Index().Qual(excerptPkg, "Variable").Add(multiline(shared))),
		unlessEmpty("Initializers", e.Initializers),
	})))).Line()
}

func excerptPrimitive(p excerpt.Primitive) jen.Code {
	fields := []jen.Code{unlessEmpty("Name", p.Name)}
	if p.IsConst {
		fields = append(fields, field("IsConst", jen.True()))
	}
	if p.TakesAgent {
		fields = append(fields, field("TakesAgent", jen.True()))
	}
	return jen.Values(append(fields, sliceField("Lazy", jen.Bool(), p.Lazy), sliceField("Params", jen.String(), p.Params), unlessEmpty("Body", p.Body))...)
}
