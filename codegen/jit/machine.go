package jit

import (
	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/internal/room"
	"github.com/pounce-gp/pounce/codegen/lane"
	"github.com/pounce-gp/pounce/codegen/vm"
)

const (
	// stepBytes is where programs begin, unless the step needs more. The step is compiled
	// again and again, and a perf map cannot say that an address has changed its name.
	stepBytes = 256 << 10
	// nearSlots is the scratch of a ring. Low slots are quicker to encode.
	nearSlots = 96
)

// A machine is the room for one module.
//
// The frame starts with the parameters that all programs share, and some scratch
// slots for them. Then come the entries of callees and the slots of permanent
// functions. Programs that need more scratch use the rest.
type machine struct {
	room.Room
	module *lane.Module

	results int          // the words that a program returns
	absent  native.Entry // see absentAgent
	slots   int          // the end of those that the permanent functions have taken
}

func newMachine(module *lane.Module, lanes int) (*machine, error) {
	if err := vm.CheckRounding(module.Unrounded); err != nil {
		return nil, err
	}
	r, err := room.New(lanes)
	return &machine{Room: r, module: module}, err
}

// vectors returns the words of some slots of the frame.
func (m *machine) vectors(first, count int) []uint32 {
	return m.Frame[first*m.Lanes:][:count*m.Lanes]
}

// restart discards all code, and links the module's tables, for programs whose result has some words.
func (m *machine) restart(words int) (err error) {
	m.KeptCode, m.KeptPool = 0, 0
	m.Drop()
	m.Links = regalloc.NewLinks(m.Constants, m.module.Tables)
	m.slots, m.results = m.module.State+m.module.Senses+nearSlots, words+m.module.State
	m.absent, _, err = m.addPermanent(absentAgent(m.results))
	return err
}

// absentAgent stands in for a program that the team does not have, or that is too large. It faults.
func absentAgent(results int) *lane.Func {
	f := &lane.Func{Code: []lane.Instr{{Op: lane.Const}, {Op: lane.Const, A: -1}}, Results: make([]lane.Value, results)}
	f.Results[results-1] = 1
	return f
}

// link discards all programs, and gives the code that follows some callees and loops.
func (m *machine) link(loops []lane.Func, callees int) error {
	if callees > room.FrameSlots {
		return ErrTooLarge
	}
	m.Drop()
	m.Links.Calls, m.Links.Loops = nil, nil
	for range callees {
		m.Links.Calls = append(m.Links.Calls, regalloc.Callee{Entry: regalloc.Frame.At(m.slots), Results: m.results})
		m.slots++
	}
	for i := range loops {
		entry, params, err := m.addPermanent(&loops[i])
		if err != nil {
			return err
		}
		m.Links.Loops = append(m.Links.Loops,
			regalloc.Callee{Entry: m.Constants.Add(new(entry.Words())[:]), Params: params, Results: len(loops[i].Returned())})
	}
	m.Keep()
	return nil
}

// addPermanent compiles a function that outlives the programs, and returns the
// slot of its first parameter too. No program may have been added yet.
func (m *machine) addPermanent(f *lane.Func) (native.Entry, int, error) {
	params := m.slots
	entry, slots, err := m.add(f, regalloc.Layout{Params: params, Scratch: params + f.Params})
	m.slots = slots
	m.Keep()
	return entry, params, err
}

func (m *machine) add(f *lane.Func, layout regalloc.Layout) (native.Entry, int, error) {
	code, slots := m.Compiler.Compile(f, layout, &m.Links)
	entry, err := m.Place(code, slots)
	return entry, slots, err
}

func (m *machine) run(entry native.Entry) { native.Run(entry, m.Frame, m.Constants.Words, nil) }
