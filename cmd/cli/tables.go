package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/domains/regression/table"
)

func addDecimalFlag(cmd *cobra.Command, decimal *string) {
	cmd.Flags().StringVar(decimal, "decimal", "", "the file's decimal mark, `point|comma` (default taken from its numbers)")
}

func tableOptions(decimal string, ignore []string) (table.Options, error) {
	mark, known := map[string]table.DecimalMark{
		"": table.DetectMark, "point": table.DecimalPoint, ".": table.DecimalPoint, "comma": table.DecimalComma, ",": table.DecimalComma,
	}[decimal]
	if !known {
		return table.Options{}, usage(fmt.Errorf("--decimal takes point or comma, not %q", decimal))
	}
	return table.Options{Decimal: mark, Ignore: ignore}, nil
}

// readData gives a function a data file, or standard input for "-", and names
// the file in the notices and the error that come back.
func readData(path string, read func(*os.File) (table.Report, error)) (err error) {
	file, name := os.Stdin, "standard input"
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return err
		}
		defer file.Close()
		name = path
	}
	report, err := read(file)
	for _, text := range report.Notices {
		notice("%s: %s", name, text)
	}
	switch {
	case errors.Is(err, table.ErrDecimalMark):
		return fmt.Errorf("%s: %w (--decimal point or --decimal comma)", name, err)
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func readTable(path string, load func(*os.File) (*table.Table, error)) (t *table.Table, err error) {
	err = readData(path, func(file *os.File) (table.Report, error) {
		if t, err = load(file); err != nil {
			return table.Report{}, err
		}
		return t.Report, nil
	})
	return t, err
}

func loadTable(path, target string, options table.Options) (*table.Table, error) {
	t, err := readTable(path, func(file *os.File) (*table.Table, error) { return table.Load(file, target, options) })
	if errors.Is(err, table.ErrStrayText) {
		err = fmt.Errorf("%w; --ignore COLUMN leaves a whole column out", err)
	}
	return t, err
}

func loadTableLike(path string, schema table.Schema, options table.Options) (*table.Table, error) {
	return readTable(path, func(file *os.File) (*table.Table, error) { return table.LoadLike(file, schema, options) })
}
