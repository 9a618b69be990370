package source

import (
	"errors"
	"go/ast"
	"go/types"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pounce-gp/pounce/bytecode/spelling"
)

const libraryPath = modulePath + "/codegen/library"

// addLibrary obeys "//pounce:library GROUP... [for TYPE...]".
func (d *Domain) addLibrary(cause directive) error {
	groups, only := strings.Fields(cause.name), []string(nil)
	if i := slices.Index(groups, "for"); i >= 0 {
		groups, only = groups[:i], groups[i+1:]
	}
	if len(groups) == 0 || only != nil && len(only) == 0 {
		return errors.New("it must look like: " + prefix + "library arithmetic constants for float32, where the part from for on is optional")
	}
	if d.library == nil {
		if err := d.loadLibrary(); err != nil {
			return err
		}
	}
	for _, group := range groups {
		if d.library[group] == nil {
			return spelling.Unknown("group", group, slices.Sorted(maps.Keys(d.library)))
		}
		for _, t := range d.library[group] {
			t.cause, t.only = cause, only
			d.templates = append(d.templates, t)
		}
	}
	return nil
}

func (d *Domain) loadLibrary() error {
	p, err := loadPackage(d.Package.Dir, libraryPath, nil)
	if err != nil {
		return err
	}
	home := &Domain{Package: p}
	d.library = map[string][]template{}
	for _, dir := range home.directives() {
		group := strings.TrimSuffix(filepath.Base(p.Fset.Position(dir.pos).Filename), ".go")
		d.library[group] = append(d.library[group], template{Func: home.funcOf(dir.decl.(*ast.FuncDecl)), home: home, own: dir})
	}
	return nil
}

// heldBy returns the type of the cells of a library.Memory, and nil for any other type.
func heldBy(t types.Type) types.Type {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.TypeArgs().Len() == 1 && named.Obj().Pkg().Path() == libraryPath {
		return named.TypeArgs().At(0)
	}
	return nil
}

// takesMemory reports whether a template's first parameter stands for a field of the agent.
func (t template) takesMemory() bool {
	if t.home.Package.PkgPath != libraryPath || t.Signature().Params().Len() == 0 {
		return false
	}
	pointer, ok := t.Signature().Params().At(0).Type().(*types.Pointer)
	return ok && heldBy(pointer.Elem()) != nil
}

// memories returns the fields of the agent that are a library.Memory.
func (d *Domain) memories() []*types.Var {
	if d.Agent == nil {
		return nil
	}
	agent, ok := d.Agent.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(agent.Fields()), func(field *types.Var) bool { return heldBy(field.Type()) == nil })
}

// memoryOf returns the first of the agent's memories that holds a type.
func (d *Domain) memoryOf(held types.Type) *types.Var {
	all := d.memories()
	return all[slices.IndexFunc(all, func(field *types.Var) bool { return types.Identical(heldBy(field.Type()), held) })]
}

func (d *Domain) memoryTypes() (held []types.Type) {
	for _, field := range d.memories() {
		if t := heldBy(field.Type()); d.memoryOf(t) == field {
			held = append(held, t)
		}
	}
	return held
}
