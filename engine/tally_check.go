package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// rarestTableCheck is how many programs the jit runs for each that the VM repeats.
const rarestTableCheck = 1 << 14

// A proofreader runs a table's programs on the VM, one at a time and with no cache.
type proofreader[V vm.Word] struct {
	machine *block.Machine[V]
	planner *block.Planner[V]
	tally   block.Kernel
	sums    int // of the tally
	grammar *bytecode.Grammar
	tape    block.Tape

	checks, wait int // programs until the next
}

func newProofreader[V vm.Word](table *vm.Table[V], grammar *bytecode.Grammar) *proofreader[V] {
	m, last := block.NewMachine(table), len(table.Kernels)-1
	return &proofreader[V]{machine: m, planner: block.NewPlanner(m, grammar), tally: block.Kernel(last), sums: table.Kernels[last].Sums, grammar: grammar}
}

// plan makes the tape of a program and its tally, and returns the sums. It runs the first row.
func (p *proofreader[V]) plan(program bytecode.Program, table Table[V]) block.Ref {
	m := p.machine
	p.planner.Reset(table.Inputs())
	target := m.Column(table.Target())
	output, _ := p.planner.Plan(&p.tape, program)
	m.Run(&p.tape, 0, 1)
	sums := m.Sums(p.sums)
	m.Add(&p.tape, p.tally, sums, output, target, m.Scalar(m.First(output)))
	return sums
}

// spotCheck compares the jit's finite totals for a program with the VM's, if it is time to: often
// at first, when a fault is likeliest to show, and then ever less, the sooner the more rows there are.
func (p *proofreader[V]) spotCheck(ctx context.Context, program bytecode.Program, table Table[V], totals []float64) error {
	if p.wait--; p.wait > 0 {
		return nil
	}
	rows := len(table.Target())
	p.checks = min(p.checks+1, rarestTableCheck)
	p.wait = int(min(float64(p.checks*p.checks)*float64(p.checks)*float64(1+rows/block.Rows), rarestTableCheck))
	sums := p.plan(program, table)
	for from := 0; from < rows; from += tileRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		p.machine.Run(&p.tape, from, min(from+tileRows, rows))
	}
	if want := p.machine.Totals(sums); !slices.Equal(totals, want) {
		return fmt.Errorf("the jit tallies a program as %v, and the VM as %v\n"+
			"Run pounce gen again, and check that the primitives and the tally are pure. "+
			"If this remains, it is a bug in Pounce, which the back end vm avoids\nprogram: %s", totals, want, p.grammar.Format(program))
	}
	return nil
}

// blame adds to the error from a panic the first of some programs that panics, and the first row on which it does.
func (p *proofreader[V]) blame(err error, programs []bytecode.Program, table Table[V], names []string) error {
	for _, program := range programs {
		if row, found := p.firstPanic(program, table); found {
			text := fmt.Sprintf("row %d,", row+1)
			for i, column := range table.Inputs()[:min(len(names), mostNarrow)] {
				text += fmt.Sprintf(" %s=%v", names[i], column[row])
			}
			return fmt.Errorf("%w\ncase: %s\nprogram: %s", err, text, p.grammar.Format(program))
		}
	}
	return err
}

func (p *proofreader[V]) firstPanic(program bytecode.Program, table Table[V]) (row int, found bool) {
	if panics(func() { p.plan(program, table) }) {
		return 0, true
	}
	rows := len(table.Target())
	for from := 0; from < rows; from += block.Span {
		end := min(from+block.Span, rows)
		if !panics(func() { p.machine.Run(&p.tape, from, end) }) {
			continue
		}
		for row = from; row < end-1 && !panics(func() { p.machine.Run(&p.tape, from, row+1) }); {
			row++
		}
		return row, true
	}
	return 0, false
}

func panics(do func()) (did bool) {
	defer func() { did = recover() != nil }()
	do()
	return false
}
