package record

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// checkVariables rules out a copy of a variable that would not have the
// original's value. A plugin copies only those of other packages.
func (r *recorder) checkVariables() {
	for p := range packages.Postorder([]*packages.Package{r.Package}) {
		if !r.canCopy(p.Types) {
			continue
		}
		for _, file := range p.Syntax {
			for _, decl := range file.Decls {
				r.checkChanges(p.TypesInfo, decl)
			}
		}
	}
}

func (r *recorder) checkChanges(info *types.Info, decl ast.Decl) {
	f, isFunc := decl.(*ast.FuncDecl)
	isInit := isFunc && f.Recv == nil && f.Name.Name == "init"
	isCopied := isFunc && r.objects[info.Defs[f.Name]]
	for n := range ast.Preorder(decl) {
		targets := changedBy(info, n)
		if name, ok := n.(*ast.Ident); ok && isInit {
			targets = append(targets, name)
		}
		for _, target := range targets {
			variable, ok := rootOf(info, target).(*types.Var)
			if !ok || !r.objects[variable] {
				continue
			}
			reason := "a copy of the variable " + variable.Name() + " would miss what may be done to it here"
			if !r.isShared(variable) {
				r.rule(&r.out.NoPlugin, n.Pos(), reason)
			}
			if !isCopied {
				r.rule(&r.out.NoExport, n.Pos(), reason)
			}
		}
	}
}

// changedBy returns the expressions that a node changes, or gives away the means to change.
func changedBy(info *types.Info, n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return slices.Clone(n.Lhs)
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return []ast.Expr{n.X}
		}
	case *ast.SelectorExpr:
		if s := info.Selections[n]; s != nil && s.Kind() == types.MethodVal {
			if _, byPointer := s.Obj().(*types.Func).Signature().Recv().Type().(*types.Pointer); byPointer {
				return []ast.Expr{n.X}
			}
		}
	case *ast.CallExpr:
		if builtin, ok := usedBy(info, n.Fun).(*types.Builtin); ok && slices.Contains([]string{"copy", "clear", "delete"}, builtin.Name()) {
			return n.Args[:1:1]
		}
	case *ast.GenDecl:
		return embedded(n)
	}
	return nil
}

// embedded returns the variables that go:embed fills.
func embedded(group *ast.GenDecl) (names []ast.Expr) {
	embeds := func(doc *ast.CommentGroup) bool {
		return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:embed") })
	}
	for _, spec := range group.Specs {
		if value, ok := spec.(*ast.ValueSpec); ok && (embeds(group.Doc) || embeds(value.Doc)) {
			names = append(names, value.Names[0])
		}
	}
	return names
}

// rootOf returns what an expression is a part of.
func rootOf(info *types.Info, e ast.Expr) types.Object {
	switch e := e.(type) {
	case *ast.Ident:
		return info.ObjectOf(e)
	case *ast.SelectorExpr:
		if info.Selections[e] == nil {
			return info.Uses[e.Sel]
		}
		return rootOf(info, e.X)
	case *ast.IndexExpr:
		return rootOf(info, e.X)
	case *ast.SliceExpr:
		return rootOf(info, e.X)
	case *ast.StarExpr:
		return rootOf(info, e.X)
	case *ast.ParenExpr:
		return rootOf(info, e.X)
	}
	return nil
}

// checkSelection rules out a field or method that another package's unexported
// one of the same name would hide, once the two packages are copied into one.
func (c *copier) checkSelection(from types.Type, name *ast.Ident) {
	if name.IsExported() {
		return
	}
	home := c.info.Uses[name].Pkg()
	_, meant, _ := types.LookupFieldOrMethod(from, true, home, name.Name)
	for other := range c.prefixes {
		if _, rival, _ := types.LookupFieldOrMethod(from, true, other, name.Name); other != home && rival != nil && len(rival) <= len(meant) {
			c.refuse(name.Pos(), "an embedded type of another package has a field or method "+name.Name+" too; rename one")
		}
	}
}

// checkInterfaces rules out plugins where the type of a value that passes to or
// from one could be asked for. A plugin's types only look like the host's.
func (r *recorder) checkInterfaces(variables []*types.Var) {
	seen := map[types.Type]bool{}
	if !holdsInterface(r.World, seen) && !slices.ContainsFunc(variables, func(v *types.Var) bool { return holdsInterface(v.Type(), seen) }) {
		return
	}
	check := func(info *types.Info, root ast.Node) {
		for n := range ast.Preorder(root) {
			if asksForType(info, n) {
				r.rule(&r.out.NoPlugin, n.Pos(), "this depends on the type in an interface, and the world or a variable holds one")
			}
		}
	}
	for _, file := range r.Package.Syntax {
		check(r.Package.TypesInfo, file)
	}
	for _, d := range r.queue {
		check(d.TypesInfo, d.node)
	}
}

func asksForType(info *types.Info, n ast.Node) bool {
	holds := func(e ast.Expr) bool { return holdsInterface(info.TypeOf(e), map[types.Type]bool{}) }
	switch n := n.(type) {
	case *ast.TypeAssertExpr:
		return true
	case *ast.BinaryExpr:
		return (holds(n.X) || holds(n.Y)) && !info.Types[n.X].IsNil() && !info.Types[n.Y].IsNil()
	case *ast.SwitchStmt:
		return n.Tag != nil && holds(n.Tag)
	case *ast.MapType:
		return holds(n.Key)
	}
	return false
}

func holdsInterface(t types.Type, seen map[types.Type]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	var parts []*types.Var
	switch t := t.Underlying().(type) {
	case *types.Interface:
		return true
	case *types.Map:
		return holdsInterface(t.Key(), seen) || holdsInterface(t.Elem(), seen)
	case interface{ Elem() types.Type }:
		return holdsInterface(t.Elem(), seen)
	case *types.Struct:
		parts = slices.Collect(t.Fields())
	case *types.Signature:
		parts = slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables())
	}
	return slices.ContainsFunc(parts, func(v *types.Var) bool { return holdsInterface(v.Type(), seen) })
}
