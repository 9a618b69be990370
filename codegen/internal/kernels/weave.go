package kernels

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/internal/x86"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A weaver repeats each instruction of a function for several vectors of rows.
type weaver struct {
	// parts is how many vectors hold the accumulators of a sum. If masked is set, rows past the last add to none.
	parts  int
	masked bool

	woven  lane.Func
	layout regalloc.Layout
	copies [][interleaved]lane.Value
}

func takesSum(in lane.Instr, from []Operand) bool {
	return in.Op == lane.Param && from[in.A].kind == x86.Sums
}

// canWeave reports whether each new sum is at most one instruction from the old. The lifter
// sees to that in a kernel, but where several are joined, s - (x + 1) folds to s - x - 1.
func canWeave(f *lane.Func, from, to []Operand) bool {
	isSum := func(v lane.Value) bool { return takesSum(f.Code[v], from) }
	for n, result := range f.Results {
		if to[n].kind == x86.Sums && !isSum(result) && !slices.ContainsFunc(f.Code[result].Operands(), isSum) {
			return false
		}
	}
	return true
}

// weave numbers the operands as in the step.
func (w *weaver) weave(f *lane.Func, from, to []Operand, operands, vectors int) (*lane.Func, regalloc.Layout) {
	w.woven = lane.Func{Code: w.woven.Code[:0], Results: w.woven.Results[:0]}
	w.layout = regalloc.Layout{Scratch: headerSlots + operands, From: w.layout.From[:0], To: w.layout.To[:0]}
	w.copies = slices.Grow(w.copies[:0], len(f.Code))[:len(f.Code)]
	isSum := func(v lane.Value) bool { return takesSum(f.Code[v], from) }
	for v, in := range f.Code {
		copies := &w.copies[v]
		for i := range vectors {
			switch {
			case i > 0 && (in.Op == lane.Const || in.Op == lane.Param && from[in.A].kind == x86.Scalar):
				copies[i] = copies[0]
			case i >= w.parts && isSum(lane.Value(v)):
				copies[i] = copies[i-w.parts]
			case in.Op == lane.Const:
				copies[i] = w.emit(in)
			case in.Op == lane.Param:
				copies[i] = w.param(w.place(from[in.A], i))
			default:
				woven := lane.Instr{Op: in.Op, A: w.copies[in.A][i], B: w.copies[in.B][i], C: w.copies[in.C][i]}
				// Each vector adds to its part of the sum, as an earlier one has left it.
				if i >= w.parts && isSum(in.A) {
					woven.A = copies[i-w.parts]
				} else if i >= w.parts && in.Op.Operands() == 2 && isSum(in.B) {
					woven.B = copies[i-w.parts]
				}
				copies[i] = w.emit(woven)
			}
		}
	}
	for n, o := range to {
		results := w.copies[f.Results[n]][:vectors]
		if o.kind == x86.Sums {
			results = results[vectors-w.parts:]
		}
		for i, result := range results {
			if o.kind == x86.Sums && w.masked {
				result = w.emit(lane.Instr{Op: lane.Select, A: w.param(regalloc.Rows.Of(operands, i)), B: result, C: w.param(w.place(o, i))})
			}
			w.woven.Results, w.layout.To = append(w.woven.Results, result), append(w.layout.To, w.place(o, i))
		}
	}
	return &w.woven, w.layout
}

func (w *weaver) emit(in lane.Instr) lane.Value {
	w.woven.Code = append(w.woven.Code, in)
	return lane.Value(len(w.woven.Code) - 1)
}

func (w *weaver) param(at regalloc.Place) lane.Value {
	w.layout.From = append(w.layout.From, at)
	return w.emit(lane.Instr{Op: lane.Param, A: lane.Value(len(w.layout.From) - 1)})
}

// place returns where a numbered operand has a vector of rows.
func (w *weaver) place(o Operand, vector int) regalloc.Place {
	switch o.kind {
	case x86.Scalar:
		return regalloc.Frame.At(headerSlots + int(o.word))
	case x86.Sums:
		return regalloc.Sums.Of(int(o.word), o.sum*w.parts+vector)
	default:
		return regalloc.Rows.Of(int(o.word), vector)
	}
}
