// Package bench measures whole runs of Pounce beside its peers.
//
// A contender is charged all the CPU time of its process: starting, evolving,
// testing and collecting garbage. Contenders take turns, so that a busy machine
// slows them alike, and ratios are to the fastest peer.
package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// A Plan says what to measure.
type Plan struct {
	Rows []Row
	// Each repeat has the next seed, from Seed on.
	Repeats int
	Seed    uint64
	// Pounce is the path of the pounce command.
	Pounce string

	// The rest is optional.

	// Operon is the path of operon_gp. LilGP is a folder with lil-gp's programs
	// ant and multiplexer, and the file santafe.trl.
	Operon, LilGP string
	// Programs is a file for eval rows, or a folder with an EXPERIMENT-population.txt
	// for each. Without it, they evolve a population.
	Programs string
	// Data is a folder with NAME.train.csv and NAME.test.csv for each row fit-NAME.
	Data string
	// Time is how long Operon has to set the target of a fit row, in whole seconds.
	Time time.Duration
	// Starting is told of each run and of the share of the plan that is done.
	Starting func(done float64, what string)
}

// A contender is one way to do a row's work.
type contender struct {
	name string
	run  func(ctx context.Context, seed uint64) (Sample, error)
}

// A job is a row that is ready to be measured.
type job struct {
	Work
	peers []contender
	ours  func(ctx context.Context, s Setup, seed uint64) (Sample, error)
}

// A workshop is what rows share while a plan is carried out.
type workshop struct {
	*Plan
	dir   string // for binaries and data
	gpref func() (string, error)
	row   int // the index of the row under way
}

// Run carries out a plan, and reports each row as soon as it is measured.
func Run(ctx context.Context, p *Plan, report func(Result) error) (err error) {
	w := &workshop{Plan: p}
	if w.dir, err = os.MkdirTemp("", "pounce-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(w.dir)) }()
	w.gpref = buildBaselineOnce(ctx, w.dir)
	for ; w.row < len(p.Rows); w.row++ {
		row := p.Rows[w.row]
		result, err := w.measure(ctx, row)
		if err != nil {
			return fmt.Errorf("%s: %w", row.Label(), err)
		}
		if err := report(result); err != nil {
			return err
		}
	}
	return nil
}

// announce tells of a run, and of the share of the row that is done.
func (w *workshop) announce(share float64, format string, args ...any) {
	if w.Starting != nil {
		w.Starting((float64(w.row)+share)/float64(len(w.Rows)), w.Rows[w.row].Label()+": "+fmt.Sprintf(format, args...))
	}
}

func (w *workshop) measure(ctx context.Context, row Row) (Result, error) {
	j, err := row.prepare(ctx, w, row)
	if err != nil {
		return Result{}, err
	}
	contenders := j.peers
	for _, s := range row.Setups {
		contenders = append(contenders, contender{s.String(), func(ctx context.Context, seed uint64) (Sample, error) { return j.ours(ctx, s, seed) }})
	}
	entries := make([]Entry, len(contenders))
	for repeat := range w.Repeats {
		seed := w.Seed + uint64(repeat)
		for turn := range contenders {
			// Each repeat begins with another contender.
			i := (turn + repeat) % len(contenders)
			entry := &entries[i]
			if entry.Name, entry.IsPeer = contenders[i].name, i < len(j.peers); entry.Failure != "" {
				continue
			}
			w.announce(float64(repeat*len(contenders)+turn)/float64(w.Repeats*len(contenders)), "%s, seed %d", entry.Name, seed)
			sample, err := contenders[i].run(ctx, seed)
			if sample.Seed = seed; ctx.Err() != nil {
				return Result{}, ctx.Err()
			}
			if entry.Samples = append(entry.Samples, sample); err != nil {
				entry.Samples, entry.Failure = nil, err.Error()
			}
		}
	}
	return summarise(row.Label(), j.Work, entries), nil
}
