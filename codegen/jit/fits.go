package jit

import (
	"errors"
	"fmt"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// CheckSize returns an error if a module's step and loops are too large to be
// compiled. On a machine that has no jit it cannot tell, and returns nil.
func CheckSize(module *lane.Module) error {
	second := offsets{agentsCalled(module), len(module.Loops)}
	m, unavailable := newMachine(second.doubled(module))
	if unavailable != nil {
		return nil //nolint:nilerr // that is no fault of the module
	}
	// No word of the world is taken for a setting, as none may be one.
	e, world := newEpisode(&m.module.Step, make([]lane.Vector, module.Step.Params)), []lane.Vector{}
	for range e.settled {
		world = append(world, lane.Splat(1))
	}
	e.unsettle(world)
	err := m.restart(2*second.agents, 1)
	if err == nil {
		_, _, err = m.addPermanent(zip(e.loop(module.Tables), second))
	}
	if err != nil {
		err = fmt.Errorf("the world's step is %w", err)
	}
	return errors.Join(err, m.memory.Close())
}
