package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/cmd/internal/project"
	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/engine"
)

// A command on a user's domain is handed over, with the same arguments, to a
// binary that is built around the domain. This variable tells that binary so.
const domainVariable = "POUNCE_DOMAIN"

// ownDomain is the folder that this binary was built around, or "". No process that it starts inherits it.
var ownDomain = func() string {
	defer os.Unsetenv(domainVariable) //nolint:errcheck // it fails only for a malformed name
	return os.Getenv(domainVariable)
}()

// withDomains makes a command work on users' domains, if the first argument in
// its Use is an experiment or a run.
func (a *app) withDomains(cmd *cobra.Command) *cobra.Command {
	switch firstArgument(cmd) {
	case "EXPERIMENT", "ROW":
		a.acceptFolder(cmd, strings.Fields(cmd.Use)[1:])
	case "RUN":
		a.followRun(cmd)
	}
	return cmd
}

// acceptFolder lets a folder stand before the experiment's name, or in its place.
func (a *app) acceptFolder(cmd *cobra.Command, form []string) {
	validate, run := cmd.Args, cmd.RunE
	if validate == nil {
		validate = cobra.ArbitraryArgs
	}
	cmd.Long = cmp.Or(cmd.Long, cmd.Short+".") + "\n\nFor a domain of your own, give its folder first: ./DIR [EXPERIMENT]."
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && (ownDomain != "" || a.isFolder(args[0])) {
			return nil
		}
		return validate(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
		case ownDomain != "":
			if formula.Defined().Table != nil {
				return fmt.Errorf("%s has functions for formulas, and no experiment; use it as 'pounce fit %[1]s FILE'", args[0])
			}
			if len(a.experiments) == 0 || slices.Contains(a.experiments, nil) {
				return fmt.Errorf("the func Experiments of %s must return one experiment at least, and no nil", args[0])
			}
			args = append(a.implied(cmd, form, len(args)-1), args[1:]...)
			if err := validate(cmd, args); err != nil {
				return usage(err)
			}
		case a.isFolder(args[0]):
			return a.handOver(cmd.Context(), args[0])
		}
		return run(cmd, args)
	}
}

// acceptFunctions lets a folder of functions stand before a command's one file.
func (a *app) acceptFunctions(cmd *cobra.Command) {
	validate, run := cmd.Args, cmd.RunE
	cmd.Long = cmd.Short + ".\n\nFor functions of your own, give their folder first: ./DIR FILE."
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			info, err := os.Stat(args[0])
			switch isDir := err == nil && info.IsDir(); {
			case isDir && len(args) == 1:
				return fmt.Errorf("%s is a folder; give a data file, after any folder of functions: %s [./DIR] FILE", args[0], cmd.CommandPath())
			case isDir, err != nil && len(args) > 1 && a.isFolder(args[0]): // or a mistyped one
				args = args[1:]
			}
		}
		return validate(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 1:
			return run(cmd, args)
		case ownDomain == "":
			return a.handOver(cmd.Context(), args[0])
		case formula.Defined().Table == nil:
			return fmt.Errorf("%s has no function marked //pounce:function; 'pounce new DIR --kind functions' writes some", args[0])
		}
		return run(cmd, args[1:])
	}
}

// isFolder tells a path from an experiment's name.
func (a *app) isFolder(arg string) bool {
	if build.IsLocalImport(filepath.ToSlash(arg)) || filepath.IsAbs(arg) {
		return true
	}
	_, unknown := engine.Find(a.experiments, arg)
	return unknown != nil && hasGo(arg)
}

func hasGo(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) == ".go" })
}

// implied returns the experiments that a folder stands for, given the number of arguments after it.
func (a *app) implied(cmd *cobra.Command, form []string, given int) (names []string) {
	needed := slices.IndexFunc(append(form, "["), func(word string) bool { return word[0] == '[' || word[0] == '-' })
	switch {
	case given == 0 && strings.Contains(form[0], "..."):
		for _, e := range a.experiments {
			names = append(names, e.Name)
		}
	case given < needed:
		names = []string{cmp.Or(configuredExperiment(cmd), a.experiments[0].Name)}
	}
	return names
}

// configuredExperiment returns the one that --config names. A pipe is left for the command to read.
func configuredExperiment(cmd *cobra.Command) string {
	path, _ := cmd.Flags().GetString("config")
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if c, err := readConfig(path); err == nil {
			return c.experiment
		}
	}
	return ""
}

// followRun hands a command over to the domain that its run came from.
func (a *app) followRun(cmd *cobra.Command) {
	run := cmd.RunE
	given := cmd.Flags().String("domain", "", "the `folder` of your own domain, if it has moved or the run is from elsewhere")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if ownDomain != "" || len(args) == 0 {
			return run(cmd, args)
		}
		folder, err := runfolder.Open(args[0])
		switch {
		case err != nil || folder.Domain == "" && *given == "":
			return run(cmd, args)
		case folder.Domain == "":
			return usage(fmt.Errorf("%s did not come from a domain's folder, so it takes no --domain", args[0]))
		case *given != "":
			return a.handOver(cmd.Context(), *given)
		}
		if _, err := os.Stat(folder.Domain); err != nil || !project.IsKnown(folder.Domain) {
			return fmt.Errorf("%s came from the domain in %q, which is gone or has not been run here; name its folder with --domain", args[0], folder.Domain)
		}
		return a.handOver(cmd.Context(), folder.Domain)
	}
}

// handOver leaves the command line to a domain's binary. It returns only if that cannot be started.
func (a *app) handOver(ctx context.Context, dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	a.windsDown.Store(true)
	binary, err := project.Build(ctx, dir, self, func(text string) { notice("%s", text) })
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	env := append(os.Environ(), domainVariable+"="+binary.Domain)
	if runtime.GOOS != "windows" {
		return fmt.Errorf("cannot start %s: %w", binary.Path, syscall.Exec(binary.Path, os.Args, env))
	}
	// Windows cannot replace a process, and sends Ctrl-C to both.
	child := exec.Command(binary.Path, os.Args[1:]...)
	child.Env, child.Stdin, child.Stdout, child.Stderr = env, os.Stdin, os.Stdout, os.Stderr
	if err := child.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return err
	}
	os.Exit(child.ProcessState.ExitCode())
	return nil
}
