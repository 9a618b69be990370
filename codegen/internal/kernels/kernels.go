// Package kernels runs the tapes of package block as machine code: each step by a
// kernel that jumps to the next, or all of them fused into one loop. It gives the bits
// of the kernels' Go. It checks no operand, so its caller must.
package kernels

import (
	"math"
	"slices"

	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/internal/room"
	"github.com/pounce-gp/pounce/codegen/internal/x86"
	"github.com/pounce-gp/pounce/codegen/lane"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// The first word of a step is a variant: a kernel with some inputs taken as scalars.
const (
	// Stop follows the last step of a tape.
	Stop = iota
	fusedVariant
	// FirstVariant is the lowest that [Runner.Compile] takes.
	FirstVariant
	// MostVariants is one more than the highest.
	MostVariants = 1 << 13
)

const (
	// MostRows is the most rows in one native call.
	MostRows = 2048
	// interleaved is how many vectors of rows go through a loop together, so that
	// the CPU has other work while one waits for a long chain such as a sine's.
	interleaved = 4
	wordBytes   = 4
	headerSlots = (x86.EntriesAt+MostVariants)/4 + 1
)

// A Place is memory that steps refer to. The caller keeps it alive.
type Place struct{ address, offsetMask uintptr }

// PlaceOf returns the place of a column, or of words that are the same for every block.
func PlaceOf[V any](words []V, isColumn bool) Place {
	if isColumn {
		return Place{native.Address(words), math.MaxUint}
	}
	return Place{native.Address(words), 0}
}

// An Area is what the operands of steps refer to: 2i is place i, and 2i+1 is scalar i.
type Area struct{ places, scalars uintptr }

// AreaOf returns the area of two lists, which the caller keeps alive.
func AreaOf[V any](places []Place, scalars []V) Area {
	return Area{native.Address(places), native.Address(scalars)}
}

// A Runner holds the code of kernels. It belongs to one goroutine, and must be closed.
type Runner struct {
	room        room.Room
	header      []uintptr
	start, stop native.Entry

	kernel     x86.Kernel
	main, tail weaver
	from, to   []Operand
}

// rowMasks is a word of ones for each of the most rows, and then zeros.
var rowMasks = append(slices.Repeat([]uint32{math.MaxUint32}, MostRows), make([]uint32, vm.Accumulators)...)

// New returns a runner that has compiled nothing yet, or says why the jit cannot serve.
func New() (*Runner, error) {
	r, err := room.New(native.Lanes())
	if err != nil {
		return nil, err
	}
	r.Name("kernels", 0, room.CodeBytes)
	parts := vm.Accumulators / r.Lanes
	k := &Runner{room: r, header: native.Addresses(r.Frame), main: weaver{parts: parts}, tail: weaver{parts: parts, masked: true}}
	k.kernel.TailVectors, k.kernel.Slots = parts, headerSlots
	k.start, _ = r.Memory.Add(r.Compiler.Start())
	k.stop, _ = r.Memory.Add(r.Compiler.Stop())
	k.room.Keep()
	for variant := range MostVariants {
		k.header[x86.EntriesAt+variant] = uintptr(k.stop)
	}
	return k, nil
}

// Close frees the executable memory.
func (k *Runner) Close() error { return k.room.Close() }

// Run applies steps to some rows. [Stop] must lie just past their end. It
// returns how many words it got through before a variant without code.
func (k *Runner) Run(steps []int32, area Area, row, rows int) int {
	header := k.header[:x86.EntriesAt]
	header[x86.PlacesAt], header[x86.ScalarsAt], header[x86.OffsetAt] = area.places, area.scalars, uintptr(row*wordBytes)
	header[x86.WholeAt], header[x86.AllAt] = uintptr(k.whole(rows)*wordBytes), uintptr(rows*wordBytes)
	header[x86.MaskAt] = native.Address(rowMasks[MostRows-rows:])
	if len(steps) == 0 {
		return 0
	}
	native.RunTape(k.start, k.room.Frame, k.room.Constants.Words, steps)
	return int(header[x86.StoppedAt]-native.Address(steps)) / wordBytes
}

// whole returns how many of some rows a main loop takes.
func (k *Runner) whole(rows int) int { return rows &^ (interleaved*k.room.Lanes - 1) }

// A Shape describes a variant. Scalars has a bit for each input.
type Shape struct {
	Sums, Inputs int
	Scalars      uint
}

// Compile makes the code of a variant from a kernel's lanes. It can fail with [room.ErrTooLarge].
func (k *Runner) Compile(variant int32, f *lane.Func, shape Shape) error {
	operands := k.kernel.Operands[:0]
	next := func(kind x86.Operand) Operand {
		operands = append(operands, kind)
		return Operand{kind: kind, word: int32(len(operands) - 1)}
	}
	k.from, k.to = k.from[:0], k.to[:0]
	if shape.Sums > 0 {
		next(x86.Sums)
	}
	for i := range shape.Inputs {
		k.from = append(k.from, next([]x86.Operand{x86.Rows, x86.Scalar}[shape.Scalars>>i&1]))
	}
	for range len(f.Results) - shape.Sums {
		k.to = append(k.to, next(x86.Rows))
	}
	for i := range shape.Sums {
		k.from, k.to = append(k.from, SumAt(0, i)), append(k.to, SumAt(0, i))
	}
	k.kernel.Operands = operands
	k.kernel.Tail, k.kernel.TailLayout = k.tail.weave(f, k.from, k.to, len(operands), k.kernel.TailVectors)
	entry, err := k.add(f, interleaved)
	if err == nil {
		k.header[x86.EntriesAt+variant] = uintptr(entry)
	}
	return err
}

func (k *Runner) add(f *lane.Func, vectors int) (native.Entry, error) {
	k.kernel.Vectors = vectors
	k.kernel.Main, k.kernel.MainLayout = k.main.weave(f, k.from, k.to, len(k.kernel.Operands), vectors)
	return k.room.Place(k.room.Compiler.CompileKernel(&k.kernel, &k.room.Links))
}

// An Operand is where a parameter of a kernel comes from, or where a result goes.
type Operand struct {
	kind x86.Operand
	word int32
	sum  int
}

// RowsAt returns the rows of the place that a word of a step refers to.
func RowsAt(word int32) Operand { return Operand{x86.Rows, word, 0} }

// ScalarAt is like [RowsAt] for a scalar.
func ScalarAt(word int32) Operand { return Operand{x86.Scalar, word, 0} }

// SumAt is like [RowsAt] for one of the sums in a place.
func SumAt(word int32, sum int) Operand { return Operand{x86.Sums, word, sum} }
