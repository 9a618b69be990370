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

	episode        *episode
	stadiums       [mostSeats + 1]*stadium // by their seats; each is built when it is first needed
	cramped        bool                    // there is room for only one
	taken, changed native.Words[W]         // those that Load packs, and those that Play unpacks

	worlds      []W
	layout      Layout   // of the worlds that each program plays
	own, seated []uint32 // the taken words of each vector in turn
	places      []int32
	lineup      lineup
	memory      memory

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
	m.name("the world's step", 0, stepBytes)
	m.name("programs", stepBytes, codeBytes)
	return &Player[W]{machine: m, grammar: grammar, team: team}, nil
}

// Close frees the player's executable memory.
func (p *Player[W]) Close() error { return p.machine.memory.Close() }

// Remember sets how many episodes may have a record. See [Outcome].
func (p *Player[W]) Remember(episodes int) { p.memory = memory{limit: episodes} }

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
	p.memory.forget()
	p.lineup.reset(p.layout.cases())
	for !p.pack() {
		p.demolish()
	}
	err := p.build()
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

// build readies the stadiums that the layout needs.
func (p *Player[W]) build() (err error) {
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

func (p *Player[W]) shared() bool { return p.layout.cases() == len(p.worlds) }

func (p *Player[W]) forget() {
	p.programs.forget()
	p.memory.forget()
}

// pack fills the starts, unless it finds that the episode must change. Spare
// lanes repeat a case beside them, which keeps them in step and indices uniform.
func (p *Player[W]) pack() bool {
	l, cases := p.layout, p.layout.cases()
	p.own, p.seated, p.places = p.own[:0], p.seated[:0], slices.Grow(p.places[:0], l.Lanes)[:l.Lanes]
	for first := 0; first < len(p.worlds); first += cases {
		for from := 0; from < l.Own; from += l.Lanes {
			countOff(p.places, first+from, l.Own-from)
			if !p.packVector(&p.own) {
				return false
			}
		}
	}
	for first := 0; first < len(p.worlds) && l.Seated > 0; first += l.Seats * cases {
		countOff(p.places, first+l.Own, 1)
		for seat := range l.Seats {
			from := first + seat*cases
			if from >= len(p.worlds) {
				from = first
			}
			countOff(p.places[seat*l.seatLanes():][:l.seatLanes()], from+l.Own, l.Seated)
		}
		if !p.packVector(&p.seated) {
			return false
		}
	}
	return true
}

// countOff gives places some numbers from the first on, and then repeats the last.
func countOff(places []int32, first, count int) {
	for i := range places {
		places[i] = int32(first + min(i, count-1))
	}
}

func (p *Player[W]) packVector(starts *[]uint32) bool {
	lanes, from := len(p.places), len(*starts)
	to := from + p.taken.Len()*lanes
	*starts = slices.Grow(*starts, to-from)[:to]
	p.taken.Pack((*starts)[from:], p.worlds, p.places)
	return !p.episode.unsettle((*starts)[to-len(p.episode.settled)*lanes:], lanes)
}
