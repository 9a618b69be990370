// Package jit runs programs, and the world that calls them, as vector machine
// code in this process, one lane a case.
//
// It gives the same bits as the domain's Go, or else says that a case or a
// program must be run on the VM. It needs neither cgo nor a toolchain. Every
// type here belongs to one goroutine, and must be closed.
//
// [Kernels] serves tables, and a [Player] plays episodes. A player compiles the
// world's step into a loop, a stadium, that plays two vectors of worlds at once.
// Each vector has a court, its part of the frame, which also holds the addresses
// of the programs that the step calls. The lanes of a court are divided into one
// to four seats, each for the cases of one team; see [Layout].
package jit

import (
	"errors"

	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/internal/x86"
	"github.com/pounce-gp/pounce/codegen/lane"
	"github.com/pounce-gp/pounce/codegen/vm"
)

const (
	codeBytes   = 4 << 20
	frameSlots  = 1 << 14
	poolVectors = 1 << 14
	// stepBytes is where programs begin, unless the step needs more. The step is compiled
	// again and again, and a perf map cannot say that an address has changed its name.
	stepBytes = 256 << 10
	// nearSlots is the scratch of a ring. Low slots are quicker to encode.
	nearSlots = 96
)

// ErrTooLarge says that code does not fit the jit's memory.
var ErrTooLarge = errors.New("too large for the jit")

// A machine is the code, frame and pool for one module.
//
// The frame starts with the parameters that all programs share, and some scratch
// slots for them. Then come the entries of callees and the slots of permanent
// functions. Programs that need more scratch use the rest.
type machine struct {
	module    *lane.Module
	lanes     int
	memory    *native.Memory
	frame     []uint32
	constants *regalloc.Constants
	links     regalloc.Links
	compiler  *x86.Compiler

	results int          // the words that a program returns
	absent  native.Entry // see absentAgent

	// What the permanent functions have taken.
	slots, code, pool int
}

func newMachine(module *lane.Module, lanes int) (*machine, error) {
	if err := vm.CheckRounding(module.Unrounded); err != nil {
		return nil, err
	}
	memory, err := mapCode()
	if err != nil {
		return nil, err
	}
	return &machine{
		module: module, lanes: lanes, memory: memory, frame: make([]uint32, frameSlots*lanes),
		constants: regalloc.NewConstants(lanes, poolVectors), compiler: x86.NewCompiler(lanes),
	}, nil
}

// vectors returns the words of some slots of the frame.
func (m *machine) vectors(first, count int) []uint32 {
	return m.frame[first*m.lanes:][:count*m.lanes]
}

// restart discards all code, and links the module's tables, for programs whose result has some words.
func (m *machine) restart(words int) (err error) {
	m.code, m.pool = 0, 0
	m.dropPrograms()
	m.links = regalloc.NewLinks(m.constants, m.module.Tables)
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
	m.dropPrograms()
	m.links.Calls, m.links.Loops = nil, nil
	for range callees {
		m.links.Calls = append(m.links.Calls, regalloc.Callee{Entry: regalloc.Frame.At(m.slots), Results: m.results})
		m.slots++
	}
	for i := range loops {
		entry, params, err := m.addPermanent(&loops[i])
		if err != nil {
			return err
		}
		m.links.Loops = append(m.links.Loops,
			regalloc.Callee{Entry: m.constants.Add(new(entry.Words())[:]), Params: params, Results: len(loops[i].Returned())})
	}
	m.pool = m.constants.Len()
	return nil
}

// addPermanent compiles a function that outlives dropPrograms, and returns the
// slot of its first parameter too. No program may have been added yet.
func (m *machine) addPermanent(f *lane.Func) (native.Entry, int, error) {
	params := m.slots
	entry, slots, err := m.add(f, regalloc.Layout{Params: params, Scratch: params + f.Params})
	m.slots, m.code, m.pool = slots, m.memory.Used(), m.constants.Len()
	return entry, params, err
}

func (m *machine) add(f *lane.Func, layout regalloc.Layout) (native.Entry, int, error) {
	code, slots := m.compiler.Compile(f, layout, &m.links)
	entry, err := m.place(code, slots)
	return entry, slots, err
}

// place copies compiled code into executable memory.
func (m *machine) place(code []byte, slots int) (native.Entry, error) {
	if slots > frameSlots || m.constants.Overflowed {
		return 0, ErrTooLarge
	}
	entry, ok := m.memory.Add(code)
	if !ok {
		return 0, ErrTooLarge
	}
	return entry, nil
}

func (m *machine) dropPrograms() {
	m.memory.Truncate(m.code)
	m.constants.Truncate(m.pool)
}

func (m *machine) run(entry native.Entry) { native.Run(entry, m.frame, m.constants.Words, nil) }
