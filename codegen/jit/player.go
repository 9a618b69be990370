package jit

import (
	"errors"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/internal/room"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A Player plays episodes in worlds of type W: [Player.Load] some worlds, and
// then [Player.Play] programs in them. It belongs to one goroutine, and must be closed.
type Player[W any] struct {
	machine  *machine
	programs *programs // made by the first Load
	grammar  *bytecode.Grammar
	team     []int

	episode        *episode
	stadiums       [mostSeats + 1]*stadium // by their seats; each is built when it is first needed
	cramped        bool                    // the stadiums did not all fit, so no vector is shared
	taken, changed native.Words[W]         // those that Load packs, and those that Play unpacks

	worlds      []W
	layout      Layout   // of the worlds that each program plays
	own, seated []uint32 // the taken words of each vector in turn
	places      []int32  // scratch: the world in each lane
	lineup      lineup
	ledger      ledger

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
	m.Name("the world's step", 0, stepBytes)
	m.Name("programs", stepBytes, room.CodeBytes)
	return &Player[W]{machine: m, grammar: grammar, team: team}, nil
}

// Close frees the player's executable memory.
func (p *Player[W]) Close() error { return p.machine.Close() }

// Remember sets how many episodes may have a record. See [Outcome].
func (p *Player[W]) Remember(episodes int) { p.ledger = ledger{limit: episodes} }

// Load takes the worlds that episodes start from, and keeps the slice. Each
// program will play perProgram of them, which is at least one: all, or else the
// next that no program has played.
func (p *Player[W]) Load(worlds []W, perProgram int) error {
	if p.worlds, p.layout = worlds, LayoutOf(perProgram); p.cramped {
		p.layout = p.layout.unshared()
	}
	if p.programs == nil {
		p.prepare()
	}
	p.programs.careful = perProgram >= carefulCases
	p.ledger.forget()
	p.lineup.reset(p.layout.cases())
	for !p.pack() {
		p.demolish()
	}
	err := p.readyStadiums()
	if err != nil && !p.cramped {
		p.cramped = true
		p.demolish()
		return p.Load(worlds, perProgram)
	}
	return err
}

// prepare takes the first worlds to be like those to come.
func (p *Player[W]) prepare() {
	m, all := p.machine, native.WordsOf[W]()
	m.module = tailored(m.module, p.grammar, p.layout.cases())
	first := make([]uint32, all.Len()*lane.Width)
	all.Pack(first, p.worlds, make([]int32, lane.Width))
	p.programs, p.episode = newPrograms(m, p.grammar), newEpisode(&m.module.Step, first)
	p.demolish()
}

// demolish must follow a change to the episode.
func (p *Player[W]) demolish() {
	clear(p.stadiums[:])
	p.taken, p.changed = native.WordsOf[W]().Only(p.episode.positions()), native.WordsOf[W]().Only(p.episode.changed)
}

// readyStadiums builds any that the layout needs, and gives them their starts.
func (p *Player[W]) readyStadiums() (err error) {
	m := p.machine
	if p.stadiums == [len(p.stadiums)]*stadium{} {
		err = m.restart(m.module.Words[p.grammar.Result()])
	}
	ready := func(seats int, starts []uint32) {
		if err == nil && p.stadiums[seats] == nil {
			p.stadiums[seats], err = m.build(p.episode, p.team, seats)
			p.forget()
		}
		if err == nil {
			p.stadiums[seats].starts = starts
			p.stadiums[seats].vacate()
		}
	}
	if p.layout.Own > 0 {
		ready(1, p.own)
	}
	if p.layout.Seated > 0 {
		ready(p.layout.Seats, p.seated)
	}
	return err
}

// sameCases reports whether every program plays all the worlds.
func (p *Player[W]) sameCases() bool { return p.layout.cases() == len(p.worlds) }

// forget discards the programs, and the records with them, since new code will take their addresses.
func (p *Player[W]) forget() {
	p.programs.forget()
	p.ledger.forget()
}
