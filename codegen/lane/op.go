package lane

import "math"

// An Op is an operation. Integers are signed unless the name ends in U, and wrap.
type Op uint8

// The operations.
const (
	Const Op = iota // A is the word
	Param           // A is the position
	Seat            // the mask of the B lanes from lane A on
	List            // B values, from place A in the lists; stands for no word itself

	Lookup // entry A of table B; A must be in range
	Result // result B of the Call or Loop A
	Echo   // quarter B of the lanes of A, in every quarter: the only op whose lanes mix
	Pick   // element A of the list B; A must be in range
	Call   // runs callee C on the list B; lanes outside the mask A get any results
	Loop   // like Call, but runs loop C of the module

	Sqrt
	Floor
	Round   // to even
	ToFloat // from a signed integer
	ToInt   // truncates; the least integer if out of range

	Add
	Mul
	MulHighU // the upper word of the product
	And
	Or
	Xor
	Min
	Max
	MinU
	MaxU
	Equal
	FAdd
	FMul
	FEqual

	Sub
	Div    // truncates; the least integer if B is 0 or the quotient overflows
	AndNot // B without the bits of A
	ShiftLeft
	ShiftRight
	ShiftRightU // for all three, B is unsigned and may exceed 31, as in Go
	Greater
	FSub
	FDiv
	FLess
	FLessEqual

	Select // B where the mask A holds, and C elsewhere

	// The rest serve float64; see [Op.ApplyDouble].

	Front // a half of the numbers whose lower words are A and upper words B
	Back
	Lows // the lower words of the halves A and B
	Highs
	DAdd
	DSub
	DMul
	DDiv
	DEqual // both words of a number become its mask
	DLess
	DLessEqual
	Narrow // the halves A and B as float32s

	WidenFront // a half of the float32s A
	WidenBack
	DSqrt
	DFloor
	DCeil
	DTrunc
	DRound // to even

	// OpCount is the number of operations.
	OpCount
)

var opNames = [OpCount]string{
	"Const", "Param", "Seat", "List", "Lookup", "Result", "Echo", "Pick", "Call", "Loop",
	"Sqrt", "Floor", "Round", "ToFloat", "ToInt",
	"Add", "Mul", "MulHighU", "And", "Or", "Xor", "Min", "Max", "MinU", "MaxU", "Equal", "FAdd", "FMul", "FEqual",
	"Sub", "Div", "AndNot", "ShiftLeft", "ShiftRight", "ShiftRightU", "Greater", "FSub", "FDiv", "FLess", "FLessEqual",
	"Select",
	"Front", "Back", "Lows", "Highs", "DAdd", "DSub", "DMul", "DDiv", "DEqual", "DLess", "DLessEqual", "Narrow",
	"WidenFront", "WidenBack", "DSqrt", "DFloor", "DCeil", "DTrunc", "DRound",
}

// String returns the op's name in Go.
func (op Op) String() string { return opNames[op] }

var operands = func() (count [256]uint8) {
	for op := Lookup; op < OpCount; op++ {
		switch {
		case op == Select:
			count[op] = 3
		case op >= Add && op <= Narrow || op >= Pick && op <= Loop:
			count[op] = 2
		default:
			count[op] = 1
		}
	}
	return count
}()

// Operands returns how many of an instruction's fields are values.
func (op Op) Operands() int { return int(operands[op]) }

// TakesList reports whether B is a list, whose elements the op reads.
func (op Op) TakesList() bool { return op-Pick <= Loop-Pick }

// Commutes reports whether A and B can be swapped.
func (op Op) Commutes() bool { return op >= Add && op <= FEqual }

// Arithmetic reports whether the result follows from the operands' words alone.
func (op Op) Arithmetic() bool { return op >= Sqrt }

// Mask returns the word for a bool.
func Mask(holds bool) uint32 {
	if holds {
		return math.MaxUint32
	}
	return 0
}

// Apply returns the result of an arithmetic op on words in one lane. Which
// NaN a floating-point op gives is left open, as it is in Go.
func (op Op) Apply(a, b, c uint32) uint32 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case MulHighU:
		return uint32(uint64(a) * uint64(b) >> 32)
	case Div:
		if b == 0 {
			return 1 << 31
		}
		return uint32(int32(a) / int32(b))
	case And:
		return a & b
	case AndNot:
		return b &^ a
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case ShiftLeft:
		return a << b
	case ShiftRight:
		return uint32(int32(a) >> b)
	case ShiftRightU:
		return a >> b
	case Min:
		return uint32(min(int32(a), int32(b)))
	case Max:
		return uint32(max(int32(a), int32(b)))
	case MinU:
		return min(a, b)
	case MaxU:
		return max(a, b)
	case Equal:
		return Mask(a == b)
	case Greater:
		return Mask(int32(a) > int32(b))
	case Select:
		return b&a | c&^a
	case ToFloat:
		return math.Float32bits(float32(int32(a)))
	default:
		return op.applyToFloats(math.Float32frombits(a), math.Float32frombits(b))
	}
}

func (op Op) applyToFloats(x, y float32) uint32 {
	switch op {
	case FAdd:
		return math.Float32bits(x + y)
	case FSub:
		return math.Float32bits(x - y)
	case FMul:
		return math.Float32bits(x * y)
	case FDiv:
		return math.Float32bits(x / y)
	case Sqrt:
		return math.Float32bits(float32(math.Sqrt(float64(x))))
	case Floor:
		return math.Float32bits(float32(math.Floor(float64(x))))
	case Round:
		return math.Float32bits(float32(math.RoundToEven(float64(x))))
	case FEqual:
		return Mask(x == y)
	case FLess:
		return Mask(x < y)
	case FLessEqual:
		return Mask(x <= y)
	case ToInt:
		if x >= -0x1p31 && x < 0x1p31 {
			return uint32(int32(x))
		}
		return 1 << 31
	default:
		panic("lane: " + op.String() + " is not arithmetic")
	}
}
