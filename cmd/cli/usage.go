package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pounce-gp/pounce/bytecode/spelling"
)

// A failure is an error from a command's own work. Any other comes from parsing the command line.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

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
