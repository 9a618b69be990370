package gen

import (
	"fmt"
	"go/ast"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"
	"golang.org/x/mod/module"

	"github.com/pounce-gp/pounce/codegen/vm"
)

// This file writes what tells that the generated code is no longer right.

const staleFunc = "pounceStale"

// formatName is that of [vm.IfUndefinedRunPounceGen1].
const formatName = "IfUndefinedRunPounceGen1"

// format keeps the file from compiling with a release that would have written another.
func (g *generator) format() {
	g.file.Const().Id("_").Op("=").Qual(vmPkg, formatName).Line()
}

// originals writes the check that the declarations which were copied are still the package's
// own. The VM and the jit both run such copies, so that neither could show up the other.
func (g *generator) originals(copied []ast.Node) error {
	var originals []jen.Code
	files := map[string]bool{}
	for _, declaration := range copied {
		path := g.Package.Fset.File(declaration.Pos()).Name()
		if g.IsGenerated(declaration.Pos()) || !g.canEmbed(path) {
			continue
		}
		text, err := g.Splice(declaration, declaration.Pos(), declaration.End(), func(ast.Node) (string, bool) { return "", false })
		if err != nil {
			return err
		}
		o := vm.OriginalOf(text)
		originals = append(originals, jen.Values(field("FirstLine", jen.Lit(o.FirstLine)), field("Tokens", jen.Lit(o.Tokens)), field("Sum", jen.Id(fmt.Sprintf("%#016x", o.Sum)))))
		files[fmt.Sprintf("%q", filepath.Base(path))] = true
	}
	if len(files) > 0 {
		g.file.Comment("//go:embed " + strings.Join(slices.Sorted(maps.Keys(files)), " "))
	}
	g.file.Var().Id("pounceFiles").Qual("embed", "FS").Line()
	g.once(staleFunc, jen.Error(), jen.Qual(vmPkg, "CheckOriginals").Call(jen.Id("pounceFiles"), jen.Index().Qual(vmPkg, "Original").Add(multiline(originals))))
	return nil
}

// canEmbed rules out what cgo has rewritten, links, and names that go:embed refuses or takes for patterns.
func (g *generator) canEmbed(path string) bool {
	info, err := os.Lstat(path)
	name := filepath.Base(path)
	return err == nil && info.Mode().IsRegular() && filepath.Dir(path) == g.Package.Dir && module.CheckFilePath(name) == nil && !strings.Contains(name, "[")
}
