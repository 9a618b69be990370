// Package source finds the parts of a domain in a package of plain Go, by the
// //pounce: directives on its declarations. Every error names a file and line.
package source

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/pounce-gp/pounce/bytecode"
)

// GeneratedFile is the name of the file that the generator writes.
const GeneratedFile = "pounce_gen.go"

const modulePath = "github.com/pounce-gp/pounce"

var errNotAttached = errors.New("the module cannot import Pounce yet; run 'pounce attach' in it")

// A Domain is a package's world and primitives.
type Domain struct {
	Package *packages.Package
	// Entry is the step or fitness method of *World. Its parameter runs a
	// program on an *Agent.
	Entry        Func
	HasFitness   bool
	World, Agent types.Type
	Result       bytecode.Type

	Types      []types.Type
	Primitives []Primitive
	Kernels    []Kernel   // of a table
	Exported   []Func     // go into an exported package, though no program needs them
	Generic    []ast.Node // the declarations of the generic primitives, which their instances may copy
	// ForFormulas says that the primitives are functions of float64 for pounce fit.
	// Their kernels work on float32, Entry is the first of them, and there is no world.
	ForFormulas bool

	// A domain with templates is read twice, the second time with their instances as its generated file.
	templates    []template
	library      map[string][]template // by group, once it is needed
	instantiated bool
	generated    []byte
	files        map[*token.File][]byte // that have been read again
}

// A Func is a function and its source.
type Func struct {
	*types.Func
	Decl *ast.FuncDecl
}

// A Primitive is a constant, a function, or a random constant that the function draws.
type Primitive struct {
	Name    string
	Const   *types.Const
	Func    Func
	Operand bytecode.Operand

	TakesAgent bool
	Args       []Arg
	Result     bytecode.Type
}

// An Arg is an argument that a subtree supplies.
type Arg struct {
	Type bytecode.Type
	Lazy bool
}

// Load reads the domain in a folder. It ignores the generated file there,
// which may be stale.
func Load(dir string) (*Domain, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("there is no folder %s", dir)
	}
	// Even its package clause and its imports may be wrong.
	d, err := load(dir, []byte("//go:build ignore\n\npackage stale\n"), false)
	if err != nil || len(d.templates) == 0 {
		return d, err
	}
	instances, err := d.instantiate()
	if err != nil {
		return nil, err
	}
	return load(dir, instances, true)
}

// load reads a domain with some text in the place of its generated file.
func load(dir string, generated []byte, instantiated bool) (*Domain, error) {
	files := map[string][]byte{filepath.Join(dir, GeneratedFile): generated}
	p, err := loadPackage(dir, ".", files)
	if err != nil {
		return nil, err
	}
	d := &Domain{Package: p, generated: generated, instantiated: instantiated}
	return d, d.read()
}

func loadPackage(dir, pattern string, overlay map[string][]byte) (*packages.Package, error) {
	loaded, err := packages.Load(&packages.Config{
		Mode:    packages.LoadAllSyntax | packages.NeedModule,
		Dir:     dir,
		Overlay: overlay,
		ParseFile: func(files *token.FileSet, name string, text []byte) (*ast.File, error) {
			return parser.ParseFile(files, name, text, parser.ParseComments|parser.SkipObjectResolution)
		},
	}, pattern)
	if err != nil && strings.Contains(err.Error(), "go.mod file not found") {
		return nil, fmt.Errorf("%s is in no Go module; 'pounce attach' makes one that can import Pounce", dir)
	} else if err != nil {
		return nil, fmt.Errorf("loading %s: %w", dir, err)
	}
	var problems []error
	for p := range packages.Postorder(loaded) {
		for _, problem := range p.Errors {
			if strings.Contains(problem.Msg, "no required module provides package "+modulePath+"/") {
				return nil, errNotAttached
			}
			problems = append(problems, problem)
		}
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	if len(loaded) != 1 {
		return nil, fmt.Errorf("%s holds no Go package of a module; 'pounce attach' makes a folder a module", dir)
	}
	return loaded[0], nil
}

// Position returns a place as file:line:column, without the folder, so that
// generated code is the same on every machine.
func (d *Domain) Position(pos token.Pos) string {
	p := d.Package.Fset.Position(pos)
	return fmt.Sprintf("%s:%d:%d", filepath.Base(p.Filename), p.Line, p.Column)
}

// TypeName returns the name of a type as the domain's package writes it.
func (d *Domain) TypeName(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == d.Package.Types {
			return ""
		}
		return p.Name()
	})
}
