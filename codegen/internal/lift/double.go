package lift

import (
	"math"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// This file lifts float64, which is two words, the lower first.

func (l *lifter) doubleConstant(x float64) value {
	bits := math.Float64bits(x)
	return wordsValue(l.graph.Const(uint32(bits)), l.graph.Const(uint32(bits>>32)))
}

func (l *lifter) fromHalves(front, back lane.Value) value {
	return wordsValue(l.emit(lane.Lows, front, back), l.emit(lane.Highs, front, back))
}

// double applies an op on halves; y is nil if it takes one operand. Each word of a comparison is its mask.
func (l *lifter) double(op lane.Op, x, y value) value {
	onHalf := func(half lane.Op) lane.Value {
		second := lane.False
		if y != nil {
			second = l.emit(half, y[0].word, y[1].word)
		}
		return l.emit(op, l.emit(half, x[0].word, x[1].word), second)
	}
	return l.fromHalves(onHalf(lane.Front), onHalf(lane.Back))
}

func (l *lifter) widen(x lane.Value) value {
	return l.fromHalves(l.emit(lane.WidenFront, x, 0), l.emit(lane.WidenBack, x, 0))
}

func (l *lifter) narrow(x value) lane.Value {
	return l.emit(lane.Narrow, l.emit(lane.Front, x[0].word, x[1].word), l.emit(lane.Back, x[0].word, x[1].word))
}

// toDouble converts each word exactly, by making it the lower word of a large
// power of two and taking that away. So only the sum of two words rounds.
func (l *lifter) toDouble(x value, from integer) value {
	convert := func(word lane.Value, signed bool, unit float64) value {
		power := float64(0x1p52 * unit)
		placed := wordsValue(word, l.doubleConstant(power)[1].word)
		if signed {
			placed[0].word, power = l.emit(lane.Xor, word, l.graph.Const(signBit)), power+float64(signBit*unit)
		}
		return l.double(lane.DSub, placed, l.doubleConstant(power))
	}
	if len(x) == 1 {
		return convert(x[0].word, from.signed, 1)
	}
	return l.double(lane.DAdd, convert(x[1].word, from.signed, 0x1p32), convert(x[0].word, false, 1))
}

// fromDouble adds a number so large that the whole part of x lands in the last bits.
// A lane faults where that fails, or where what Go does out of range depends on the type.
func (l *lifter) fromDouble(x value, to integer, s *state) value {
	const exactBits = 51
	whole, large := l.double(lane.DTrunc, x, nil), l.doubleConstant(3<<exactBits)
	result := l.wordwise(lane.Sub, l.double(lane.DAdd, whole, large), large)
	least, limit := 0.0, math.Ldexp(1, min(to.bits, exactBits))
	if to.signed {
		limit = math.Ldexp(1, min(to.bits-1, exactBits))
		least = -limit
	}
	fits := l.emit(lane.And, l.double(lane.DLessEqual, l.doubleConstant(least), whole)[0].word, l.double(lane.DLess, whole, l.doubleConstant(limit))[0].word)
	if to == (integer{32, true}) {
		return wordsValue(l.graph.Select(fits, result[0].word, l.graph.Const(signBit)))
	}
	l.faultIf(l.graph.Not(fits), s)
	return result[:(to.bits+31)/32]
}
