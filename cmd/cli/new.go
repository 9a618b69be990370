package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/cmd/internal/project"
	"github.com/pounce-gp/pounce/codegen/gen"
)

func init() {
	register(newCommand)
	register(attachCommand)
}

func newCommand(*app) *cobra.Command {
	var kindName string
	cmd := &cobra.Command{
		Use:     "new DIR",
		Short:   "Start a domain of your own, from one that works",
		Example: "  pounce new hunt && pounce run ./hunt\n  pounce new curve --kind table\n  pounce new mine --kind functions",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			kind, err := project.ParseKind(kindName)
			if err != nil {
				return usage(err)
			}
			if err := project.New(args[0], kind); err != nil {
				return err
			}
			dir, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			if _, err := gen.Write(dir); err != nil {
				notice("go test will not work until 'pounce gen' has written pounce_gen.go, since: %v", err)
			}
			if kind == project.Functions {
				fmt.Printf("The functions are in %s. Try them with:\n\n  pounce fit %s %s\n",
					filepath.Join(args[0], "functions.go"), asArgument(args[0]), asArgument(filepath.Join(args[0], "data.csv")))
				return nil
			}
			fmt.Printf("The domain is in %s. Evolve it with:\n\n  pounce run %s\n", filepath.Join(args[0], "domain.go"), asArgument(args[0]))
			return nil
		},
	}
	cmd.Flags().StringVar(&kindName, "kind", "episode", "`episode|table|functions`: a world that calls programs, rows that they map to values, or functions for fit")
	return cmd
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

// asArgument returns a folder as it must be typed in a shell.
func asArgument(dir string) string {
	if dir = filepath.ToSlash(filepath.Clean(dir)); dir != "." && filepath.IsLocal(dir) {
		dir = "./" + dir
	}
	if plainWord.MatchString(dir) {
		return dir
	}
	return "'" + strings.ReplaceAll(dir, "'", `'\''`) + "'"
}

func attachCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:   "attach [DIR]",
		Short: "Let a Go module import this version of Pounce",
		Long: `Let a Go module import this version of Pounce.

It puts Pounce's source in .pounce beside the module's go.mod, or brings that up
to date, and adds to go.mod and go.sum. A folder in no module becomes one.`,
		Example: "  pounce attach\n  pounce attach ./simulator",
		Args:    arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			module, err := project.Attach(cmp.Or(append(args, ".")...))
			if err == nil {
				fmt.Printf("%s now takes Pounce from .pounce beside it.\n", filepath.Join(module, "go.mod"))
			}
			return err
		},
	}
}
