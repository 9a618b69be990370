package domains_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/domains/pursuit"
	"github.com/pounce-gp/pounce/domains/rendezvous"
	"github.com/pounce-gp/pounce/domains/serengeti"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

var corpus = flag.String("corpus", "testdata", "the folder of populations that gpref evolved and scored")

func paperExperiments() []*engine.Experiment {
	return slices.Concat(pursuit.Experiments(), rendezvous.Experiments(), serengeti.Experiments())
}

func named(name string) *engine.Experiment {
	all := paperExperiments()
	return all[slices.IndexFunc(all, func(e *engine.Experiment) bool { return e.Name == name })]
}

// A baseline is the path of a built gpref.
type baseline string

func buildBaseline(t *testing.T, defines ...string) baseline {
	t.Helper()
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("there is no C compiler to build gpref with")
	}
	sources, err := filepath.Glob("../bench/baseline/*.c")
	domaintest.Must(t, err)
	path := filepath.Join(t.TempDir(), "gpref")
	output(t, "cc", slices.Concat([]string{"-std=c11", "-O1", "-ffp-contract=off", "-o", path}, defines, sources, []string{"-lm"})...)
	return baseline(path)
}

func output(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stderr = &complaints
	text, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &complaints)
	}
	return text
}

func (b baseline) run(t *testing.T, args ...string) []byte {
	t.Helper()
	return output(t, string(b), args...)
}

// A scored program is a line that gpref eval prints.
type scored struct {
	Size  int
	Cases [][3]float64
}

func readScores(t *testing.T, text []byte) []scored {
	t.Helper()
	var all []scored
	for line := range bytes.Lines(text) {
		var s scored
		domaintest.Must(t, json.Unmarshal(line, &s))
		all = append(all, s)
	}
	return all
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	domaintest.Must(t, err)
	return text
}

func read[T any](t *testing.T, path string, parse func(io.Reader) (T, error)) T {
	t.Helper()
	parsed, err := parse(bytes.NewReader(contents(t, path)))
	domaintest.Must(t, err)
	return parsed
}

func matchCaseByCase(t *testing.T, e *engine.Experiment, programsFile, casesFile string, want []scored) {
	t.Helper()
	programs, cases := read(t, programsFile, e.ReadPrograms), read(t, casesFile, e.ReadCases)
	grammar, err := e.Grammar()
	domaintest.Must(t, err)
	lines := strings.Split(string(contents(t, programsFile)), "\n")
	for i, program := range programs {
		if text, size := grammar.Format(program), grammar.Size(program...); text != lines[i] || size != want[i].Size {
			t.Fatalf("program %d has %d nodes and reads\n%s\ngpref has %d and\n%s", i+1, size, text, want[i].Size, lines[i])
		}
	}
	for _, backend := range domaintest.Backends() {
		result, err := domaintest.Evaluate(t, *e, backend, programs, cases)
		domaintest.Must(t, err)
		if backend == engine.JIT && result.Usage.VM > 0 {
			t.Errorf("the jit left %d executions to the VM", result.Usage.VM)
		}
		for i := range want {
			for k, got := range result.PerCase[i] {
				if columns := [3]float64{got.Fitness, got.Extra, float64(got.Hits)}; columns != want[i].Cases[k] {
					t.Fatalf("%s: program %d scores %v on case %d, and %v in gpref", backend, i+1, columns, k+1, want[i].Cases[k])
				}
			}
		}
	}
}

func TestCorpusMatchesCaseByCase(t *testing.T) {
	for _, name := range []string{"pursuit-1b", "pursuit-4a", "rendezvous-5"} {
		t.Run(name, func(t *testing.T) {
			stem := filepath.Join(*corpus, name+"-population")
			matchCaseByCase(t, named(name), stem+".txt", stem+".cases", readScores(t, contents(t, stem+".scores")))
		})
	}
}

