package gen

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/codegen/internal/source"
)

// A snippet is Go text in which each package name stands as its path between
// two marks, so that the generated file can import it under its own name.
type snippet = string

// mark cannot occur in Go source.
const mark = "\x00"

func qualifier(p *types.Package) string { return mark + p.Path() + mark }

func snippetCode(s snippet) *jen.Statement {
	parts := strings.Split(s, mark)
	code := jen.Id(parts[0])
	for i := 1; i < len(parts); i += 2 {
		code.Qual(parts[i], strings.TrimPrefix(parts[i+1], "."))
	}
	return code
}

// goType returns the code for a type, with the imports that it needs.
func (g *generator) goType(t types.Type) *jen.Statement {
	return snippetCode(types.TypeString(t, func(p *types.Package) string {
		if p == g.Package.Types {
			return ""
		}
		return qualifier(p)
	}))
}

// copyBody returns the statements of a function as they were written, except
// where replace gives other text for a node.
func (g *generator) copyBody(f source.Func, replace func(ast.Node) (text string, ok bool)) (*jen.Statement, error) {
	copied, err := g.copyText(f.Decl.Body, f.Decl.Body.Lbrace+1, f.Decl.Body.Rbrace, replace)
	return snippetCode(copied), err
}

// copyText is copyBody for a stretch of any node.
func (g *generator) copyText(root ast.Node, from, to token.Pos, replace func(ast.Node) (string, bool)) (snippet, error) {
	return g.Splice(root, from, to, func(n ast.Node) (string, bool) {
		if name, ok := g.requalify(n); ok {
			return name, true
		}
		return replace(n)
	})
}

// instances writes the plain functions that stand for generic primitives and those of the library.
func (g *generator) instances() error {
	for _, p := range g.Primitives {
		if decl := p.Func.Decl; decl != nil && g.IsGenerated(decl.Pos()) {
			copied, err := g.copyText(decl, decl.Pos(), decl.End(), func(ast.Node) (string, bool) { return "", false })
			if err != nil {
				return err
			}
			g.file.Line().Add(label(p.Name)).Line().Add(snippetCode(copied))
		}
	}
	return nil
}

// requalify handles the names of other packages, dot imports included.
func (g *generator) requalify(n ast.Node) (string, bool) {
	info := g.Package.TypesInfo
	var name *ast.Ident
	switch n := n.(type) {
	case *ast.SelectorExpr:
		name = n.Sel
	case *ast.Ident:
		name = n
	default:
		return "", false
	}
	object := info.Uses[name]
	if object == nil || object.Pkg() == nil || object.Pkg() == g.Package.Types || object.Parent() != object.Pkg().Scope() {
		return "", false
	}
	return qualifier(object.Pkg()) + "." + object.Name(), true
}

// bind returns the statements that give a function's named parameters their values.
func bind(params []*types.Var, values []jen.Code) []jen.Code {
	var names, blanks, bound []jen.Code
	for i, param := range params {
		if values[i] != nil && param.Name() != "" && param.Name() != "_" {
			names, blanks, bound = append(names, jen.Id(param.Name())), append(blanks, jen.Id("_")), append(bound, values[i])
		}
	}
	var statements []jen.Code
	for i, param := range params {
		if values[i] != nil && (param.Name() == "" || param.Name() == "_") {
			statements = append(statements, jen.Id("_").Op("=").Add(values[i]))
		}
	}
	if len(names) == 0 {
		return statements
	}
	return append(statements, jen.List(names...).Op(":=").List(bound...), jen.List(blanks...).Op("=").List(names...))
}
