package record

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/excerpt"
	"github.com/pounce-gp/pounce/codegen/internal/source"
)

// enter returns the entry as a function literal that calls the programs directly, so
// that an agent which is a local variable stays off the heap.
func (r *recorder) enter() excerpt.Text {
	r.reach(r.Entry.Func)
	info, signature := r.Package.TypesInfo, r.Entry.Signature()
	c, escapes := &copier{recorder: r, info: info}, false
	c.special = func(n ast.Node) (string, bool) {
		if call, ok := n.(*ast.CallExpr); ok && usedBy(info, call.Fun) == signature.Params().At(0) {
			var args []string
			for _, arg := range call.Args {
				args = append(args, c.text(arg))
			}
			return "pounceT.run(" + strings.Join(args, ", ") + ")", true
		}
		escapes = escapes || usedBy(info, n) == signature.Params().At(0)
		return "", false
	}
	world, result, body := signature.Recv().Name(), signature.Results().At(0), c.statements(r.Entry.Decl.Body)
	if escapes || world == "" {
		world, body = "pounceW", "return pounceW."+r.Entry.Name()+"(pounceT.run)"
	}
	return excerpt.Text("func("+world+" *") + r.typeText(r.World) +
		excerpt.Text(", pounceT *pounceTeam) ("+result.Name()+" "+result.Type().String()+") {\n"+body+"\n}")
}

// rowsAsWorld gives a table a world that is laid out as vm.Rows, and whose one step runs the program on each row.
func (r *recorder) rowsAsWorld() {
	word := r.typeText(r.Types[0])
	r.out.World, r.out.Agent = excerpt.Rows, excerpt.Rows
	r.out.Declarations = "\ntype pounceRows struct { Inputs [][]" + word + "; Outputs []" + word + "; Row int }\n"
	r.out.Enter = `func(w *pounceRows, pounceT *pounceTeam) bool {
	for w.Row = range w.Outputs {
		w.Outputs[w.Row] = pounceT.run(0, w)
	}
	return true
}`
}

// usedBy returns what a node refers to, if it is a name.
func usedBy(info *types.Info, n ast.Node) types.Object {
	name, _ := n.(*ast.Ident)
	return info.Uses[name]
}

func (r *recorder) primitive(p source.Primitive) excerpt.Primitive {
	switch {
	case p.Const != nil:
		r.reach(p.Const)
		return excerpt.Primitive{Name: r.rename(p.Const), IsConst: true}
	case p.Operand != bytecode.NoOperand:
		return excerpt.Primitive{}
	}
	r.reach(p.Func.Func)
	out := excerpt.Primitive{Name: r.rename(p.Func.Func), TakesAgent: p.TakesAgent}
	if !slices.ContainsFunc(p.Args, func(a source.Arg) bool { return a.Lazy }) {
		return out
	}
	for _, arg := range p.Args {
		out.Lazy = append(out.Lazy, arg.Lazy)
	}
	if CanCopy(p.Func) {
		out.Body, out.Params = r.inline(p)
	}
	return out
}

// CanCopy reports whether a function's statements mean the same inside another function.
func CanCopy(f source.Func) bool {
	for n := range ast.Preorder(f.Decl.Body) {
		switch n.(type) {
		case *ast.DeferStmt, *ast.LabeledStmt:
			return false
		}
	}
	return f.Signature().Results().At(0).Name() == ""
}

// An inliner marks the returns of a lazy primitive and the calls of its lazy arguments.
type inliner struct {
	copier
	source.Primitive
	params []*types.Var
	// listed has the statements that stand in a list, where several may replace one.
	listed          map[ast.Stmt]bool
	uses            map[types.Object]int
	returns, failed bool
	closureEnd      token.Pos
}

