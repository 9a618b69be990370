package lane

import (
	"math"
	"math/bits"
)

// Emit returns the value of an instruction, or of a simpler one with the same
// bits. Fields that the op does not use must be 0. Lists come from [Graph.List].
func (g *Graph) Emit(op Op, a, b, c Value) Value {
	switch {
	case op == Select:
		return g.Select(a, b, c)
	case op.Double():
		return g.double(op, a, b)
	case !op.Arithmetic():
		return g.structural(op, a, b, c)
	}
	x, xIsConst := g.Constant(a)
	y, yIsConst := g.Constant(b) // the constant False, for an op with one operand
	if xIsConst && yIsConst {
		return g.Const(op.Apply(x, y, 0))
	}
	if op.Commutes() && !yIsConst && (xIsConst || a > b) {
		a, b, y, yIsConst = b, a, x, xIsConst
	}
	v := unfolded
	switch {
	case op.Operands() == 1:
	case yIsConst:
		v = g.withConstant(op, a, y)
	case a == b:
		v = withItself(op, a)
	}
	if v == unfolded && op.Operands() == 2 {
		v = g.byShape(op, a, b)
	}
	if v == unfolded {
		v = g.arithmetic(op, a, b, 0)
	}
	return v
}

// unfolded is what a rule returns when it does not apply.
const unfolded Value = -1

func (g *Graph) structural(op Op, a, b, c Value) Value {
	switch {
	case op == Lookup && g.nodes[a].Op == Const:
		return g.Const(g.Tables[b][g.nodes[a].A])
	case op == Echo && g.nodes[a].Op == Const:
		return a
	case op == Pick && g.nodes[a].Op == Const:
		return g.Elements(b)[g.nodes[a].A]
	case op == Result && g.nodes[a].Op == List:
		return g.Elements(a)[b]
	case (op == Result || op == Call || op == Loop) && a == False:
		return False
	}
	return g.intern(op, a, b, c)
}

func (g *Graph) withConstant(op Op, a Value, k uint32) Value {
	n := &g.nodes[a]
	natural := n.most <= math.MaxInt32 && k <= math.MaxInt32
	switch op {
	case Add:
		if k == 0 {
			return a
		}
		if base, offset := g.split(a); offset != 0 {
			return g.plus(base, k+offset)
		}
		if n.Op == Sub && g.nodes[n.A].Op == Const {
			return g.Emit(Sub, g.plus(n.A, k), n.B, 0)
		}
	case Sub:
		return g.plus(a, -k)
	case Mul:
		if k == 0 {
			return False
		}
		if k&(k-1) == 0 {
			return g.Emit(ShiftLeft, a, g.Const(uint32(bits.TrailingZeros32(k))), 0)
		}
	case MulHighU:
		if op.Apply(n.most, k, 0) == 0 {
			return False
		}
	case And:
		if reach := smear(n.most); reach&k == reach {
			return a
		} else if reach&k == 0 {
			return False
		}
	case Or:
		switch k {
		case 0:
			return a
		case math.MaxUint32:
			return True
		}
	case Xor:
		if k == 0 {
			return a
		} else if n.Op == Xor && n.B == True && k == math.MaxUint32 {
			return n.A
		}
	case AndNot:
		if k == 0 {
			return False
		}
	case ShiftLeft, ShiftRight, ShiftRightU:
		if k == 0 {
			return a
		} else if n.most>>k == 0 && (op == ShiftRightU || op == ShiftRight && natural) {
			return False
		}
	case MinU, Min:
		if n.most <= k && (op == MinU || natural) {
			return a
		}
	case Equal:
		if n.most < k {
			return False
		}
		if base, offset := g.split(a); offset != 0 {
			return g.Emit(Equal, base, g.Const(k-offset), 0)
		}
	case Greater:
		if natural && n.most <= k {
			return False
		}
	}
	return unfolded
}

// split returns a value as a base plus a constant, which may be 0.
func (g *Graph) split(v Value) (base Value, offset uint32) {
	if n := &g.nodes[v]; n.Op == Add && g.nodes[n.B].Op == Const {
		return n.A, uint32(g.nodes[n.B].A)
	}
	return v, 0
}

func (g *Graph) plus(v Value, k uint32) Value { return g.Emit(Add, v, g.Const(k), 0) }

// withItself has no rule for floats, because of NaN.
func withItself(op Op, a Value) Value {
	switch op {
	case Sub, Xor, AndNot, Greater:
		return False
	case Equal:
		return True
	case And, Or, Min, Max, MinU, MaxU:
		return a
	}
	return unfolded
}

