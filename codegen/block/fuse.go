package block

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/internal/kernels"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// mostFused bounds the words of a tape that is fused, and with them a native call's time.
const mostFused = 1 << 13

// A fuser turns a tape into one lane function.
type fuser struct {
	graph    *lane.Graph
	function lane.Func
	// slots is indexed by Ref, and is zero between two tapes.
	slots   []slot
	touched []Ref

	params, args, results []lane.Value
	from, to              []kernels.Operand // of each parameter and result
}

type slot struct {
	value         lane.Value
	read, written bool
}

// rowsPerInstruction is how many rows of one step repay the compiling of one instruction.
const rowsPerInstruction = 10_000

// WorthFusing reports whether [Machine.Fuse] should save time over some rows.
// It spares each step its loads and stores, which is little beside a long kernel.
func (m *Machine[V]) WorthFusing(t *Tape, rows int) bool {
	if rows < rowsPerInstruction {
		return false
	}
	var balance int64
	for at := 0; at < len(t.steps); at += m.variants[t.steps[at]].length {
		balance += int64(rows) - int64(m.variants[t.steps[at]].instructions)*rowsPerInstruction
	}
	return balance > 0
}

// Fuse compiles a tape to one loop that keeps its blocks in registers, so that
// they hold nothing after [Machine.Run]. Columns and sums get the same bits as
// before. A tape is left as it is on the vm, if it is too long, if it writes a
// column that it has read or reads a block that it has not written, or if two
// steps share their sums. So are the few whose integer sums fold into several operations.
func (m *Machine[V]) Fuse(t *Tape) {
	if m.native == nil || len(t.steps) > mostFused {
		return
	}
	f := &m.fuser
	if m.fused == nil {
		var err error
		if m.fused, err = kernels.New(); err != nil {
			return
		}
		f.graph = lane.NewGraph(nil)
	}
	f.graph.Reset()
	f.params, f.from, f.to, f.touched = f.params[:0], f.from[:0], f.to[:0], f.touched[:0]
	if refs := 2 * max(len(m.stores), len(m.scalars)); refs > len(f.slots) {
		f.slots = make([]slot, 2*refs)
	}
	if m.inline(t.steps) {
		for _, r := range f.touched {
			if f.slots[r].written && m.stores[r.index()].kind == columnKind {
				f.results, f.to = append(f.results, f.slots[r].value), append(f.to, kernels.RowsAt(int32(r)))
			}
		}
		f.graph.Extract(&f.function, f.results, f.params)
		m.fused.Fuse(&t.fused, &f.function, f.from, f.to)
	}
	for _, r := range f.touched {
		f.slots[r] = slot{}
	}
}

// inline emits the steps into the graph, and reports whether they can be fused.
func (m *Machine[V]) inline(steps []int32) bool {
	f := &m.fuser
	f.results = f.results[:0]
	for len(steps) > 0 {
		k := m.variants[steps[0]]
		f.args = f.args[:0]
		for _, word := range steps[k.inputsAt:][:k.Inputs] {
			r := Ref(word)
			if s := f.slot(r); r.isScalar() && !s.read {
				s.value, s.read = f.param(kernels.ScalarAt(word)), true
			} else if !s.read && !s.written {
				if m.stores[r.index()].kind == blockKind {
					return false
				}
				s.value, s.read = f.param(kernels.RowsAt(word)), true
			}
			f.args = append(f.args, f.slots[r].value)
		}
		for i := range k.Sums {
			if slices.Contains(f.to, kernels.SumAt(steps[1], i)) {
				return false
			}
			f.args, f.to = append(f.args, f.param(kernels.SumAt(steps[1], i))), append(f.to, kernels.SumAt(steps[1], i))
		}
		f.args = f.graph.Inline(f.args, k.Lanes, f.args, nil)
		values := f.args[k.Inputs+k.Sums:]
		for i, word := range steps[k.inputsAt+k.Inputs : k.length] {
			s := f.slot(Ref(word))
			if s.value, s.written = values[i], true; s.read {
				return false
			}
		}
		f.results, steps = append(f.results, values[k.Results:]...), steps[k.length:]
	}
	return true
}

func (f *fuser) slot(r Ref) *slot {
	s := &f.slots[r]
	if !s.read && !s.written {
		f.touched = append(f.touched, r)
	}
	return s
}

func (f *fuser) param(from kernels.Operand) lane.Value {
	f.params, f.from = append(f.params, f.graph.Param(len(f.params))), append(f.from, from)
	return f.params[len(f.params)-1]
}
