package main

import (
	"slices"
	"strings"
	"testing"
)

const module = "github.com/pounce-gp/pounce/"

func TestImportsRunDownwards(t *testing.T) {
	floors := []string{"bytecode", "codegen", "engine", "domains", "bench", "cmd"}
	floor := func(path string) int {
		top, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return slices.Index(floors, top)
	}
	for line := range strings.Lines(output(t, nil, "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...")) {
		paths := strings.Fields(line)
		if paths[0]+"/" == module {
			continue // the root holds only the embedded source
		}
		if floor(paths[0]) < 0 {
			t.Errorf("%s is in none of %v", paths[0], floors)
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) && floor(imported) > floor(paths[0]) {
				t.Errorf("%s imports %s, which is above it", paths[0], imported)
			}
		}
	}
}

func TestEngineAndDomainsLinkNothingHeavy(t *testing.T) {
	linked := output(t, nil, "go", "list", "-deps", module+"engine", module+"domains")
	if !strings.Contains(linked, module+"codegen/jit\n") {
		t.Fatalf("this is not the list of the engine's packages:\n%s", linked)
	}
	for _, heavy := range []string{"golang.org/x/tools", "jennifer", "modernc.org", "spf13", "go-toml", "progressbar", "\nplugin\n"} {
		if strings.Contains(linked, heavy) {
			t.Errorf("the engine and the domains link %q", heavy)
		}
	}
}
