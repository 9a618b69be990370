package lift

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pounce-gp/pounce/codegen/lane"
)

const (
	lanemath = "github.com/pounce-gp/pounce/codegen/lanemath."
	math64   = "github.com/pounce-gp/pounce/codegen/lanemath/math64"
)

// intrinsics has the functions that are one op.
var intrinsics = map[string]lane.Op{
	lanemath + "Sqrt": lane.Sqrt, lanemath + "Floor": lane.Floor, lanemath + "Round": lane.Round,
	"math.Sqrt": lane.DSqrt, "math.Floor": lane.DFloor, "math.Ceil": lane.DCeil, "math.Trunc": lane.DTrunc, "math.RoundToEven": lane.DRound,
}

var (
	// Functions of package math that only rename words, and those whose own Go gives the same bits on every CPU.
	sameWords = []string{"Float32bits", "Float32frombits", "Float64bits", "Float64frombits"}
	exactMath = []string{"Abs", "Copysign", "Inf", "IsInf", "IsNaN", "NaN", "Round", "Signbit"}
	// portableMath has the Go behind functions that use assembly on some CPUs.
	portableMath = map[string]string{"Min": "min", "Max": "max"}
	inMath64     = []string{"Sin", "Cos", "Sincos", "Tan", "Atan", "Atan2", "Exp", "Log", "Pow", "Tanh", "Hypot", "Mod"}
)

// callKnown calls a function, unless the lifter has its own way to do it.
func (a *activation) callKnown(callee *closure, args []value, p path) value {
	f := callee.function
	switch op, isIntrinsic := intrinsics[f.String()]; {
	case isIntrinsic && op.Double():
		return a.double(op, args[0], nil)
	case isIntrinsic:
		return wordsValue(a.emit(op, args[0][0].word, 0))
	case f.Pkg == nil || f.Pkg.Pkg.Path() != "math":
	case slices.Contains(sameWords, f.Name()):
		return args[0]
	default:
		f = a.exact(f)
	}
	defer a.returnTo(a.pos, f)
	return a.call(f, args, callee.bindings, p.state, a.lanes(p))
}

// exact returns the Go to lift for a function of package math.
func (l *lifter) exact(f *ssa.Function) *ssa.Function {
	name := f.Name()
	if portable := f.Pkg.Func(portableMath[name]); portable != nil {
		return portable
	}
	if slices.Contains(inMath64, name) {
		l.refuse("math." + name + " is not lifted; write math64." + name + `, and import "` + math64 + `"`)
	} else if !slices.Contains(exactMath, name) {
		l.refuse("math." + name + " is not lifted; write it with arithmetic, math.Sqrt, math.Floor and the functions of " + math64)
	}
	return f
}
