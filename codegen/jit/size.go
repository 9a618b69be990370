package jit

import (
	"errors"
	"slices"

	"github.com/pounce-gp/pounce/codegen/lane"
)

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
	err := m.restart(slices.Max(module.Words))
	if err == nil {
		_, err = m.build(e, nil, 1)
	}
	return errors.Join(err, m.Close())
}
