package bench

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/pounce-gp/pounce/bytecode/spelling"
	"github.com/pounce-gp/pounce/engine"
)

// A Row is one piece of work, which Pounce and its peers each do. Get one from [Find] or [Suite].
type Row struct {
	Name   string
	Setups []Setup
	// These are 0 for the row's own. Cases serves eval rows.
	Generations, Population, Cases int

	experiment *engine.Experiment // nil for a fit
	prepare    func(context.Context, *workshop, Row) (job, error)
}

// The names of rows that are not plain runs begin with these.
const evalPrefix, fitPrefix = "eval-", "fit-"

// IsEval reports whether the row scores a population that exists already.
func (r Row) IsEval() bool { return r.experiment != nil && r.Name != r.experiment.Name }

// IsFit reports whether the row is a race with Operon, whose size cannot be changed.
func (r Row) IsFit() bool { return r.experiment == nil }

// Label tells a row from the same at other sizes, as Go's benchmarks do.
func (r Row) Label() string {
	label := r.Name
	if r.Population > 0 {
		label += fmt.Sprint("/population=", r.Population)
	}
	if r.Cases > 0 {
		label += fmt.Sprint("/cases=", r.Cases)
	}
	return label
}

// Find returns the rows that a name selects, on the vm and the jit: one, or all whose names
// begin with it and a hyphen. Data is as in [Plan].
func Find(experiments []*engine.Experiment, name, data string) ([]Row, error) {
	known, err := rowNames(experiments, data)
	if err != nil {
		return nil, err
	}
	var rows []Row
	for _, candidate := range known {
		if !strings.HasPrefix(strings.ToLower(candidate)+"-", strings.ToLower(name)+"-") {
			continue
		}
		row, err := newRow(experiments, candidate)
		if err != nil {
			continue // it belongs to a built-in domain that this binary lacks
		}
		if strings.EqualFold(candidate, name) {
			return []Row{row}, nil
		}
		rows = append(rows, row)
	}
	if len(rows) > 0 {
		return rows, nil
	}
	if row, err := newRow(experiments, name); err == nil && row.experiment != nil {
		return []Row{row}, nil
	}
	return nil, spelling.Unknown("row", name, known)
}

// rowNames lists the rows that the start of a name can select.
func rowNames(experiments []*engine.Experiment, data string) (names []string, _ error) {
	for _, rows := range []int{100, 1000, 10_000, 100_000} {
		names = append(names, fmt.Sprint("friedman-", rows), fmt.Sprint("friedman-", rows, "-nine"))
	}
	for _, e := range experiments {
		if !slices.Contains(names, e.Name) {
			names = append(names, e.Name)
		}
	}
	for _, name := range []string{"pursuit-4a", "pursuit-1b", "serengeti-restricted-named", "serengeti-clones-deictic", "rendezvous-5"} {
		names = append(names, evalPrefix+name)
	}
	if data == "" {
		return append(names, fitPrefix+drawnData), nil
	}
	files, err := os.ReadDir(data)
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), trainSuffix); ok {
			names = append(names, fitPrefix+name)
		}
	}
	return names, err
}

func newRow(experiments []*engine.Experiment, name string) (row Row, err error) {
	row = Row{Name: name, Setups: []Setup{plain(engine.VM), plain(engine.JIT)}}
	if row.experiment, err = engine.Find(experiments, name); err == nil {
		row.Name, row.prepare = row.experiment.Name, prepareRun
	} else if rest, ok := strings.CutPrefix(strings.ToLower(name), evalPrefix); ok {
		if row.experiment, err = engine.Find(experiments, rest); err == nil {
			row.Name, row.prepare = evalPrefix+row.experiment.Name, prepareEval
		}
	} else if strings.HasPrefix(name, fitPrefix) {
		row.prepare, err = prepareFit, nil
	}
	return row, err
}

// Suite returns rows that take about a minute at three repeats. Between them they have
// every built-in domain, back end and kind of setup, few cases and many, and small and
// large populations. Each has a setup that serves without the jit.
func Suite(experiments []*engine.Experiment) ([]Row, error) {
	vm, jit, auto := plain(engine.VM), plain(engine.JIT), plain(engine.Auto)
	uncached, parallel, library := auto, auto, auto
	uncached.Cache, parallel.Workers, library.Library = engine.CacheOff, 0, true
	both, variants := []Setup{vm, jit}, []Setup{vm, jit, uncached, parallel, library}
	rows := []Row{
		{Name: "pursuit-4a", Generations: 5, Setups: variants},
		{Name: "serengeti-restricted-named", Setups: both},
		{Name: "rendezvous-5", Setups: variants},
		{Name: "eval-rendezvous-5", Cases: 10, Setups: both},
		{Name: "eval-rendezvous-5", Cases: evalCases, Setups: []Setup{vm, jit, plain(engine.Plugin)}},
		{Name: "ant", Generations: 20, Setups: []Setup{vm, auto}},
		{Name: "cart-pole", Generations: 3, Setups: both},
		{Name: "painted-desert", Generations: 3, Setups: []Setup{auto}},
		{Name: "evasion", Generations: 10, Setups: both},
		{Name: "multiplexer-11", Setups: both},
		{Name: "multiplexer-11", Population: 100, Setups: []Setup{auto, library}},
		{Name: "multiplexer-11", Population: 100_000, Generations: 5, Setups: []Setup{auto, parallel}},
		{Name: "friedman-100", Setups: both},
		{Name: "friedman-10000-nine", Setups: variants[1:]},
	}
	for i := range rows {
		found, err := newRow(experiments, rows[i].Name)
		if err != nil {
			return nil, err
		}
		rows[i].experiment, rows[i].prepare = found.experiment, found.prepare
	}
	return rows, nil
}
