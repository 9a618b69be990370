package gen_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/codegen/gen"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

// The digest is of code that was generated in another folder, from files with other ends of lines.
func TestTheFormatRisesWhenTheOutputChanges(t *testing.T) {
	const format, digest = "vm.IfUndefinedRunPounceGen1\n", "83d367920ddd3701"
	module, sum := newModule(t), sha256.New()
	for _, file := range []string{"everything/primitives.go", "formulas/formulas.go"} {
		path := filepath.Join(module, file)
		text, err := os.ReadFile(path)
		must(t, err)
		writeFile(t, path, strings.ReplaceAll(string(text), "\n", "\r\n"))
		result, err := gen.Generate(filepath.Dir(path))
		if must(t, err); !strings.Contains(string(result.Source), format) || strings.Contains(string(result.Source), "\r") {
			t.Errorf("the code for %s lacks %q, or has a carriage return", file, format)
		}
		sum.Write(result.Source)
	}
	if got := fmt.Sprintf("%.8x", sum.Sum(nil)); got != digest {
		t.Errorf("the digest is now %s: record it here. Unless just the fixtures have changed, or this format is unreleased, raise the number of %s", got, format)
	}
}

// The tests of cmd/cli run the example as it stands.
func TestAnEditWithoutPounceGenIsCaught(t *testing.T) {
	manual, err := os.ReadFile("../../docs/domains.md")
	must(t, err)
	_, rest, _ := strings.Cut(string(manual), "```go\n")
	example, _, _ := strings.Cut(rest, "```")
	dir := filepath.Join(newModule(t), "cart")
	writeFile(t, filepath.Join(dir, "main.go"), example)
	if result := write(t, dir); result.NotLifted != nil || result.Unrounded != "" {
		t.Fatal(result)
	}
	// The first two edits touch nothing that was copied.
	edit := strings.NewReplacer("// A Cart is", "\n// The Cart is", "Generations = 10", "Generations = 5", "return a - b", "return b - a")
	writeFile(t, filepath.Join(dir, "main.go"), edit.Replace(example))
	writeFile(t, filepath.Join(dir, "early.go"), `package main
		import ("context"; "github.com/pounce-gp/pounce/engine")
		// This file comes before the generated one, and so do its variables.
		var _, early = engine.Run(context.Background(), Experiments()[0])`)
	writeFile(t, filepath.Join(dir, "main_test.go"), `package main
		import ("testing"; "github.com/pounce-gp/pounce/codegen/vm"; "github.com/pounce-gp/pounce/engine")
		func TestRuns(t *testing.T) {
			t.Error("at once:", early)
			// As if the function were in another package: the VM calls it, and the jit has a copy of the old one.
			pounceStaleOnce = vm.Once[error]{}
			pounceStaleOnce.Get(func() error { return nil })
			_, err := engine.Run(t.Context(), Experiments()[0])
			t.Error("later:", err)
		}`)
	output, _ := goOutput(t, dir, "test", "-short", "-vet=off")
	complaints := []string{"pounce_gen.go is stale", `at once: main.World: "func Minus(a, b float32) float32 { return a - b }" has changed`}
	if len(domaintest.Backends()) > 1 {
		complaints = append(complaints, "FAIL: TestPounceBackEndsMatchGo", "later: the jit scores an episode as")
	}
	for _, complaint := range complaints {
		if !strings.Contains(output, complaint) {
			t.Errorf("stale code does not give %q:\n%s", complaint, output)
		}
	}
}
