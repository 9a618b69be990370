package lift

import (
	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/source"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// Kernels returns the lane IR of each kernel of a table, and the place of an
// unrounded product as in [lane.Module]; or says what keeps the table off the jit.
func Kernels(d *source.Domain) (kernels []lane.Func, unrounded string, err error) {
	err = lifting(d, func(l *lifter) {
		for _, k := range d.Kernels {
			kernels = append(kernels, l.kernel(k))
		}
		unrounded = l.module.Unrounded
	})
	return kernels, unrounded, err
}

func (l *lifter) kernel(k source.Kernel) (f lane.Func) {
	word := l.domain.Types[0]
	switch {
	case k.Operand != bytecode.NoOperand:
		return f
	case k.Const != nil:
		l.graph.Extract(&f, l.constant(k.Const.Val(), word).words(), nil)
		return f
	}
	var args []value
	var params []lane.Value
	sums, s := l.newObject(), &state{memory: map[*object]value{}}
	if k.Func.Signature().Recv() != nil && !k.IsTally {
		args = append(args, nil)
	}
	if k.Sums != nil {
		s.memory[sums], args = l.unknown(k.Sums), append(args, pointerTo(sums))
	}
	for range k.Inputs {
		input := l.unknown(word)
		if params = append(params, input[0].word); l.domain.ForFormulas {
			input = l.widen(input[0].word)
		}
		args = append(args, input)
	}
	params = append(params, s.memory[sums].words()...)
	l.pos = k.Func.Pos()
	results := l.call(l.program.FuncValue(k.Func.Func), args, nil, s, lane.True)
	if l.domain.ForFormulas {
		results = wordsValue(l.narrow(results))
	}
	l.graph.Extract(&f, append(results.words(), s.memory[sums].words()...), params)

	l.pos = k.Func.Pos()
	if s.fault != lane.False {
		l.refuse(k.Func.Name() + " may panic, or loops without a constant bound; guard its divisions and shifts, and bound its loops")
	}
	l.checkKernel(&f, k)
	return f
}

// checkKernel refuses what the jit could not do for several vectors of rows at once.
func (l *lifter) checkKernel(f *lane.Func, k source.Kernel) {
	uses := make([]int, len(f.Code))
	for _, in := range f.Code {
		if in.Op > lane.Param && !in.Op.Arithmetic() {
			l.refuse(k.Func.Name() + " indexes an array by a value of the row, or loops without a constant bound; use a switch, or a constant bound")
		}
		for _, operand := range in.Operands() {
			uses[operand]++
		}
	}
	for _, result := range f.Results {
		uses[result]++
	}
	for i, sum := range f.Results[k.Results:] {
		old, in := lane.Value(k.Inputs+i), f.Code[sum]
		adds := (in.Op == lane.Add || in.Op == lane.FAdd) && (in.A == old || in.B == old)
		subtracts := (in.Op == lane.Sub || in.Op == lane.FSub) && in.A == old
		if uses[old] != 1 || uses[sum] != 1 || sum != old && !adds && !subtracts {
			l.refuse(k.Func.Name() + " must use each sum only as s += term, once and on every path")
		}
	}
}
