// Package record makes the excerpt of a domain's source that the emitter needs.
//
// The excerpt means what the source means. Where a copy of the code could not,
// the excerpt says so, with the place, and the domain stays on the VM.
package record

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/pounce-gp/pounce/codegen/excerpt"
	"github.com/pounce-gp/pounce/codegen/internal/source"
)

// A declaration is a function, a type, a variable or a whole group of constants.
type declaration struct {
	*packages.Package
	node    ast.Node
	keyword string // that goes before the node
	reached bool
	text    string
}

type recorder struct {
	*source.Domain
	out *excerpt.Domain

	prefixes     map[*types.Package]string // of the names of each package that can be copied
	declarations map[types.Object]*declaration
	queue        []*declaration
	objects      map[types.Object]bool // that are reached
	// dynamic says that the reached code uses interfaces, and so may call any method.
	dynamic bool
}

// An Excerpt lacks the addresses of its variables, and says where its parts came from.
type Excerpt struct {
	*excerpt.Domain
	Shared []*types.Var // one for each of the Variables
	Own    []ast.Node   // the declarations that were copied from the domain's own package
}

// Record returns a domain's excerpt.
func Record(d *source.Domain) Excerpt {
	r := &recorder{
		Domain: d, out: new(excerpt.Domain), prefixes: map[*types.Package]string{},
		declarations: map[types.Object]*declaration{}, objects: map[types.Object]bool{},
	}
	for p := range packages.Postorder([]*packages.Package{d.Package}) {
		if p.Module != nil {
			r.index(p)
		}
	}
	switch {
	case d.ForFormulas:
		r.out.NoPlugin = "plugins do not take functions of your own for formulas"
	case d.IsTable():
		r.rowsAsWorld()
	default:
		r.out.World, r.out.Agent, r.out.Enter = r.typeText(d.World), r.typeText(d.Agent), r.enter()
	}
	for _, t := range d.Types {
		r.out.Types = append(r.out.Types, r.typeText(t))
	}
	for _, p := range d.Primitives {
		r.out.Primitives = append(r.out.Primitives, r.primitive(p))
	}
	for _, f := range d.Exported {
		r.reach(f.Func)
	}
	r.follow()
	e := r.gather()
	r.checkVariables()
	r.checkInterfaces(e.Shared)
	return e
}

func (r *recorder) index(p *packages.Package) {
	prefix := ""
	for n := 1; p != r.Package && (prefix == "" || slices.Contains(slices.Collect(maps.Values(r.prefixes)), prefix)); n++ {
		prefix = p.Name + strings.Repeat("_", n)
	}
	r.prefixes[p.Types] = prefix
	add := func(d *declaration, names ...*ast.Ident) {
		for _, name := range names {
			r.declarations[p.TypesInfo.Defs[name]] = d
		}
	}
	for _, file := range p.Syntax {
		for _, decl := range file.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok {
				add(&declaration{Package: p, node: decl}, decl.(*ast.FuncDecl).Name)
				continue
			}
			whole := &declaration{Package: p, node: group}
			for _, spec := range group.Specs {
				switch alone := (&declaration{Package: p, node: spec, keyword: group.Tok.String() + " "}); group.Tok {
				case token.TYPE:
					add(alone, spec.(*ast.TypeSpec).Name)
				case token.VAR:
					add(alone, spec.(*ast.ValueSpec).Names...)
				case token.CONST:
					add(whole, spec.(*ast.ValueSpec).Names...)
				}
			}
		}
	}
}

// reach notes that an object is used, if it is one that has to be copied.
func (r *recorder) reach(object types.Object) {
	if f, ok := object.(*types.Func); ok {
		object = f.Origin()
	}
	d := r.declarations[object]
	if d == nil {
		return
	}
	if r.objects[object] = true; !d.reached {
		d.reached, r.queue = true, append(r.queue, d)
	}
}

