package kernels

import (
	"slices"

	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/internal/room"
	"github.com/pounce-gp/pounce/codegen/internal/x86"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A Fused is a whole tape as one kernel. The zero value is none.
type Fused struct {
	entry native.Entry
	step  []int32
}

// Ready reports whether there is code.
func (f *Fused) Ready() bool { return f.entry != 0 }

// Reset forgets the code.
func (f *Fused) Reset() { f.entry = 0 }

// Fuse compiles a function into fused, which is not ready if there is no room, or if
// it cannot be woven. A runner that fuses must not also [Runner.Compile].
func (k *Runner) Fuse(fused *Fused, f *lane.Func, from, to []Operand) {
	if fused.Reset(); !canWeave(f, from, to) {
		return
	}
	fused.step, k.kernel.Operands, k.kernel.Tail = append(fused.step[:0], fusedVariant), k.kernel.Operands[:0], nil
	number := func(numbered, operands []Operand) []Operand {
		for _, o := range operands {
			i := slices.Index(fused.step[1:], o.word)
			if i < 0 {
				i, fused.step, k.kernel.Operands = len(fused.step)-1, append(fused.step, o.word), append(k.kernel.Operands, o.kind)
			}
			numbered = append(numbered, Operand{o.kind, int32(i), o.sum})
		}
		return numbered
	}
	k.from, k.to = number(k.from[:0], from), number(k.to[:0], to)
	fused.step = append(fused.step, Stop)
	// A whole program has work enough to overlap, and AVX2's 16 registers hold it only twice.
	fused.entry, _ = k.add(f, interleaved/k.main.parts)
}

// RunFused applies fused code to as many of some rows as its loop takes, and returns how many.
func (k *Runner) RunFused(fused *Fused, area Area, row, rows int) int {
	k.header[x86.EntriesAt+fusedVariant] = uintptr(fused.entry)
	k.Run(fused.step, area, row, k.whole(rows))
	return k.whole(rows)
}

// Recycle says that no fused code will be run again. Its room is taken back only
// now and then, because a CPU is slow to overwrite code that it has just run.
func (k *Runner) Recycle() {
	if r := &k.room; r.Memory.Used() > room.CodeBytes/8 || r.Constants.Len() > room.PoolVectors/2 {
		r.Drop()
	}
}
