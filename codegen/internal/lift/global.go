package lift

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
)

// global returns a package variable as a constant table, once it is sure that
// nothing can change it.
func (l *lifter) global(g *ssa.Global) *object {
	if o := l.globals[g]; o != nil {
		return o
	}
	if token.IsExported(g.Name()) {
		l.refuse("any package could change the variable " + g.Name() + "; unexport it, or make it a constant")
	}
	l.build(g.Pkg)
	o := &object{table: l.variable(pointee(g.Type()))}
	for p := range packages.Postorder([]*packages.Package{l.domain.Package}) {
		if p.Types == g.Pkg.Pkg {
			l.requireUnchanged(g, p.TypesInfo)
			l.initialise(o.table, g, p.TypesInfo)
		}
	}
	l.globals[g] = o
	return o
}

// requireUnchanged looks at every function of the variable's package, whoever may call it.
func (l *lifter) requireUnchanged(g *ssa.Global, info *types.Info) {
	for _, object := range info.Defs {
		if declared, ok := object.(*types.Func); ok && changes(l.program.FuncValue(declared), g) {
			l.refuse("the package variable " + g.Name() + " is changed, or its address is taken; keep it in the world")
		}
	}
}

func (l *lifter) initialise(contents value, g *ssa.Global, info *types.Info) {
	for _, initialiser := range info.InitOrder {
		mentioned := false
		for n := range ast.Preorder(initialiser.Rhs) {
			if name, ok := n.(*ast.Ident); ok && info.Uses[name] == g.Object() {
				mentioned = true
			}
		}
		if mentioned {
			l.refuse("the package variable " + g.Name() + " is used to set up another, which might change it; give the other a literal of its own")
		}
		if slices.Contains(initialiser.Lhs, g.Object().(*types.Var)) && !l.literal(contents, initialiser.Rhs, pointee(g.Type()), info) {
			l.refuse("the package variable " + g.Name() + " must be an array or struct of constants; write out its value, with [...]T for []T, or compute it in Start and keep it in the world")
		}
	}
}

func changes(f *ssa.Function, g *ssa.Global) bool {
	if f == nil { // the method of an interface
		return false
	}
	for _, b := range f.Blocks {
		for _, in := range b.Instrs {
			uses := slices.ContainsFunc(in.Operands(nil), func(v *ssa.Value) bool { return *v == g })
			if uses && mayWrite(in) {
				return true
			}
		}
	}
	return slices.ContainsFunc(f.AnonFuncs, func(closure *ssa.Function) bool { return changes(closure, g) })
}

// mayWrite reports whether an instruction can do more with an address than read through it.
func mayWrite(in ssa.Instruction) bool {
	switch in := in.(type) {
	case *ssa.UnOp, *ssa.DebugRef:
		return false
	case *ssa.IndexAddr, *ssa.FieldAddr:
		return slices.ContainsFunc(*in.(ssa.Value).Referrers(), mayWrite)
	}
	return true
}

// literal fills in the value of a constant or a composite literal of constants.
func (l *lifter) literal(out value, e ast.Expr, t types.Type, info *types.Info) bool {
	if c := info.Types[e].Value; c != nil {
		copy(out, l.constant(c, t))
		return true
	}
	composite, ok := ast.Unparen(e).(*ast.CompositeLit)
	if !ok {
		return false
	}
	position := 0
	for _, element := range composite.Elts {
		var key ast.Expr
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			key, element = pair.Key, pair.Value
		}
		var from int
		var partType types.Type
		switch t := t.Underlying().(type) {
		case *types.Array:
			if key != nil {
				index, _ := constant.Int64Val(constant.ToInt(info.Types[key].Value))
				position = int(index)
			}
			from, partType = position*len(leavesOf(t.Elem())), t.Elem()
		case *types.Struct:
			path := []int{position}
			if key != nil {
				field := info.Uses[key.(*ast.Ident)]
				_, path, _ = types.LookupFieldOrMethod(t, false, field.Pkg(), field.Name())
			}
			from, partType = fieldAt(t, path)
		default:
			return false
		}
		if !l.literal(out[from:], element, partType, info) {
			return false
		}
		position++
	}
	return true
}

// fieldAt returns the first cell and the type of a field, which a path through embedded structs leads to.
func fieldAt(t types.Type, path []int) (cell int, field types.Type) {
	for _, i := range path {
		from, _ := span(t, i)
		cell, t = cell+from, t.Underlying().(*types.Struct).Field(i).Type()
	}
	return cell, t
}