// follow copies each declaration that is reached, which reaches more.
func (r *recorder) follow() {
	for done := 0; done < len(r.queue); {
		for ; done < len(r.queue); done++ {
			d := r.queue[done]
			r.checkCopyable(d)
			d.text = d.keyword + (&copier{recorder: r, info: d.TypesInfo}).text(d.node)
		}
		for _, object := range r.sortedObjects() {
			if r.isShared(object) {
				r.typeText(object.Type())
			} else if named, ok := object.Type().(*types.Named); ok && r.dynamic {
				for method := range named.Methods() {
					r.reach(method)
				}
			}
		}
	}
}

func (r *recorder) sortedObjects() []types.Object {
	return slices.SortedFunc(maps.Keys(r.objects), func(a, b types.Object) int {
		// By the true file, or a line directive could put something within a group of constants.
		at, bt := r.Package.Fset.PositionFor(a.Pos(), false), r.Package.Fset.PositionFor(b.Pos(), false)
		return cmp.Or(cmp.Compare(r.prefixes[a.Pkg()], r.prefixes[b.Pkg()]), cmp.Compare(at.Filename, bt.Filename), at.Offset-bt.Offset)
	})
}

// isShared reports whether an object is a variable of the domain's own package.
func (r *recorder) isShared(object types.Object) bool {
	_, isVariable := object.(*types.Var)
	return isVariable && object.Parent() == r.Package.Types.Scope()
}

// gather puts the declarations in the order of the source.
func (r *recorder) gather() Excerpt {
	e := Excerpt{Domain: r.out}
	var previous *declaration
	for _, object := range r.sortedObjects() {
		d, into := r.declarations[object], &e.Declarations
		if r.isShared(object) {
			into, e.Shared = &e.Initializers, append(e.Shared, object.(*types.Var))
			e.Variables = append(e.Variables, excerpt.Variable{Name: r.rename(object), Type: r.typeText(object.Type())})
		}
		if d == previous {
			continue
		}
		if *into, previous = *into+excerpt.Text("\n"+d.text+"\n"), d; d.Package == r.Package {
			e.Own = append(e.Own, d.node)
		}
	}
	return e
}

func (r *recorder) checkCopyable(d *declaration) {
	f, isFunc := d.node.(*ast.FuncDecl)
	switch {
	case isFunc && f.Body == nil:
		r.refuse(d.node.Pos(), f.Name.Name+" is not written in Go")
	case !slices.Contains(d.GoFiles, r.Package.Fset.File(d.node.Pos()).Name()):
		r.refuse(d.node.Pos(), "package "+d.Name+" uses cgo")
	case isFunc && d.Module.GoVersion != "" && version.Compare("go"+d.Module.GoVersion, "go1.22") < 0 && sharesLoopVariables(f):
		r.refuse(d.node.Pos(), "module "+d.Module.Path+" is written for the loop variables of Go before 1.22")
	}
}

// sharesLoopVariables reports whether a loop's variable might outlive its iteration.
func sharesLoopVariables(f *ast.FuncDecl) bool {
	var loopEnd token.Pos
	for n := range ast.Preorder(f) {
		address, _ := n.(*ast.UnaryExpr)
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			loopEnd = max(loopEnd, n.End())
		case *ast.FuncLit, *ast.UnaryExpr:
			if n.Pos() < loopEnd && (address == nil || address.Op == token.AND) {
				return true
			}
		}
	}
	return false
}

// refuse rules out both uses of the excerpt.
func (r *recorder) refuse(pos token.Pos, reason string) {
	r.rule(&r.out.NoPlugin, pos, reason)
	r.rule(&r.out.NoExport, pos, reason)
}

// rule keeps the first reason against a use.
func (r *recorder) rule(against *string, pos token.Pos, reason string) {
	*against = cmp.Or(*against, fmt.Sprintf("%s: %s", r.Position(pos), reason))
}