// inline returns no text if a lazy argument is put to any use but calling it.
func (r *recorder) inline(p source.Primitive) (body excerpt.Text, params []string) {
	in := &inliner{
		recorder: r, info: r.Package.TypesInfo, Primitive: p,
		params: slices.Collect(p.Func.Signature().Params().Variables()), listed: map[ast.Stmt]bool{}, uses: map[types.Object]int{},
	}
	in.special = in.mark
	in.survey()
	body = excerpt.Text(in.statements(p.Func.Decl.Body))
	for _, param := range in.params {
		name := "_"
		if reads, named := in.uses[param]; named && in.lazy(param) < 0 {
			name, in.failed = in.local(param.Name()), in.failed || reads == 0
		}
		params = append(params, name)
	}
	if in.failed || !in.returns {
		return "", nil
	}
	return body, params
}

// survey counts how often each name is read, since Go rejects a variable that never is.
func (in *inliner) survey() {
	for n := range ast.Preorder(in.Func.Decl.Body) {
		var list []ast.Stmt
		switch n := n.(type) {
		case *ast.Ident:
			in.uses[in.info.Uses[n]]++
		case *ast.AssignStmt:
			for _, target := range n.Lhs {
				in.uses[usedBy(in.info, target)]--
			}
		case *ast.IncDecStmt:
			in.uses[usedBy(in.info, n.X)]--
		case *ast.GoStmt:
			in.failed = true
		case *ast.BlockStmt:
			list = n.List
		case *ast.CaseClause:
			list = n.Body
		}
		for _, statement := range list {
			in.listed[statement] = true
		}
	}
}

// lazy returns the position among the arguments of a lazy parameter, or -1.
func (in *inliner) lazy(object types.Object) int {
	for i, arg := range in.Args {
		if arg.Lazy && object == in.params[len(in.params)-len(in.Args)+i] {
			return i
		}
	}
	return -1
}

// called returns the position of the lazy argument that a node calls, or -1.
func (in *inliner) called(n ast.Node) int {
	if call, ok := n.(*ast.CallExpr); ok {
		return in.lazy(usedBy(in.info, call.Fun))
	}
	return -1
}

func (in *inliner) mark(n ast.Node) (string, bool) {
	switch n := n.(type) {
	case *ast.FuncLit:
		in.closureEnd = max(in.closureEnd, n.End())
	case *ast.ReturnStmt:
		if n.Pos() < in.closureEnd {
			break
		}
		in.returns = true
		if i := in.called(n.Results[0]); i >= 0 && in.Args[i].Type == in.Result {
			return excerpt.Jump.Mark(strconv.Itoa(i)), true
		}
		return excerpt.Return.Mark() + in.text(n.Results[0]) + excerpt.End.Mark(), true
	case *ast.ExprStmt:
		if i := in.called(n.X); i >= 0 && in.listed[n] {
			return excerpt.Do.Mark(strconv.Itoa(i)), true
		}
	case *ast.CallExpr:
		if i := in.called(n); i >= 0 {
			return excerpt.Call.Mark(strconv.Itoa(i)), true
		}
	case *ast.Ident:
		object := in.info.ObjectOf(n)
		in.failed = in.failed || in.lazy(object) >= 0
		// The variable of a type switch has no object where it is declared.
		if object == nil || in.isLocal(object) {
			return in.local(n.Name), true
		}
	}
	return "", false
}

func (in *inliner) isLocal(object types.Object) bool {
	return object.Parent() != nil && in.Func.Decl.Name.End() <= object.Pos() && object.Pos() < in.Func.Decl.End()
}

// local returns a name for a local that hides nothing from the subtrees in its scope.
func (in *inliner) local(name string) string {
	hides := excerpt.Reserved(name) || strings.HasSuffix(name, "_") || in.Package.Types.Scope().Lookup(name) != nil || types.Universe.Lookup(name) != nil
	for _, imported := range in.Package.Imports {
		hides = hides || imported.Name == name
	}
	if hides && name != "_" {
		return "my" + name + "_"
	}
	return name
}
