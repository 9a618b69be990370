package domaintest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/plugins"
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
	Must(t, os.Chmod(filepath.Dir(c.Dir), 0o700))
	return c
}

// CheckPlugin requires a plugin to give the VM's scores for the programs that finish,
// and the VM's error for the first that does not. It costs a build or two.
func CheckPlugin(t *testing.T, e engine.Experiment, programs []bytecode.Program, cases engine.Cases) {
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
	Must(t, err)
	got, err := evaluate(engine.Plugin, programs...)
	Must(t, err)
	if got.Usage.VM > 0 || got.Usage.Plugin == 0 || got.Usage.Plugin != want.Usage.VM {
		t.Errorf("the executions are %+v, and on the VM %+v", got.Usage, want.Usage)
	}
	grammar, err := e.Grammar()
	Must(t, err)
	for i, program := range programs {
		if fmt.Sprint(got.PerCase[i]) != fmt.Sprint(want.PerCase[i]) {
			t.Fatalf("a plugin gives %v, and the VM %v\nprogram: %s", got.PerCase[i], want.PerCase[i], grammar.Format(program))
		}
	}
}
