package jit

import (
	"context"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/native"
)

// stepsPerCall keeps a native call short, because Go cannot preempt it.
const stepsPerCall = 256

// An Outcome is what became of one program's episodes.
type Outcome[W any] struct {
	Program int
	// Record numbers, from 0 on, the distinct code that has played the loaded worlds, or is [NoRecord].
	Record int
	// Worlds is its part of the loaded worlds, with every word that the step can
	// change as the episode left it.
	Worlds []W
	// Unfinished lists, in order, those of them that must be played on the VM:
	// they would panic or are too long, or the program is too large.
	Unfinished []int
	// Executions counts the programs run in the other episodes.
	Executions int64
}

// A Judge learns what became of each program. It must not call the player.
type Judge[W any] interface {
	// Judge gets an outcome, which is valid until it returns.
	Judge(context.Context, *Outcome[W]) error
	// Recall says that a program has the same code as the latest outcome with a record.
	Recall(program, record int)
}

// A game is a program that is to be played.
type game struct{ program, record int }

// A round is one call of [Player.Play].
type round[W any] struct {
	*Player[W]
	ctx      context.Context
	judge    Judge[W]
	maxSteps int
	together int // how many programs share a vector
	parts    int // how many vectors a program needs
	filled   int // courts
}

// Play runs each program in its loaded worlds, for at most maxSteps, and tells the
// judge of outcomes in order, and of recalls later. After an error the worlds must be loaded again.
func (p *Player[W]) Play(ctx context.Context, programs []bytecode.Program, maxSteps int, judge Judge[W]) error {
	lanes, together := Sharing(p.perProgram)
	r := round[W]{p, ctx, judge, maxSteps, together, (p.perProgram + lanes - 1) / lanes, 0}
	p.entries = slices.Grow(p.entries[:0], len(programs)*p.grammar.Members())[:len(programs)*p.grammar.Members()]
	for from := 0; from < len(programs); {
		to := r.compile(programs, from)
		if err := r.playAll(from, to); err != nil {
			return err
		}
		from = to
	}
	return nil
}

func (r *round[W]) membersOf(program int) []native.Entry {
	members := r.grammar.Members()
	return r.entries[program*members:][:members]
}

// compile finds the code of as many programs as fit, and returns where they end.
// A CPU is slow to run code while more is being written beside it, so none is played meanwhile.
func (r *round[W]) compile(programs []bytecode.Program, from int) (to int) {
	for to = from; to < len(programs); to++ {
		crowded := r.programs.crowded()
		if !crowded && r.programs.field(r.membersOf(to), programs[to]) == nil {
			continue
		}
		if whole := to - (to-from)%r.together; whole > from {
			return whole
		}
		r.forget()
		for to = from; to < min(from+r.together, len(programs)); to++ {
			if members := r.membersOf(to); r.programs.field(members, programs[to]) != nil {
				copy(members, slices.Repeat([]native.Entry{r.absent}, len(members)))
			}
		}
		to--
	}
	return to
}

func (r *round[W]) playAll(from, to int) error {
	r.fresh, r.known = r.fresh[:0], r.known[:0]
	r.memory.makeRoom(to-from, r.perProgram)
	for program := from; program < to; program++ {
		record, known := NoRecord, false
		if members := r.membersOf(program); r.shared() && members[0] != r.absent {
			record, known = r.memory.record(members, r.perProgram)
		}
		if known {
			r.known = append(r.known, game{program, record})
		} else {
			r.fresh = append(r.fresh, game{program, record})
		}
	}
	r.outcome.Unfinished, r.outcome.Executions = r.outcome.Unfinished[:0], 0
	for games := range slices.Chunk(r.fresh, r.together) {
		for part := range r.parts {
			if r.enter(games, part); r.filled == abreast {
				if err := r.run(); err != nil {
					return err
				}
			}
		}
		if r.lineup.played++; r.lineup.played >= r.lineup.due && r.filled == 0 && r.parts > abreast && r.shared() {
			r.lineup.revise(r.starts, r.taken.Len(), r.machine.lanes)
			r.vacate()
		}
	}
	if r.filled > 0 {
		if err := r.run(); err != nil {
			return err
		}
	}
	for _, g := range r.known {
		r.judge.Recall(g.program, g.record)
	}
	return nil
}

// enter seats some programs in the next court.
func (r *round[W]) enter(games []game, part int) {
	c := &r.courts[r.filled]
	c.games, c.part = games, part
	r.filled++
	seatLanes := uint32(1)<<min(r.perProgram-part*c.lanes, c.lanes) - 1
	for seat := range r.seats {
		var members []native.Entry
		lanes := uint32(0)
		if seat < len(games) {
			members, lanes = r.membersOf(games[seat].program), seatLanes<<(seat*r.perProgram)
		}
		for agent, member := range r.team {
			if c.serve(agent*r.seats+seat, lanes); members != nil {
				c.seat(agent*r.seats+seat, members[member])
			}
		}
	}
	// Spare lanes that repeat a case of the first seat stay in step with it, which keeps indices uniform.
	nth, active := part, ^uint32(0)
	if !r.shared() {
		if nth += games[0].program / r.together * r.parts; r.together > 1 {
			active = 1<<(len(games)*r.perProgram) - 1
		}
	}
	c.begin(nth, r.starts[nth*r.taken.Len()*c.lanes:], active)
}

func (r *round[W]) run() error {
	for i := r.filled; i < abreast; i++ {
		r.courts[i].imitate(&r.courts[0])
	}
	r.filled = 0
	for left, active := r.maxSteps, true; left > 0 && active; left -= stepsPerCall {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		for i := range r.courts {
			steps := r.courts[i].word(stepsLeftSlot)
			for lane := range steps {
				steps[lane] = uint32(min(left, stepsPerCall))
			}
		}
		r.machine.run(r.entry)
		active = false
		for i := range r.courts {
			active = active || anyLane(r.courts[i].word(activeSlot))
		}
	}
	for i := range r.courts {
		for seat := range r.courts[i].games {
			if err := r.finish(&r.courts[i], seat); err != nil {
				return err
			}
		}
	}
	return nil
}

// finish unpacks the worlds of a seat, and tells the judge if they are a program's last.
func (r *round[W]) finish(c *court, seat int) error {
	o, g := &r.outcome, c.games[seat]
	if o.Program, o.Record, o.Worlds = g.program, g.record, r.worlds; !r.shared() {
		o.Worlds = r.worlds[g.program*r.perProgram:][:r.perProgram]
	}
	first, lane := c.part*c.lanes, seat*r.perProgram
	places := r.lineup.order[first:min(first+c.lanes, r.perProgram)]
	if r.changed.Len() > 0 {
		r.changed.Unpack(o.Worlds, places, c.carried[controlSlots*c.lanes+lane:], c.lanes)
	}
	active, fault, executions := c.word(activeSlot)[lane:], c.word(faultSlot)[lane:], c.word(executionsSlot)[lane:]
	for i, world := range places {
		if r.lineup.lengths[world] += int64(executions[i]); active[i]|fault[i] != 0 {
			o.Unfinished = append(o.Unfinished, int(world))
		} else {
			o.Executions += int64(executions[i])
		}
	}
	if c.part < r.parts-1 {
		return nil
	}
	slices.Sort(o.Unfinished)
	err := r.judge.Judge(r.ctx, o)
	o.Unfinished, o.Executions = o.Unfinished[:0], 0
	return err
}
