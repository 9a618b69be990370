package jit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// stepsPerCall keeps a native call short, because Go cannot preempt it.
const stepsPerCall = 256

// A Player plays episodes in worlds of type W: [Player.Load] some worlds, and
// then [Player.Field] and [Player.Play] each program in turn.
type Player[W any] struct {
	machine  *machine
	programs *programs
	grammar  *bytecode.Grammar
	team     []int
	members  []native.Entry

	episode        *episode
	entry          native.Entry
	params         []lane.Vector   // the episode's, in the frame
	taken, changed native.Words[W] // those that Load packs, and those that Play unpacks
	starts         []lane.Vector   // the taken words of each group of lanes in turn
	unfinished     []int
	memory         memory
}

// NewPlayer returns a player for teams in which agent i runs member team[i],
// or says why the jit cannot serve.
func NewPlayer[W any](module *lane.Module, grammar *bytecode.Grammar, team []int) (*Player[W], error) {
	if native.WordsOf[W]().Len() != module.Step.Params {
		return nil, errors.New("the world has changed since its code was generated; run pounce gen")
	}
	m, err := newMachine(module)
	if err != nil {
		return nil, err
	}
	return &Player[W]{
		machine: m, programs: newPrograms(m, grammar),
		grammar: grammar, team: team, members: make([]native.Entry, grammar.Members()),
	}, nil
}

// Close frees the player's executable memory.
func (p *Player[W]) Close() error { return p.machine.memory.Close() }

// Load takes the worlds that episodes start from; there must be at least one.
// Any program must be fielded again afterwards.
func (p *Player[W]) Load(worlds []W) error {
	if p.episode == nil {
		all := native.WordsOf[W]()
		first := make([]lane.Vector, all.Len())
		all.Pack(first, worlds[:1])
		p.episode = newEpisode(&p.machine.module.Step, first)
		if err := p.compileEpisode(); err != nil {
			return err
		}
	}
	for !p.pack(worlds) {
		if err := p.compileEpisode(); err != nil {
			return err
		}
	}
	p.memory.turnTo(p.starts, len(worlds))
	return nil
}

func (p *Player[W]) forget() {
	p.programs.forget()
	p.memory.forget()
}

func (p *Player[W]) compileEpisode() error {
	m, loop := p.machine, p.episode.loop(p.machine.module.Tables)
	p.forget()
	agents, words := max(len(p.team), agentsCalled(m.module)), m.module.Words[p.grammar.Result()]
	err := m.restart(agents, words)
	params := 0
	for agent := len(p.team); agent < agents && err == nil; agent++ {
		p.entry, _, err = m.addPermanent(absentAgent(words + m.module.State))
		m.frame[agent] = p.entry.Vector()
	}
	if err == nil {
		p.entry, params, err = m.addPermanent(loop)
	}
	if err != nil {
		p.episode = nil
		return fmt.Errorf("the world's step is %w", err)
	}
	p.params = m.frame[params : params+loop.Params]
	p.taken, p.changed = native.WordsOf[W]().Only(p.episode.positions()), native.WordsOf[W]().Only(p.episode.changed)
	return nil
}

// pack fills starts, unless it finds that the episode must be compiled again.
func (p *Player[W]) pack(worlds []W) bool {
	words := p.taken.Len()
	p.starts = p.starts[:0]
	for group := range slices.Chunk(worlds, lane.Width) {
		p.starts = slices.Grow(p.starts, words)[:len(p.starts)+words]
		start := p.starts[len(p.starts)-words:]
		p.taken.Pack(start, group)
		if p.episode.unsettle(start[words-len(p.episode.settled):]) {
			return false
		}
	}
	return true
}

// Field compiles the program that Play will run. It can fail with [ErrTooLarge].
func (p *Player[W]) Field(program bytecode.Program) error {
	err := p.field(program)
	if err != nil { // perhaps only because earlier programs have filled the memory
		p.forget()
		err = p.field(program)
	}
	return err
}

func (p *Player[W]) field(program bytecode.Program) (err error) {
	for i := range p.members {
		if p.members[i], err = p.programs.entry(p.grammar.Member(program, i)); err != nil {
			return err
		}
	}
	for agent, member := range p.team {
		p.machine.frame[agent] = p.members[member].Vector()
	}
	return nil
}

// An Outcome is what became of a program's episodes.
type Outcome struct {
	// Unfinished lists the episodes that must be played on the VM, because they
	// would panic or are too long. It is valid until the next call of Play.
	Unfinished []int
	// Executions counts the programs run in the other episodes.
	Executions int64
	// Remembered says that nothing was run, because the same code had played the same worlds.
	Remembered bool
}

// Play runs an episode from each loaded world, for at most maxSteps, and writes
// every word that the step can change to the same place in worlds.
func (p *Player[W]) Play(ctx context.Context, worlds []W, maxSteps int) (Outcome, error) {
	outcome := Outcome{Unfinished: p.unfinished[:0]}
	carried := controlSlots + p.changed.Len()
	ends, known := p.memory.find(p.members, (len(worlds)+lane.Width-1)/lane.Width*carried)
	for group, first := 0, 0; first < len(worlds); group, first = group+1, first+lane.Width {
		lanes, end := worlds[first:min(first+lane.Width, len(worlds))], p.params[:carried]
		if known {
			end = ends[group*carried:]
		} else if err := p.run(ctx, p.starts[group*p.taken.Len():], len(lanes), maxSteps); err != nil {
			return outcome, err
		} else if ends != nil {
			copy(ends[group*carried:], end)
		}
		p.changed.Unpack(lanes, end[controlSlots:])
		for i := range lanes {
			if end[activeSlot][i]|end[faultSlot][i] != 0 {
				outcome.Unfinished = append(outcome.Unfinished, first+i)
			} else if !known {
				outcome.Executions += int64(end[executionsSlot][i])
			}
		}
	}
	if !known && ends != nil {
		p.memory.keep(p.members)
	}
	p.unfinished, outcome.Remembered = outcome.Unfinished, known
	return outcome, nil
}

// run plays one group of lanes to its end, which it leaves in params.
func (p *Player[W]) run(ctx context.Context, start []lane.Vector, lanes, maxSteps int) error {
	params := p.params
	copy(params[controlSlots:], start)
	params[activeSlot], params[faultSlot], params[executionsSlot] = firstLanes[lanes], lane.Vector{}, lane.Vector{}
	for left := maxSteps; ; {
		params[stepsLeftSlot] = lane.Splat(uint32(min(left, stepsPerCall)))
		p.machine.run(p.entry, nil)
		if left -= stepsPerCall; left <= 0 || params[activeSlot] == (lane.Vector{}) {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

// Remember sets how many bytes may hold the ends of episodes that have been played.
func (p *Player[W]) Remember(bytes int) { p.memory = memory{limit: bytes} }

// firstLanes is the mask of the first n lanes.
var firstLanes = func() (masks [lane.Width + 1]lane.Vector) {
	for n := range lane.Width {
		masks[n+1] = masks[n]
		masks[n+1][n] = lane.Mask(true)
	}
	return masks
}()
