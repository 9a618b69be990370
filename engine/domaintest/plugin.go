package domaintest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/plugins"
	"github.com/pounce-gp/pounce/codegen/vm"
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

// A reuser serves a job from the plugin of the one before, if that has all its programs.
type reuser struct {
	vm.Compiler
	plugin    *vm.Plugin
	positions map[string]int
}

func (f *reuser) Compile(ctx context.Context, job *vm.Job) (_ *vm.Plugin, err error) {
	var positions []int
	for _, program := range job.Programs {
		if position, found := f.positions[job.Grammar.Format(program)]; found {
			positions = append(positions, position)
		}
	}
	if len(positions) == len(job.Programs) {
		return &vm.Plugin{Play: func(program int, world reflect.Value, steps int) (float64, bool, int64) {
			return f.plugin.Play(positions[program], world, steps)
		}}, nil
	}
	f.positions = map[string]int{}
	for position, program := range job.Programs {
		f.positions[job.Grammar.Format(program)] = position
	}
	f.plugin, err = f.Compiler.Compile(ctx, job)
	return f.plugin, err
}

// CheckPlugin requires a plugin to give the VM's scores for the programs that finish,
// and the VM's error for the first that does not. It costs a build.
func CheckPlugin(t *testing.T, e engine.Experiment, programs []bytecode.Program, cases engine.Cases) {
	t.Helper()
	option := engine.Plugins(&reuser{Compiler: Compiler(t)})
	evaluate := func(backend engine.Backend, programs ...bytecode.Program) (*engine.Evaluation, error) {
		e.Settings.Backend = backend
		return engine.Evaluate(t.Context(), &e, programs, cases, true, option)
	}
	var cause string
	var failing bytecode.Program
	programs = slices.DeleteFunc(slices.Clone(programs), func(program bytecode.Program) bool {
		_, want := evaluate(engine.VM, program)
		if want != nil && failing == nil {
			cause, _, _ = strings.Cut(want.Error(), "\n")
			failing = program
		}
		return want != nil
	})
	if failing != nil {
		// With the others behind it, so that they are built too.
		if _, got := evaluate(engine.Plugin, append([]bytecode.Program{failing}, programs...)...); got == nil || !strings.HasPrefix(got.Error(), cause) {
			t.Errorf("a plugin gives the error %v, and the VM %q", got, cause)
		}
	}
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
