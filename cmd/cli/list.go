package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/engine"
)

func init() { register(listCommand) }

func listCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list [EXPERIMENT]",
		Short:   "List the experiments, or the settings of one",
		Example: "  pounce list\n  pounce list pursuit-4a",
		Args:    arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listExperiments(a.experiments, asJSON)
			}
			e, err := a.experiment(args[0])
			if err != nil {
				return err
			}
			return listSettings(e, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object for each line")
	return cmd
}

func listExperiments(experiments []*engine.Experiment, asJSON bool) error {
	table := newTable()
	for _, e := range experiments {
		if !asJSON {
			fmt.Fprintf(table, "%s\t%s\n", inert(e.Name), inert(e.About))
			continue
		}
		var o object
		o.text("name", e.Name)
		o.text("about", e.About)
		fmt.Fprintf(table, "%s\n", o.bytes())
	}
	return table.Flush()
}

func listSettings(e *engine.Experiment, asJSON bool) error {
	table := newTable()
	if !asJSON {
		fmt.Fprintf(table, "%s\n%s\n\nSETTING\tDEFAULT\tMEANING\n", inert(e.Name), inert(e.About))
	}
	for _, s := range e.List() {
		if !asJSON {
			if strings.Contains(s.Value, "(") {
				s.Value = "a program"
			}
			fmt.Fprintf(table, "%s\t%s\t%s\n", s.Name, s.Value, s.About)
			continue
		}
		var o object
		o.text("name", s.Name)
		o.text("value", s.Value)
		o.text("about", s.About)
		fmt.Fprintf(table, "%s\n", o.bytes())
	}
	return table.Flush()
}