// byShape applies the rules that look at how the operands were made.
func (g *Graph) byShape(op Op, a, b Value) Value {
	switch op {
	case Sub, Equal:
		// With the constants taken out, more values are equal, and some cancel.
		baseA, offsetA := g.split(a)
		baseB, offsetB := g.split(b)
		switch {
		case offsetA|offsetB == 0:
		case op == Sub:
			return g.plus(g.Emit(Sub, baseA, baseB, 0), offsetA-offsetB)
		case baseA == baseB:
			return False
		}
	case And, Or:
		if n := &g.nodes[b]; n.Op == op && (n.A == a || n.B == a) {
			return b
		}
		plainA, notA := g.positive(a)
		plainB, notB := g.positive(b)
		switch {
		case plainA == plainB && op == And:
			return False
		case plainA == plainB:
			return True
		case op == And && notA:
			return g.Emit(AndNot, plainA, b, 0)
		case op == And && notB:
			return g.Emit(AndNot, plainB, a, 0)
		}
	case AndNot:
		plainA, notA := g.positive(a)
		plainB, notB := g.positive(b)
		switch {
		case a == False:
			return b
		case a == True:
			return False
		case b == True:
			return g.Not(a)
		case notA:
			return g.Emit(And, plainA, b, 0)
		case notB:
			return g.Not(g.Emit(Or, a, plainB, 0))
		}
	case Greater:
		if a == False && g.nodes[b].most <= math.MaxInt32 {
			return False
		} else if a == False {
			return g.Emit(ShiftRight, b, g.Const(31), 0)
		}
	case Div:
		// Below 2²³, no quotient rounds up to the next whole number as a float32.
		if g.nodes[a].most < 1<<23 {
			return g.Emit(ToInt, g.Emit(FDiv, g.Emit(ToFloat, a, 0, 0), g.Emit(ToFloat, b, 0, 0), 0), 0, 0)
		}
	}
	return unfolded
}

// Select returns the value that is then where the mask holds, and otherwise elsewhere.
func (g *Graph) Select(mask, then, otherwise Value) Value {
	mask, negated := g.positive(mask)
	if negated {
		then, otherwise = otherwise, then
	}
	if n := &g.nodes[then]; n.Op == Select && n.A == mask {
		then = n.B
	}
	if n := &g.nodes[otherwise]; n.Op == Select && n.A == mask {
		otherwise = n.C
	}
	switch {
	case mask == True || then == otherwise:
		return then
	case mask == False:
		return otherwise
	case g.nodes[then].Op == Add && g.nodes[then].A == otherwise && g.isOne(g.nodes[then].B):
		return g.Emit(Sub, otherwise, mask, 0) // a count, since a mask is -1
	case otherwise == False:
		return g.Emit(And, mask, then, 0)
	case then == False:
		return g.Emit(AndNot, mask, otherwise, 0)
	case then == True:
		return g.Emit(Or, mask, otherwise, 0)
	case otherwise == True:
		return g.Not(g.Emit(AndNot, then, mask, 0))
	}
	return g.arithmetic(Select, mask, then, otherwise)
}

// Overwrite is like Select, but joins the masks of nested selects that also keep
// the old value. That pays when many words are kept under the same masks.
func (g *Graph) Overwrite(mask, fresh, old Value) Value {
	for {
		switch in := g.Instr(fresh); {
		case in.Op == Select && in.C == old:
			mask, fresh = g.Emit(And, mask, in.A, 0), in.B
		case in.Op == Select && in.B == old:
			mask, fresh = g.Emit(AndNot, in.A, mask, 0), in.C
		default:
			return g.Select(mask, fresh, old)
		}
	}
}

func (g *Graph) isOne(v Value) bool { return g.nodes[v].Op == Const && g.nodes[v].A == 1 }

// bound returns a number that no lane of an arithmetic op exceeds, unsigned.
// It is what lets most checks of an index fold away.
func bound(op Op, x, y, z *node) uint32 {
	a, b := x.most, y.most
	switch op {
	case Select:
		return max(b, z.most)
	case And, MinU:
		return min(a, b)
	case AndNot:
		return b
	case Or, Xor:
		return smear(a | b)
	case Min, Max, MaxU:
		return max(a, b)
	case Add:
		return uint32(min(uint64(a)+uint64(b), math.MaxUint32))
	case Mul:
		return uint32(min(uint64(a)*uint64(b), math.MaxUint32))
	case ShiftRightU:
		if y.Op == Const {
			return a >> b
		}
		return a
	}
	return math.MaxUint32
}

// smear sets every bit below the highest that is set.
func smear(x uint32) uint32 { return uint32(uint64(1)<<bits.Len32(x) - 1) }
