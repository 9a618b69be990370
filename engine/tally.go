package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/dag"
	"github.com/pounce-gp/pounce/codegen/block"
	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/engine/internal/scratch"
	"github.com/pounce-gp/pounce/engine/internal/timing"
)

const (
	// sheetsAtOnce programs go over a tile of rows before the next tile is read.
	sheetsAtOnce = 32
	tileRows     = 2 * block.Span
	// probedRows are enough to find most programs whose sums are not finite.
	probedRows = 32
)

// An auditor is the [Evaluator] of [Tables].
type auditor[S any, V vm.Word] struct {
	problem *Tables[S, V]
	usage   Usage

	machine *block.Machine[V]
	planner *block.Planner[V]
	tally   block.Kernel
	sums    int // of the tally

	proofreader *proofreader[V]

	// The cache is made on first use, and holds results for the cached table.
	cache      *block.Cache[V, Score]
	cached     Table[V]
	cacheBytes int
	trial      *timing.Trial // nil unless the cache is on trial

	plugins *rowPlugins[V] // nil unless they are forced

	improver  Improver
	improving *block.Machine[V]

	table   Table[V]
	rows    int
	planned int // the nodes of the sheets
	target  block.Ref
	sheets  [sheetsAtOnce]sheet[V]
	scratch block.Tape
	outputs []V
	perCase []Score
}

// A sheet is one program on its way over the rows.
type sheet[V vm.Word] struct {
	tape block.Tape
	status[V]
}

// A status is the part of a sheet that starts afresh for each program.
type status[V vm.Word] struct {
	sums  block.Ref
	first V
	// An open sheet has rows to go. A failed one ranks last.
	open, failed bool
	// root is its node in the cache, or 0. A known sheet has its score there, and
	// one that fills writes columns there.
	root         dag.ID
	known, fills bool
	compiled     []V // its outputs, if a plugin has computed them
}

