package gen

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// multiline returns a composite literal's braces with an element a line.
func multiline(elements []jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, elements...)
}

func field(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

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

func numbers[N int | uint32 | lane.Value](all []N) *jen.Statement {
	var literals []jen.Code
	for _, n := range all {
		literals = append(literals, jen.Lit(int(n)))
	}
	return jen.Values(literals...)
}

// label returns a comment with a primitive's name. Jennifer would take one that starts with /* for Go.
func label(name string) *jen.Statement { return jen.Comment("// " + name) }
