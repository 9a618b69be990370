package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	stacks "github.com/google/pprof/profile"
	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/bench/profile"
	"github.com/pounce-gp/pounce/bytecode/spelling"
	"github.com/pounce-gp/pounce/codegen/jit"
	"github.com/pounce-gp/pounce/engine"
)

func init() { register(profileCommand) }

// A profiler watches the one run of a command.
type profiler struct {
	stacksFile, cpuFile, show, program string
	perfMap                            bool
	flags                              runFlags // of an experiment; a fit has its own

	experiment *engine.Experiment
	report     *profile.Report
}

func profileCommand(a *app) *cobra.Command {
	p := new(profiler)
	cmd, fit := runCommandWith(a, &p.flags), fitCommand(a)
	cmd.Use, cmd.Short = "profile EXPERIMENT", "Run an experiment or a fit, and show where its time goes"
	cmd.Example = `  pounce profile pursuit-4a --generations 30
  pounce profile rendezvous-5 --pprof programs.pprof
  pounce profile rendezvous-5 --program best.txt --show asm
  pounce profile fit cars.csv --target mpg`
	fit.Short, fit.Example = "Profile a fit", "  pounce profile fit cars.csv --target mpg --time 5s"
	for _, c := range []*cobra.Command{cmd, fit} {
		run, f := c.RunE, c.Flags()
		c.RunE = func(c *cobra.Command, args []string) error { return p.command(a, c, args, run) }
		f.StringVar(&p.stacksFile, "pprof", "", "write a profile whose stacks are the programs' subtrees to a `file`, for 'go tool pprof'")
		f.StringVar(&p.cpuFile, "cpu-profile", "", "write Go's CPU profile of the run to a `file`")
		f.BoolVar(&p.perfMap, "perf-map", false, "name the machine code for Linux perf, in /tmp/perf-PID.map")
		f.StringVar(&p.show, "show", "", "print the best program as `"+strings.Join(profile.Forms(), "|")+"`, and nothing else")
		c.MarkFlagsMutuallyExclusive("show", "json")
	}
	cmd.Flags().StringVar(&p.program, "program", "", "with --show: take the programs in a `file`, and do not evolve")
	for _, ofARun := range []string{"pprof", "cpu-profile", "perf-map"} {
		cmd.MarkFlagsMutuallyExclusive("program", ofARun)
	}
	cmd.AddCommand(fit)
	return cmd
}

func (p *profiler) command(a *app, cmd *cobra.Command, args []string, run func(*cobra.Command, []string) error) (err error) {
	switch {
	case p.show != "" && !slices.Contains(profile.Forms(), p.show):
		return usage(spelling.Unknown("form", p.show, profile.Forms()))
	case p.program != "" && (p.show == "" || len(args) == 0):
		return usage(errors.New("--program needs an experiment and --show"))
	case p.program != "":
		return p.showFile(a, args[0])
	}
	if p.perfMap {
		// perf insists on this path, where others can write, so the file must be new.
		file, err := os.OpenFile(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		defer file.Close()
		jit.NameCode(file)
	}
	if !slices.ContainsFunc(folderFlags, cmd.Flags().Changed) {
		err = cmd.Flags().Set("no-folder", "true")
	}
	if a.profiler = p; err == nil {
		err = run(cmd, args)
	}
	return err
}

func (p *profiler) showFile(a *app, name string) error {
	e, err := a.experiment(name)
	if err != nil {
		return err
	}
	if err := p.flags.apply(e); err != nil {
		return err
	}
	programs, err := readText(p.program, e.ReadPrograms)
	for i := 0; i < len(programs) && err == nil; i++ {
		var text string
		if text, err = profile.Show(e, programs[i], p.show); err == nil {
			_, err = os.Stdout.WriteString(text)
		}
	}
	return err
}

// run is [engine.Run], with a profile unless p is nil.
func (p *profiler) run(ctx context.Context, e *engine.Experiment, opts []engine.Option) (_ *engine.Result, err error) {
	if p == nil {
		return engine.Run(ctx, e, opts...)
	}
	p.experiment = e
	p.report, err = profile.Run(ctx, e, func(more ...engine.Option) (*engine.Result, error) {
		return engine.Run(ctx, e, append(opts, more...)...)
	})
	if err != nil {
		return nil, err
	}
	return p.report.Result, nil
}

// print takes the place of the command's own output.
func (p *profiler) print(asJSON bool, fields *object) error {
	text, err := p.describe().String(), error(nil)
	if asJSON {
		p.addTo(fields)
		text = string(fields.bytes()) + "\n"
	} else if p.show != "" {
		text, err = profile.Show(p.experiment, p.report.Program, p.show)
	}
	err = errors.Join(err, writeProfile(p.stacksFile, p.report.Stacks), writeProfile(p.cpuFile, p.report.CPU))
	_, unprinted := os.Stdout.WriteString(text)
	return cmp.Or(err, unprinted)
}

func writeProfile(path string, p *stacks.Profile) error {
	if path == "" {
		return nil
	}
	if p == nil {
		return fmt.Errorf("%s is not written, because no programs were counted", path)
	}
	var data bytes.Buffer
	if err := p.Write(&data); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o666)
}
