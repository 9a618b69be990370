package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/plugins"
	"github.com/pounce-gp/pounce/engine"
)

func init() { register(evalCommand) }

type evalFlags struct {
	settingFlags
	cases         string
	count         int
	seed          uint64
	perCase, json bool
}

func evalCommand(a *app) *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval EXPERIMENT PROGRAMS",
		Short: "Score the programs in a file, one a line",
		Long: `Score the programs in a file, one a line; - is standard input.

A terminal gets a table. A pipe or a file gets a JSON object for each program.`,
		Example: `  pounce eval pursuit-4a team.txt --count 10000
  pounce eval pursuit-4a team.txt --cases cases.txt --per-case --json`,
		Args: arguments(2, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			// gpref writes --per-case 1.
			if len(args) == 3 && f.perCase && (args[2] == "0" || args[2] == "1") {
				f.perCase, args = args[2] == "1", args[:2]
			}
			if err := arguments(2, 2)(cmd, args); err != nil {
				return usage(err)
			}
			return a.eval(cmd.Context(), args[0], args[1], &f)
		},
	}
	f.add(cmd, "workers", "backend", "cache")
	f.flags.StringVar(&f.cases, "cases", "", "score on the cases in a `file`, one a line")
	f.flags.IntVar(&f.count, "count", 0, "score on this `number` of drawn cases (default the experiment's test cases)")
	f.flags.Uint64Var(&f.seed, "seed", engine.TestingSeed, "the `number` that the cases are drawn from")
	f.flags.BoolVar(&f.perCase, "per-case", false, "give the score on each case too")
	f.flags.BoolVar(&f.json, "json", false, "print JSON on a terminal too")
	cmd.MarkFlagsMutuallyExclusive("cases", "count")
	return cmd
}

// mostPerCase keeps the scores of --per-case under 2.5 GB.
const mostPerCase = 100_000_000

func (a *app) eval(ctx context.Context, name, path string, f *evalFlags) error {
	e, err := a.experiment(name)
	if err != nil {
		return err
	}
	if err := f.apply(e); err != nil {
		return err
	}
	if path == "-" && f.cases == "-" {
		return usage(errors.New("the programs and the cases cannot both come from standard input"))
	}
	programs, err := readText(path, e.ReadPrograms)
	if err != nil {
		return err
	}
	cases, err := f.chooseCases(e)
	if err != nil {
		return err
	}
	if f.perCase && len(programs) > mostPerCase/max(1, cases.Len()) {
		return usage(fmt.Errorf("%d programs on %d cases exceed the %d scores that --per-case can hold", len(programs), cases.Len(), mostPerCase))
	}
	scored, err := engine.Evaluate(ctx, e, programs, cases, f.perCase, engine.Plugins(plugins.New()))
	if err != nil {
		return err
	}
	noticeBackend(scored.Usage)
	grammar, err := e.Grammar()
	if err != nil {
		return err
	}
	sheet := scoreSheet{scored, &e.Measures, grammar, programs}
	if f.json || !isTerminal(os.Stdout) {
		return sheet.printJSON()
	}
	return sheet.printTable(cases.Len())
}

func (f *evalFlags) chooseCases(e *engine.Experiment) (engine.Cases, error) {
	counted := f.flags.Changed("count")
	switch {
	case f.cases != "":
		return readText(f.cases, e.ReadCases)
	case counted && (f.count < 1 || f.count > engine.MaxCases):
		return nil, usage(fmt.Errorf("--count must be from 1 to %d, not %d", engine.MaxCases, f.count))
	case !counted && !f.flags.Changed("seed"):
		if given := cmp.Or(e.TestCases(), e.TrainingCases); given != nil {
			return given, nil
		}
	}
	return e.DrawCases(cmp.Or(f.count, e.Settings.Testing, e.Settings.Training, e.Settings.Sample), f.seed), nil
}

// A scoreSheet is an evaluation with what is needed to print it.
type scoreSheet struct {
	*engine.Evaluation
	measures *engine.Measures
	grammar  *bytecode.Grammar
	programs []bytecode.Program
}

// These are the precisions of gpref eval, so that the two outputs can be compared as text.
const meanDigits, caseDigits = 10, 17

func (s scoreSheet) printJSON() error {
	out := bufio.NewWriter(os.Stdout)
	for i, score := range s.Scores {
		o := object{digits: meanDigits}
		o.integer("size", int64(s.grammar.Size(s.programs[i]...)))
		o.score("", s.measures, score)
		if s.PerCase != nil {
			o.raw("cases", casesJSON(s.PerCase[i]))
		}
		fmt.Fprintf(out, "%s\n", o.bytes())
	}
	return out.Flush()
}

func casesJSON(scores []engine.Score) []byte {
	list := []byte{'['}
	for i, s := range scores {
		if i > 0 {
			list = append(list, ',')
		}
		list = appendNumber(append(list, '['), s.Fitness, caseDigits)
		list = appendNumber(append(list, ','), s.Extra, caseDigits)
		list = append(strconv.AppendInt(append(list, ','), int64(s.Hits), 10), ']')
	}
	return append(list, ']')
}

func (s scoreSheet) printTable(cases int) error {
	table := newTable()
	row := func(label, size, fitness, extra, hits string) {
		fmt.Fprintf(table, "%s\t%s\t%s", label, size, fitness)
		if s.measures.Extra != "" {
			fmt.Fprintf(table, "\t%s", extra)
		}
		if s.measures.Hits != "" {
			fmt.Fprintf(table, "\t%s", hits)
		}
		fmt.Fprintln(table)
	}
	short := func(x float64) string { return fmt.Sprintf("%.6g", x) }
	row("program", "size", s.measures.FitnessName(), s.measures.Extra, s.measures.Hits)
	for i, score := range s.Scores {
		row(strconv.Itoa(i+1), strconv.Itoa(s.grammar.Size(s.programs[i]...)), short(score.Fitness), short(score.Extra), fmt.Sprintf("%d of %d", score.Hits, cases))
		for k := 0; s.PerCase != nil && k < cases; k++ {
			one := s.PerCase[i][k]
			row(fmt.Sprintf("  case %d", k+1), "", short(one.Fitness), short(one.Extra), strconv.Itoa(one.Hits))
		}
	}
	return table.Flush()
}
