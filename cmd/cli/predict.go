package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/domains/regression/fit"
	"github.com/pounce-gp/pounce/domains/regression/table"
)

func init() { register(predictCommand) }

func predictCommand(*app) *cobra.Command {
	var decimal string
	cmd := &cobra.Command{
		Use:     "predict RUN FILE",
		Short:   "Print a data file as CSV with a fitted formula's value after each row",
		Example: "  pounce predict runs/cars new-cars.csv > predicted.csv",
		Args:    arguments(2, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			options, err := tableOptions(decimal, nil)
			if err != nil {
				return err
			}
			folder, err := runfolder.Open(args[0])
			if err != nil {
				return err
			}
			model, err := readModel(folder)
			if err != nil {
				return err
			}
			var out io.Writer = os.Stdout
			if isTerminal(os.Stdout) {
				out = forTerminal(out)
			}
			return readData(args[1], func(file *os.File) (table.Report, error) { return model.Predict(out, file, options) })
		},
	}
	addDecimalFlag(cmd, &decimal)
	return cmd
}

// forTerminal replaces the characters that a terminal would obey, which a file gets as they came.
// It holds back only part of a character, so whole lines need no Close.
func forTerminal(out io.Writer) io.Writer {
	return transform.NewWriter(out, runes.Map(func(r rune) rune {
		if isObeyed(r) {
			return unicode.ReplacementChar
		}
		return r
	}))
}

func readModel(folder *runfolder.Folder) (fit.Model, error) {
	if folder.Command != "fit" {
		return fit.Model{}, fmt.Errorf("%s is a run of %s, and only 'pounce fit' makes formulas", folder.Dir, folder.Experiment)
	}
	text, err := folder.Read(modelFile)
	if errors.Is(err, fs.ErrNotExist) {
		return fit.Model{}, fmt.Errorf("%s has no model yet; if its run was killed, 'pounce resume' finishes it", folder.Dir)
	} else if err != nil {
		return fit.Model{}, err
	}
	model, err := fit.ParseModel(text)
	if err != nil {
		return model, fmt.Errorf("%s: %w", folder.Path(modelFile), err)
	}
	return model, nil
}
