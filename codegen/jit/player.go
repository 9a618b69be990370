package jit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// A Player plays episodes in worlds of type W: [Player.Load] some worlds, and
// then [Player.Play] programs in them.
type Player[W any] struct {
	machine  *machine
	programs *programs
	grammar  *bytecode.Grammar
	team     []int
	offsets  // its agents are those that the step can run; the team may have fewer

	episode        *episode
	entry          native.Entry
	halves         [2]half
	taken, changed native.Words[W] // those that Load packs, and those that Play unpacks

	worlds     []W
	perProgram int           // how many of the worlds each program plays
	starts     []lane.Vector // the taken words of each group of lanes in turn
	memory     memory

	games      [2]game
	unfinished []int
}

// NewPlayer returns a player for teams in which agent i runs member team[i],
// or says why the jit cannot serve.
func NewPlayer[W any](module *lane.Module, grammar *bytecode.Grammar, team []int) (*Player[W], error) {
	if native.WordsOf[W]().Len() != module.Step.Params {
		return nil, errors.New("the world has changed since its code was generated; run pounce gen")
	}
	second := offsets{max(len(team), agentsCalled(module)), len(module.Loops)}
	m, err := newMachine(second.doubled(tailored(module, grammar)))
	if err != nil {
		return nil, err
	}
	p := &Player[W]{machine: m, programs: newPrograms(m, grammar), grammar: grammar, team: team, offsets: second}
	for i := range p.games {
		p.games[i].members = make([]native.Entry, grammar.Members())
	}
	return p, nil
}

// Close frees the player's executable memory.
func (p *Player[W]) Close() error { return p.machine.memory.Close() }

// Remember sets how many bytes may hold the ends of episodes that have been played.
func (p *Player[W]) Remember(bytes int) { p.memory = memory{limit: bytes} }

// Load takes the worlds that episodes start from, and keeps the slice. Each
// program will play perProgram of them, which is at least one: all, or else the
// next that no program has played.
func (p *Player[W]) Load(worlds []W, perProgram int) error {
	p.worlds, p.perProgram = worlds, perProgram
	if p.episode == nil {
		all := native.WordsOf[W]()
		first := make([]lane.Vector, all.Len())
		all.Pack(first, worlds[:1])
		p.episode = newEpisode(&p.machine.module.Step, first)
		if err := p.compileEpisode(); err != nil {
			return err
		}
	}
	for !p.pack() {
		if err := p.compileEpisode(); err != nil {
			return err
		}
	}
	if p.shared() {
		p.memory.turnTo(p.starts, len(worlds))
	}
	return nil
}

func (p *Player[W]) shared() bool { return p.perProgram == len(p.worlds) }

func (p *Player[W]) forget() {
	p.programs.forget()
	p.memory.forget()
}

func (p *Player[W]) compileEpisode() error {
	m, loop := p.machine, p.episode.loop(p.machine.module.Tables)
	p.forget()
	words := m.module.Words[p.grammar.Result()]
	err := m.restart(len(p.halves)*p.agents, words)
	var absent native.Entry
	if err == nil {
		absent, _, err = m.addPermanent(absentAgent(words + m.module.State))
	}
	params := 0
	if err == nil {
		p.entry, params, err = m.addPermanent(zip(loop, p.offsets))
	}
	if err != nil {
		p.episode = nil
		return fmt.Errorf("the world's step is %w", err)
	}
	m.name("the world's step", 0, m.code)
	m.name("programs", m.code, codeBytes)
	read := loop.Params - loop.Carried
	for i := range p.halves {
		p.halves[i] = half{
			entries: m.frame[i*p.agents:][:p.agents],
			carried: m.frame[params+i*loop.Carried:][:loop.Carried],
			read:    m.frame[params+2*loop.Carried+i*read:][:read],
		}
		for agent := range p.agents {
			p.halves[i].entries[agent] = absent.Vector()
		}
	}
	p.taken, p.changed = native.WordsOf[W]().Only(p.episode.positions()), native.WordsOf[W]().Only(p.episode.changed)
	return nil
}

// pack fills starts, unless it finds that the episode must be compiled again.
func (p *Player[W]) pack() bool {
	words := p.taken.Len()
	p.starts = p.starts[:0]
	for own := range slices.Chunk(p.worlds, p.perProgram) {
		for group := range slices.Chunk(own, lane.Width) {
			p.starts = slices.Grow(p.starts, words)[:len(p.starts)+words]
			start := p.starts[len(p.starts)-words:]
			p.taken.Pack(start, group)
			if p.episode.unsettle(start[words-len(p.episode.settled):]) {
				return false
			}
		}
	}
	return true
}
