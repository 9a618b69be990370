package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pounce-gp/pounce/bench"
	"github.com/pounce-gp/pounce/engine"
)

func init() { register(benchCommand) }

type benchFlags struct {
	flags                           *pflag.FlagSet
	plan                            bench.Plan
	backends, caches, workers, ways []string
	populations, cases              []int
	generations                     int
	json, benchstat                 bool
	chart                           string
	from                            []string
}

func benchCommand(a *app) *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench [ROW...]",
		Short: "Measure whole runs on each back end, beside gpref, Operon and lil-gp",
		Long: `Measure whole runs on each back end, beside gpref, Operon and lil-gp.

A row is an experiment, eval-EXPERIMENT to score a population, or fit-NAME to race
Operon on a data set. The start of a name, such as pursuit or eval, selects several.
With none, a default suite takes about a minute.`,
		Example: `  pounce bench
  pounce bench pursuit-4a --generations 50 --repeats 5 --backend jit --cache auto,off
  pounce bench eval-rendezvous-5 --cases 10,2000 --workers 1,all --via cli,library
  pounce bench --from saved.json --chart speed.svg`,
		RunE: func(cmd *cobra.Command, names []string) error { return a.bench(cmd.Context(), names, &f) },
	}
	flags := cmd.Flags()
	f.flags = flags
	flags.StringSliceVar(&f.backends, "backend", []string{"vm", "jit"}, "a `list` from auto, vm, jit and plugin")
	flags.StringSliceVar(&f.caches, "cache", []string{"auto"}, "a `list` from auto, on and off")
	flags.StringSliceVar(&f.workers, "workers", []string{"1"}, "a `list` of numbers of workers; all is one for each core")
	flags.StringSliceVar(&f.ways, "via", []string{"cli"}, "a `list` from cli and library")
	flags.IntSliceVar(&f.populations, "population", nil, "a `list` of numbers of individuals (default each row's own)")
	flags.IntSliceVar(&f.cases, "cases", nil, "a `list` of numbers of cases for eval rows (default 2000)")
	flags.IntVar(&f.generations, "generations", 0, "the `number` of generations (default each row's own)")
	flags.IntVar(&f.plan.Repeats, "repeats", 3, "the `number` of runs of each contender, each with the next seed")
	flags.Uint64Var(&f.plan.Seed, "seed", 1, "the `number` of the first seed")
	flags.StringVar(&f.plan.Programs, "programs", "", "the `path` of the programs for eval rows: a file, or a folder of EXPERIMENT-population.txt (default evolved)")
	flags.StringVar(&f.plan.Data, "data", "", "a `folder` with NAME.train.csv and NAME.test.csv for each row fit-NAME")
	flags.DurationVar(&f.plan.Time, "time", 5*time.Second, "the `duration` in which Operon sets the target of a fit row")
	flags.StringVar(&f.plan.Operon, "operon", "", "the `path` of operon_gp, for the friedman and fit rows")
	flags.StringVar(&f.plan.LilGP, "lilgp", "", "the `folder` of lil-gp's ant, multiplexer and santafe.trl")
	flags.BoolVar(&f.json, "json", false, "print a JSON object for each row")
	flags.BoolVar(&f.benchstat, "benchstat", false, "print a line for each run, as Go's benchmarks do")
	flags.StringVar(&f.chart, "chart", "", "also draw the ratios to the peers in a `file` such as speed.svg")
	flags.StringArrayVar(&f.from, "from", nil, "measure nothing, and show a `file` that --json wrote")
	cmd.MarkFlagsMutuallyExclusive("json", "benchstat")
	return cmd
}

func (a *app) bench(ctx context.Context, names []string, f *benchFlags) (err error) {
	if formats := []string{".svg", ".png", ".pdf"}; f.chart != "" && !slices.Contains(formats, strings.ToLower(filepath.Ext(f.chart))) {
		return usage(fmt.Errorf("--chart takes a file that ends in one of %s", strings.Join(formats, ", ")))
	}
	var results []bench.Result
	show := func(r bench.Result) error {
		results = append(results, r)
		switch {
		case f.json:
			return json.NewEncoder(os.Stdout).Encode(r)
		case f.benchstat:
			_, err := os.Stdout.WriteString(r.Benchstat())
			return err
		}
		return printRow(r, len(results) == 1)
	}
	if len(f.from) > 0 {
		err = f.recall(names, show)
	} else {
		err = a.measure(ctx, names, f, show)
	}
	if err != nil || f.chart == "" {
		return err
	}
	return bench.SaveChart(f.chart, results)
}

