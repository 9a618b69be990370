package lift

import (
	"go/token"
	"go/types"
	"math/bits"

	"golang.org/x/tools/go/ssa"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// An integer type of 64 bits is two words, the lower first. One of fewer than
// 32 bits is kept extended to a word.
type integer struct {
	bits   int
	signed bool
}

func integerOf(t types.Type) integer {
	basic := types.Default(t).Underlying().(*types.Basic)
	return integer{8 * int(amd64.Sizeof(basic)), basic.Info()&types.IsUnsigned == 0}
}

// wrap brings a result back into the range of a small type.
func (l *lifter) wrap(x value, t integer) value {
	switch spare := l.word(32 - t.bits); {
	case t.bits >= 32:
		return x
	case t.signed:
		return wordsValue(l.emit(lane.ShiftRight, l.emit(lane.ShiftLeft, x[0].word, spare), spare))
	default:
		return wordsValue(l.emit(lane.And, x[0].word, l.word(1<<t.bits-1)))
	}
}

func (l *lifter) negative(word lane.Value) lane.Value {
	return l.emit(lane.ShiftRight, word, l.word(31))
}

func (l *lifter) resize(x value, from, to integer) value {
	switch {
	case to.bits < 64:
		return l.wrap(x[:1], to)
	case from.bits == 64:
		return x
	case from.signed:
		return wordsValue(x[0].word, l.negative(x[0].word))
	default:
		return wordsValue(x[0].word, lane.False)
	}
}

// narrowed returns an integer as one word. A lane in which it needs two faults.
func (l *lifter) narrowed(x value, t integer, s *state) lane.Value {
	if t.bits == 64 {
		l.faultIf(l.graph.Not(l.emit(lane.Equal, x[1].word, l.resize(x[:1], integer{32, t.signed}, t)[1].word)), s)
	}
	return x[0].word
}

func (l *lifter) wordwise(op lane.Op, x, y value) value {
	result := make(value, len(x))
	for i := range x {
		result[i].word = l.emit(op, x[i].word, y[i].word)
	}
	return result
}

// below is less-than for unsigned words.
func (l *lifter) below(x, y lane.Value) lane.Value {
	if k, ok := l.graph.Constant(y); ok {
		if k == 0 {
			return lane.False
		}
		return l.emit(lane.Equal, l.emit(lane.MinU, x, l.graph.Const(k-1)), x)
	}
	return l.graph.Not(l.emit(lane.Equal, l.emit(lane.MinU, x, y), y))
}

func (l *lifter) integerLess(x, y value, t integer) lane.Value {
	top := len(x) - 1
	less := l.emit(lane.Greater, y[top].word, x[top].word)
	if !t.signed && t.bits >= 32 {
		less = l.below(x[top].word, y[top].word)
	}
	if top == 0 {
		return less
	}
	return l.emit(lane.Or, less, l.emit(lane.And, l.emit(lane.Equal, x[1].word, y[1].word), l.below(x[0].word, y[0].word)))
}

// In the next two, a mask serves as the carry, since it is -1.

func (l *lifter) add(x, y value) value {
	sum := l.wordwise(lane.Add, x, y)
	if len(sum) == 2 {
		sum[1].word = l.emit(lane.Sub, sum[1].word, l.below(sum[0].word, y[0].word))
	}
	return sum
}

func (l *lifter) subtract(x, y value) value {
	difference := l.wordwise(lane.Sub, x, y)
	if len(difference) == 2 {
		difference[1].word = l.emit(lane.Add, difference[1].word, l.below(x[0].word, y[0].word))
	}
	return difference
}

func (l *lifter) multiply(x, y value) value {
	low := l.emit(lane.Mul, x[0].word, y[0].word)
	if len(x) == 1 {
		return wordsValue(low)
	}
	crossed := l.emit(lane.Add, l.emit(lane.Mul, x[0].word, y[1].word), l.emit(lane.Mul, x[1].word, y[0].word))
	return wordsValue(low, l.emit(lane.Add, l.emit(lane.MulHighU, x[0].word, y[0].word), crossed))
}

func (l *lifter) integerArithmetic(in *ssa.BinOp, x, y value, s *state) value {
	t := integerOf(in.Type())
	switch in.Op {
	case token.ADD:
		return l.add(x, y)
	case token.SUB:
		return l.subtract(x, y)
	case token.MUL:
		return l.multiply(x, y)
	case token.QUO:
		return l.divide(x, y, t, s)
	case token.REM:
		if k, ok := l.whole(y); ok && !t.signed && bits.OnesCount(uint(k)) == 1 {
			return l.wordwise(lane.And, x, wordsValue(l.word(k-1), lane.False)) // whose bound can be seen
		}
		return l.subtract(x, l.multiply(l.divide(x, y, t, s), y))
	case token.AND:
		return l.wordwise(lane.And, x, y)
	case token.OR:
		return l.wordwise(lane.Or, x, y)
	case token.XOR:
		return l.wordwise(lane.Xor, x, y)
	case token.AND_NOT:
		return l.wordwise(lane.AndNot, y, x)
	default:
		return l.shift(in.Op, x, t, l.shiftCount(y, integerOf(in.Y.Type()), s))
	}
}

// divide leaves to the VM the lanes in which a 64-bit operand needs both its words.
func (l *lifter) divide(x, y value, t integer, s *state) value {
	n, d := l.narrowed(x, t, s), l.narrowed(y, t, s)
	l.faultIf(l.emit(lane.Equal, d, lane.False), s)
	if !t.signed {
		return l.resize(wordsValue(l.divideUnsigned(n, d)), integer{32, false}, t)
	}
	quotient := l.divideSigned(n, d)
	if t.bits == 64 { // the least int32 over -1 overflows a word
		l.faultIf(l.emit(lane.Equal, quotient, l.graph.Const(signBit)), s)
	}
	return l.resize(wordsValue(quotient), integer{32, true}, t)
}

func (l *lifter) divideSigned(n, d lane.Value) lane.Value {
	if k, ok := l.graph.Constant(d); ok && bits.OnesCount32(k) == 1 && k < signBit {
		towardZero := l.emit(lane.Add, n, l.emit(lane.And, l.negative(n), l.graph.Const(k-1)))
		return l.emit(lane.ShiftRight, towardZero, l.word(bits.TrailingZeros32(k)))
	}
	return l.emit(lane.Div, n, d)
}

// divideUnsigned halves the dividend to make it fit a signed division, and then corrects by one.
func (l *lifter) divideUnsigned(n, d lane.Value) lane.Value {
	if k, ok := l.graph.Constant(d); ok && bits.OnesCount32(k) == 1 {
		return l.emit(lane.ShiftRightU, n, l.word(bits.TrailingZeros32(k)))
	}
	one := l.word(1)
	estimate := l.emit(lane.ShiftLeft, l.emit(lane.Div, l.emit(lane.ShiftRightU, n, one), d), one)
	estimate = l.emit(lane.AndNot, l.negative(d), estimate)
	left := l.emit(lane.Sub, n, l.emit(lane.Mul, estimate, d))
	return l.emit(lane.Sub, estimate, l.graph.Not(l.below(left, d)))
}

func (l *lifter) shiftCount(count value, t integer, s *state) lane.Value {
	if t.signed {
		l.faultIf(l.negative(count[len(count)-1].word), s)
	}
	if len(count) == 2 {
		return l.graph.Select(l.emit(lane.Equal, count[1].word, lane.False), count[0].word, l.word(64))
	}
	return count[0].word
}

func (l *lifter) shift(op token.Token, x value, t integer, count lane.Value) value {
	toward, away, near, far := lane.ShiftLeft, lane.ShiftRightU, 0, len(x)-1
	if op == token.SHR {
		toward, away, near, far = away, toward, far, near
	}
	switch {
	case op == token.SHR && t.signed && len(x) == 1:
		return wordsValue(l.emit(lane.ShiftRight, x[0].word, count))
	case op == token.SHR && t.signed:
		sign := wordsValue(l.negative(x[1].word), l.negative(x[1].word))
		return l.wordwise(lane.Xor, l.shift(op, l.wordwise(lane.Xor, x, sign), integer{64, false}, count), sign)
	}
	result := l.wordwise(toward, x, wordsValue(count, count))
	if len(x) == 2 {
		// A count that wraps below zero is huge, and so gives 0.
		partly := l.emit(away, x[near].word, l.emit(lane.Sub, l.word(32), count))
		wholly := l.emit(toward, x[near].word, l.emit(lane.Sub, count, l.word(32)))
		result[far].word = l.emit(lane.Or, result[far].word, l.emit(lane.Or, partly, wholly))
	}
	return result
}
