package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// The subtests share a build cache, so that Pounce is compiled once for all their domains.
func TestOwnDomains(t *testing.T) {
	goEnv, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	caches := strings.Split(string(goEnv), "\n")
	env := []string{"GOCACHE=" + caches[0], "GOMODCACHE=" + caches[1], "GOPROXY=off", "XDG_CACHE_HOME=" + t.TempDir()}
	t.Run("tutorial", func(t *testing.T) { followTutorial(t, env) })
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/domains",
		Setup: func(e *testscript.Env) error { e.Vars = append(e.Vars, env...); return nil },
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"status": status, "same": same},
	})
}

// block matches a block of code, and the name of its file if the text before it gives one.
var block = regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```")

// followTutorial saves each block of Go, runs each of shell, and looks for each of text in the latest output.
func followTutorial(t *testing.T, env []string) {
	page, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := block.FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 || 2*len(blocks) != strings.Count(string(page), "```") {
		t.Fatalf("only %d blocks were understood", len(blocks))
	}
	dir := t.TempDir()
	var output []byte
	for _, b := range blocks {
		switch path, language, text := filepath.Join(dir, b[1]), b[2], b[3]; language {
		case "go":
			if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
				err = os.WriteFile(path, []byte(text), 0o666)
			}
		case "sh":
			shell := exec.CommandContext(t.Context(), "sh", "-ec", text)
			shell.Dir, shell.Env = dir, append(os.Environ(), env...)
			output, err = shell.CombinedOutput()
			t.Logf("%s%s", text, output)
		default:
			if !strings.Contains(string(output), strings.TrimSpace(text)) {
				t.Fatalf("the output lacks %q", text)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}
