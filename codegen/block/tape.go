package block

import (
	"fmt"

	"github.com/pounce-gp/pounce/codegen/internal/kernels"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// A Tape is a list of steps for one [Machine]. The zero value is empty.
type Tape struct {
	// Each step is a variant of a kernel, and then the Ref of each operand.
	steps []int32
	sums  []Ref
	fused kernels.Fused
	// era is the machine's when the first step was added.
	era uint64
}

// Reset empties the tape and keeps its memory.
func (t *Tape) Reset() { t.steps, t.sums = t.steps[:0], t.sums[:0]; t.fused.Reset() }

// Add appends a step. The operands are the kernel's sums if it has any, its
// inputs and its results. A result may be an input too only if the kernel
// has no other result and no sums. Add panics if they do not suit the kernel.
func (m *Machine[V]) Add(t *Tape, kernel Kernel, operands ...Ref) {
	k := m.kernels[kernel]
	if k.Run == nil || 1+len(operands) != k.length {
		panic(fmt.Sprintf("block: %s cannot take %d operands", k.Name, len(operands)))
	}
	if len(t.steps) == 0 {
		t.era = m.era
	}
	start, inputs := len(t.steps), k.inputsAt-1
	t.steps = append(t.steps, k.firstVariant)
	t.fused.Reset()
	for i, r := range operands {
		var suits bool
		if isInput := i >= inputs && i < inputs+k.Inputs; r.isScalar() {
			suits = isInput && r.index() < len(m.scalars)
			t.steps[start] += 1 << max(i-inputs, 0)
		} else if s := &m.stores[r.index()]; i < inputs {
			suits = len(s.totals) == k.Sums
			t.sums = append(t.sums, r)
		} else {
			suits = s.kind != sumsKind
			for j := 0; !isInput && k.Results+k.Sums > 1 && j < i; j++ {
				suits = suits && operands[j] != r
			}
		}
		if !suits {
			panic(fmt.Sprintf("block: operand %d does not suit %s", i, k.Name))
		}
		t.steps = append(t.steps, int32(r))
	}
}

// Run applies a tape to a range of rows, which begins at a multiple of [Span],
// or of [Rows] if the tape has no sums. Every column must reach its end.
func (m *Machine[V]) Run(t *Tape, from, to int) {
	if to > m.rows || from < 0 || from%Rows != 0 || from%Span != 0 && len(t.sums) > 0 {
		panic(fmt.Sprintf("block: cannot run rows %d to %d of %d", from, to, m.rows))
	}
	if t.era != m.era && len(t.steps) > 0 {
		panic("block: the tape is from another machine, or from before a reset")
	}
	t.steps = append(t.steps, kernels.Stop)[:len(t.steps)]
	for ; from < to; from += Span {
		row, end := from, min(from+Span, to)
		if t.fused.Ready() && m.fused != nil {
			row += m.fused.RunFused(&t.fused, m.area(), row, end-row)
		}
		for ; row < end; row += Rows {
			m.runBlock(t.steps, row, min(Rows, end-row))
		}
		for _, sums := range t.sums {
			m.stores[sums.index()].settle()
		}
	}
}

func (m *Machine[V]) area() kernels.Area { return kernels.AreaOf(m.places, m.scalars) }

func (m *Machine[V]) runBlock(steps []int32, row, count int) {
	for m.native != nil {
		// The jit stops at a variant that it has not compiled yet.
		if steps = steps[m.native.Run(steps, m.area(), row, count):]; len(steps) == 0 {
			return
		}
		k := m.variants[steps[0]]
		if m.native.Compile(steps[0], k.Lanes, kernels.Shape{Sums: k.Sums, Inputs: k.Inputs, Scalars: uint(steps[0] - k.firstVariant)}) != nil {
			m.interpret(steps[:k.length], row, count)
			steps = steps[k.length:]
		}
	}
	m.interpret(steps, row, count)
}

// interpret is the portable VM.
func (m *Machine[V]) interpret(steps []int32, row, count int) {
	for len(steps) > 0 {
		k := m.variants[steps[0]]
		var sums []V
		if k.Sums > 0 {
			sums = m.Words(Ref(steps[1]))
		}
		m.operands = m.operands[:0]
		for i, word := range steps[k.inputsAt:k.length] {
			if r := Ref(word); r.isScalar() {
				m.Read(m.splats[i][:count], r, row)
				m.operands = append(m.operands, m.splats[i][:count])
			} else {
				m.operands = append(m.operands, m.rowsOf(r, row)[:count])
			}
		}
		k.Run(sums, m.operands)
		steps = steps[k.length:]
	}
}

// settle moves the accumulators of some sums into their totals.
func (s *store[V]) settle() {
	for i := range s.totals {
		a := (*[vm.Accumulators]V)(s.words[i*vm.Accumulators:])
		s.totals[i] += ((float64(a[0]+a[8]) + float64(a[1]+a[9])) + (float64(a[2]+a[10]) + float64(a[3]+a[11]))) +
			((float64(a[4]+a[12]) + float64(a[5]+a[13])) + (float64(a[6]+a[14]) + float64(a[7]+a[15])))
		*a = [vm.Accumulators]V{}
	}
}
