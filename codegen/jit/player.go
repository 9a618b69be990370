package jit

import (
	"errors"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A Player plays episodes in worlds of type W: [Player.Load] some worlds, and
// then [Player.Play] programs in them.
type Player[W any] struct {
	machine  *machine
	programs *programs // made by the first Load
	grammar  *bytecode.Grammar
	team     []int
	agents   int // that the step can run; the team may have fewer

	episode *episode
	seats   int // that it was compiled for
	stadium
	taken, changed native.Words[W] // those that Load packs, and those that Play unpacks

	worlds     []W
	perProgram int      // how many of the worlds each program plays
	starts     []uint32 // the taken words of each vector in turn
	lineup     lineup
	memory     memory

	entries      []native.Entry // of the members of the programs in play
	fresh, known []game
	outcome      Outcome[W]
}

// NewPlayer returns a player for teams in which agent i runs member team[i],
// or says why the jit cannot serve.
func NewPlayer[W any](module *lane.Module, grammar *bytecode.Grammar, team []int) (*Player[W], error) {
	if native.WordsOf[W]().Len() != module.Step.Params {
		return nil, errors.New("the world has changed since its code was generated; run pounce gen")
	}
	m, err := newMachine(module, native.Lanes())
	if err != nil {
		return nil, err
	}
	return &Player[W]{machine: m, grammar: grammar, team: team, agents: max(len(team), agentsCalled(module))}, nil
}

// Close frees the player's executable memory.
func (p *Player[W]) Close() error { return p.machine.memory.Close() }

// Remember sets how many episodes may have a record. See [Outcome].
func (p *Player[W]) Remember(episodes int) { p.memory = memory{limit: episodes} }

// Sharing returns the lanes of a vector, and how many programs share it if each plays some cases.
func Sharing(cases int) (lanes, programs int) {
	lanes = native.Lanes()
	return lanes, min(max(lanes/cases, 1), mostSeats)
}

// Load takes the worlds that episodes start from, and keeps the slice. Each
// program will play perProgram of them, which is at least one: all, or else the
// next that no program has played.
func (p *Player[W]) Load(worlds []W, perProgram int) error {
	p.worlds, p.perProgram = worlds, perProgram
	p.memory.forget()
	p.lineup.reset(perProgram)
	if p.programs == nil {
		p.machine.module = tailored(p.machine.module, p.grammar, perProgram)
		p.programs = newPrograms(p.machine, p.grammar)
	}
	if p.episode == nil {
		all := native.WordsOf[W]()
		first := make([]uint32, all.Len()*lane.Width)
		all.Pack(first, lane.Width, worlds[:1])
		p.episode, p.seats = newEpisode(&p.machine.module.Step, first), 0
	}
	for _, seats := Sharing(perProgram); seats > p.seats || !p.pack(); {
		p.seats = max(p.seats, seats)
		if err := p.compileEpisode(); err != nil {
			p.episode = nil
			return err
		}
	}
	return nil
}

func (p *Player[W]) shared() bool { return p.perProgram == len(p.worlds) }

func (p *Player[W]) forget() {
	p.programs.forget()
	p.memory.forget()
}

func (p *Player[W]) compileEpisode() (err error) {
	m := p.machine
	if p.stadium, err = m.build(p.episode, p.agents, p.seats, m.module.Words[p.grammar.Result()]+m.module.State); err != nil {
		return err
	}
	p.forget()
	m.name("the world's step", 0, m.code)
	m.name("programs", m.code, codeBytes)
	p.taken, p.changed = native.WordsOf[W]().Only(p.episode.positions()), native.WordsOf[W]().Only(p.episode.changed)
	return nil
}

// pack fills starts, unless it finds that the episode must be compiled again.
func (p *Player[W]) pack() bool {
	lanes, seats := Sharing(p.perProgram)
	words := p.taken.Len() * lanes
	p.starts = p.starts[:0]
	p.vacate()
	for together := range slices.Chunk(p.worlds, seats*p.perProgram) {
		for vector := range slices.Chunk(together, lanes) {
			p.starts = slices.Grow(p.starts, words)[:len(p.starts)+words]
			start := p.starts[len(p.starts)-words:]
			p.taken.Pack(start, lanes, vector)
			if p.episode.unsettle(start[words-len(p.episode.settled)*lanes:], lanes) {
				return false
			}
		}
	}
	return true
}
