package gen

import (
	"go/types"
	"path"

	"golang.org/x/tools/go/packages"
)

const (
	pouncePkg     = "github.com/pounce-gp/pounce/"
	bytecodePkg   = pouncePkg + "bytecode"
	randomPkg     = pouncePkg + "bytecode/random"
	excerptPkg    = pouncePkg + "codegen/excerpt"
	genPkg        = pouncePkg + "codegen/gen"
	lanePkg       = pouncePkg + "codegen/lane"
	vmPkg         = pouncePkg + "codegen/vm"
	domaintestPkg = pouncePkg + "engine/domaintest"
)

// nameImports gives another name to each package whose own the domain has
// declared, since its statements are copied in among the generated ones.
func (g *generator) nameImports() {
	declared := map[string]bool{}
	for _, object := range g.Package.TypesInfo.Defs {
		if _, isImport := object.(*types.PkgName); object != nil && !isImport && object.Parent() != nil {
			declared[object.Name()] = true
		}
	}
	names := map[string]string{}
	for _, imported := range []string{
		bytecodePkg, randomPkg, excerptPkg, genPkg, lanePkg, vmPkg, domaintestPkg, "embed", "math", "reflect", "slices", "sync", "testing",
	} {
		names[imported] = path.Base(imported)
	}
	g.file.ImportNames(names)
	for p := range packages.Postorder([]*packages.Package{g.Package}) {
		names[p.PkgPath] = p.Name
	}
	for imported, name := range names {
		if declared[name] {
			g.file.ImportAlias(imported, "pounce"+name)
		}
	}
}
