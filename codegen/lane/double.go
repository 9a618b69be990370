package lane

import "math"

// A float64 is two words, the lower first. To compute with it, [Front] and
// [Back] rearrange the two values of its words into two halves, each of which
// holds the whole numbers of half the lanes. The ops whose names start with D
// work on a half, and [Lows] and [Highs] give the words back. A graph cancels
// the two rearrangements between one operation and the next. No other op takes
// a half, but a loop may be passed one that it only reads.

// A half holds the bits of four lanes' float64s.
type half [Width / 2]uint64

// halfLanes has the lanes of the front half and of the back half.
var halfLanes = [2][Width / 2]int{{0, 1, 4, 5}, {2, 3, 6, 7}}

func halfOf(v Vector) (h half) {
	for i := range h {
		h[i] = uint64(v[2*i]) | uint64(v[2*i+1])<<32
	}
	return h
}

// Double reports whether an op takes or gives halves.
func (op Op) Double() bool { return op > Select }

func (op Op) givesWords() bool { return op == Lows || op == Highs || op == Narrow }

// ApplyDouble is [Op.Apply] for the ops that take or give halves, on all lanes at once.
func (op Op) ApplyDouble(a, b Vector) (result Vector) {
	x, y := halfOf(a), halfOf(b)
	for i := range x {
		front, back := halfLanes[0][i], halfLanes[1][i]
		var bits uint64
		switch op {
		case Lows, Highs, Narrow:
			result[front], result[back] = op.wordOf(x[i]), op.wordOf(y[i])
			continue
		case Front:
			bits = uint64(a[front]) | uint64(b[front])<<32
		case Back:
			bits = uint64(a[back]) | uint64(b[back])<<32
		case WidenFront:
			bits = math.Float64bits(float64(math.Float32frombits(a[front])))
		case WidenBack:
			bits = math.Float64bits(float64(math.Float32frombits(a[back])))
		default:
			bits = op.applyToDoubles(math.Float64frombits(x[i]), math.Float64frombits(y[i]))
		}
		result[2*i], result[2*i+1] = uint32(bits), uint32(bits>>32)
	}
	return result
}

func (op Op) wordOf(bits uint64) uint32 {
	switch op {
	case Lows:
		return uint32(bits)
	case Highs:
		return uint32(bits >> 32)
	default:
		return math.Float32bits(float32(math.Float64frombits(bits)))
	}
}

func (op Op) applyToDoubles(x, y float64) uint64 {
	mask := func(holds bool) uint64 { return uint64(int32(Mask(holds))) }
	switch op {
	case DAdd:
		return math.Float64bits(x + y)
	case DSub:
		return math.Float64bits(x - y)
	case DMul:
		return math.Float64bits(x * y)
	case DDiv:
		return math.Float64bits(x / y)
	case DSqrt:
		return math.Float64bits(math.Sqrt(x))
	case DFloor:
		return math.Float64bits(math.Floor(x))
	case DCeil:
		return math.Float64bits(math.Ceil(x))
	case DTrunc:
		return math.Float64bits(math.Trunc(x))
	case DRound:
		return math.Float64bits(math.RoundToEven(x))
	case DEqual:
		return mask(x == y)
	case DLess:
		return mask(x < y)
	case DLessEqual:
		return mask(x <= y)
	default:
		panic("lane: " + op.String() + " does not work on halves")
	}
}

// double is [Graph.Emit] for the ops that take or give halves.
func (g *Graph) double(op Op, a, b Value) Value {
	x, y := g.nodes[a].instr(), g.nodes[b].instr()
	switch {
	case g.isUniform(x) && g.isUniform(y):
		result := op.ApplyDouble(g.uniform(x), g.uniform(y))
		if op.givesWords() && result == Splat(result[0]) {
			return g.Const(result[0])
		} else if !op.givesWords() { // one value serves as both halves
			return g.arithmetic(Front, g.Const(result[0]), g.Const(result[1]), 0)
		}
	case x.A != y.A || x.B != y.B:
	case op == Front && x.Op == Lows && y.Op == Highs:
		return x.A
	case op == Back && x.Op == Lows && y.Op == Highs:
		return x.B
	case op == Lows && x.Op == Front && y.Op == Back:
		return x.A
	case op == Highs && x.Op == Front && y.Op == Back:
		return x.B
	}
	return g.arithmetic(op, a, b, 0)
}

// isUniform reports whether an instruction is a constant word or a constant half.
func (g *Graph) isUniform(in Instr) bool {
	return in.Op == Const || in.Op == Front && g.nodes[in.A].Op == Const && g.nodes[in.B].Op == Const
}

func (g *Graph) uniform(in Instr) Vector {
	if in.Op == Const {
		return Splat(uint32(in.A))
	}
	low, high := uint32(g.nodes[in.A].A), uint32(g.nodes[in.B].A)
	return Vector{low, high, low, high, low, high, low, high}
}