func TestAgainstBaseline(t *testing.T) {
	gpref := buildBaseline(t)
	drawCases := func(t *testing.T, name, count string) string {
		path := filepath.Join(t.TempDir(), "cases")
		domaintest.Must(t, os.WriteFile(path, gpref.run(t, "cases", name, "--count", count, "--seed", "5"), 0o600))
		return path
	}
	for _, e := range slices.Concat(pursuit.Experiments(), rendezvous.Experiments()) {
		if e.Fixed != nil || e.Settings.Sample == 0 {
			continue // gpref lacks these, whose worlds and primitives are those of others
		}
		t.Run(e.Name, func(t *testing.T) {
			programs, cases := filepath.Join(t.TempDir(), "programs"), drawCases(t, e.Name, "21")
			gpref.run(t, "run", e.Name, "--population", "100", "--generations", "6", "--dump", programs)
			matchCaseByCase(t, e, programs, cases, readScores(t, gpref.run(t, "eval", e.Name, programs, "--cases", cases, "--per-case", "1")))
		})
	}
	lateKill := buildBaseline(t, "-DKILL_AFTER_LIONS=0", "-DKILL_AFTER_GAZELLE=1")
	for _, name := range []string{"serengeti-clones-deictic", "serengeti-restricted-named"} {
		fresh := filepath.Join(t.TempDir(), "programs")
		gpref.run(t, "run", name, "--population", "100", "--generations", "1", "--dump", fresh)
		for kind, programs := range map[string]string{"random": fresh, "evolved": filepath.Join(*corpus, name+"-population.txt")} {
			for setting, gpref := range map[string]baseline{"false": gpref, "true": lateKill} {
				t.Run(name+"/"+kind+"/late-kill="+setting, func(t *testing.T) {
					e, cases := named(name), drawCases(t, name, "400")
					domaintest.Must(t, e.Set("late-kill", setting))
					matchOnAverage(t, e, programs, cases, readScores(t, gpref.run(t, "eval", name, programs, "--cases", cases, "--per-case", "1")))
				})
			}
		}
	}
}

// matchOnAverage compares grades for each program, and for the population. Its
// members are alike and share their cases, so only the cases are independent.
func matchOnAverage(t *testing.T, e *engine.Experiment, programsFile, casesFile string, want []scored) {
	t.Helper()
	cases := read(t, casesFile, e.ReadCases)
	result, err := domaintest.Evaluate(t, *e, engine.Auto, read(t, programsFile, e.ReadPrograms), cases)
	domaintest.Must(t, err)
	overall, outliers := make([]float64, cases.Len()), 0
	for i, scores := range result.PerCase {
		gaps := make([]float64, len(scores))
		for k, got := range scores {
			gaps[k] = got.Fitness - want[i].Cases[k][0]
			overall[k] += gaps[k] / float64(len(want))
		}
		if gap, standardError := meanAndError(gaps); math.Abs(gap) > 5*standardError+rounding {
			t.Logf("the grade of program %d differs from gpref's by %.4f ± %.4f", i+1, gap, standardError)
			outliers++
		}
	}
	// A few steer by rounding errors: they compare two unit vectors, or lead one lion onto another.
	if outliers > len(want)*3/100 {
		t.Errorf("%d of %d programs differ from gpref's", outliers, len(want))
	}
	gap, standardError := meanAndError(overall)
	if t.Logf("the mean grade differs from gpref's by %.4f ± %.4f", gap, standardError); math.Abs(gap) > 4*standardError+rounding {
		t.Fail()
	}
}

// rounding allows for float32 in programs that draw nothing at random.
const rounding = 1e-3

func meanAndError(sample []float64) (mean, standardError float64) {
	n, squares := float64(len(sample)), 0.0
	for _, x := range sample {
		mean += x / n
	}
	for _, x := range sample {
		squares += (x - mean) * (x - mean)
	}
	return mean, math.Sqrt(squares / (n - 1) / n)
}

// The figures are those of the controls in bench/baseline/READINGS.md.
func TestSerengetiControls(t *testing.T) {
	for _, control := range []struct {
		name, program, lateKill string
		grade                   float64
	}{
		{"one-random", "rand-dir", "false", 7.88},
		{"four-random", "rand-dir", "false", 4.45},
		{"clones-none", "gazelle", "false", 1.17},
		{"one-random", "rand-dir", "true", 7.89},
		{"four-random", "rand-dir", "true", 4.47},
		{"clones-none", "gazelle", "true", 2.04},
	} {
		e := named("serengeti-" + control.name)
		domaintest.Must(t, e.Set("late-kill", control.lateKill))
		programs, err := e.ReadPrograms(strings.NewReader(control.program))
		domaintest.Must(t, err)
		result, err := engine.Evaluate(t.Context(), e, programs, e.DrawCases(100_000, 1), false)
		domaintest.Must(t, err)
		got := result.Scores[0].Fitness
		if t.Logf("%+v: %.3f", control, got); math.Abs(got-control.grade) > 0.05 {
			t.Fail()
		}
	}
}
