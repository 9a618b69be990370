package gen_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/codegen/gen"
	"github.com/pounce-gp/pounce/codegen/jit"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

var (
	functions = flag.Int("functions", 40, "how many random Go functions to hold the back ends to")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first package of random functions")
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

// newModule returns a user's module with a copy of testdata. Its path lets it import plugintest.
func newModule(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("../..")
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	writeFile(t, filepath.Join(dir, "go.mod"), "module github.com/pounce-gp/pounce/domains/fixtures\ngo 1.27.0\n")
	writeFile(t, filepath.Join(dir, "go.work"), fmt.Sprintf("go 1.27.0\nuse .\nuse %q\n", root))
	return dir
}

func goOutput(t *testing.T, dir string, args ...string) (string, error) {
	command := exec.CommandContext(t.Context(), "go", args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	return string(output), err
}

func runGo(t *testing.T, dir string, args ...string) string {
	t.Helper()
	output, err := goOutput(t, dir, args...)
	if t.Logf("%.6000s", output); err != nil {
		t.Fatalf("go %s: %v", args, err)
	}
	return output
}

// Each fixture has tests of its own, which need its generated file.
func TestFixtures(t *testing.T) {
	module := newModule(t)
	for name, liftable := range map[string]bool{
		"everything": true, "borrowed": true, "formulas": true, "modern": true, "teams": true, "wide": true, "scored": false, "unliftable": false,
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(module, name)
			writeFile(t, filepath.Join(dir, "pounce_gen.go"), "package "+name+"\nvar stale = gone(")
			result, err := gen.Write(dir)
			must(t, err)
			if (result.NotLifted == nil) != liftable || result.Unrounded != "" {
				t.Fatal(result)
			}
			again, err := gen.Generate(filepath.Join(newModule(t), name))
			if must(t, err); !bytes.Equal(again.Source, result.Source) {
				t.Error("the same source in another folder gives other code")
			}
			runGo(t, dir, "test", "-vet=all")
		})
	}
}

func TestRandomGo(t *testing.T) {
	const perPackage = 48 // the loops of many more would not fit the jit
	dir := filepath.Join(newModule(t), "generated")
	// These processes are short, and would spend a third of their time collecting.
	t.Setenv("GOGC", "400")
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	var onVM, onJIT int
	for done, seed := 0, *firstSeed; done < *functions; seed++ {
		count := min(perPackage, *functions-done)
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			if seed%3 == 0 {
				t.Setenv("GODEBUG", "cpu.avx512f=off") // the jit's narrow vectors
			}
			for ; ; count = count * 2 / 3 {
				primitives, list := randomPrimitives(seed, count)
				writeFile(t, filepath.Join(dir, "written.go"), primitives)
				writeFile(t, filepath.Join(dir, "written_test.go"), list)
				result, err := gen.Write(dir)
				if must(t, err); result.NotLifted == nil {
					break
				} else if !errors.Is(result.NotLifted, jit.ErrTooLarge) || count == 1 {
					t.Fatal(result)
				}
			}
			must(t, os.Remove(filepath.Join(dir, "pounce_gen_test.go"))) // it would link the generator
			_, counts, _ := strings.Cut(runGo(t, dir, "test", "-v", "-vet=off", "-gcflags=-dwarf=false -c=1"), "executions: ")
			var vm, lanes int
			_, err := fmt.Sscan(counts, &vm, &lanes)
			must(t, err)
			onVM, onJIT = onVM+vm, onJIT+lanes
			t.Logf("%d functions so far", done+count)
		})
		done += count
	}
	// One package may leave much, if a helper that all call faults.
	if onJIT > 0 && onVM > onJIT/3 {
		t.Errorf("too much was left to the VM for the jit to be tested: %d executions, against %d", onVM, onJIT)
	}
}

func TestTheManualsExample(t *testing.T) {
	manual, err := os.ReadFile("../../docs/domains.md")
	must(t, err)
	_, rest, _ := strings.Cut(string(manual), "```go\n")
	example, _, _ := strings.Cut(rest, "```")
	dir := filepath.Join(newModule(t), "cart")
	writeFile(t, filepath.Join(dir, "main.go"), example)
	writeFile(t, filepath.Join(dir, "main_test.go"), `package main
		import ("testing"; "github.com/pounce-gp/pounce/engine")
		func TestRuns(t *testing.T) {
			if _, err := engine.Run(t.Context(), Experiments()[0]); err != nil {
				t.Fatal("TestRuns stops:", err)
			}
			main()
		}`)
	result, err := gen.Write(dir)
	if must(t, err); result.NotLifted != nil || result.Unrounded != "" {
		t.Fatal(result)
	}
	runGo(t, dir, "test", "-vet=all")

	// The VM calls the changed function, and the jit has a copy of the old one.
	writeFile(t, filepath.Join(dir, "main.go"), strings.Replace(example, "return a - b", "return b - a", 1))
	output, _ := goOutput(t, dir, "test", "-short")
	complaints := []string{"pounce_gen.go is stale"}
	if len(domaintest.Backends()) > 1 {
		complaints = append(complaints, "FAIL: TestPounceBackEndsMatchGo", "TestRuns stops: the jit scores an episode as")
	}
	for _, complaint := range complaints {
		if !strings.Contains(output, complaint) {
			t.Errorf("stale code does not give %q:\n%s", complaint, output)
		}
	}
}
