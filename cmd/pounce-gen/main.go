// Command pounce-gen is `pounce gen` for go generate. It links no domain, so it
// builds even when generated code is stale.
package main

import (
	"fmt"
	"os"

	"github.com/pounce-gp/pounce/codegen/gen"
)

func main() {
	dirs := os.Args[1:]
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	for _, dir := range dirs {
		result, err := gen.Write(dir)
		if err != nil {
			fmt.Fprintln(os.Stderr, "pounce-gen:", err)
			os.Exit(1)
		}
		fmt.Println(result)
	}
}
