package lift

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// In x + f(), Go does not say whether x is read before or after the call. SSA
// form reads it before, and the compiler mostly after. This file finds the
// places where that matters, so that they can be refused.

// build makes a package's SSA form, with the place of every expression.
func (l *lifter) build(p *ssa.Package) {
	for _, each := range l.program.AllPackages() {
		each.SetDebugMode(true)
	}
	p.Build()
}

// orderedCall runs a call, unless it changes what its own statement has read and is yet to use.
func (a *activation) orderedCall(call *ssa.Call, p path) value {
	loads := a.pendingLoads(call)
	read := func() (cells value) {
		for _, load := range loads {
			from, size := a.pointer(load.X, p.state), len(p.values[load])
			for _, offset := range from.offsets {
				if from.object.table == nil {
					cells = append(cells, p.memory[from.object][offset:offset+size]...)
				}
			}
		}
		return cells
	}
	before, result := read(), a.invoke(&call.Call, p)
	if !slices.Equal(before, read()) {
		a.refuse("a call changes a variable that the same statement reads, and Go leaves their order open; use separate statements")
	}
	return result
}

// pendingLoads returns the loads of a call's statement that come before it and are used after it.
func (a *activation) pendingLoads(call *ssa.Call) []*ssa.UnOp {
	statement := unorderedAround(a.function.Syntax(), call.Pos())
	if statement == nil {
		return nil
	}
	var loads []*ssa.UnOp
	done := map[ssa.Instruction]bool{}
	for b := call.Block(); b != nil; b = b.Idom() {
		instructions := b.Instrs
		if b == call.Block() {
			instructions = instructions[:1+slices.Index(instructions, ssa.Instruction(call))]
		}
		for _, in := range slices.Backward(instructions) {
			if in.Pos().IsValid() && !encloses(statement, in.Pos()) {
				return loads
			}
			done[in] = true
			if load, ok := in.(*ssa.UnOp); ok && load.Op == token.MUL && !usedUp(load, done) {
				loads = append(loads, load)
			}
		}
	}
	return loads
}

// usedUp reports whether a value leads only to calls and branches that are done.
func usedUp(v ssa.Value, done map[ssa.Instruction]bool) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.DebugRef:
			return false
		case *ssa.Call, *ssa.If:
			return !done[user]
		case ssa.Value:
			return !done[user.(ssa.Instruction)] || !usedUp(user, done)
		}
		return true
	})
}

func encloses(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// unorderedAround returns the whole expression, assignment or return at a place.
func unorderedAround(function ast.Node, pos token.Pos) (found ast.Node) {
	if function == nil {
		return nil
	}
	ast.Inspect(function, func(n ast.Node) bool {
		if n == nil || !encloses(n, pos) {
			return false
		}
		switch n.(type) {
		case *ast.BlockStmt: // the body of a closure starts afresh
			found = nil
		case ast.Expr, *ast.AssignStmt, *ast.ReturnStmt, *ast.ValueSpec:
			if found == nil {
				found = n
			}
		}
		return true
	})
	return found
}
