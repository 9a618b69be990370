package jit

import (
	"bytes"
	"hash/maphash"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/expand"
	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/lane"
)

const (
	// codeLimit is when code is thrown away to make room. Past it, new code costs
	// more in cache misses and page faults than the old code saves.
	codeLimit = 2 << 20
	// carefulCases is the number from which code that is a tenth faster repays a slower compiler.
	// It must not exceed the cases that the engine loads at once.
	carefulCases = 256
	textLimit    = 1 << 20 // bytes
	textBits     = 14
	// A hit saves as much as this many look-ups cost.
	textsPerHit = 6
	// After patience look-ups that no hit has paid for, rest members go without one.
	patience, rest = 4096, 16 * 4096
)

// programs compiles team members, each distinct one once. A member is
// recognised by its bytes and, failing that, by what it expands to. Both
// matches are exact.
type programs struct {
	machine  *machine
	grammar  *bytecode.Grammar
	expander *expand.Expander
	ring     *regalloc.Ring
	function lane.Func
	careful  bool // programs will run often enough to repay the allocator

	byOutcome []native.Entry // indexed by a value of the graph
	byText    [1 << textBits]knownText
	texts     []byte
	seed      maphash.Seed
	// fruitless counts the look-ups of texts that no hit has paid for. It is negative during a rest from them.
	fruitless int
	stale     bool // neither a text nor a value leads to the code any more
}

type knownText struct {
	entry native.Entry
	from  int32  // in texts
	check uint32 // more of the hash
}

func newPrograms(m *machine, grammar *bytecode.Grammar) *programs {
	expander := expand.New(m.module, grammar)
	return &programs{
		machine: m, grammar: grammar, expander: expander, ring: m.Compiler.NewRing(expander.Graph()),
		seed: maphash.MakeSeed(), texts: make([]byte, 0, 2*textLimit),
	}
}

// forget discards the code of every program.
func (p *programs) forget() {
	p.machine.Drop()
	p.machine.Memory.SkipTo(stepBytes)
	p.forgetValues()
	p.forgetTexts()
	p.stale = false
}

func (p *programs) forgetValues() {
	p.byOutcome = p.byOutcome[:0]
	p.ring.Reset(regalloc.Layout{Scratch: p.machine.module.State + p.machine.module.Senses}, &p.machine.Links)
}

func (p *programs) forgetTexts() {
	if len(p.texts) > 0 {
		p.texts = p.texts[:0]
		clear(p.byText[:])
	}
}

// crowded reports whether it is time to forget.
func (p *programs) crowded() bool {
	return p.stale || p.machine.Memory.Used()-max(p.machine.KeptCode, stepBytes) > codeLimit
}

// field finds the code of each member of a program, which is valid until forget is called.
func (p *programs) field(members []native.Entry, program bytecode.Program) (err error) {
	for i := range members {
		if members[i], err = p.entry(p.grammar.Member(program, i)); err != nil {
			return err
		}
	}
	return nil
}

func (p *programs) entry(member bytecode.Program) (native.Entry, error) {
	if p.fruitless++; p.fruitless < 0 {
		return p.compile(member)
	}
	var hash uint64
	for _, tree := range member {
		hash = hash*3 + maphash.Bytes(p.seed, tree)
	}
	known := &p.byText[hash>>(64-textBits)]
	if known.check == uint32(hash) && known.entry != 0 && spells(p.texts[known.from:], member) {
		p.fruitless = max(p.fruitless-textsPerHit, 0)
		return known.entry, nil
	}
	if p.fruitless > patience {
		p.fruitless = -rest
	}
	entry, err := p.compile(member)
	if err != nil {
		return 0, err
	}
	if len(p.texts) > textLimit {
		p.forgetTexts()
	}
	*known = knownText{entry, int32(len(p.texts)), uint32(hash)}
	for _, tree := range member {
		p.texts = append(p.texts, tree...)
	}
	return entry, nil
}

// spells reports whether a text begins with some trees. No tree begins with another.
func spells(text []byte, trees bytecode.Program) (found bool) {
	for _, tree := range trees {
		if text, found = bytes.CutPrefix(text, tree); !found {
			return false
		}
	}
	return true
}

func (p *programs) compile(member bytecode.Program) (native.Entry, error) {
	graph := p.expander.Graph()
	if p.expander.Crowded() {
		p.expander.Reset()
		p.forgetValues()
		p.stale = p.fruitless < 0
	}
	outcome, ok := p.expander.Member(member)
	if !ok {
		return 0, ErrTooLarge
	}
	p.byOutcome = append(p.byOutcome, make([]native.Entry, graph.Len()-len(p.byOutcome))...)
	if entry := p.byOutcome[outcome]; entry != 0 {
		return entry, nil
	}
	entry, err := p.add(graph, graph.Elements(outcome))
	p.byOutcome[outcome] = entry
	return entry, err
}

func (p *programs) add(graph *lane.Graph, results []lane.Value) (native.Entry, error) {
	m := p.machine
	if !p.careful {
		if steps, slots, ok := p.ring.Plan(results); ok && slots <= m.module.State+m.module.Senses+nearSlots {
			return m.Place(m.Compiler.CompileSteps(steps), slots)
		}
	}
	graph.Extract(&p.function, results, nil)
	entry, _, err := m.add(&p.function, regalloc.Layout{Scratch: m.slots})
	return entry, err
}
