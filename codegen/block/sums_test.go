package block_test

import (
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/codegen/lane"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// The kernels of a ledger, which has two sums. Each leaves one of them alone.
const (
	next  block.Kernel = iota // x + 1
	spend                     // sums[0] -= x
	earn                      // sums[1] += x
)

// totalsOfLedger runs a tape on the jit, in which a column holds the numbers from 0 to 999.
func totalsOfLedger(t *testing.T, write func(m *block.Machine[int32], tape *block.Tape, sums, column block.Ref)) []float64 {
	kernel := func(sums int, code string, results ...lane.Value) vm.Kernel[int32] {
		lanes := &lane.Func{Params: 1 + sums, Code: lane.Decode(code), Results: results}
		return vm.Kernel[int32]{Sums: sums, Inputs: 1, Results: len(results) - sums, Lanes: lanes, Run: func([]int32, [][]int32) { t.Error("the VM runs") }}
	}
	m := block.NewMachine(&vm.Table[int32]{Kernels: []vm.Kernel[int32]{
		next:  kernel(0, "Param Const:1 Add:0:1", 2),
		spend: kernel(2, "Param Param:1 Param:2 Sub:1", 3, 2),
		earn:  kernel(2, "Param Param:1 Param:2 Add:2", 1, 3),
	}})
	defer m.Close()
	if err := m.UseJIT(); err != nil {
		t.Skip(err)
	}
	column := block.NewColumn[int32](1000)
	for row := range column {
		column[row] = int32(row)
	}
	var tape block.Tape
	sums := m.Sums(2)
	write(m, &tape, sums, m.Column(column))
	m.Fuse(&tape)
	m.Run(&tape, 0, len(column))
	return m.Totals(sums)
}

func TestASumThatAKernelLeavesAloneStays(t *testing.T) {
	got := totalsOfLedger(t, func(m *block.Machine[int32], tape *block.Tape, sums, column block.Ref) {
		m.Add(tape, spend, sums, column)
		m.Add(tape, earn, sums, column)
	})
	if want := []float64{-499_500, 499_500}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A graph makes sum - (x + 1) into sum - x - 1.
func TestASumThatFoldingTakesApartIsWhole(t *testing.T) {
	got := totalsOfLedger(t, func(m *block.Machine[int32], tape *block.Tape, sums, column block.Ref) {
		raised := m.Block()
		m.Add(tape, next, column, raised)
		m.Add(tape, spend, sums, raised)
	})
	if want := []float64{-500_500, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
