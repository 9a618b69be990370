package jit

import (
	"context"
	"fmt"

	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// stepsPerCall keeps a native call short, because Go cannot preempt it.
const stepsPerCall = 256

// A stadium is an episode compiled for a number of seats, and the courts that one call of it plays.
type stadium struct {
	seats  int
	entry  native.Entry
	courts [abreast]court
	starts []uint32 // the vectors of worlds that episodes start from
}

// vacate must follow a change to the starts.
func (s *stadium) vacate() {
	for i := range s.courts {
		s.courts[i].start = noStart
	}
}

// build discards all programs, and compiles an episode for a team that has some seats.
func (m *machine) build(e *episode, team []int, seats int) (*stadium, error) {
	s := &seating{lane.NewGraph(m.module.Tables), seats, m.Lanes / seats, m.results}
	var inner []lane.Func
	for i := range m.module.Loops {
		inner = append(inner, redirect(s.graph, &m.module.Loops[i], s))
	}
	loop, each := e.loop(s, team), offsets{max(len(team), m.module.Agents()) * seats, len(inner)}
	built, callees, params := &stadium{seats: seats}, m.slots, 0
	err := m.link(each.repeat(inner), abreast*each.callees)
	if err == nil {
		built.entry, params, err = m.addPermanent(zip(loop, each))
	}
	if err != nil {
		return nil, fmt.Errorf("the world's step is %w", err)
	}
	read := loop.Params - loop.Carried
	for i := range built.courts {
		c := &built.courts[i]
		c.lanes, c.callees = m.Lanes, m.vectors(callees+i*each.callees, each.callees)
		c.carried, c.read = m.vectors(params+i*loop.Carried, loop.Carried), m.vectors(params+abreast*loop.Carried+i*read, read)
		for callee := range each.callees {
			c.seat(callee, m.absent)
		}
	}
	return built, nil
}

// run plays the episodes that have begun in the first courts, for at most some steps.
func (s *stadium) run(ctx context.Context, m *machine, courts, steps int) error {
	for i := courts; i < abreast; i++ {
		s.courts[i].imitate(&s.courts[0])
	}
	for active := true; steps > 0 && active; steps -= stepsPerCall {
		if err := ctx.Err(); err != nil {
			return err
		}
		for i := range s.courts {
			fill(s.courts[i].word(stepsLeftSlot), uint32(min(steps, stepsPerCall)))
		}
		m.run(s.entry)
		active = false
		for i := range s.courts {
			active = active || anyLane(s.courts[i].word(activeSlot))
		}
	}
	return nil
}
