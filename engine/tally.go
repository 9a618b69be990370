package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/codegen/vm"
)

const (
	// sheetsAtOnce programs go over a tile of rows before the next tile is read.
	sheetsAtOnce = 32
	tileRows     = 4 * block.Span
	// fusedRows is where compiling a whole program costs less than it saves.
	fusedRows = 1 << 15
)

// An auditor is the [Evaluator] of [Tables].
type auditor[S any, V vm.Word] struct {
	problem *Tables[S, V]
	grammar *bytecode.Grammar
	usage   Usage

	machine *block.Machine[V]
	planner *block.Planner[V]
	tally   block.Kernel
	sums    int // of the tally

	improver  Improver
	improving *block.Machine[V]

	table   Table[V]
	rows    int
	target  block.Ref
	sheets  [sheetsAtOnce]sheet[V]
	scratch block.Tape
	outputs []V
	perCase []Score
}

// A sheet is one program on its way over the rows.
type sheet[V vm.Word] struct {
	tape  block.Tape
	sums  block.Ref
	first V
	// An open sheet has rows to go. A failed one ranks last.
	open, failed bool
}

// NewEvaluator implements [Problem].
func (p *Tables[S, V]) NewEvaluator(setup Setup) (Evaluator, error) {
	table, err := vm.TableOf[S, V]()
	switch {
	case err != nil:
		return nil, err
	case setup.Backend == Plugin:
		return nil, errors.New("plugins do not serve tables, whose vm runs compiled Go on blocks of rows already")
	case setup.Grammar.Members() != 1:
		return nil, errors.New("a table is solved by one program, not by a team")
	}
	last := len(table.Kernels) - 1
	a := &auditor[S, V]{
		problem: p, grammar: setup.Grammar, tally: block.Kernel(last), sums: table.Kernels[last].Sums,
		machine: block.NewMachine(table), improving: block.NewMachine(table),
	}
	a.planner = block.NewPlanner(a.machine, setup.Grammar)
	if setup.Backend != VM {
		a.usage.NoJIT = a.machine.UseJIT()
	}
	if p.NewImprover != nil {
		if a.machine.UsesJIT() {
			a.usage.NoJIT = a.improving.UseJIT()
		}
		a.improver, err = p.NewImprover(a.improving, setup.Grammar)
	}
	if err == nil && setup.Backend == JIT && a.usage.NoJIT != nil {
		err = fmt.Errorf("the jit cannot serve: %w", a.usage.NoJIT)
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *auditor[S, V]) Usage() Usage { return a.usage }

func (a *auditor[S, V]) LimitCache(int) {}

func (a *auditor[S, V]) Close() error { return errors.Join(a.machine.Close(), a.improving.Close()) }

func (a *auditor[S, V]) Evaluate(ctx context.Context, b *Batch) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the domain panicked: %v\n%s", cause, debug.Stack())
		}
	}()
	for from := 0; from < len(b.Programs) && err == nil; {
		cases, to := b.Cases, min(from+sheetsAtOnce, len(b.Programs))
		if cases == nil {
			cases, to = a.problem.DrawCases(b.Count, &b.Streams[from]), from+1
		}
		if a.table, err = a.problem.table(cases); err == nil {
			a.rows = len(a.table.Target())
			err = a.evaluate(ctx, b, from, to)
		}
		from = to
	}
	return err
}

// evaluate scores a range of a batch's programs on the table.
func (a *auditor[S, V]) evaluate(ctx context.Context, b *Batch, from, to int) error {
	sheets := a.sheets[:to-from]
	a.planner.Reset(a.table.Inputs())
	a.target = a.machine.Column(a.table.Target())
	for i := range sheets {
		viable, err := true, ctx.Err()
		if a.improver != nil && b.Newborn && err == nil {
			viable, err = a.improver.Improve(ctx, b.Programs[from+i], a.table, &b.Streams[from+i])
		}
		if err != nil {
			return err
		}
		if sheets[i].open, sheets[i].failed = false, true; viable {
			a.open(&sheets[i], b.Programs[from+i])
		}
	}
	if err := a.run(ctx, sheets); err != nil {
		return err
	}
	for i := range sheets {
		if err := a.score(ctx, &sheets[i], b, from+i); err != nil {
			return err
		}
	}
	return nil
}

