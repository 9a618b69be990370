package domains_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/plugins"
	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/domains/ant"
	"github.com/pounce-gp/pounce/domains/boolean"
	"github.com/pounce-gp/pounce/domains/internal/plugintest"
	"github.com/pounce-gp/pounce/domains/pursuit"
	"github.com/pounce-gp/pounce/domains/regression"
	"github.com/pounce-gp/pounce/domains/serengeti"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func small(e *engine.Experiment, backend engine.Backend) *engine.Experiment {
	s := &e.Settings
	s.Backend, s.Population, s.Generations, s.InitDepth, s.Testing, s.Workers = backend, 70, 2, 3, 5, 2
	return e
}

func TestPluginsGiveTheVMsDigest(t *testing.T) {
	option := engine.Plugins(domaintest.Compiler(t))
	for _, e := range []*engine.Experiment{ant.Experiments()[0], named("pursuit-3b"), named("rendezvous-5"), named("serengeti-clones-deictic"), boolean.Experiments()[0], regression.Experiments()[0]} {
		want, err := engine.Run(t.Context(), small(e, engine.VM))
		domaintest.Must(t, err)
		got, err := engine.Run(t.Context(), small(e, engine.Plugin), option)
		domaintest.Must(t, err)
		if got.Digest != want.Digest || got.Test != want.Test || got.Usage.VM+got.Usage.JIT > 0 {
			t.Errorf("%s: plugins give %+v\nand the VM %+v", e.Name, got, want)
		}
	}
}

func TestAForcedRunStopsAtTheBound(t *testing.T) {
	compiler, e := domaintest.Compiler(t), small(ant.Experiments()[0], engine.Plugin)
	e.Settings.Generations = 5
	result, err := engine.Run(t.Context(), e, engine.Plugins(compiler), engine.Observe(func(engine.Progress) { compiler.MaxLoaded = 1 }))
	domaintest.Must(t, err)
	if result.Stop != engine.OutOfPlugins || result.Generations != 1 || !result.Tested {
		t.Errorf("the run ends as %+v", result)
	}
	if _, err := engine.Run(t.Context(), e, engine.Plugins(compiler)); !errors.Is(err, engine.ErrPluginLimit) {
		t.Errorf("a run that begins at the bound gives the error %v", err)
	}
}

func TestForcedPluginsNeedAToolchain(t *testing.T) {
	option := engine.Plugins(domaintest.Compiler(t))
	t.Setenv("PATH", t.TempDir())
	if _, err := engine.Run(t.Context(), small(ant.Experiments()[0], engine.Plugin), option); err == nil || !strings.Contains(err.Error(), "is not at hand") {
		t.Errorf("the error is %v", err)
	}
}

// A watched compiler says when a build begins and ends.
type watched struct {
	vm.Compiler
	builds atomic.Int32
	ended  chan struct{}
}

func (w *watched) Compile(ctx context.Context, job *vm.Job) (*vm.Plugin, error) {
	if w.builds.Add(1) == 1 {
		defer close(w.ended)
	}
	return w.Compiler.Compile(ctx, job)
}

// evaluateSlowly makes episodes dear until a build begins, and then waits for it.
func evaluateSlowly(t *testing.T, compiler vm.Compiler) engine.Usage {
	e, w := ant.Experiments()[0], &watched{Compiler: compiler, ended: make(chan struct{})}
	domaintest.Must(t, e.Set("random-trails", "true"))
	programs, cases := domaintest.RandomPrograms(t, e, 3, 3), e.DrawCases(20_000, 1)
	want, err := domaintest.Evaluate(t, *e, engine.VM, programs, cases)
	domaintest.Must(t, err)
	problem := e.Problem.(*engine.Episodes[ant.Trail, ant.World])
	start := problem.Start
	problem.Start = func(world *ant.World, trail *ant.Trail) {
		if start(world, trail); w.builds.Load() == 0 {
			time.Sleep(200 * time.Microsecond)
		} else {
			<-w.ended
		}
	}
	got, err := engine.Evaluate(t.Context(), e, programs, cases, false, engine.Plugins(w))
	domaintest.Must(t, err)
	if !slices.Equal(got.Scores, want.Scores) || w.builds.Load() != 1 {
		t.Errorf("after %d builds the scores are %v, want %v", w.builds.Load(), got.Scores, want.Scores)
	}
	return got.Usage
}

func TestAutoMovesHotProgramsToAPlugin(t *testing.T) {
	if usage := evaluateSlowly(t, domaintest.Compiler(t)); usage.VM == 0 || usage.Plugin == 0 || usage.NoPlugin != nil {
		t.Errorf("the usage is %+v", usage)
	}
}

func TestAutoGoesOnWithoutPlugins(t *testing.T) {
	for cause, spoil := range map[string]func(*testing.T, *plugins.Compiler){
		"is not at hand":  func(t *testing.T, _ *plugins.Compiler) { t.Setenv("PATH", t.TempDir()) },
		"as many plugins": func(_ *testing.T, c *plugins.Compiler) { c.MaxLoaded = 0 },
		"another user":    func(t *testing.T, c *plugins.Compiler) { domaintest.Must(t, os.Chmod(filepath.Dir(c.Dir), 0o777)) },
	} {
		t.Run(cause, func(t *testing.T) {
			compiler := domaintest.Compiler(t)
			spoil(t, compiler)
			if usage := evaluateSlowly(t, compiler); usage.Plugin > 0 || !strings.Contains(fmt.Sprint(usage.NoPlugin), cause) {
				t.Errorf("the usage is %+v", usage)
			}
		})
	}
}

func TestExportsMakeTheSameDecisions(t *testing.T) {
	checkExport[pursuit.Case, pursuit.World](t, named("pursuit-3b"))
	checkExport[serengeti.Case, serengeti.World](t, named("serengeti-free-named"))
}

func checkExport[C, W any](t *testing.T, e *engine.Experiment) {
	const main = `package main
import ("alone/evolved"; "encoding/json"; "os")
func main() {
	var worlds []evolved.World
	json.NewDecoder(os.Stdin).Decode(&worlds)
	for i := range worlds {
		for !worlds[i].Step(evolved.Decide) {}
	}
	json.NewEncoder(os.Stdout).Encode(worlds)
}`
	problem, cases := e.Problem.(*engine.Episodes[C, W]), e.DrawCases(40, 1).(engine.CaseList[C])
	grammar, err := e.Grammar()
	domaintest.Must(t, err)
	var program bytecode.Program
	for _, other := range domaintest.RandomPrograms(t, e, 20, 5) {
		if grammar.Size(other...) > grammar.Size(program...) {
			program = other
		}
	}
	want, err := domaintest.Evaluate(t, *e, engine.VM, []bytecode.Program{program}, cases)
	domaintest.Must(t, err)
	worlds := make([]W, len(cases))
	for i := range cases {
		problem.Start(&worlds[i], &cases[i])
	}
	input, err := json.Marshal(worlds)
	domaintest.Must(t, err)
	domaintest.Must(t, json.Unmarshal(plugintest.Export(t, e, program, main, string(input)), &worlds))
	for i := range cases {
		if got := problem.Score(&worlds[i], &cases[i]); got != want.PerCase[0][i] {
			t.Fatalf("%s: in case %d the export scores %v, and the VM %v", e.Name, i, got, want.PerCase[0][i])
		}
	}
}
