package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/bench"
	"github.com/pounce-gp/pounce/bytecode/spelling"
	"github.com/pounce-gp/pounce/engine"
)

func init() { register(benchCommand) }

type benchFlags struct {
	plan             bench.Plan
	backends, caches []string
	// forced means that the back ends were named, so each must serve.
	forced, json bool
}

func benchCommand(a *app) *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench [ROW...]",
		Short: "Measure whole runs on each back end, beside the C baseline gpref",
		Long: `Measure whole runs on each back end, beside the C baseline gpref.

A row is an experiment's name, or the start of several: pursuit selects them all.
With none, a default set takes about a minute.`,
		Example: `  pounce bench
  pounce bench pursuit-4a --generations 50 --repeats 5 --backend jit --cache auto,off`,
		RunE: func(cmd *cobra.Command, names []string) error {
			f.forced = cmd.Flags().Changed("backend")
			return a.bench(cmd.Context(), names, &f)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.backends, "backend", []string{"vm", "jit"}, "a `list` from auto, vm, jit and plugin")
	flags.StringSliceVar(&f.caches, "cache", []string{"auto"}, "a `list` from auto, on and off")
	flags.IntVar(&f.plan.Repeats, "repeats", 3, "the `number` of runs of each contender, each with the next seed")
	flags.Uint64Var(&f.plan.Seed, "seed", 1, "the `number` of the first seed")
	flags.IntVar(&f.plan.Generations, "generations", 0, "the `number` of generations (default each row's own)")
	flags.IntVar(&f.plan.Population, "population", 0, "the `number` of individuals (default each row's own)")
	flags.StringVar(&f.plan.Operon, "operon", "", "the `path` of operon_gp, to run beside the friedman rows")
	flags.BoolVar(&f.json, "json", false, "print a JSON object for each row")
	return cmd
}

func (a *app) bench(ctx context.Context, names []string, f *benchFlags) (err error) {
	a.windsDown.Store(true)
	if f.plan.Rows, err = chooseRows(bench.Rows(a.experiments), names); err != nil {
		return usage(err)
	}
	if err := f.check(); err != nil {
		return usage(err)
	}
	if f.plan.Pounce, err = os.Executable(); err != nil {
		return err
	}
	if !f.json {
		fmt.Printf("Individuals per CPU second with one worker: the median and range of %s.\n", counted(int64(f.plan.Repeats), "seed"))
	}
	line := newStatusLine()
	defer line.clear()
	f.plan.Starting = line.show
	return bench.Run(ctx, &f.plan, func(r bench.Result) error {
		line.clear()
		for _, e := range r.Contenders {
			backend, _, _ := strings.Cut(e.Name, ",")
			if e.Failure != "" && (r.Against == "" || f.forced && slices.Contains(f.plan.Backends, engine.Backend(backend))) {
				return fmt.Errorf("%s on %s: %s", r.Row, e.Name, e.Failure)
			}
		}
		if f.json {
			return json.NewEncoder(os.Stdout).Encode(r)
		}
		return printRow(r)
	})
}

// check completes the plan from the flags.
func (f *benchFlags) check() error {
	if f.plan.Repeats < 1 || len(f.backends) == 0 || len(f.caches) == 0 {
		return errors.New("there must be at least one repeat, back end and cache setting")
	}
	if f.plan.Generations < 0 || f.plan.Population < 0 {
		return errors.New("the generations and the population cannot be negative")
	}
	var e engine.Experiment
	for _, backend := range f.backends {
		if err := e.Set("backend", backend); err != nil {
			return err
		}
		f.plan.Backends = append(f.plan.Backends, e.Settings.Backend)
	}
	for _, cache := range f.caches {
		if err := e.Set("cache", cache); err != nil {
			return err
		}
		f.plan.Caches = append(f.plan.Caches, e.Settings.Cache)
	}
	return nil
}

func chooseRows(all []bench.Row, names []string) ([]bench.Row, error) {
	if len(names) == 0 {
		return slices.DeleteFunc(all, func(r bench.Row) bool { return !r.Default }), nil
	}
	var chosen []bench.Row
	for _, name := range names {
		before, known := len(chosen), []string{}
		for _, row := range all {
			if known = append(known, row.Name); strings.HasPrefix(strings.ToLower(row.Name)+"-", strings.ToLower(name)+"-") {
				chosen = append(chosen, row)
			}
		}
		if len(chosen) == before {
			return nil, spelling.Unknown("row", name, known)
		}
	}
	return chosen, nil
}

func printRow(r bench.Result) error {
	const columns = "%-28s %8s  %-17s %5s %8s  %s"
	var s summary
	s.line("\n"+columns, r.Row, "ind/s", "range", "size", "ratio", "range")
	for _, e := range r.Contenders {
		if e.Failure != "" {
			s.line("  %s did not run: %s", e.Name, e.Failure)
			continue
		}
		ratio, ratios := "1", ""
		if e.Name != r.Against {
			ratio, ratios = fmt.Sprintf("%.2f", e.Ratio.Median), fmt.Sprintf("%.2f to %.2f", e.Ratio.Least, e.Ratio.Most)
		}
		line := fmt.Sprintf(columns, "  "+e.Name, brief(e.Rate.Median), brief(e.Rate.Least)+" to "+brief(e.Rate.Most), fmt.Sprintf("%.0f", e.MeanSize), ratio, ratios)
		s.line("%s", strings.TrimRight(line, " "))
	}
	if r.Table != nil {
		printWork(&s, r)
	}
	_, err := os.Stdout.WriteString(s.String())
	return err
}

func printWork(s *summary, r bench.Result) {
	const giga = 1e9
	s.line("%-28s %8s %9s %8s  against %s's recorded %g", "  GGPops/s", "nominal", "computed", "error", r.Recorded, r.RecordedGPops/giga)
	for _, e := range r.Contenders {
		if e.Work != nil {
			s.line("%-28s %8.2f %9.2f %8.3f  %.2f", "    "+e.Name, e.Nominal/giga, e.Computed/giga, e.Error, e.Nominal/r.RecordedGPops)
		}
	}
}
