package export

import (
	"fmt"
	"math"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

var goOperators = map[formula.Func]string{formula.Add: "+", formula.Sub: "-", formula.Mul: "*", formula.Div: "/"}

func goSource(f formula.Formula) (string, error) {
	file := jen.NewFile("model")
	file.PackageComment("Package model is a formula found by Pounce.")
	file.Comment("Columns is the order of the values in a row.")
	file.Var().Id("Columns").Op("=").Index().String().ValuesFunc(func(list *jen.Group) {
		for _, name := range f.Names {
			list.Lit(name)
		}
	})
	file.Comment("Formula is what Predict computes.")
	file.Const().Id("Formula").Op("=").Lit(f.String())

	p := newPlan(f)
	file.Comment("Predict returns the formula's value on one row.")
	file.Func().Id("Predict").Params(jen.Id("row").Index().Float64()).Float64().BlockFunc(func(body *jen.Group) {
		for i, step := range p.steps {
			body.Id(stepName(i)).Op(":=").Add(p.goExpr(step))
		}
		body.Return(p.goExpr(p.result))
	})
	if p.calls(formula.Square) {
		x := jen.Id("x")
		file.Line().Func().Id("square").Params(jen.Add(x).Float64()).Float64().Block(
			jen.Return(jen.Float64().Call(jen.Add(x).Op("*").Add(x))))
	}

	if err := addOwn(file, f); err != nil {
		return "", err
	}

	var source strings.Builder
	if err := file.Render(&source); err != nil {
		return "", fmt.Errorf("writing Go: %w", err)
	}
	return source.String(), nil
}

func (p plan) goExpr(e *formula.Expr) *jen.Statement {
	if value, ok := e.AsConst(); ok {
		return goNumber(value)
	}
	if column, ok := e.AsVar(); ok {
		if column >= p.inputs {
			return jen.Id(stepName(column - p.inputs))
		}
		return jen.Id("row").Index(jen.Lit(column))
	}
	fn, args, _ := e.AsCall()
	switch fn {
	case formula.Add, formula.Sub:
		return p.goExpr(args[0]).Op(goOperators[fn]).Add(p.goOperand(args[1]))
	case formula.Mul, formula.Div:
		// The conversion stops Go from fusing a product with a sum.
		return jen.Float64().Call(p.goOperand(args[0]).Op(goOperators[fn]).Add(p.goOperand(args[1])))
	case formula.Neg:
		return jen.Op("-").Add(p.goOperand(args[0]))
	}
	return goFunc(fn).CallFunc(func(list *jen.Group) {
		for _, arg := range args {
			list.Add(p.goExpr(arg))
		}
	})
}

func (p plan) goOperand(e *formula.Expr) *jen.Statement {
	if fn, _, ok := e.AsCall(); isSum(e) || ok && fn == formula.Neg {
		return jen.Parens(p.goExpr(e))
	}
	return p.goExpr(e)
}

func goFunc(fn formula.Func) *jen.Statement {
	if place, isOwn := fn.Own(); isOwn {
		return jen.Id(formula.Defined().Table.Source().Primitives[place].Name)
	}
	name := fn.String()
	if fn == formula.Square || fn == formula.Min || fn == formula.Max {
		return jen.Id(name)
	}
	return jen.Qual("math", strings.ToUpper(name[:1])+name[1:])
}

func goNumber(value float64) *jen.Statement {
	switch {
	case math.IsNaN(value):
		return jen.Qual("math", "NaN").Call()
	case math.IsInf(value, 0):
		return jen.Qual("math", "Inf").Call(jen.Lit(int(math.Copysign(1, value))))
	case value == 0 && math.Signbit(value):
		return jen.Qual("math", "Copysign").Call(jen.Lit(0), jen.Lit(-1))
	}
	return jen.Lit(value)
}
