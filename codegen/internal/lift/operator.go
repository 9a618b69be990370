package lift

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/pounce-gp/pounce/codegen/lane"
)

const signBit = 1 << 31

// isFloat tells float32 from the integers and bool, and refuses every other type.
func (l *lifter) isFloat(t types.Type) bool {
	switch leavesOf(t)[0] {
	case halfFloatLeaf:
		l.refuse("arithmetic on float64 is not lifted; use float32 and package lanemath")
	case otherLeaf:
		l.refuse("operations on " + l.domain.TypeName(t) + " are not lifted")
	}
	return leavesOf(t)[0] == floatLeaf
}

func (l *lifter) unary(in *ssa.UnOp, x value) value {
	switch isFloat := l.isFloat(in.X.Type()); {
	case isFloat:
		negated := l.negate(x[0].word)
		if pos, ok := l.fusible[x[0].word]; ok {
			l.fusible[negated] = pos
		}
		return wordsValue(negated)
	case in.Op == token.NOT:
		return wordsValue(l.graph.Not(x[0].word))
	case in.Op == token.SUB:
		return l.wrap(l.subtract(zero(in.Type()), x), integerOf(in.Type()))
	default:
		return l.wrap(l.wordwise(lane.Xor, x, wordsValue(lane.True, lane.True)), integerOf(in.Type()))
	}
}

func (l *lifter) negate(x lane.Value) lane.Value { return l.emit(lane.Xor, x, l.graph.Const(signBit)) }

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
		return wordsValue(l.floatArithmetic(in, x[0].word, y[0].word))
	}
	return l.wrap(l.integerArithmetic(in, x, y, s), integerOf(t))
}

func (l *lifter) equal(x, y value, t types.Type) lane.Value {
	all := lane.True
	for i, kind := range leavesOf(t) {
		op := lane.Equal
		switch kind {
		case floatLeaf:
			op = lane.FEqual
		case halfFloatLeaf, otherLeaf:
			l.refuse("comparing values of type " + l.domain.TypeName(t) + " is not lifted")
		}
		all = l.emit(lane.And, all, l.emit(op, x[i].word, y[i].word))
	}
	return all
}

func (l *lifter) less(x, y value, t types.Type, orEqual bool) lane.Value {
	switch {
	case l.isFloat(t) && orEqual:
		return l.emit(lane.FLessEqual, x[0].word, y[0].word)
	case l.isFloat(t):
		return l.emit(lane.FLess, x[0].word, y[0].word)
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
		least := l.extreme(false, wordsValue(l.negate(x[0].word)), wordsValue(l.negate(y[0].word)), t)
		return wordsValue(l.negate(least[0].word))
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

var floatOps = map[token.Token]lane.Op{token.ADD: lane.FAdd, token.SUB: lane.FSub, token.MUL: lane.FMul, token.QUO: lane.FDiv}

func (l *lifter) floatArithmetic(in *ssa.BinOp, x, y lane.Value) lane.Value {
	result := l.emit(floatOps[in.Op], x, y)
	_, isConstant := l.graph.Constant(result)
	switch {
	case in.Op == token.MUL && l.rounded[in.Pos()]:
	case in.Op == token.MUL && !isConstant:
		l.fusible[result] = l.pos
	case in.Op == token.ADD || in.Op == token.SUB:
		if pos := max(l.fusible[x], l.fusible[y]); pos.IsValid() && l.module.Unrounded == "" {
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
	switch fromFloat, toFloat := l.isFloat(from), l.isFloat(to); {
	case fromFloat && toFloat:
		return x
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
