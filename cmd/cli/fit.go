package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/domains/regression/fit"
	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/domains/regression/table"
)

func init() {
	register(fitCommand)
	resumers["fit"] = func(ctx context.Context, s *session) error {
		args, err := argumentsOf[fitArguments](s.manifest)
		if err != nil {
			return err
		}
		if isPipe(args.File) || isPipe(args.Test) {
			return fmt.Errorf("%s read its rows from standard input or a pipe, and so cannot be resumed; save them to a file and fit that", s.folder.Dir)
		}
		return args.search(ctx, s)
	}
}

// modelFile holds the chosen formula in the folder of a fit.
const modelFile = "model.json"

// fitArguments is what a fit needs besides the engine's settings.
type fitArguments struct {
	File       string   `json:"file"`
	Test       string   `json:"test,omitempty"`
	Target     string   `json:"target"`
	Ignore     []string `json:"ignore,omitempty"`
	Decimal    string   `json:"decimal,omitempty"`
	Functions  []string `json:"functions"`
	MaxSize    int      `json:"max_size"`
	Tune       bool     `json:"tune"`
	AllowPoles bool     `json:"allow_poles"`
	Validation float64  `json:"validation"`
	SearchRows int      `json:"search_rows"`
	Starts     []string `json:"starts,omitempty"`
}

func fitCommand(a *app) *cobra.Command {
	var (
		flags            runFlags
		args             fitArguments
		score, selection string
	)
	cmd := &cobra.Command{
		Use:   "fit FILE",
		Short: "Find a formula for a column of a data file",
		Example: `  pounce fit cars.csv --target mpg
  pounce fit train.csv --target y --test test.csv --time 30s --functions add,sub,mul,div,exp
  pounce fit ./myfunctions cars.csv --target mpg
  pounce fit pendulum.csv --target period --score '2*pi*sqrt(length/g)'`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, files []string) error {
			if args.File = files[0]; cmd.Flags().Changed("score") {
				return args.score(score, flags.json)
			}
			if selection != "" {
				flags.sets = append(flags.sets, "selection="+selection)
			}
			if selection != "" && !strings.EqualFold(selection, "tournament") {
				flags.sets = append([]string{"steady-state=false"}, flags.sets...)
			}
			// The run's folder stores the arguments, so check them before it is made.
			if _, err := args.options(); err != nil {
				return usage(err)
			}
			saved, err := args.withAbsolutePaths()
			if err != nil {
				return err
			}
			return inSession(a, &flags, "fit", saved, func(s *session) error { return args.search(cmd.Context(), s) })
		},
	}
	flags.add(cmd)
	defaults, f := fit.Defaults(), cmd.Flags()
	f.StringVar(&args.Target, "target", "", "the `column` to explain, by name or number (default the last)")
	f.StringVar(&args.Test, "test", "", "also report the accuracy on this `file`, which influences nothing")
	f.StringSliceVar(&args.Ignore, "ignore", nil, "`columns` not to use, by name or number")
	addDecimalFlag(cmd, &args.Decimal)
	f.StringSliceVar(&args.Functions, "functions", functionNames(defaults.Functions), "`names` from "+strings.Join(functionNames(formula.Funcs()), ","))
	f.IntVar(&args.MaxSize, "max-size", defaults.MaxSize, "the greatest `number` of functions, variables and constants in a formula")
	f.BoolVar(&args.Tune, "tune", defaults.Tune, "fit constants by their derivatives; --tune=false leaves them to mutation")
	f.BoolVar(&args.AllowPoles, "allow-poles", false, "admit formulas that may be undefined within the ranges of the columns")
	f.Float64Var(&args.Validation, "validation", defaults.Validation, "the `share` of rows kept from the search, to choose the model by")
	f.IntVar(&args.SearchRows, "search-rows", 0, "the greatest `number` of rows that the search sees (default a sample; all with --tune=false)")
	f.StringArrayVar(&args.Starts, "start", nil, "put a `formula` in the first generation")
	f.StringVar(&score, "score", "", "print the accuracy of a `formula` as it stands, and do not search")
	f.StringVar(&selection, "selection", "", "how parents are picked: `nsga2|lexicase|tournament` (default nsga2; tournament with --tune=false)")
	cmd.MarkFlagsMutuallyExclusive("score", "start")
	cmd.MarkFlagsMutuallyExclusive("score", "out")
	a.acceptFunctions(cmd)
	return cmd
}

func functionNames(functions []formula.Func) (names []string) {
	for _, fn := range functions {
		names = append(names, fn.String())
	}
	return names
}

// isPipe reports whether a path gave rows that cannot be read again.
func isPipe(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || path == "/dev/stdin" || strings.HasPrefix(path, "/dev/fd/") || err == nil && !info.Mode().IsRegular()
}

// withAbsolutePaths lets a run be resumed from any folder.
func (a fitArguments) withAbsolutePaths() (_ fitArguments, err error) {
	for _, path := range []*string{&a.File, &a.Test} {
		if *path != "" && *path != "-" && err == nil {
			*path, err = filepath.Abs(*path)
		}
	}
	return a, err
}

func (a *fitArguments) options() (fit.Options, error) {
	o := fit.Options{MaxSize: a.MaxSize, Tune: a.Tune, AllowPoles: a.AllowPoles, Validation: a.Validation, SearchRows: a.SearchRows}
	for _, name := range a.Functions {
		fn, err := formula.FuncNamed(strings.ToLower(strings.TrimSpace(name)))
		if err != nil {
			return o, err
		}
		o.Functions = append(o.Functions, fn)
	}
	return o, o.Check()
}

// fitData is the rows of a fit. The test has none if no file was given.
type fitData struct {
	train, test *table.Table
	names       []string
}

func (a *fitArguments) load() (d fitData, err error) {
	if a.File == "-" && a.Test == "-" {
		return d, usage(errors.New("standard input cannot be both the data and the test"))
	}
	options, err := tableOptions(a.Decimal, a.Ignore)
	if err != nil {
		return d, err
	}
	if d.train, err = loadTable(a.File, a.Target, options); err != nil {
		return d, err
	}
	if d.names = d.train.Schema.Names(); a.Test != "" {
		d.test, err = loadTableLike(a.Test, d.train.Schema, options)
	}
	return d, err
}

func (d fitData) parse(flag, text string) (*formula.Expr, error) {
	e, err := formula.Parse(text, d.names)
	if err != nil {
		return nil, usage(fmt.Errorf("--%s %q: %w", flag, text, err))
	}
	return e, nil
}

func (a *fitArguments) search(ctx context.Context, s *session) error {
	options, err := a.options()
	if err != nil {
		return usage(err)
	}
	data, err := a.load()
	if err != nil {
		return err
	}
	for _, text := range a.Starts {
		start, err := data.parse("start", text)
		if err != nil {
			return err
		}
		options.Starts = append(options.Starts, start)
	}
	search, err := fit.NewSearch(fit.DataOf(data.train), options)
	if err != nil {
		return err
	}
	for _, text := range search.Notices {
		notice("%s", text)
	}
	if err := s.configure(search.Experiment); err != nil {
		return err
	}
	run, err := s.evolve(ctx, search.Experiment, search.Begin()...)
	if err != nil {
		return err
	}
	result, err := search.Finish(run)
	if err != nil {
		return err
	}
	model, err := fit.Model{Formula: result.Chosen.Formula, Schema: data.train.Schema}.Marshal()
	if err != nil {
		return err
	}
	s.save(modelFile, model)
	return s.report(data.describeSearch(search, result))
}
