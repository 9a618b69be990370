package gen

import (
	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/lift"
	"github.com/pounce-gp/pounce/codegen/internal/record"
	"github.com/pounce-gp/pounce/codegen/internal/source"
	"github.com/pounce-gp/pounce/codegen/lane"
	"github.com/pounce-gp/pounce/codegen/vm"
)

const tableFunc = "pounceTable"

// table writes everything for a package that works on rows.
func (g *generator) table(o *output) {
	var lanes []lane.Func
	lanes, o.Unrounded, o.NotLifted = lift.Kernels(g.Domain)
	var kernels []jen.Code
	for i, k := range g.Kernels {
		fields := []jen.Code{field("Name", jen.Lit(k.Name))}
		if k.Operand == bytecode.NoOperand {
			fields = append(fields,
				field("Sums", jen.Lit(len(k.SumParts))), field("Inputs", jen.Lit(k.Inputs)), field("Results", jen.Lit(k.Results)),
				field("Run", jen.Id(numbered("pounceKernel", i))))
			if o.NotLifted == nil {
				fields = append(fields, field("Lanes", jen.Op("&").Qual(lanePkg, "Func").Add(function(&lanes[i]))))
			}
		}
		kernels = append(kernels, multiline(fields))
	}
	word := g.goType(g.Types[0])
	fields := []jen.Code{
		field("Set", g.set()),
		field("Kernels", jen.Index().Qual(vmPkg, "Kernel").Types(word).Add(multiline(kernels))),
		field("Unrounded", jen.Lit(o.Unrounded)),
	}
	if o.NotLifted != nil {
		fields = append(fields, field("NotLifted", jen.Lit(o.NotLifted.Error())))
	}
	if len(g.Primitives) > 0 {
		fields = append(fields, field("Source", jen.Id(excerptFunc)))
		g.excerpt(record.Record(g.Domain))
	}
	table := jen.Qual(vmPkg, "Table").Types(word)
	if g.ForFormulas {
		g.formulaFunctions()
	} else {
		g.file.Comment("PounceTable returns the package's primitives and kernels.")
		g.file.Func().Params(g.goType(g.World)).Id("PounceTable").Params().Op("*").Add(table).Block(jen.Return(jen.Id(tableFunc).Call()))
	}
	g.once(tableFunc, jen.Op("*").Add(table), jen.Op("&").Add(table).Add(multiline(fields)))
	for i, k := range g.Kernels {
		if k.Operand == bytecode.NoOperand {
			g.file.Line().Add(label(k.Name)).Line().Func().Id(numbered("pounceKernel", i)).
				Params(jen.Id("pounceSums").Index().Add(word), jen.Id("pounceRows").Index().Index().Add(word)).Block(g.kernel(k)...)
		}
	}
}

// formulaFunctions writes the function by which a fit finds the package's own.
func (g *generator) formulaFunctions() {
	var exact []jen.Code
	for _, k := range g.Kernels {
		params, args := []jen.Code{jen.Id("pounceX"), jen.Id("_")}, []jen.Code{jen.Id("pounceX"), jen.Id("pounceY")}[:k.Inputs]
		copy(params, args)
		exact = append(exact, jen.Func().Params(jen.List(params...).Float64()).Float64().Block(jen.Return(jen.Id(k.Func.Name()).Call(args...))))
	}
	functions := jen.Qual(vmPkg, "Functions")
	g.file.Comment("PounceFunctions returns the package's functions for formulas.")
	g.file.Func().Id("PounceFunctions").Params().Add(functions).Block(jen.Return(functions.Clone().Add(multiline([]jen.Code{
		field("Table", jen.Id(tableFunc).Call()),
		field("Exact", jen.Index().Func().Params(jen.Id("x, y").Float64()).Float64().Add(multiline(exact))),
	}))))
}

// kernel returns the loop that applies a function to a block of rows.
func (g *generator) kernel(k source.Kernel) []jen.Code {
	row, count, sum := jen.Id("pounceRow"), jen.Id("pounceCount"), jen.Id("pounceSum")
	statements := []jen.Code{count.Clone().Op(":=").Len(jen.Id("pounceRows").Index(jen.Lit(0)))}
	var words []jen.Code
	for i := range k.Inputs + k.Results {
		column := jen.Id(numbered("pounceColumn", i))
		statements = append(statements, column.Clone().Op(":=").Id("pounceRows").Index(jen.Lit(i)).Index(jen.Op(":").Add(count)))
		words = append(words, column.Clone().Index(row))
	}
	apply := g.application(k, words[:k.Inputs:k.Inputs])
	if k.Results > 0 {
		apply = jen.List(words[k.Inputs:]...).Op("=").Add(apply)
	}
	if k.Sums == nil {
		return append(statements, jen.For(row.Clone().Op(":=").Range().Add(count)).Block(apply))
	}
	// A lane at a time, so that its sums stay in registers.
	var locals, kept []jen.Code
	for i, part := range k.SumParts {
		locals = append(locals, jen.Id("pounceSum"+part))
		kept = append(kept, jen.Id("pounceSums").Index(jen.Lit(i*vm.Accumulators).Op("+").Id("pounceLane")))
	}
	return append(statements, jen.For(jen.Id("pounceLane").Op(":=").Range().Lit(vm.Accumulators)).Block(
		jen.Var().Add(sum, g.goType(k.Sums)),
		jen.List(locals...).Op("=").List(kept...),
		jen.For(row.Clone().Op(":=").Id("pounceLane"), row.Clone().Op("<").Add(count), row.Clone().Op("+=").Lit(vm.Accumulators)).Block(apply),
		jen.List(kept...).Op("=").List(locals...),
	))
}

func (g *generator) application(k source.Kernel, args []jen.Code) *jen.Statement {
	switch {
	case k.Const != nil:
		return jen.Id(k.Const.Name())
	case g.ForFormulas:
		for i, arg := range args {
			args[i] = jen.Float64().Call(arg)
		}
		return jen.Float32().Call(jen.Id(k.Func.Name()).Call(args...))
	case k.IsTally:
		return jen.Id("pounceSum").Dot(k.Func.Name()).Call(args...)
	case k.Func.Signature().Recv() == nil:
		return jen.Id(k.Func.Name()).Call(args...)
	case k.Sums != nil:
		args = append([]jen.Code{jen.Op("&").Id("pounceSum")}, args...)
	}
	return jen.Parens(g.goType(g.World).Values()).Dot(k.Func.Name()).Call(args...)
}
