package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/bytecode/spelling"
	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/domains/regression/export"
)

func init() { register(exportCommand) }

func exportCommand(a *app) *cobra.Command {
	var to string
	languages := strings.Join(export.Languages(), "|")
	cmd := &cobra.Command{
		Use:     "export RUN --to LANGUAGE",
		Short:   "Print a run's best program in another language",
		Example: "  pounce export runs/cars --to python > model.py",
		Args:    arguments(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if to = strings.ToLower(to); to == "" {
				return usage(fmt.Errorf("name a language with --to %s", languages))
			} else if !slices.Contains(export.Languages(), to) {
				return usage(spelling.Unknown("language", to, export.Languages()))
			}
			folder, err := runfolder.Open(args[0])
			if err != nil {
				return err
			}
			text, err := a.export(folder, to)
			if err != nil {
				return err
			}
			_, err = os.Stdout.WriteString(text)
			return err
		},
	}
	cmd.Flags().StringVar(&to, "to", "", "the language: `"+languages+"`")
	return cmd
}

func (a *app) export(folder *runfolder.Folder, language string) (string, error) {
	if folder.Command == "run" {
		return a.exportExperiment(folder, language)
	}
	model, err := readModel(folder)
	if err != nil {
		return "", err
	}
	return export.To(language, model.Formula)
}
