package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/domains/studies"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/study"
)

func init() { register(reproduceCommand) }

const mostRuns = 100_000

type reproduceFlags struct {
	plan                       study.Plan
	set                        []string
	out                        string
	all, quick, json, markdown bool
}

func reproduceCommand(a *app) *cobra.Command {
	var f reproduceFlags
	cmd := &cobra.Command{
		Use:   "reproduce STUDY [TABLE...]",
		Short: "Rerun a paper's tables beside the published figures, and test its conclusions",
		Long: `Rerun a paper's tables beside the published figures, and test its conclusions.

Each run is saved as it ends, so the same command goes on after an interruption.
These are the studies and their tables; one in brackets runs only if asked for.
`,
		Example: "  pounce reproduce serengeti\n  pounce reproduce pursuit --all --quick",
		Args:    arguments(1, math.MaxInt),
	}
	for _, s := range studies.All() {
		cmd.Long += fmt.Sprintf("\n  %-14s", s.Name)
		for _, t := range s.Tables {
			if t.Optional {
				t.Name = "[" + t.Name + "]"
			}
			cmd.Long += " " + t.Name
		}
	}
	flags, settings := cmd.Flags(), []string{"seed", "population", "generations", "backend"}
	for _, name := range settings {
		flags.String(name, "", shorthands[name])
	}
	flags.StringArrayVar(&f.set, "set", nil, "change a setting in every row, as `KEY=VALUE`")
	flags.IntVar(&f.plan.Runs, "runs", 0, "the `number` of runs of each row, each with the next seed (default the paper's)")
	flags.IntVar(&f.plan.Workers, "workers", 0, "the `number` of runs at once (default one for each core)")
	flags.StringVar(&f.out, "out", "", "the `folder` for the results (default runs/study-STUDY)")
	flags.BoolVar(&f.all, "all", false, "run every table")
	flags.BoolVar(&f.quick, "quick", false, "do a few small runs")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	flags.BoolVar(&f.markdown, "markdown", false, "print Markdown")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, name := range settings {
			if flag := flags.Lookup(name); flag.Changed {
				f.set = append(f.set, name+"="+flag.Value.String())
			}
		}
		if flags.Changed("runs") && (f.plan.Runs < 1 || f.plan.Runs > mostRuns) {
			return usage(fmt.Errorf("--runs must be from 1 to %d, not %d", mostRuns, f.plan.Runs))
		}
		s, err := studies.Find(args[0])
		if err == nil {
			err = f.complete(s, args[1:])
		}
		if err != nil {
			return usage(err)
		}
		a.windsDown.Store(true)
		return f.reproduce(cmd.Context(), s)
	}
	return cmd
}

// complete fills in the plan, the settings and the folder, and checks them before anything is written.
func (f *reproduceFlags) complete(s *study.Study, tables []string) (err error) {
	if err := new(engine.Experiment).Set("workers", strconv.Itoa(f.plan.Workers)); err != nil {
		return err
	}
	if f.plan.Tables, err = s.Choose(tables); err != nil {
		return err
	}
	if f.all {
		f.plan.Tables = s.Tables
	}
	if f.quick {
		f.plan.Runs, f.set = cmp.Or(f.plan.Runs, s.QuickRuns), slices.Concat(s.Quick, f.set)
	}
	f.plan.Runs = cmp.Or(f.plan.Runs, s.Runs)
	name := "study-" + s.Name
	if len(f.set) > 0 {
		name += fmt.Sprintf("-%08x", crc32.ChecksumIEEE([]byte(strings.Join(f.set, "\n"))))
	}
	f.out = cmp.Or(f.out, filepath.Join(runfolder.Root, name))
	for _, table := range f.plan.Tables {
		for _, row := range table.Rows {
			if _, err := s.Experiment(&row, f.set); err != nil {
				return fmt.Errorf("%s: %w", row.Name, err)
			}
		}
	}
	return nil
}

func (f *reproduceFlags) reproduce(ctx context.Context, s *study.Study) error {
	if _, err := runfolder.Open(f.out); err == nil {
		return fmt.Errorf("%s holds a run; a study needs another folder", f.out)
	}
	folder, err := study.Open(f.out, s.Name, f.set)
	if err != nil {
		return err
	}
	if len(folder.Rows) > 0 {
		notice("using the runs that are in %s already; delete it to start afresh", f.out)
	}
	line, start := newStatusLine(), time.Now()
	f.plan.Progress = func(p study.Progress) {
		if time.Since(line.drawn) >= redrawEvery {
			done := float64(p.Earlier) + p.Done
			left := time.Since(start).Seconds() / p.Done * (float64(p.Total) - done)
			line.show(done/float64(p.Total), fmt.Sprintf("%d of %d runs  %s left  %s", int(done), p.Total, roughly(left), p.Row))
		}
	}
	err = s.Conduct(ctx, &f.plan, folder)
	line.clear()
	if errors.Is(err, context.Canceled) {
		notice("interrupted; the same command goes on from here")
		err = nil
	}
	if err = errors.Join(err, folder.Close()); err != nil {
		return err
	}
	if err := f.print(s, folder.Results); err != nil {
		return err
	}
	for _, t := range s.Tables {
		if t.Optional && len(folder.Rows[t.Rows[0].Name]) == 0 {
			notice("the table %s has not been run; name it after the study, or add --all", t.Name)
		}
	}
	notice("%s; the runs are in %s", roughly(time.Since(start).Seconds()), f.out)
	return nil
}

func (f *reproduceFlags) print(s *study.Study, results *study.Results) error {
	report, err := s.Report(results, f.plan.Runs)
	switch {
	case err != nil:
	case f.json:
		err = json.NewEncoder(os.Stdout).Encode(report)
	case f.markdown:
		_, err = os.Stdout.WriteString(report.Markdown())
	default:
		_, err = os.Stdout.WriteString(report.Text())
	}
	return err
}
