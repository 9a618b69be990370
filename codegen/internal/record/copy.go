package record

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"github.com/pounce-gp/pounce/codegen/excerpt"
)

// A copier turns one package's syntax into an excerpt's text, and reaches what it names.
type copier struct {
	*recorder
	info *types.Info
	// special, if set, has the first say on each node.
	special func(ast.Node) (string, bool)
	rounded map[ast.Expr]bool // the operands of conversions
}

func (c *copier) text(n ast.Node) string { return c.stretch(n, n.Pos(), n.End()) }

func (c *copier) statements(block *ast.BlockStmt) string {
	return c.stretch(block, block.Lbrace+1, block.Rbrace)
}

func (c *copier) stretch(root ast.Node, from, to token.Pos) string {
	written, err := c.Splice(root, from, to, func(ast.Node) (string, bool) { return "", false })
	if err != nil {
		c.refuse(from, "the file cannot be read again")
		return ""
	}
	if strings.Contains(written, excerpt.Open) {
		c.refuse(from, "the character "+excerpt.Open+` must be written as \u27e6`)
		return ""
	}
	text, _ := c.Splice(root, from, to, c.replace) // the file has been read
	return text
}

func (c *copier) replace(n ast.Node) (string, bool) {
	if c.special != nil {
		if text, ok := c.special(n); ok {
			return text, true
		}
	}
	if e, ok := n.(ast.Expr); ok {
		c.noteInterfaces(e)
	}
	switch n := n.(type) {
	case *ast.Ident:
		return c.name(cmp.Or(c.info.Uses[n], c.info.Defs[n]), c.info.Uses[n] != nil)
	case *ast.SelectorExpr:
		if c.info.Selections[n] == nil {
			return c.name(c.info.Uses[n.Sel], true)
		}
		c.checkSelection(c.info.Selections[n].Recv(), n.Sel)
	case *ast.CompositeLit:
		for _, element := range n.Elts {
			if pair, keyed := element.(*ast.KeyValueExpr); keyed {
				if field, ok := usedBy(c.info, pair.Key).(*types.Var); ok && field.IsField() {
					c.checkSelection(c.info.TypeOf(n), pair.Key.(*ast.Ident))
				}
			}
		}
	case *ast.CallExpr:
		if c.info.Types[n.Fun].IsType() {
			c.markRounded(ast.Unparen(n.Args[0]))
		}
	case *ast.BinaryExpr:
		if n.Op == token.MUL && !c.rounded[n] && c.mayFuse(n) {
			c.markRounded(n)
			return c.round(n, c.text(n)), true
		}
	case *ast.AssignStmt:
		if n.Tok == token.MUL_ASSIGN && c.mayFuse(n.Lhs[0]) {
			return c.roundInPlace(n), true
		}
	}
	return "", false
}

func (c *copier) noteInterfaces(e ast.Expr) {
	typed := c.info.Types[e]
	if typed.Type == nil || typed.IsBuiltin() {
		return
	}
	c.dynamic = c.dynamic || types.IsInterface(typed.Type)
	if signature, ok := typed.Type.(*types.Signature); ok {
		for param := range signature.Params().Variables() {
			c.dynamic = c.dynamic || holdsInterface(param.Type(), map[types.Type]bool{})
		}
	}
}

func (c *copier) markRounded(e ast.Expr) {
	if c.rounded == nil {
		c.rounded = map[ast.Expr]bool{}
	}
	c.rounded[e] = true
}

func (c *copier) mayFuse(e ast.Expr) bool {
	t := c.info.TypeOf(e)
	_, isGeneric := t.(*types.TypeParam)
	basic, _ := t.Underlying().(*types.Basic)
	return c.info.Types[e].Value == nil && (isGeneric || basic != nil && basic.Info()&types.IsFloat != 0)
}

// round converts a product, which stops Go from fusing it with a sum, in this primitive or another.
func (c *copier) round(e ast.Expr, product string) string {
	c.out.Unrounded = cmp.Or(c.out.Unrounded, c.Position(e.Pos()))
	return string(c.typeText(c.info.TypeOf(e))) + "(" + product + ")"
}

// roundInPlace rewrites x *= y so that x is still evaluated once.
func (c *copier) roundInPlace(n *ast.AssignStmt) string {
	x, y := c.text(n.Lhs[0]), c.text(n.Rhs[0])
	for part := range ast.Preorder(n) {
		if _, calls := part.(*ast.CallExpr); calls && part.Pos() < n.TokPos {
			return c.roundThroughPointer(n, x, y)
		}
	}
	return x + " = " + c.round(n.Lhs[0], x+" * ("+y+")")
}

func (c *copier) roundThroughPointer(n *ast.AssignStmt, x, y string) string {
	if index, ok := n.Lhs[0].(*ast.IndexExpr); ok {
		if _, isMap := c.info.TypeOf(index.X).Underlying().(*types.Map); isMap {
			return x + " *= " + y // a map's element does not stay in a register
		}
	}
	t := string(c.typeText(c.info.TypeOf(n.Lhs[0])))
	return "func(x *" + t + ", y " + t + ") { *x = " + c.round(n.Lhs[0], "*x * y") + " }(&" + x + ", " + y + ")"
}

// name returns the text for an object, unless it stays as it is written.
func (r *recorder) name(object types.Object, isUse bool) (string, bool) {
	if field, ok := object.(*types.Var); ok && field.Embedded() {
		t := field.Origin().Type()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if named, ok := t.(interface{ Obj() *types.TypeName }); ok && r.declarations[named.Obj()] != nil && r.canCopy(field.Pkg()) {
			return r.rename(named.Obj()), true
		}
	}
	if object == nil || object.Pkg() == nil {
		return "", false
	}
	r.reach(object)
	switch {
	case object.Parent() != object.Pkg().Scope():
		return "", false
	case !r.canCopy(object.Pkg()):
		return excerpt.From.Mark(object.Pkg().Path(), object.Name()), true
	case isUse && r.isShared(object):
		return excerpt.Shared.Mark(r.rename(object)), true
	}
	return r.rename(object), true
}

func (r *recorder) canCopy(p *types.Package) bool {
	_, known := r.prefixes[p]
	return known
}

// rename returns the name in the excerpt of something at package level.
func (r *recorder) rename(object types.Object) string {
	name := r.prefixes[object.Pkg()] + object.Name()
	if excerpt.Reserved(name) || r.ForFormulas && excerpt.ReservedByFormulas(name) {
		name += "_"
	}
	return name
}

var qualified = regexp.MustCompile(`\x00([^\x00]+)\x00\.([\pL\pN_]+)`)

func (r *recorder) typeText(t types.Type) excerpt.Text {
	named := map[string]*types.Package{}
	text := types.TypeString(t, func(p *types.Package) string {
		named[p.Path()] = p
		return "\x00" + p.Path() + "\x00"
	})
	return excerpt.Text(qualified.ReplaceAllStringFunc(text, func(match string) string {
		parts := qualified.FindStringSubmatch(match)
		name, atPackageLevel := r.name(named[parts[1]].Scope().Lookup(parts[2]), true)
		if !atPackageLevel {
			return parts[2]
		}
		return name
	}))
}
