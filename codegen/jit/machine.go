// Package jit runs programs, and the world that calls them, as vector machine
// code in this process, one lane a case.
//
// It gives the same bits as the domain's Go, or else says that a case or a
// program must be run on the VM. It needs neither cgo nor a toolchain. Every
// type here belongs to one goroutine, and must be closed.
package jit

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/internal/x86"
	"github.com/pounce-gp/pounce/codegen/lane"
)

const (
	codeBytes   = 4 << 20
	frameSlots  = 1 << 14
	poolVectors = 1 << 14
)

// ErrTooLarge says that code does not fit the jit's memory.
var ErrTooLarge = errors.New("too large for the jit")

// A machine is the code, frame and pool for one module.
//
// The frame starts with the entry of each agent's program and the parameters
// that all programs share. Then come the slots of each permanent function, and
// programs use the rest as scratch.
type machine struct {
	module    *lane.Module
	memory    *native.Memory
	frame     []lane.Vector
	constants regalloc.Constants
	links     regalloc.Links
	compiler  x86.Compiler

	programParams int
	// What the permanent functions have taken.
	slots, code, pool int
}

func newMachine(module *lane.Module) (*machine, error) {
	if err := CheckRounding(module.Unrounded); err != nil {
		return nil, err
	}
	memory, err := mapCode()
	if err != nil {
		return nil, err
	}
	m := &machine{module: module, memory: memory, frame: make([]lane.Vector, frameSlots)}
	m.constants.Vectors = make([]lane.Vector, 0, poolVectors)
	return m, nil
}

// CheckRounding fails if there is a place with an unrounded product, and this build of Go fuses.
func CheckRounding(unrounded string) error {
	if unrounded != "" && goFuses() {
		return fmt.Errorf("%s: this build of Go may fuse the product with a sum; write float32(x*y)", unrounded)
	}
	return nil
}

// fusible is a variable so that the compiler cannot fold the test in goFuses.
var fusible = [2]float32{1 + 0x1p-13, -1}

func goFuses() bool { return fusible[0]*fusible[0]+fusible[1] != 0x1p-12 }

// restart discards all code, and then links the module's tables and loops for
// agents whose programs return the given number of words.
func (m *machine) restart(agents, resultWords int) error {
	m.code, m.pool = 0, 0
	m.dropPrograms()
	m.links = regalloc.Links{Constants: &m.constants}
	linkTables(&m.links, m.module)
	m.programParams, m.slots = agents, agents+m.module.State+m.module.Senses
	for agent := range agents {
		m.links.Calls = append(m.links.Calls,
			regalloc.Callee{Entry: regalloc.Frame.At(agent), Params: m.programParams, Results: resultWords + m.module.State})
	}
	for i := range m.module.Loops {
		loop := &m.module.Loops[i]
		entry, params, err := m.addPermanent(loop)
		if err != nil {
			return err
		}
		m.links.Loops = append(m.links.Loops,
			regalloc.Callee{Entry: m.constants.Add(entry.Vector()), Params: params, Results: len(loop.Returned())})
	}
	m.pool = len(m.constants.Vectors)
	return nil
}

func linkTables(links *regalloc.Links, module *lane.Module) {
	links.LaneNumbers = links.Constants.Add(lane.Vector{0, 1, 2, 3, 4, 5, 6, 7})
	for _, words := range module.Tables {
		var vectors []lane.Vector
		for part := range slices.Chunk(words, lane.Width) {
			vectors = append(vectors, lane.Vector{})
			copy(vectors[len(vectors)-1][:], part)
		}
		links.Tables = append(links.Tables, regalloc.Table{First: links.Constants.Add(vectors...), Short: len(vectors) == 1})
	}
}

// addPermanent compiles a function that outlives dropPrograms, and returns the
// slot of its first parameter too. No program may have been added yet.
func (m *machine) addPermanent(f *lane.Func) (native.Entry, int, error) {
	params := m.slots
	entry, slots, err := m.add(f, regalloc.Layout{Params: params, Scratch: params + f.Params})
	m.slots, m.code, m.pool = slots, m.memory.Used(), len(m.constants.Vectors)
	return entry, params, err
}

func (m *machine) addProgram(f *lane.Func) (native.Entry, error) {
	entry, _, err := m.add(f, regalloc.Layout{Params: m.programParams, Scratch: m.slots})
	return entry, err
}

func (m *machine) add(f *lane.Func, layout regalloc.Layout) (native.Entry, int, error) {
	code, slots := m.compiler.Compile(f, layout, &m.links)
	entry, err := m.place(code, slots)
	return entry, slots, err
}

// place copies compiled code into executable memory.
func (m *machine) place(code []byte, slots int) (native.Entry, error) {
	if slots > len(m.frame) || m.constants.Overflowed {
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

func (m *machine) run(entry native.Entry, results []lane.Vector) {
	native.Run(entry, m.frame, m.constants.Vectors, results)
}
