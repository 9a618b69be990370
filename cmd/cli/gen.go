package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/codegen/gen"
)

func init() { register(genCommand) }

func genCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:     "gen [DIR...]",
		Short:   "Generate a domain's code, and say which back ends it gets",
		Example: "  pounce gen ./domains/pursuit",
		RunE: func(_ *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				dirs = []string{"."}
			}
			for _, dir := range dirs {
				result, err := gen.Write(dir)
				if err != nil {
					return err
				}
				fmt.Println(result)
			}
			return nil
		},
	}
}
