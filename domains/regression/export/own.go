package export

import (
	"errors"
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/codegen/emit"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// withoutOwn refuses a formula that calls a user's Go, for a language that would have to compute it.
func withoutOwn(language string, write func(formula.Formula) string) func(formula.Formula) (string, error) {
	return func(f formula.Formula) (string, error) {
		if own := f.Expr.OwnFuncs(); len(own) > 0 {
			return "", fmt.Errorf("the formula calls your function %s, whose Go cannot be written in %s; export to go, or to sympy, latex or dot, which name it", own[0], language)
		}
		return write(f), nil
	}
}

// addOwn copies the user's functions, and all that they use, to a file of Go that needs any.
func addOwn(file *jen.File, f formula.Formula) error {
	if len(f.Expr.OwnFuncs()) == 0 {
		return nil
	}
	source := formula.Defined().Table.Source()
	if source.NoExport != "" {
		return errors.New("your functions cannot be exported: " + source.NoExport)
	}
	file.Add(emit.Declarations(source))
	return nil
}
