// Package plugintest holds plugins and exported packages to the VM, which
// package domaintest holds to a domain's own Go. Each check is one build.
package plugintest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/emit"
	"github.com/pounce-gp/pounce/codegen/plugins"
	"github.com/pounce-gp/pounce/domains/internal/domaintest"
	"github.com/pounce-gp/pounce/engine"
)

// Compiler returns one with a folder of its own, or skips the test where there are no plugins.
func Compiler(t testing.TB) *plugins.Compiler {
	info, _ := debug.ReadBuildInfo()
	if runtime.GOOS == "windows" || !slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "1"}) {
		t.Skip("this build cannot load plugins")
	}
	c := plugins.New()
	c.Dir = filepath.Join(t.TempDir(), "plugins")
	domaintest.Must(t, os.Chmod(filepath.Dir(c.Dir), 0o700))
	return c
}

// Check requires a plugin to give the VM's scores for the programs that finish,
// and the VM's error for the first that does not.
func Check(t *testing.T, e engine.Experiment, programs []bytecode.Program, cases engine.Cases) {
	t.Helper()
	option := engine.Plugins(Compiler(t))
	evaluate := func(backend engine.Backend, programs ...bytecode.Program) (*engine.Evaluation, error) {
		e.Settings.Backend = backend
		return engine.Evaluate(t.Context(), &e, programs, cases, true, option)
	}
	failed := false
	programs = slices.DeleteFunc(slices.Clone(programs), func(program bytecode.Program) bool {
		_, want := evaluate(engine.VM, program)
		if want != nil && !failed {
			cause, _, _ := strings.Cut(want.Error(), "\n")
			if _, got := evaluate(engine.Plugin, program); got == nil || !strings.HasPrefix(got.Error(), cause) {
				t.Errorf("a plugin gives the error %v, and the VM %q", got, cause)
			}
			failed = true
		}
		return want != nil
	})
	want, err := evaluate(engine.VM, programs...)
	domaintest.Must(t, err)
	got, err := evaluate(engine.Plugin, programs...)
	domaintest.Must(t, err)
	if got.Usage.VM > 0 || got.Usage.Plugin == 0 || got.Usage.Plugin != want.Usage.VM {
		t.Errorf("the executions are %+v, and on the VM %+v", got.Usage, want.Usage)
	}
	grammar, err := e.Grammar()
	domaintest.Must(t, err)
	for i, program := range programs {
		if fmt.Sprint(got.PerCase[i]) != fmt.Sprint(want.PerCase[i]) {
			t.Fatalf("a plugin gives %v, and the VM %v\nprogram: %s", got.PerCase[i], want.PerCase[i], grammar.Format(program))
		}
	}
}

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
	for name, text := range map[string]string{"go.mod": "module alone\ngo 1.26\n", "main.go": main, "evolved/evolved.go": string(code)} {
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
