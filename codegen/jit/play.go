package jit

import (
	"context"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// stepsPerCall keeps a native call short, because Go cannot preempt it.
const stepsPerCall = 256

// An Outcome is what became of one program's episodes.
type Outcome[W any] struct {
	Program int
	// Worlds is its part of the loaded worlds, with every word that the step can
	// change as the episode left it.
	Worlds []W
	// Unfinished lists, in order, those of them that must be played on the VM:
	// they would panic or are too long, or the program is too large.
	Unfinished []int
	// Executions counts the programs run in the other episodes.
	Executions int64
	// Remembered says that nothing was run, because the same code had played the same worlds.
	Remembered bool
}

// A Judge gets each outcome, which is valid until it returns. It must not call the player.
type Judge[W any] interface {
	Judge(context.Context, Outcome[W]) error
}

// A game is a program whose episodes are under way.
type game struct {
	program int
	members []native.Entry
	ends    []lane.Vector // the carried words of each group that has been played
}

// A half is one of the two groups of lanes that a native call plays.
type half struct {
	entries, carried, read []lane.Vector // in the frame
	game                   *game
}

// A round is one call of [Player.Play].
type round[W any] struct {
	*Player[W]
	ctx      context.Context
	judge    Judge[W]
	maxSteps int
	groups   int  // of each program
	waiting  bool // the first half is filled
}

// Play runs each program in its loaded worlds, for at most maxSteps. It hands
// the outcomes to the judge in any order.
func (p *Player[W]) Play(ctx context.Context, programs []bytecode.Program, maxSteps int, judge Judge[W]) error {
	r := round[W]{Player: p, ctx: ctx, judge: judge, maxSteps: maxSteps, groups: (p.perProgram + lane.Width - 1) / lane.Width}
	for i, program := range programs {
		if err := r.start(i, program); err != nil {
			return err
		}
	}
	return r.drain()
}

func (r *round[W]) start(number int, program bytecode.Program) error {
	g := &r.games[0]
	if r.waiting && r.halves[0].game == g {
		g = &r.games[1]
	}
	g.program, g.ends = number, g.ends[:0]
	if r.programs.crowded() || r.programs.field(g.members, program) != nil {
		if err := r.drain(); err != nil {
			return err
		}
		if r.forget(); r.programs.field(g.members, program) != nil {
			return r.refuse(g)
		}
	}
	first := number * r.groups
	if r.shared() {
		if ends := r.memory.find(g.members); ends != nil {
			return r.finish(g, ends, true)
		}
		first = 0
	}
	for group := range r.groups {
		if err := r.enter(g, r.starts[(first+group)*r.taken.Len():], min(lane.Width, r.perProgram-group*lane.Width)); err != nil {
			return err
		}
	}
	return nil
}

// enter puts a group in a half, and plays once both are filled.
func (r *round[W]) enter(g *game, start []lane.Vector, lanes int) error {
	h := &r.halves[0]
	if r.waiting {
		h = &r.halves[1]
	}
	h.game = g
	for agent, member := range r.team {
		h.entries[agent] = g.members[member].Vector()
	}
	h.carried[activeSlot], h.carried[faultSlot], h.carried[executionsSlot] = firstLanes[lanes], lane.Vector{}, lane.Vector{}
	copy(h.read, start[copy(h.carried[controlSlots:], start):])
	if r.waiting = !r.waiting; r.waiting {
		return nil
	}
	return r.run()
}

// drain plays a half that is still waiting, beside an idle copy of itself.
func (r *round[W]) drain() error {
	if !r.waiting {
		return nil
	}
	first, second := &r.halves[0], &r.halves[1]
	copy(second.entries, first.entries)
	copy(second.carried, first.carried)
	copy(second.read, first.read)
	second.game, r.waiting = nil, false
	return r.run()
}

func (r *round[W]) run() error {
	first, second := r.halves[0].carried, r.halves[1].carried
	for left := r.maxSteps; left > 0; left -= stepsPerCall {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		first[stepsLeftSlot] = lane.Splat(uint32(min(left, stepsPerCall)))
		second[stepsLeftSlot] = first[stepsLeftSlot]
		if r.machine.run(r.entry, nil); isZero(&first[activeSlot]) && isZero(&second[activeSlot]) {
			break
		}
	}
	for i := range r.halves {
		g, ends := r.halves[i].game, r.halves[i].carried
		if g == nil {
			break
		}
		if r.groups > 1 {
			if g.ends = append(g.ends, ends...); len(g.ends) < r.groups*len(ends) {
				continue
			}
			ends = g.ends
		}
		if r.shared() {
			r.memory.keep(g.members, ends)
		}
		if err := r.finish(g, ends, false); err != nil {
			return err
		}
	}
	return nil
}

func isZero(v *lane.Vector) bool { return v[0]|v[1]|v[2]|v[3]|v[4]|v[5]|v[6]|v[7] == 0 }

func (r *round[W]) outcomeOf(g *game) Outcome[W] {
	o := Outcome[W]{Program: g.program, Worlds: r.worlds, Unfinished: slices.Grow(r.unfinished[:0], r.perProgram)}
	if r.unfinished = o.Unfinished; !r.shared() {
		o.Worlds = r.worlds[g.program*r.perProgram:][:r.perProgram]
	}
	return o
}

func (r *round[W]) finish(g *game, ends []lane.Vector, remembered bool) error {
	o := r.outcomeOf(g)
	for first := 0; first < len(o.Worlds); first += lane.Width {
		group := o.Worlds[first:min(first+lane.Width, len(o.Worlds))]
		r.changed.Unpack(group, ends[controlSlots:])
		for i := range group {
			if ends[activeSlot][i]|ends[faultSlot][i] != 0 {
				o.Unfinished = append(o.Unfinished, first+i)
			} else if !remembered {
				o.Executions += int64(ends[executionsSlot][i])
			}
		}
		ends = ends[controlSlots+r.changed.Len():]
	}
	o.Remembered = remembered
	return r.judge.Judge(r.ctx, o)
}

func (r *round[W]) refuse(g *game) error {
	o := r.outcomeOf(g)
	for i := range o.Worlds {
		o.Unfinished = append(o.Unfinished, i)
	}
	return r.judge.Judge(r.ctx, o)
}

// firstLanes is the mask of the first n lanes.
var firstLanes = func() (masks [lane.Width + 1]lane.Vector) {
	for n := range lane.Width {
		masks[n+1] = masks[n]
		masks[n+1][n] = lane.Mask(true)
	}
	return masks
}()
