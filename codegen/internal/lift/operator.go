package lift

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/pounce-gp/pounce/codegen/lane"
)

const signBit = 1 << 31

// isFloat tells the floats from the integers and bool, and refuses every other type.
func (l *lifter) isFloat(t types.Type) bool {
	kind := leavesOf(t)[0]
	if kind == otherLeaf {
		l.refuse("operations on " + l.domain.TypeName(t) + " are not lifted; use numbers, such as named constants")
	}
	return kind != integerLeaf
}

// floatOps has an operation for a float of one word, and for one of two.
var floatOps = map[token.Token][2]lane.Op{
	token.ADD: {lane.FAdd, lane.DAdd}, token.SUB: {lane.FSub, lane.DSub}, token.MUL: {lane.FMul, lane.DMul}, token.QUO: {lane.FDiv, lane.DDiv},
	token.EQL: {lane.FEqual, lane.DEqual}, token.LSS: {lane.FLess, lane.DLess}, token.LEQ: {lane.FLessEqual, lane.DLessEqual},
}

func (l *lifter) onFloats(operator token.Token, x, y value) value {
	if len(x) == 2 {
		return l.double(floatOps[operator][1], x, y)
	}
	return l.wordwise(floatOps[operator][0], x, y)
}

func (l *lifter) unary(in *ssa.UnOp, x value) value {
	switch isFloat := l.isFloat(in.X.Type()); {
	case isFloat:
		negated := l.negate(x)
		if pos, ok := l.fusible[x.top()]; ok {
			l.fusible[negated.top()] = pos
		}
		return negated
	case in.Op == token.NOT:
		return wordsValue(l.graph.Not(x[0].word))
	case in.Op == token.SUB:
		return l.wrap(l.subtract(zero(in.Type()), x), integerOf(in.Type()))
	default:
		return l.wrap(l.wordwise(lane.Xor, x, wordsValue(lane.True, lane.True)), integerOf(in.Type()))
	}
}

func (l *lifter) negate(x value) value {
	negated := slices.Clone(x)
	negated[len(x)-1].word = l.emit(lane.Xor, x.top(), l.graph.Const(signBit))
	return negated
}

func (l *lifter) binary(in *ssa.BinOp, x, y value, s *state) value {
	t := in.X.Type()
	switch in.Op {
	case token.EQL:
		return wordsValue(l.equal(x, y, t))
	case token.NEQ:
		return wordsValue(l.graph.Not(l.equal(x, y, t)))
	case token.LSS:
		return wordsValue(l.less(x, y, t, false))
	case token.LEQ:
		return wordsValue(l.less(x, y, t, true))
	case token.GTR:
		return wordsValue(l.less(y, x, t, false))
	case token.GEQ:
		return wordsValue(l.less(y, x, t, true))
	}
	if l.isFloat(t) {
		return l.floatArithmetic(in, x, y)
	}
	return l.wrap(l.integerArithmetic(in, x, y, s), integerOf(t))
}

func (l *lifter) equal(x, y value, t types.Type) lane.Value {
	all := lane.True
	leaves := leavesOf(t)
	for i := 0; i < len(leaves); i++ {
		var same lane.Value
		switch leaves[i] {
		case integerLeaf:
			same = l.emit(lane.Equal, x[i].word, y[i].word)
		case floatLeaf:
			same = l.onFloats(token.EQL, x[i:i+1], y[i:i+1])[0].word
		case halfFloatLeaf:
			same = l.onFloats(token.EQL, x[i:i+2], y[i:i+2])[0].word
			i++
		case otherLeaf:
			l.refuse("comparing values of type " + l.domain.TypeName(t) + " is not lifted; compare numbers, such as named constants or indices")
		}
		all = l.emit(lane.And, all, same)
	}
	return all
}

func (l *lifter) less(x, y value, t types.Type, orEqual bool) lane.Value {
	switch {
	case l.isFloat(t) && orEqual:
		return l.onFloats(token.LEQ, x, y)[0].word
	case l.isFloat(t):
		return l.onFloats(token.LSS, x, y)[0].word
	case orEqual:
		return l.graph.Not(l.integerLess(y, x, integerOf(t)))
	default:
		return l.integerLess(x, y, integerOf(t))
	}
}