// NewEvaluator implements [Problem].
func (p *Tables[S, V]) NewEvaluator(setup Setup) (Evaluator, error) {
	table, err := p.generated()
	switch {
	case err != nil:
		return nil, err
	case setup.Grammar.Members() != 1:
		return nil, errors.New("a table is solved by one program, not by a team")
	}
	last := len(table.Kernels) - 1
	a := &auditor[S, V]{
		problem: p, tally: block.Kernel(last), sums: table.Kernels[last].Sums,
		machine: block.NewMachine(table), improving: block.NewMachine(table), proofreader: newProofreader(table, setup.Grammar),
	}
	a.planner = block.NewPlanner(a.machine, setup.Grammar)
	if setup.Backend == Plugin {
		if a.plugins, err = newRowPlugins(table, setup); err != nil {
			return nil, err
		}
	} else if setup.Cache != CacheOff {
		a.cacheBytes = setup.CacheBytes
	}
	if setup.Cache == CacheAuto {
		a.trial = timing.NewTrial()
	}
	if setup.Backend == Auto || setup.Backend == JIT {
		a.usage.NoJIT = a.machine.UseJIT()
	}
	if p.NewImprover != nil {
		if a.machine.UsesJIT() {
			a.usage.NoJIT = a.improving.UseJIT()
		}
		a.improver, err = p.NewImprover(a.improving, setup.Grammar)
	}
	if err == nil && setup.Backend == JIT && a.usage.NoJIT != nil {
		err = fmt.Errorf("%w: %w", ErrNoJIT, a.usage.NoJIT)
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

func (a *auditor[S, V]) Usage() Usage { return a.usage }

func (a *auditor[S, V]) LimitCache(bytes int) {
	if bytes < a.cacheBytes {
		a.cache, a.cached, a.cacheBytes = nil, nil, bytes
	}
}

func (a *auditor[S, V]) Close() error { return errors.Join(a.machine.Close(), a.improving.Close()) }

func (a *auditor[S, V]) Evaluate(ctx context.Context, b *Batch) (err error) {
	var running []bytecode.Program
	defer func() {
		if cause := recover(); cause != nil {
			err = a.proofreader.blame(panicked(cause), running, a.table, a.problem.Names)
		}
		if err != nil { // columns may be half written
			a.cached = nil
		}
	}()
	for from := 0; from < len(b.Programs) && err == nil; {
		cases, to := b.Cases, min(from+sheetsAtOnce, len(b.Programs))
		if cases == nil {
			cases, to = a.problem.DrawCases(b.Count, &b.Streams[from]), from+1
		}
		if a.table, err = a.problem.table(cases); err == nil {
			a.rows, running = len(a.table.Target()), b.Programs[from:to]
			err = a.evaluate(ctx, b, from, to)
		}
		from = to
	}
	return err
}

// evaluate scores a range of a batch's programs on the table.
func (a *auditor[S, V]) evaluate(ctx context.Context, b *Batch, from, to int) error {
	sheets := a.sheets[:to-from]
	for i := range sheets {
		viable, err := true, ctx.Err()
		if a.improver != nil && b.Newborn && err == nil {
			viable, err = a.improver.Improve(ctx, b.Programs[from+i], a.table, &b.Streams[from+i])
		}
		if err != nil {
			return err
		}
		sheets[i].status = status[V]{failed: !viable}
	}
	a.planner.Reset(a.table.Inputs())
	a.target, a.planned = a.machine.Column(a.table.Target()), 0
	caching := a.cacheBytes > 0 && b.Newborn && b.Cases != nil && b.PerCase == nil && b.Errors == nil
	if caching && a.trial != nil {
		caching = a.trial.UseCache()
		defer func(start time.Time) { a.trial.Record(time.Since(start), a.planned) }(time.Now())
	}
	if caching {
		a.beginCaching()
	}
	if err := a.runPlugins(ctx, sheets, b.Programs[from:to]); err != nil {
		return err
	}
	for i := range sheets {
		if !sheets[i].failed {
			a.open(&sheets[i], b.Programs[from+i], caching)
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

func (a *auditor[S, V]) beginCaching() {
	if a.cache == nil {
		a.cache = block.NewCache[V, Score](a.planner, a.cacheBytes)
	} else if a.cached == nil || !sameColumn(a.cached.Target(), a.table.Target()) || !slices.EqualFunc(a.cached.Inputs(), a.table.Inputs(), sameColumn) {
		a.cache.Forget()
	}
	a.cached = a.table
	a.cache.Begin(a.rows)
}

// sameColumn compares addresses, which is enough since cases never change.
func sameColumn[V vm.Word](a, b []V) bool { return len(a) == len(b) && &a[0] == &b[0] }

// consult lets the cache take over what it can of a sheet's work, and returns the new output.
func (a *auditor[S, V]) consult(s *sheet[V], output block.Ref) block.Ref {
	var indexed bool
	if s.root, indexed = a.cache.Index(&s.tape); !indexed {
		return output
	}
	var left block.Shortening
	if _, s.known = a.cache.Score(s.root); !s.known {
		left = a.cache.Shorten(&s.tape)
	}
	s.fills = left.Fills
	a.usage.Spared += int64(max(a.planner.Size()-left.Nodes, 0))
	return left.Output
}

// open plans a program and runs it on the first few rows or, if they fit one block, on all.
func (a *auditor[S, V]) open(s *sheet[V], program bytecode.Program, caching bool) {
	m := a.machine
	output, ok := a.planner.Plan(&s.tape, program)
	if a.planned += a.planner.Size(); ok && caching {
		output = a.consult(s, output)
	}
	if s.compiled != nil {
		s.tape.Reset()
		output = m.Column(s.compiled)
	}
	if s.failed = !ok; s.failed || s.known {
		return
	}
	a.count()
	rows := a.rows
	if rows > block.Rows {
		rows = probedRows
	}
	m.Run(&s.tape, 0, rows)
	s.sums, s.first = m.Sums(a.sums), m.First(output)
	operands := []block.Ref{s.sums, output, a.target, m.Scalar(s.first)}
	a.scratch.Reset()
	m.Add(&a.scratch, a.tally, operands...)
	m.Run(&a.scratch, 0, rows)
	if s.open = rows < a.rows && (s.fills || a.finite(s)); s.open {
		clear(m.Totals(s.sums))
		m.Add(&s.tape, a.tally, operands...)
		if m.WorthFusing(&s.tape, a.rows) {
			m.Fuse(&s.tape)
		}
	}
}

// count notes that a program is executed on every case.
func (a *auditor[S, V]) count() {
	executions := &a.usage.VM
	if a.machine.UsesJIT() {
		executions = &a.usage.JIT
	} else if a.plugins != nil {
		executions = &a.usage.Plugin
	}
	*executions += int64(a.table.Len())
}

// run takes the open sheets over the rows, a tile at a time.
func (a *auditor[S, V]) run(ctx context.Context, sheets []sheet[V]) error {
	for from := 0; from < a.rows; from += tileRows {
		for i := range sheets {
			s := &sheets[i]
			if !s.open {
				continue
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			a.machine.Run(&s.tape, from, min(from+tileRows, a.rows))
			// A total that is not finite stays so.
			s.open = s.fills || a.finite(s)
		}
	}
	return nil
}

func (a *auditor[S, V]) finite(s *sheet[V]) bool {
	for _, total := range a.machine.Totals(s.sums) {
		if !isFinite(total) {
			return false
		}
	}
	return true
}

// score writes the results of program i of a batch.
func (a *auditor[S, V]) score(ctx context.Context, s *sheet[V], b *Batch, i int) error {
	if s.known {
		b.Scores[i], _ = a.cache.Score(s.root)
		return nil
	}
	if s.failed = s.failed || !a.finite(s); a.machine.UsesJIT() && !s.failed {
		if err := a.proofreader.spotCheck(ctx, b.Programs[i], a.table, a.machine.Totals(s.sums)); err != nil {
			return err
		}
	}
	var perCase []Score
	if b.PerCase != nil {
		perCase = b.PerCase[i]
	} else if b.Errors != nil {
		a.perCase = scratch.Resized(a.perCase, a.table.Len())
		perCase = a.perCase
	}
	score := Score{Fitness: math.NaN()}
	var settled bool
	if s.failed {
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
	if b.Scores[i] = score; s.root != 0 {
		a.cache.Remember(s.root, score)
	}
	return nil
}

// predict sets outputs to those of a program that has been planned before.
func (a *auditor[S, V]) predict(ctx context.Context, program bytecode.Program) error {
	a.outputs = scratch.Resized(a.outputs, a.rows)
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
