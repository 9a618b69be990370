package cli_test

import (
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/domains"
	"github.com/pounce-gp/pounce/engine"
)

const (
	// hostileWord is as bad as a primitive's name can be, and hostileText as any other.
	hostileWord = "=</script><evil>&lt;*/';--,\\`"
	hostileText = hostileWord + "\x1b[2J|\" --> \n1,evil = evil\n"
)

// hostileExperiment is pursuit-3a with an ADF, measures and a name that try to be code.
func hostileExperiment() *engine.Experiment {
	e, err := engine.Find(domains.Experiments(), "pursuit-3a")
	if err != nil {
		panic(err)
	}
	e.Name, e.About = "a/../../"+hostileText, hostileText
	e.Measures.Fitness, e.Measures.Extra, e.Measures.Hits = hostileText+"f", hostileText+"e", hostileText+"h"
	for _, tree := range e.Trees {
		if i := slices.Index(tree.Primitives, e.Trees[0].Name); i >= 0 {
			tree.Primitives[i] = hostileWord
		}
	}
	e.Trees[0].Name = hostileWord
	return e
}

func TestHostileNamesStayText(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "it's #1 & 100%25; =run")
	if runtime.GOOS != "windows" {
		dir += "?mode=ro\"<evil>"
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	pounce := func(args ...string) string {
		t.Helper()
		output, err := exec.CommandContext(t.Context(), "hostile", args...).CombinedOutput()
		if err != nil || strings.Contains(string(output), "\x1b") {
			t.Fatalf("%s: %v\n%q", args[0], err, output)
		}
		return string(output)
	}
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(dir, name))
		check(err)
		return string(text)
	}
	name := hostileExperiment().Name
	pounce("run", name, "--population", "20", "--generations", "2", "--set", "testing=2", "--backend", "vm", "--history", "--out", dir)
	pounce("resume", dir, "--generations", "3")
	pounce("eval", name, filepath.Join(dir, "champions.txt"), "--count", "1", "--backend", "vm")
	pounce("list")
	pounce("list", name)
	pounce("report", dir)

	var summary struct{ Experiment, Program string }
	if check(json.Unmarshal([]byte(read("summary.json")), &summary)); summary.Experiment != name || !strings.Contains(summary.Program, hostileWord) {
		t.Errorf("the summary has %q", summary)
	}
	if page := read("report.html"); strings.Contains(page, "<evil>") || !strings.Contains(page, "&lt;evil&gt;") {
		t.Error("the report does not show the names as text")
	}
	rows, err := csv.NewReader(strings.NewReader(read("statistics.csv"))).ReadAll()
	if err != nil || len(rows) != 4 || slices.ContainsFunc(rows[0], func(cell string) bool { return cell[0] == '=' }) {
		t.Errorf("the statistics are %q: %v", rows, err)
	}
	for line := range strings.Lines(pounce("export", dir, "--to", "dot")) {
		if _, label, _ := strings.Cut(line, "label="); strings.Contains(line, "evil") && !strings.HasPrefix(label, `"=</script><evil>&amp;lt;*/';--,\\`) {
			t.Errorf("the graph has %q", line)
		}
	}
	_, err = parser.ParseFile(token.NewFileSet(), "evolved.go", pounce("export", dir, "--to", "go"), 0)
	check(err)

	copied := filepath.Join(t.TempDir(), "history")
	check(os.WriteFile(copied, []byte(read("history.sqlite")), 0o666))
	db, err := sql.Open("sqlite", copied)
	check(err)
	defer db.Close()
	var winner string
	if check(db.QueryRow("SELECT program FROM winner").Scan(&winner)); winner != summary.Program {
		t.Errorf("the history has %q, want %q", winner, summary.Program)
	}
}
