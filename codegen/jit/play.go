package jit

import (
	"context"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/native"
)

// An Outcome is what became of one program's episodes.
type Outcome[W any] struct {
	Program int
	// Record numbers, from 0 on, the distinct code that has played the loaded worlds, or is [NoRecord].
	Record int
	// Worlds is its part of the loaded worlds, with every word that the step can
	// change as the episode left it.
	Worlds []W
	// Unfinished lists, in order, those of them that must be played on the VM:
	// they fault or are too long, or the program is too large.
	Unfinished []int
	// Executions counts the programs run in the other episodes.
	Executions int64
}

// A Judge learns what became of each program. It must not call the player.
type Judge[W any] interface {
	// Judge gets an outcome, which is valid until it returns.
	Judge(context.Context, *Outcome[W]) error
	// Recall says that a program has the same code as the latest outcome with a
	// record. The two may still differ in the episodes that were unfinished.
	Recall(ctx context.Context, program, record int) error
}

// A game is a program that is to be played.
type game struct{ program, record int }

// A round is one call of [Player.Play].
type round[W any] struct {
	*Player[W]
	ctx      context.Context
	judge    Judge[W]
	maxSteps int
}

// Play runs each program in its loaded worlds, for at most maxSteps, and tells the
// judge of outcomes in order, and of recalls later. After an error the worlds must be loaded again.
func (p *Player[W]) Play(ctx context.Context, programs []bytecode.Program, maxSteps int, judge Judge[W]) error {
	r := round[W]{p, ctx, judge, maxSteps}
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

// compile finds the code of as many programs as fit, and returns where they end:
// after the last, or else after whole vectors of seats, as own cases are packed.
// A CPU is slow to run code while more is being written beside it, so none is played meanwhile.
func (r *round[W]) compile(programs []bytecode.Program, from int) (to int) {
	for to = from; to < len(programs); to++ {
		if !r.programs.crowded() && r.programs.field(r.membersOf(to), programs[to]) == nil {
			continue
		}
		if whole := to - (to-from)%r.layout.Seats; whole > from {
			return whole
		}
		to = r.compileAfresh(programs, from) - 1
	}
	return to
}

// compileAfresh discards all code and compiles one vector's programs, of which
// any that still do not fit are absent. It returns where they end.
func (r *round[W]) compileAfresh(programs []bytecode.Program, from int) (to int) {
	r.forget()
	for to = from; to < min(from+r.layout.Seats, len(programs)); to++ {
		if members := r.membersOf(to); r.programs.field(members, programs[to]) != nil {
			copy(members, slices.Repeat([]native.Entry{r.machine.absent}, len(members)))
		}
	}
	return to
}

// playAll plays the compiled programs, except those whose code has a record.
func (r *round[W]) playAll(from, to int) error {
	r.fresh, r.known = r.fresh[:0], r.known[:0]
	r.ledger.makeRoom(to-from, r.layout.cases())
	for program := from; program < to; program++ {
		record, known := NoRecord, false
		if members := r.membersOf(program); r.sameCases() && members[0] != r.machine.absent {
			record, known = r.ledger.record(members, r.layout.cases())
		}
		if known {
			r.known = append(r.known, game{program, record})
		} else {
			r.fresh = append(r.fresh, game{program, record})
		}
	}
	r.outcome.Unfinished, r.outcome.Executions = r.outcome.Unfinished[:0], 0
	for games := range slices.Chunk(r.fresh, abreast*r.layout.Seats) {
		if err := r.playSeated(games); err != nil {
			return err
		}
		if err := r.playOwn(games); err != nil {
			return err
		}
		if r.lineup.played += len(games); r.lineup.played >= r.lineup.due && r.layout.vectors() > abreast && r.sameCases() {
			r.lineup.revise(r.own, r.layout, r.taken.Len())
			r.stadiums[1].vacate()
		}
	}
	for _, g := range r.known {
		if err := r.judge.Recall(r.ctx, g.program, g.record); err != nil {
			return err
		}
	}
	return nil
}

// playSeated plays the cases that share vectors. Their ends stay in the courts until conclude takes them.
func (r *round[W]) playSeated(games []game) error {
	if r.layout.Seated == 0 {
		return nil
	}
	s, courts := r.stadiums[r.layout.Seats], 0
	for together := range slices.Chunk(games, s.seats) {
		r.enter(s, courts, together, r.turnOf(together[0])/s.seats)
		courts++
	}
	return s.run(r.ctx, r.machine, courts, r.maxSteps)
}

// playOwn plays the other cases, and concludes each game.
func (r *round[W]) playOwn(games []game) error {
	s, vectors := r.stadiums[1], r.layout.vectors()
	for i := 0; vectors == 0 && i < len(games); i++ {
		if err := r.conclude(games, i); err != nil {
			return err
		}
	}
	for from := 0; from < len(games)*vectors; from += abreast {
		courts := min(abreast, len(games)*vectors-from)
		for court := range courts {
			i, part := (from+court)/vectors, (from+court)%vectors
			r.enter(s, court, games[i:i+1], r.turnOf(games[i])*vectors+part)
		}
		err := s.run(r.ctx, r.machine, courts, r.maxSteps)
		for court := 0; court < courts && err == nil; court++ {
			i, part := (from+court)/vectors, (from+court)%vectors
			first := part * r.layout.Lanes
			if r.collect(games[i], &s.courts[court], 0, r.lineup.order[first:min(first+r.layout.Lanes, r.layout.Own)]); part == vectors-1 {
				err = r.conclude(games, i)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// turnOf returns which part of the loaded worlds a game has.
func (r *round[W]) turnOf(g game) int {
	if r.sameCases() {
		return 0
	}
	return g.program
}

// enter begins some games in a court, from the nth vector of starts. The first game takes any spare seats.
func (r *round[W]) enter(s *stadium, court int, games []game, nth int) {
	c := &s.courts[court]
	for seat := range s.seats {
		members := r.membersOf(games[0].program)
		if seat < len(games) {
			members = r.membersOf(games[seat].program)
		}
		for agent, member := range r.team {
			c.seat(agent*s.seats+seat, members[member])
		}
	}
	c.begin(s.starts, nth, r.taken.Len())
}

// collect unpacks some worlds of a game, from a lane of a court on.
func (r *round[W]) collect(g game, c *court, lane int, places []int32) {
	o := &r.outcome
	o.Program, o.Record, o.Worlds = g.program, g.record, r.worlds[r.turnOf(g)*r.layout.cases():][:r.layout.cases()]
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
}

// conclude adds the seated cases of the ith game to its outcome, and tells the judge.
func (r *round[W]) conclude(games []game, i int) error {
	if l := r.layout; l.Seated > 0 {
		r.collect(games[i], &r.stadiums[l.Seats].courts[i/l.Seats], i%l.Seats*l.seatLanes(), r.lineup.order[l.Own:])
	}
	o := &r.outcome
	slices.Sort(o.Unfinished)
	err := r.judge.Judge(r.ctx, o)
	o.Unfinished, o.Executions = o.Unfinished[:0], 0
	return err
}
