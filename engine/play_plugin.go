package engine

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/engine/internal/foundry"
)

var errNoCompiler = errors.New("plugins cannot serve: the option engine.Plugins was not given")

// joinFoundry leaves the referee without one where the back end rules plugins out.
func (r *referee[C, W]) joinFoundry() error {
	f := r.setup.foundry
	switch {
	case f == nil && r.setup.Backend == Plugin:
		return errNoCompiler
	case f == nil || r.setup.Backend != Plugin && r.setup.Backend != Auto:
		return nil
	}
	source, err := r.problem.source()
	if err != nil {
		return err
	}
	f.Join(vm.Job{Source: source, World: reflect.TypeFor[W](), HasFitness: r.domain.HasFitness, Grammar: r.setup.Grammar, Team: r.setup.Team})
	r.foundry = f
	return nil
}

// wantsPreview implements previewer.
func (r *referee[C, W]) wantsPreview(programs, cases int) bool {
	if r.foundry == nil || r.setup.Backend == Plugin {
		return r.foundry != nil
	}
	singly := r.player == nil || r.races.Over(cases).SinglyLeads
	if singly && foundry.MayRepayBuild(programs, cases, r.singly) && r.foundry.Failed() == nil {
		return true
	}
	if r.foundry.InUse() {
		r.foundry.Expect(nil, 0, nil)
	}
	return false
}

// preview implements previewer.
func (r *referee[C, W]) preview(ctx context.Context, programs []bytecode.Program, cases int) error {
	if r.setup.Backend == Plugin {
		return r.foundry.Require(ctx, programs, r.simplified)
	}
	r.foundry.Expect(programs, cases, r.simplified)
	return nil
}

// A pluginStepper is one program of a plugin.
type pluginStepper[W any] struct {
	foundry.Placement
	executions int64
}

func (s *pluginStepper[W]) Play(world *W, steps int) (float64, bool) {
	fitness, done, executions := s.Placement.Play(reflect.ValueOf(world), steps)
	s.executions += executions
	return fitness, done
}

// playCounted plays the current program in its plugin, or else its simplified
// form on the VM, and tells the foundry what that took.
func (r *referee[C, W]) playCounted(ctx context.Context, simplified bytecode.Program, cases []C) error {
	r.key = r.playing.AppendKey(r.key[:0])
	r.plugin.Placement = r.foundry.Find(r.key)
	var on stepper[W] = &r.plugin
	start, inPlugin := time.Now(), r.plugin.Plugin != nil
	if !inPlugin {
		r.fieldOnVM(simplified)
		on = r.machine
	}
	err := r.playBlock(ctx, on, cases)
	if err == nil {
		r.foundry.Report(r.key, inPlugin, len(cases), time.Since(start))
	}
	return err
}
