// Package room holds what compiled code runs in: executable memory, a frame and a
// pool of constants, each of a fixed size. Code that would outgrow one is refused,
// and so never runs. A room belongs to one goroutine, and must be closed.
package room

import (
	"errors"

	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/internal/x86"
)

// The size of a room.
const (
	CodeBytes   = 4 << 20
	FrameSlots  = 1 << 14
	PoolVectors = 1 << 14
)

// ErrTooLarge says that code does not fit a room.
var ErrTooLarge = errors.New("too large for the jit")

// A Room is the memory for code with vectors of some lanes, and the compiler that fills it.
type Room struct {
	Lanes     int
	Memory    *native.Memory
	Frame     []uint32
	Constants *regalloc.Constants
	Links     regalloc.Links
	Compiler  *x86.Compiler

	// KeptCode and KeptPool are the bytes and the vectors that outlive [Room.Drop].
	KeptCode, KeptPool int
}

// New returns an empty room, or says why code cannot run here.
func New(lanes int) (Room, error) {
	memory, err := native.Map(CodeBytes, perfMap.Load() != nil)
	if err != nil {
		return Room{}, err
	}
	constants := regalloc.NewConstants(lanes, PoolVectors)
	return Room{
		Lanes: lanes, Memory: memory, Frame: make([]uint32, FrameSlots*lanes),
		Constants: constants, Links: regalloc.Links{Constants: constants}, Compiler: x86.NewCompiler(lanes),
	}, nil
}

// Close frees the executable memory.
func (r *Room) Close() error { return r.Memory.Close() }

// Place copies code, which uses the frame up to some slots, into executable memory.
func (r *Room) Place(code []byte, slots int) (native.Entry, error) {
	if slots > FrameSlots || r.Constants.Overflowed {
		return 0, ErrTooLarge
	}
	entry, ok := r.Memory.Add(code)
	if !ok {
		return 0, ErrTooLarge
	}
	return entry, nil
}

// Keep makes all code and constants so far outlive [Room.Drop].
func (r *Room) Keep() { r.KeptCode, r.KeptPool = r.Memory.Used(), r.Constants.Len() }

// Drop discards the code and constants that are not kept.
func (r *Room) Drop() {
	r.Memory.Truncate(r.KeptCode)
	r.Constants.Truncate(r.KeptPool)
}
