package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// Compiling for them would take minutes, mostly for SQLite. "make dist" does that.
func TestOtherSystemsPassTheTypeChecker(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// Of other modules only the declarations matter.
	parse := func(files *token.FileSet, path string, text []byte) (*ast.File, error) {
		file, err := parser.ParseFile(files, path, text, parser.SkipObjectResolution)
		if err == nil && !strings.HasPrefix(path, root+string(filepath.Separator)) {
			for _, declaration := range file.Decls {
				if function, ok := declaration.(*ast.FuncDecl); ok {
					function.Body = nil
				}
			}
		}
		return file, err
	}
	for _, system := range []string{"GOOS=darwin GOARCH=arm64", "GOOS=windows GOARCH=amd64"} {
		loaded, err := packages.Load(&packages.Config{
			Context: t.Context(), Mode: packages.LoadAllSyntax, ParseFile: parse,
			Env: append(os.Environ(), strings.Fields(system+" CGO_ENABLED=0")...),
		}, module+"...")
		if err != nil || len(loaded) == 0 {
			t.Fatalf("%s: %d packages: %v", system, len(loaded), err)
		}
		for _, p := range loaded {
			for _, fault := range p.Errors {
				t.Errorf("%s: %v", system, fault)
			}
		}
	}
}