// extreme is the built-in min or max.
func (l *lifter) extreme(greatest bool, x, y value, t types.Type) value {
	switch {
	case l.isFloat(t) && greatest:
		return l.negate(l.extreme(false, l.negate(x), l.negate(y), t))
	case l.isFloat(t):
		// Where neither is less, or-ing the bits keeps a NaN and prefers -0, as Go does.
		neither := l.wordwise(lane.Or, x, y)
		return l.mergeValues(l.less(x, y, t, false), x, l.mergeValues(l.less(y, x, t, false), y, neither))
	case len(x) == 2 && greatest:
		return l.mergeValues(l.less(x, y, t, false), y, x)
	case len(x) == 2:
		return l.mergeValues(l.less(x, y, t, false), x, y)
	}
	ops := map[bool]lane.Op{false: lane.MinU, true: lane.MaxU}
	if integerOf(t).signed {
		ops = map[bool]lane.Op{false: lane.Min, true: lane.Max}
	}
	return l.wordwise(ops[greatest], x, y)
}

func (l *lifter) floatArithmetic(in *ssa.BinOp, x, y value) value {
	result := l.onFloats(in.Op, x, y)
	_, isConstant := l.graph.Constant(result.top())
	switch {
	case in.Op == token.MUL && l.rounded[in.Pos()]:
	case in.Op == token.MUL && !isConstant:
		l.fusible[result.top()] = l.pos
	case in.Op == token.ADD || in.Op == token.SUB:
		if pos := max(l.fusible[x.top()], l.fusible[y.top()]); pos.IsValid() && l.module.Unrounded == "" {
			l.module.Unrounded = l.domain.Position(pos)
		}
	}
	return result
}

// roundedProducts finds the products that stand directly in a conversion,
// which forbids Go to fuse them. SSA form drops such a conversion.
func roundedProducts(root *packages.Package) map[token.Pos]bool {
	rounded := map[token.Pos]bool{}
	for p := range packages.Postorder([]*packages.Package{root}) {
		for e, typed := range p.TypesInfo.Types {
			if call, ok := e.(*ast.CallExpr); ok && typed.Value == nil && p.TypesInfo.Types[call.Fun].IsType() {
				if product, ok := ast.Unparen(call.Args[0]).(*ast.BinaryExpr); ok {
					rounded[product.OpPos] = true
				}
			}
		}
	}
	return rounded
}

func (l *lifter) convert(x value, from, to types.Type, s *state) value {
	fromFloat, toFloat := l.isFloat(from), l.isFloat(to)
	switch fromDouble, toDouble := fromFloat && len(x) == 2, leavesOf(to)[0] == halfFloatLeaf; {
	case fromFloat && toFloat && fromDouble == toDouble:
		return x
	case fromFloat && toDouble:
		return l.widen(x[0].word)
	case fromDouble && toFloat:
		return wordsValue(l.narrow(x))
	case toDouble:
		return l.toDouble(x, integerOf(from))
	case fromDouble:
		return l.fromDouble(x, integerOf(to), s)
	case toFloat:
		return wordsValue(l.toFloat(x, integerOf(from), s))
	case fromFloat:
		whole, target := l.emit(lane.ToInt, x[0].word, 0), integerOf(to)
		result := l.resize(wordsValue(whole), integer{32, true}, target)
		if target != (integer{32, true}) { // what Go does out of range depends on the type
			l.faultIf(l.emit(lane.Equal, whole, l.graph.Const(signBit)), s)
			l.faultIf(l.graph.Not(l.emit(lane.Equal, whole, result[0].word)), s)
			if !target.signed {
				l.faultIf(l.negative(whole), s)
			}
		}
		return result
	default:
		return l.resize(x, integerOf(from), integerOf(to))
	}
}

func (l *lifter) toFloat(x value, from integer, s *state) lane.Value {
	word := l.narrowed(x, from, s)
	if from.signed || from.bits < 32 {
		return l.emit(lane.ToFloat, word, 0)
	}
	// Both halves convert exactly, so the sum rounds once.
	high := l.emit(lane.ToFloat, l.emit(lane.ShiftRightU, word, l.word(16)), 0)
	low := l.emit(lane.ToFloat, l.emit(lane.And, word, l.word(math.MaxUint16)), 0)
	return l.emit(lane.FAdd, l.emit(lane.FMul, high, l.graph.Const(math.Float32bits(1<<16))), low)
}
