package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pounce-gp/pounce/bytecode/spelling"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// A failure is an error from a command's own work. Any other comes from parsing the command line.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// markFailures makes a failure of any error from the work of a command or its subcommands.
func markFailures(cmd *cobra.Command) {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		defer func() {
			if err != nil {
				err = failure{err}
			}
		}()
		defer formula.Catch(&err)
		return run(cmd, args)
	}
	for _, sub := range cmd.Commands() {
		markFailures(sub)
	}
}

type usageError struct{ error }

func (u usageError) Unwrap() error { return u.error }

// usage marks an error, unless it is nil, as wrong usage.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return usageError{err}
}

// arguments accepts from least to most arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("too few arguments; the form is: %s", cmd.UseLine())
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q; the form is: %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

// firstArgument returns the word that stands for it in a command's Use, such as RUN.
func firstArgument(cmd *cobra.Command) string {
	return strings.Trim(append(strings.Fields(cmd.Use), "")[1], "[.]")
}

// explainFlag adds the nearest name to the error for an unknown flag.
func explainFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	err = spelling.Unknown("flag", "--"+unknown.GetSpecifiedName(), names)
	if cmd.Flags().Lookup("set") != nil {
		return fmt.Errorf("%w (other settings take the form --set KEY=VALUE)", err)
	}
	return err
}

// refuseEmptyValues catches --cases "$UNSET", which would otherwise pass for no flag.
func refuseEmptyValues(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if f.Value.String() == "" {
			err = fmt.Errorf("--%s cannot be empty", f.Name)
		}
	})
	return err
}

// needCommand is the work of a command that only has subcommands.
func needCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		cmd.SetOut(os.Stderr)
		return errors.Join(cmd.Help(), errors.New("a command is needed"))
	}
	var names []string
	for _, known := range cmd.Commands() {
		names = append(names, known.Name())
	}
	return spelling.Unknown("command", args[0], names)
}

// addHelpCommand adds cobra's command, which lacks an example and takes any topic.
func addHelpCommand(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	cmd, _, err := root.Find([]string{"help"})
	cobra.CheckErr(err)
	cmd.Example = "  pounce help run"
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if topic, _, _ := root.Find(args); topic == root && len(args) > 0 {
			return needCommand(root, args)
		}
		return nil
	}
}
