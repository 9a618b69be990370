package gen_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/codegen/gen"
	"github.com/pounce-gp/pounce/codegen/jit"
)

var (
	functions = flag.Int("functions", 40, "how many random Go functions to hold the back ends to")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first package of random functions")
)

const fixturesPath = "github.com/pounce-gp/pounce/domains/fixtures"

// This process and its children would otherwise spend a third of their time collecting.
func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	if err := os.Setenv("GOGC", "400"); err != nil {
		panic(err)
	}
	m.Run()
}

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
	writeFile(t, filepath.Join(dir, "go.mod"), "module "+fixturesPath+"\ngo 1.27.0\n")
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

// write generates a domain's files, and saves them.
func write(t *testing.T, dir string) *gen.Output {
	t.Helper()
	result, err := gen.Generate(dir)
	must(t, err)
	must(t, result.Save())
	return result
}

// Each fixture has tests of its own, which need its generated file. Linking costs
// more than they do, so they are made plain functions, which one test binary calls.
func TestFixtures(t *testing.T) {
	module, imports, calls := newModule(t), "", ""
	for name, liftable := range map[string]bool{
		"everything": true, "borrowed": true, "formulas": true, "modern": true, "teams": true, "wide": true,
		"awkward": false, "scored": false, "unliftable": false,
	} {
		dir := filepath.Join(module, name)
		writeFile(t, filepath.Join(dir, "pounce_gen.go"), "package "+name+"\nvar stale = gone(")
		if result := write(t, dir); (result.NotLifted == nil) != liftable || result.Unrounded != "" {
			t.Fatal(result)
		}
		imports += fmt.Sprintf("import %q\n", fixturesPath+"/"+name)
		for _, test := range exposeTests(t, dir) {
			calls += fmt.Sprintf("t.Run(`%s.%s`, %[1]s.%[2]s)\n", name, test)
		}
	}
	writeFile(t, filepath.Join(module, "all", "all_test.go"), "package all\nimport \"testing\"\n"+imports+"func Test(t *testing.T) {\n"+calls+"}\n")
	runGo(t, module, "test", "-vet=off", "./all")
	runGo(t, module, "vet", "./everything", "./borrowed", "./formulas", "./modern", "./teams", "./wide", "./scored", "./unliftable")
}

// exposeTests makes a package's tests part of it, and returns their names, but for the one that would generate it again.
func exposeTests(t *testing.T, dir string) (tests []string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*_test.go"))
	must(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		must(t, os.Rename(file, strings.TrimSuffix(file, "_test.go")+"_exposed.go"))
		for _, match := range regexp.MustCompile(`(?m)^func (Test\w+)`).FindAllStringSubmatch(string(text), -1) {
			if match[1] != "TestPounceGeneratedCodeIsFresh" {
				tests = append(tests, match[1])
			}
		}
	}
	return tests
}

func TestRandomGo(t *testing.T) {
	const perPackage = 48 // the loops of many more would not fit the jit
	dir := filepath.Join(newModule(t), "generated")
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
				if result := write(t, dir); result.NotLifted == nil {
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
