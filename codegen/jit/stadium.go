package jit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A stadium is a compiled episode, and the courts that one call of it plays.
type stadium struct {
	entry, absent native.Entry
	courts        [abreast]court
}

// vacate must follow a change to the worlds that episodes start from.
func (s *stadium) vacate() {
	for i := range s.courts {
		s.courts[i].start = noStart
	}
}

// build discards all code, and compiles an episode whose programs return some words.
func (m *machine) build(e *episode, agents, seats, results int) (built stadium, err error) {
	s := &seating{lane.NewGraph(m.module.Tables), seats, results}
	var inner []lane.Func
	for i := range m.module.Loops {
		inner = append(inner, s.seat(&m.module.Loops[i]))
	}
	loop, each, params := e.loop(s), offsets{agents * seats, len(inner)}, 0
	if err = m.restart(each.repeat(inner), abreast*each.callees, results); err == nil {
		built.absent, _, err = m.addPermanent(absentAgent(results))
	}
	if err == nil {
		built.entry, params, err = m.addPermanent(zip(loop, each))
	}
	if err != nil {
		return built, fmt.Errorf("the world's step is %w", err)
	}
	read := loop.Params - loop.Carried
	for i := range built.courts {
		built.courts[i] = newCourt(m, m.vectors(regalloc.Frame.At(m.firstCallee()+2*i*each.callees), 2*each.callees), built.absent,
			m.vectors(regalloc.Frame.At(params+i*loop.Carried), loop.Carried),
			m.vectors(regalloc.Frame.At(params+abreast*loop.Carried+i*read), read))
	}
	return built, nil
}

// CheckSize returns an error if a module's step and loops are too large to be
// compiled. On a machine that has no jit it cannot tell, and returns nil.
func CheckSize(module *lane.Module) error {
	m, unavailable := newMachine(module, lane.Width)
	if unavailable != nil {
		return nil //nolint:nilerr // that is no fault of the module
	}
	// No word of the world is taken for a setting, as none may be one.
	e := newEpisode(&module.Step, make([]uint32, module.Step.Params*lane.Width))
	e.unsettle(slices.Repeat([]uint32{1}, len(e.settled)), 1)
	_, err := m.build(e, agentsCalled(module), 1, slices.Max(module.Words)+module.State)
	return errors.Join(err, m.memory.Close())
}
