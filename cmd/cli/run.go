package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
)

func init() {
	register(runCommand)
	resumers["run"] = func(ctx context.Context, s *session) error {
		e, err := s.app.experiment(s.manifest.Experiment)
		if err != nil {
			return err
		}
		return runExperiment(ctx, s, e, "")
	}
}

func runCommand(a *app) *cobra.Command { return runCommandWith(a, new(runFlags)) }

func runCommandWith(a *app, flags *runFlags) *cobra.Command {
	var save string
	cmd := &cobra.Command{
		Use:   "run EXPERIMENT",
		Short: "Evolve programs for an experiment",
		Example: `  pounce run rendezvous-5
  pounce run pursuit-4a --seed 7 --time 30s --set elites=2 --save team.txt`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.run(cmd.Context(), args, flags, save) },
	}
	flags.add(cmd)
	cmd.Flags().StringVar(&save, "save", "", "write the best program to a `file`, for 'pounce eval'")
	cmd.Flags().StringArrayVar(&flags.fixes, "fix", nil, "keep a member of the team as the program in a file or run, as `MEMBER=PATH`")
	return cmd
}

func (a *app) run(ctx context.Context, args []string, flags *runFlags, save string) error {
	c, err := flags.readConfig()
	if err != nil {
		return err
	}
	name := cmp.Or(append(args, c.experiment)...)
	if name == "" {
		return usage(errors.New("name an experiment; 'pounce list' shows them"))
	}
	e, err := a.experiment(name)
	if err != nil {
		return err
	}
	return inSession(a, flags, "run", struct{}{}, func(s *session) error { return runExperiment(ctx, s, e, save) })
}

func runExperiment(ctx context.Context, s *session, e *engine.Experiment, save string) error {
	if err := s.configure(e); err != nil {
		return err
	}
	grammar, err := e.Grammar()
	if err != nil {
		return err
	}
	r, err := s.evolve(ctx, e)
	if err != nil {
		return err
	}
	if save != "" {
		s.unsaved = errors.Join(s.unsaved, os.WriteFile(save, []byte(r.Text+"\n"), 0o666))
	}
	return s.report(experimentSummary(e, grammar, r), experimentJSON(e, r))
}

func experimentJSON(e *engine.Experiment, r *engine.Result) *object {
	o := runJSON(e, r)
	o.score("train_", &e.Measures, r.Train)
	if r.Tested {
		o.score("test_", &e.Measures, r.Test)
	}
	o.integer("size", int64(r.Size))
	o.text("program", r.Text)
	return o
}

func experimentSummary(e *engine.Experiment, grammar *bytecode.Grammar, r *engine.Result) *summary {
	s := new(summary)
	s.line("The best program has %s:\n", counted(int64(r.Size), "node"))
	s.line("%s\n", strings.Join(layOut(e, grammar, r.Program), "\n"))
	s.headline(e, r)
	s.row("Training", "%s", describe(&e.Measures, r.Train, caseCount(e.TrainingCases, cmp.Or(e.Settings.Training, e.Settings.Sample))))
	if r.Tested {
		s.row("Test", "%s", describe(&e.Measures, r.Test, caseCount(e.TestingCases, e.Settings.Testing)))
	}
	s.effort(r)
	return s
}

func caseCount(given engine.Cases, drawn int) int {
	if given != nil {
		return given.Len()
	}
	return drawn
}