func (f *benchFlags) recall(names []string, show func(bench.Result) error) error {
	if len(names) > 0 {
		return usage(errors.New("--from shows all the rows of its files, and takes no others"))
	}
	for _, path := range f.from {
		saved, err := readText(path, bench.ReadResults)
		for i := 0; i < len(saved) && err == nil; i++ {
			err = show(saved[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *app) measure(ctx context.Context, names []string, f *benchFlags, show func(bench.Result) error) (err error) {
	a.windsDown.Store(true)
	if f.plan.Rows, err = f.rows(a.experiments, names); err != nil {
		return usage(err)
	}
	if f.plan.Pounce, err = os.Executable(); err != nil {
		return err
	}
	line := newStatusLine()
	defer line.clear()
	f.plan.Starting = line.show
	return bench.Run(ctx, &f.plan, func(r bench.Result) error {
		line.clear()
		for _, e := range r.Contenders {
			// Whatever was named must serve.
			named := !e.IsPeer && f.flags.Changed("backend") || e.IsPeer && e.Name != "gpref"
			if e.Failure != "" && (named || r.Against == "") {
				return fmt.Errorf("%s on %s: %s", r.Row, e.Name, e.Failure)
			}
		}
		return show(r)
	})
}

// rows returns the named rows or the suite, at every size and with every setup that the flags list.
func (f *benchFlags) rows(experiments []*engine.Experiment, names []string) (sized []bench.Row, _ error) {
	setups, err := f.setups()
	if err = errors.Join(err, f.check()); err != nil {
		return nil, err
	}
	rows, err := f.find(experiments, names)
	if err != nil {
		return nil, err
	}
	if len(f.cases) > 0 && !slices.ContainsFunc(rows, bench.Row.IsEval) {
		return nil, errors.New("--cases serves eval rows, such as eval-rendezvous-5, and none was named")
	}
	for _, row := range rows {
		if slices.ContainsFunc([]string{"backend", "cache", "workers", "via"}, f.flags.Changed) {
			row.Setups = setups
		}
		if f.generations > 0 {
			row.Generations = f.generations
		}
		populations, cases := f.populations, f.cases
		if len(populations) == 0 || row.IsFit() || row.IsEval() && f.plan.Programs != "" {
			populations = []int{row.Population}
		}
		if len(cases) == 0 || !row.IsEval() {
			cases = []int{row.Cases}
		}
		for _, row.Population = range populations {
			for _, row.Cases = range cases {
				if !slices.ContainsFunc(sized, func(r bench.Row) bool { return r.Label() == row.Label() }) {
					sized = append(sized, row)
				}
			}
		}
	}
	return sized, nil
}

func (f *benchFlags) find(experiments []*engine.Experiment, names []string) (rows []bench.Row, _ error) {
	if len(names) == 0 {
		return bench.Suite(experiments)
	}
	for _, name := range names {
		found, err := bench.Find(experiments, name, f.plan.Data)
		if err != nil {
			return nil, err
		}
		rows = append(rows, found...)
	}
	if f.plan.Operon == "" && slices.ContainsFunc(rows, bench.Row.IsFit) {
		return nil, errors.New("the target of a fit row is set by Operon; give --operon")
	}
	return rows, nil
}

func (f *benchFlags) check() error {
	switch sizes := slices.Concat(f.populations, f.cases, []int{f.plan.Repeats}); {
	case slices.Min(sizes) < 1 || f.generations < 0:
		return errors.New("the repeats, generations, populations and cases must each be 1 at least")
	case slices.Max(append([]int{0}, f.cases...)) > engine.MaxCases:
		return fmt.Errorf("there can be at most %d cases", engine.MaxCases)
	case f.plan.Time < time.Second || f.plan.Time%time.Second != 0:
		return fmt.Errorf("--time must be whole seconds, as Operon's is, not %v", f.plan.Time)
	}
	return nil
}

// setups returns every combination of the lists.
func (f *benchFlags) setups() (setups []bench.Setup, _ error) {
	var e engine.Experiment
	for _, backend := range f.backends {
		for _, cache := range f.caches {
			for _, workers := range f.workers {
				if strings.EqualFold(workers, "all") {
					workers = "0"
				}
				if err := errors.Join(e.Set("backend", backend), e.Set("cache", cache), e.Set("workers", workers)); err != nil {
					return nil, err
				}
				for _, way := range f.ways {
					if way != "cli" && way != "library" {
						return nil, fmt.Errorf("--via takes cli and library, not %q", way)
					}
					setups = append(setups, bench.Setup{Backend: e.Settings.Backend, Cache: e.Settings.Cache, Workers: e.Settings.Workers, Library: way == "library"})
				}
			}
		}
	}
	if len(setups) == 0 {
		return nil, errors.New("--backend, --cache, --workers and --via cannot be empty")
	}
	return setups, nil
}
