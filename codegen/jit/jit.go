// Package jit plays episodes as vector machine code in this process, one lane a case.
//
// It gives the same bits as the domain's Go, or else says that a case or a
// program must be run on the VM. It needs neither cgo nor a toolchain. It serves
// the engine and the profiler, and may change in any release.
//
// A [Player] compiles the world's step into a loop, a stadium, that plays two
// vectors of worlds at once. Each vector has a court, its part of the frame, which
// also holds the addresses of the programs that the step calls. The lanes of a
// court are divided into one to four seats, each for the cases of one team; see [Layout].
package jit

import (
	"io"

	"github.com/pounce-gp/pounce/codegen/internal/room"
)

// ErrTooLarge says that code does not fit the jit's memory.
var ErrTooLarge = room.ErrTooLarge

// NameCode makes all machine code that is set up from now on, for tables too, write its names
// to w, in the form of a Linux perf map. Several goroutines write whole lines to it. Nil turns that off.
func NameCode(w io.Writer) { room.NameCode(w) }