// open plans a program and runs it on the first row or, if they fit one block, on all.
func (a *auditor[S, V]) open(s *sheet[V], program bytecode.Program) {
	m := a.machine
	output, ok := a.planner.Plan(&s.tape, program)
	if !ok {
		return
	}
	a.count(1)
	s.sums, s.failed, s.open = m.Sums(a.sums), false, a.rows > block.Rows
	if s.open {
		m.Run(&s.tape, 0, 1)
	} else {
		m.Run(&s.tape, 0, a.rows)
		s.tape.Reset()
	}
	s.first = m.First(output)
	m.Add(&s.tape, a.tally, s.sums, output, a.target, m.Scalar(s.first))
	if !s.open {
		m.Run(&s.tape, 0, a.rows)
	}
}

// count notes that programs are executed on every case.
func (a *auditor[S, V]) count(programs int) {
	executions := &a.usage.VM
	if a.machine.UsesJIT() {
		executions = &a.usage.JIT
	}
	*executions += int64(programs) * int64(a.table.Len())
}

// run takes the open sheets over the rows, a tile at a time.
func (a *auditor[S, V]) run(ctx context.Context, sheets []sheet[V]) error {
	for from, to := 0, block.Span; from < a.rows; from, to = to, to+tileRows {
		for i := range sheets {
			s := &sheets[i]
			if !s.open {
				continue
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			a.machine.Run(&s.tape, from, min(to, a.rows))
			// A total that is not finite stays so.
			s.open = a.finite(s)
			if from == 0 && s.open && a.rows >= fusedRows {
				a.machine.Fuse(&s.tape)
			}
		}
	}
	return nil
}

func (a *auditor[S, V]) finite(s *sheet[V]) bool {
	return !slices.ContainsFunc(a.machine.Totals(s.sums), func(total float64) bool { return !isFinite(total) })
}

// score writes the results of program i of a batch.
func (a *auditor[S, V]) score(ctx context.Context, s *sheet[V], b *Batch, i int) error {
	var perCase []Score
	if b.PerCase != nil {
		perCase = b.PerCase[i]
	} else if b.Errors != nil {
		a.perCase = slices.Grow(a.perCase[:0], a.table.Len())[:a.table.Len()]
		perCase = a.perCase
	}
	score, settled := Score{Fitness: math.NaN()}, true
	if s.failed = s.failed || !a.finite(s); s.failed {
		for k := range perCase {
			perCase[k] = Score{Fitness: math.Inf(1)}
		}
	} else if score, settled = a.table.Score(a.machine.Totals(s.sums), s.first); !settled || perCase != nil {
		if err := a.predict(ctx, b.Programs[i]); err != nil {
			return err
		}
		if judged := a.table.Judge(a.outputs, perCase); !settled {
			score = judged
		}
	}
	for k := 0; b.Errors != nil && k < len(perCase); k++ {
		b.Errors[i][k] = float32(perCase[k].Fitness)
	}
	b.Scores[i] = score
	return nil
}

// predict sets outputs to those of a program that has been planned before.
func (a *auditor[S, V]) predict(ctx context.Context, program bytecode.Program) error {
	a.outputs = slices.Grow(a.outputs[:0], a.rows)[:a.rows]
	output, _ := a.planner.Plan(&a.scratch, program)
	for from := 0; from < a.rows; from += block.Rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		to := min(from+block.Rows, a.rows)
		a.machine.Run(&a.scratch, from, to)
		a.machine.Read(a.outputs[from:to], output, from)
	}
	return nil
}
