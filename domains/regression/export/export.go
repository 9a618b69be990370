// Package export writes a formula in other languages.
//
// The Python, C and Go exports do the formula's operations in the formula's
// order, so they give its values to the rounding of their own mathematics
// library, with NaN and infinities where it has them. Each takes a row that
// holds a value for every name of the formula, in order, whether or not the
// formula reads it. A column's name is only ever text: it never becomes code.
package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pounce-gp/pounce/domains/regression/formula"
)

var writers = map[string]func(formula.Formula) (string, error){
	"c":      withoutOwn("C", cSource),
	"dot":    infallible(dotGraph),
	"go":     goSource,
	"latex":  infallible(latexMath),
	"python": withoutOwn("Python", pythonModule),
	"sympy":  infallible(sympyModule),
}

func infallible(write func(formula.Formula) string) func(formula.Formula) (string, error) {
	return func(f formula.Formula) (string, error) { return write(f), nil }
}

// Languages returns the names that [To] accepts, in alphabetical order.
func Languages() []string { return slices.Sorted(maps.Keys(writers)) }

// To returns f in a language:
//
//	c       double predict(const double *row), in C99
//	dot     the tree, for Graphviz
//	go      package model, with func Predict(row []float64) float64
//	latex   an expression for math mode, which needs amsmath
//	python  a module with predict(rows), which needs only the standard library
//	sympy   a module with symbols and expr
//
// Go gets a copy of the functions from [formula.Define]. C and Python refuse
// a formula that calls one, and the others write its name.
func To(language string, f formula.Formula) (string, error) {
	write, found := writers[language]
	if !found {
		return "", fmt.Errorf("cannot export to %q; choose from %s", language, strings.Join(Languages(), ", "))
	}
	if err := f.Check(); err != nil {
		return "", err
	}
	return write(f)
}
