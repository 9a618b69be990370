// Package cli is the pounce command. A program that calls [Main] with its own
// experiments gets every command for them.
//
// Results go to standard output, and progress and notices to standard error.
// The exit status is 0 when done, 1 after a failure, 2 for wrong usage and 130
// after an interruption.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/bytecode/spelling"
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
	if ctx.Err() != nil {
		if err != nil && !errors.Is(err, context.Canceled) {
			notice("%v", err)
		}
		os.Exit(exitInterrupted)
	}
	if err == nil {
		os.Exit(0)
	}
	notice("%v", err)
	if errors.As(err, new(failure)) && !errors.As(err, new(usageError)) {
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
	}
	for _, command := range commands {
		cmd := a.withDomains(command(a))
		if run := cmd.RunE; run != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
				defer func() {
					if err != nil {
						err = failure{err}
					}
				}()
				defer formula.Catch(&err)
				return run(cmd, args)
			}
		}
		a.addCompletions(cmd)
		root.AddCommand(cmd)
	}
	addCompletionCommand(root)
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			var names []string
			for _, known := range cmd.Commands() {
				names = append(names, known.Name())
			}
			return spelling.Unknown("command", args[0], names)
		}
		cmd.SetOut(os.Stderr)
		return errors.Join(cmd.Help(), errors.New("a command is needed"))
	}
	root.SetFlagErrorFunc(explainFlag)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".FlagUsages ", fmt.Sprintf(".FlagUsagesWrapped %d ", lineWidth)))
	return root
}

const (
	// patience is how long an interrupted command has to end by itself.
	patience = 800 * time.Millisecond
	// echo is the time in which a signal's repeat is no second one: timeout(1)
	// signals both the process and its group.
	echo = 100 * time.Millisecond
)

// watchSignals returns a context that the first signal cancels. A second one exits.
func (a *app) watchSignals() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		<-signals
		first := time.Now()
		cancel()
		time.AfterFunc(patience, func() {
			if !a.windsDown.Load() {
				os.Exit(exitInterrupted)
			}
		})
		for range signals {
			if time.Since(first) > echo {
				os.Exit(exitInterrupted)
			}
		}
	}()
	return ctx
}

func (a *app) experiment(name string) (*engine.Experiment, error) {
	e, err := engine.Find(a.experiments, name)
	return e, usage(err)
}

// notice tells the user something that is not a result.
func notice(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "pounce: "+format+"\n", args...)
}
