// Package cli is the pounce command. A program that calls [Main] with its own
// experiments gets every command for them.
//
// Results go to standard output, and progress and notices to standard error.
// The exit status is 0 when done, 1 after a failure, 2 for wrong usage and 130
// after an interruption. A run's files are saved before its result is printed,
// so neither a signal nor a closed pipe loses them.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/engine"
)

const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// An app is what all commands share.
type app struct {
	experiments []*engine.Experiment
	// windsDown is set by a command that has something to save when it is
	// interrupted. Any other is ended after a moment.
	windsDown atomic.Bool
	profiler  *profiler // nil unless the command is profile
}

// commands is filled by each command's own file.
var commands []func(*app) *cobra.Command

func register(command func(*app) *cobra.Command) { commands = append(commands, command) }

// Main runs the command line with some experiments, and exits.
func Main(experiments ...*engine.Experiment) {
	delayFirstCollection()
	a := &app{experiments: experiments}
	ctx := a.watchSignals()
	cmd, err := a.root().ExecuteContextC(ctx)
	interrupted := ctx.Err() != nil
	if err != nil && !isClosedPipe(err) && (!interrupted || !errors.Is(err, context.Canceled)) {
		notice("%v", err)
	}
	switch {
	case interrupted:
		os.Exit(exitInterrupted)
	case err == nil:
		os.Exit(0)
	case isClosedPipe(err), errors.As(err, new(failure)) && !errors.As(err, new(usageError)):
		os.Exit(exitFailed)
	}
	fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
	os.Exit(exitUsage)
}

// MainWithFunctions is [Main] for a package of functions for formulas, as its generated PounceFunctions returns them.
func MainWithFunctions(functions vm.Functions) {
	if _, err := formula.Define(functions); err != nil {
		notice("%v", err)
		os.Exit(exitFailed)
	}
	Main()
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "pounce",
		Short:         "Pounce evolves programs by genetic programming, on native vector code.",
		Example:       "  pounce list\n  pounce run rendezvous-5",
		Version:       version(),
		SilenceErrors: true, SilenceUsage: true,
		// A mistyped command is named even if it comes with flags.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		Args:               cobra.ArbitraryArgs,
		PersistentPreRunE:  refuseEmptyValues,
		RunE:               needCommand,
	}
	for _, command := range commands {
		cmd := a.withDomains(command(a))
		markFailures(cmd)
		a.addCompletions(cmd)
		root.AddCommand(cmd)
	}
	addCompletionCommand(root)
	addHelpCommand(root)
	root.SetFlagErrorFunc(explainFlag)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", fmt.Sprintf(".FlagUsagesWrapped %d ", lineWidth)))
	return root
}

func (a *app) experiment(name string) (*engine.Experiment, error) {
	e, err := engine.Find(a.experiments, name)
	return e, usage(err)
}
