package block_test

import (
	"math"
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/codegen/block/internal/sample"
	"github.com/pounce-gp/pounce/codegen/vm"
)

type machine = block.Machine[float32]

func newMachine(t *testing.T, jit bool) (*machine, []vm.Kernel[float32]) {
	t.Helper()
	table, err := vm.TableOf[sample.Kernels, float32]()
	if err != nil || table.NotLifted != "" {
		t.Fatal(err, table)
	}
	m := block.NewMachine(table)
	t.Cleanup(func() {
		if err := m.Close(); err != nil {
			t.Error(err)
		}
	})
	if jit {
		if err := m.UseJIT(); err != nil {
			t.Skip(err)
		}
	}
	return m, table.Kernels
}

func randomColumn(rows int, r *random.Stream) []float32 {
	column := block.NewColumn[float32](rows)
	for row := range column {
		column[row] = float32(r.Float64() - 0.5)
	}
	for row := rows; row < cap(column); row++ {
		column[:cap(column)][row] = float32(math.NaN()) // the padding must reach no sum
	}
	return column
}

// runRandomTape returns the bits of every column and total.
func runRandomTape(m *machine, kernels []vm.Kernel[float32], seed uint64, fuse bool) (bits []uint64) {
	r := random.New(seed)
	rows := 1 + r.Below([]int{40, 300, 3000}[r.Below(3)])
	m.Reset()
	var inputs, columns, sums []block.Ref
	for range 6 {
		inputs = append(inputs, m.Column(randomColumn(rows, &r)), m.Scalar(0))
	}
	var tape block.Tape
	for range 1 + r.Below(20) {
		number := r.Below(len(kernels))
		k := kernels[number]
		var operands []block.Ref
		if k.Sums > 0 {
			operands = append(operands, m.Sums(k.Sums))
			sums = append(sums, operands[0])
		}
		for range k.Inputs {
			operands = append(operands, inputs[r.Below(len(inputs))])
		}
		for range k.Results {
			result := m.Block()
			if r.Below(2) == 0 {
				result = m.Column(block.NewColumn[float32](rows))
				columns = append(columns, result)
			}
			operands, inputs = append(operands, result), append(inputs, result)
		}
		m.Add(&tape, block.Kernel(number), operands...)
	}
	if fuse {
		m.Fuse(&tape)
	}
	for range 2 {
		for i := range 6 {
			m.Set(inputs[2*i+1], float32(r.Float64()))
		}
		m.Run(&tape, 0, rows)
	}
	for _, column := range columns {
		for _, word := range m.Words(column) {
			bits = append(bits, uint64(math.Float32bits(word)))
		}
	}
	for _, s := range sums {
		for _, total := range m.Totals(s) {
			bits = append(bits, math.Float64bits(total))
		}
	}
	return bits
}

func TestEveryWayGivesTheSameBits(t *testing.T) {
	portable, kernels := newMachine(t, false)
	native, _ := newMachine(t, true)
	for seed := range uint64(400) {
		want := runRandomTape(portable, kernels, seed, false)
		for _, fuse := range []bool{false, true} {
			if !slices.Equal(runRandomTape(native, kernels, seed, fuse), want) {
				t.Fatalf("seed %d, fused %t: the jit differs from the vm", seed, fuse)
			}
		}
	}
}

func TestSumsHaveTheStatedOrder(t *testing.T) {
	m, _ := newMachine(t, false)
	named, err := block.Load[sample.Kernels](m)
	if err != nil {
		t.Fatal(err)
	}
	r := random.New(1)
	column, want := randomColumn(2*block.Span+13, &r), 0.0
	for span := range slices.Chunk(column, block.Span) {
		var lanes [16]float32
		for row, x := range span {
			lanes[row%16] -= x
		}
		pair := func(i int) float64 { return float64(lanes[i]+lanes[i+8]) + float64(lanes[i+1]+lanes[i+9]) }
		want += (pair(0) + pair(2)) + (pair(4) + pair(6))
	}
	var tape block.Tape
	sum := m.Sums(1)
	m.Add(&tape, named["Total"], sum, m.Column(column), m.Block())
	m.Run(&tape, 0, block.Span)
	m.Run(&tape, block.Span, len(column))
	if got := m.Totals(sum)[0]; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTapesThatCannotBeFusedStillRun(t *testing.T) {
	m, _ := newMachine(t, true)
	named, err := block.Load[sample.Kernels](m)
	if err != nil {
		t.Fatal(err)
	}
	const rows = 100
	column := block.NewColumn[float32](rows)
	x, negated, sum := m.Column(column), m.Block(), m.Sums(1)
	var inPlace, shared block.Tape
	m.Add(&inPlace, named["Mix"], x, m.Scalar(-2), x)
	m.Add(&shared, named["Total"], sum, x, negated)
	m.Add(&shared, named["Total"], sum, x, negated)
	for _, tape := range []*block.Tape{&inPlace, &shared} {
		m.Fuse(tape)
		m.Run(tape, 0, rows)
	}
	if got := m.Totals(sum)[0]; column[rows-1] != 2 || got != -4*rows {
		t.Errorf("got %v and %v", column[rows-1], got)
	}
}

func TestMisuseIsCaughtBeforeMachineCodeRuns(t *testing.T) {
	m, _ := newMachine(t, false)
	named, err := block.Load[sample.Kernels](m)
	if err != nil {
		t.Fatal(err)
	}
	var tape block.Tape
	x, b := m.Column(block.NewColumn[float32](10)), m.Block()
	for name, misuse := range map[string]func(){
		"too few operands": func() { m.Add(&tape, named["Mix"], x, b) },
		"scalar result":    func() { m.Add(&tape, named["Same"], x, m.Scalar(1)) },
		"too few sums":     func() { m.Add(&tape, named["Gram"], m.Sums(2), x, x, x) },
		"sums as rows":     func() { m.Add(&tape, named["Same"], m.Sums(1), b) },
		"shared results":   func() { m.Add(&tape, named["Split"], x, x, b, b, m.Block(), m.Block()) },
		"no padding":       func() { m.Column(make([]float32, 10)) },
		"past the end":     func() { m.Run(&tape, 0, 11) },
		"stale tape": func() {
			other, _ := newMachine(t, false)
			var stale block.Tape
			other.Add(&stale, 0, other.Block(), other.Block())
			other.Reset()
			other.Run(&stale, 0, 1)
		},
	} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%s: no panic", name)
				}
			}()
			misuse()
		}()
	}
}

func TestAWarmMachineDoesNotAllocate(t *testing.T) {
	m, _ := newMachine(t, true)
	column := block.NewColumn[float32](500)
	var tape block.Tape
	if allocations := testing.AllocsPerRun(10, func() {
		m.Reset()
		tape.Reset()
		m.Add(&tape, 1, m.Column(column), m.Scalar(1), m.Block())
		m.Fuse(&tape)
		m.Run(&tape, 0, len(column))
	}); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
