package gen

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/codegen/excerpt"
	"github.com/pounce-gp/pounce/codegen/internal/record"
)

const (
	excerptPkg  = module + "codegen/excerpt"
	excerptFunc = "pounceExcerpt"
)

// excerpt writes the function that returns the source that the emitter needs.
func (g *generator) excerpt() {
	e, variables := record.Record(g.Domain)
	g.noPlugin = e.NoPlugin
	var types, primitives, shared []jen.Code
	for _, t := range e.Types {
		types = append(types, text(t))
	}
	for _, p := range e.Primitives {
		primitives = append(primitives, excerptPrimitive(p))
	}
	for i, v := range e.Variables {
		address := jen.Qual("reflect", "ValueOf").Call(jen.Op("&").Id(variables[i].Name()))
		shared = append(shared, jen.Values(field("Name", text(v.Name)), field("Type", text(v.Type)), field("Address", address)))
	}
	for imported, name := range map[string]string{excerptPkg: "excerpt", "reflect": "reflect"} {
		if g.file.ImportName(imported, name); g.Package.Types.Scope().Lookup(name) != nil {
			g.file.ImportAlias(imported, "pounce"+name)
		}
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

func sliceField[T bool | string](name string, element jen.Code, values []T) jen.Code {
	if len(values) == 0 {
		return jen.Null()
	}
	var literals []jen.Code
	for _, value := range values {
		literals = append(literals, jen.Lit(value))
	}
	return field(name, jen.Index().Add(element).Values(literals...))
}

func unlessEmpty[T ~string](name string, value T) jen.Code {
	if value == "" {
		return jen.Null()
	}
	return field(name, text(value))
}

// text writes lines as they are, where a raw string can hold them.
func text[T ~string](value T) jen.Code {
	s := string(value)
	if strings.Contains(s, "\n") && strconv.CanBackquote(strings.ReplaceAll(s, "\n", "")) {
		return jen.Id("`" + s + "`")
	}
	return jen.Lit(s)
}
