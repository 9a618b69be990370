package engine

import (
	"fmt"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/simplify"
	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/engine/scene"
)

// A stage is [Episodes] of any case and world.
type stage interface {
	paints() bool
	replay(team vm.Team, cases Cases, index int, watch func(*scene.Scene) bool) (Score, bool, error)
	simplify(*bytecode.Grammar, bytecode.Program) (bytecode.Program, error)
}

// CanReplay reports whether the problem is [Episodes] with a Paint function.
func (e *Experiment) CanReplay() bool {
	s, ok := e.Problem.(stage)
	return ok && s.paints()
}

// Replay plays one of some cases on the VM. It gives watch a new scene at the
// start and after each step, until the episode is done or watch returns false.
// Only an episode that is done has a score.
func (e *Experiment) Replay(program bytecode.Program, cases Cases, index int, watch func(*scene.Scene) bool) (score Score, done bool, err error) {
	if !e.CanReplay() {
		return Score{}, false, fmt.Errorf("%s cannot be replayed, since it has no Paint function", e.Name)
	}
	grammar, err := e.Grammar()
	if err != nil {
		return Score{}, false, err
	}
	defer catch(&err)
	return e.Problem.(stage).replay(vm.Team{Grammar: grammar, Members: e.team(), Program: program}, cases, index, watch)
}

// Simplify returns a program that behaves the same, without the branches that
// cannot matter. Only liftable [Episodes] can tell which those are: any other
// problem's program is returned as it is.
func (e *Experiment) Simplify(program bytecode.Program) (bytecode.Program, error) {
	s, ok := e.Problem.(stage)
	if !ok {
		return program, nil
	}
	grammar, err := e.Grammar()
	if err != nil {
		return nil, err
	}
	return s.simplify(grammar, program)
}

func (p *Episodes[C, W]) paints() bool { return p.Paint != nil }

func (p *Episodes[C, W]) simplify(g *bytecode.Grammar, program bytecode.Program) (bytecode.Program, error) {
	d, err := p.domain()
	if err != nil {
		return nil, err
	}
	return simplify.New(d.Lanes, g).Simplify(program), nil
}

func (p *Episodes[C, W]) replay(team vm.Team, cases Cases, index int, watch func(*scene.Scene) bool) (Score, bool, error) {
	d, err := p.domain()
	if err != nil {
		return Score{}, false, err
	}
	list, err := listOf[C](cases)
	if err != nil {
		return Score{}, false, err
	}
	c, world, machine := &list[index], new(W), d.NewMachine()
	machine.Field(team)
	p.Start(world, c)
	for fitness, done := 0.0, false; ; fitness, done = machine.Play(world, 1) {
		now := new(scene.Scene)
		p.Paint(now, world, c)
		switch more := watch(now); {
		case done && d.HasFitness:
			return Score{Fitness: fitness}, true, nil
		case done:
			return p.Score(world, c), true, nil
		case !more:
			return Score{}, false, nil
		}
	}
}

// PlayWith starts a world from one of some cases, lets a function play it in place
// of a back end, and returns its score, which is zero if there is no Score function.
func (p *Episodes[C, W]) PlayWith(cases Cases, position int, play func(*W)) Score {
	var world W
	c := &cases.(CaseList[C])[position]
	p.Start(&world, c)
	if play(&world); p.Score == nil {
		return Score{}
	}
	return p.Score(&world, c)
}
