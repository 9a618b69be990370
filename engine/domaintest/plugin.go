package domaintest

import (
	"context"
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

// A reuser builds only those programs of a job that no earlier plugin has.
type reuser struct {
	vm.Compiler
	built map[string]placement // by their text
}

type placement struct {
	*vm.Plugin
	position int
}

func (f *reuser) Compile(ctx context.Context, job *vm.Job) (*vm.Plugin, error) {
	rest := *job
	rest.Programs = slices.DeleteFunc(slices.Clone(job.Programs), func(p bytecode.Program) bool { return f.built[job.Grammar.Format(p)].Plugin != nil })
	if len(rest.Programs) > 0 {
		plugin, err := f.Compiler.Compile(ctx, &rest)
		if err != nil {
			return nil, err
		}
		for position, program := range rest.Programs {
			f.built[job.Grammar.Format(program)] = placement{plugin, position}
		}
	}
	var places []placement
	for _, program := range job.Programs {
		places = append(places, f.built[job.Grammar.Format(program)])
	}
	return &vm.Plugin{Play: func(program int, world reflect.Value, steps int) (float64, bool, int64) {
		return places[program].Play(places[program].position, world, steps)
	}}, nil
}

// CheckPlugin requires a plugin to give the VM's scores where a program finishes,
// and the VM's error on the first case where it does not. It costs a build.
func CheckPlugin(t *testing.T, e engine.Experiment, programs []bytecode.Program, cases engine.Cases) {
	t.Helper()
	grammar, err := e.Grammar()
	Must(t, err)
	onVM, option := newJudge(t, &e, grammar, engine.VM), engine.Plugins(&reuser{Compiler(t), map[string]placement{}})
	evaluate := func(backend engine.Backend, programs []bytecode.Program, cases engine.Cases) (*engine.Evaluation, error) {
		e.Settings.Backend = backend
		return engine.Evaluate(t.Context(), &e, programs, cases, true, option)
	}
	compare := func(programs []bytecode.Program, cases engine.Cases) {
		if len(programs) == 0 || cases.Len() == 0 {
			return
		}
		want, err := evaluate(engine.VM, programs, cases)
		Must(t, err)
		got, err := evaluate(engine.Plugin, programs, cases)
		Must(t, err)
		if got.Usage.VM > 0 || got.Usage.Plugin == 0 || got.Usage.Plugin != want.Usage.VM {
			t.Errorf("the executions are %+v, and on the VM %+v", got.Usage, want.Usage)
		}
		for i, program := range programs {
			if !slices.EqualFunc(got.PerCase[i], want.PerCase[i], engine.Score.Same) {
				t.Fatalf("a plugin gives %v, and the VM %v\nprogram: %s", got.PerCase[i], want.PerCase[i], grammar.Format(program))
			}
		}
	}
	_, _ = evaluate(engine.Plugin, programs, cases.Subset([]int{0})) // builds all at once; any error comes again below
	var finishers []bytecode.Program
	for i, program := range programs {
		one := programs[i : i+1]
		_, want := onVM.score(t, one, cases)
		if want == nil {
			finishers = append(finishers, program)
			continue
		}
		cause, _, _ := strings.Cut(want.Error(), "\n")
		if _, got := evaluate(engine.Plugin, one, cases); got == nil || !strings.HasPrefix(got.Error(), cause) {
			t.Fatalf("a plugin gives the error %v, and the VM %q\nprogram: %s", got, cause, grammar.Format(program))
		}
		compare(one, onVM.finished(t, program, cases))
	}
	compare(finishers, cases)
}

// finished returns the cases on which a program gives no error.
func (j judge) finished(t *testing.T, program bytecode.Program, cases engine.Cases) engine.Cases {
	var positions []int
	for k := range cases.Len() {
		if _, err := j.score(t, []bytecode.Program{program}, cases.Subset([]int{k})); err == nil {
			positions = append(positions, k)
		}
	}
	return cases.Subset(positions)
}

func mayUsePlugins(e *engine.Experiment) bool {
	source, err := e.Source()
	return err == nil && source.NoPlugin == "" && vm.CheckRounding(source.Unrounded) == nil
}
