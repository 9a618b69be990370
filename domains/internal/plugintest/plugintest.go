// Package plugintest builds and runs exported packages. Each call is one build.
package plugintest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/emit"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

// Export runs a main package, which imports a program as "alone/evolved" in a
// module that requires nothing, and returns its output.
func Export(t *testing.T, e *engine.Experiment, program bytecode.Program, main, input string) []byte {
	t.Helper()
	source, err := e.Source()
	domaintest.Must(t, err)
	grammar, err := e.Grammar()
	domaintest.Must(t, err)
	code, err := emit.Package(source, grammar, e.Team, program, "evolved")
	domaintest.Must(t, err)
	dir := t.TempDir()
	domaintest.Must(t, os.Mkdir(filepath.Join(dir, "evolved"), 0o700))
	for name, text := range map[string]string{"go.mod": "module alone\ngo 1.27\n", "main.go": main, "evolved/evolved.go": string(code)} {
		domaintest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	var complaint strings.Builder
	command := exec.CommandContext(t.Context(), "go", "run", ".")
	command.Dir, command.Stdin, command.Stderr, command.Env = dir, strings.NewReader(input), &complaint, append(os.Environ(), "GOWORK=off")
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &complaint)
	}
	return output
}
