package bytecode

import "slices"

// Allows reports whether any tree of a program may use an opcode.
func (g *Grammar) Allows(op Op) bool {
	return slices.ContainsFunc(g.roles, func(r role) bool { return slices.Contains(r.ops, op) })
}
