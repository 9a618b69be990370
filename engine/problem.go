package engine

import (
	"cmp"
	"context"
	"errors"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/codegen/vm"
	"github.com/pounce-gp/pounce/engine/internal/foundry"
)

// A Problem says what programs are made of and how they are scored.
// [Episodes] is the usual one.
type Problem interface {
	// Primitives returns the primitive set, and the type that a program returns.
	Primitives() (bytecode.Set, bytecode.Type, error)
	// DrawCases returns random cases.
	DrawCases(count int, r *random.Stream) Cases
	// ParseCases returns the cases that lines of text stand for. It also returns
	// how many it had read when it met an error.
	ParseCases(lines []string) (cases Cases, read int, err error)
	// NewEvaluator returns an evaluator for one goroutine.
	NewEvaluator(Setup) (Evaluator, error)
}

// Cases is a list of a [Problem]'s cases. It never changes once it is in use.
type Cases interface {
	Len() int
	// Subset returns the cases at some positions.
	Subset(positions []int) Cases
}

// A Setup is what an [Evaluator] needs to know about the run.
type Setup struct {
	Grammar *bytecode.Grammar
	// Team has the member of a program that each agent runs.
	Team    []int
	Backend Backend
	Cache   CacheMode
	// CacheBytes is the most that this evaluator may keep in caches.
	CacheBytes int

	foundry *foundry.Foundry // set by [Plugins]
}

// An Evaluator scores programs. A score depends on the program and the cases
// alone, and never on what was evaluated before.
type Evaluator interface {
	Evaluate(context.Context, *Batch) error
	// Usage returns the work done so far.
	Usage() Usage
	// LimitCache lowers the bytes that it may keep in caches, and frees the rest.
	LimitCache(bytes int)
	Close() error
}

// ErrNoJIT is in the error of a run that insists on the jit and cannot have it.
var ErrNoJIT = errors.New("the jit cannot serve")

// ErrPluginLimit ends a run that is forced to use plugins, which Go never unloads.
var ErrPluginLimit = vm.ErrPluginLimit

// A Batch is programs to be scored, and room for the scores.
type Batch struct {
	Programs []bytecode.Program
	// Cases is what all are scored on. If it is nil, each program gets Count
	// cases of its own, drawn from its entry of Streams.
	Cases   Cases
	Count   int
	Streams []random.Stream
	// Newborn programs come straight from breeding, and have Streams. The
	// evaluator may improve their constants in place, and score the outcome.
	Newborn bool

	Scores []Score
	// PerCase, unless it is nil, has room for each program's score on each case.
	PerCase [][]Score
	// Errors is the same for lexicase selection: lower is better, and 0 is exact.
	Errors [][]float32

	// parents, unless it is nil, has those of each newborn. It is only a hint for caches.
	parents []couple
}

// A Backend is a way to execute programs. All give the same bits.
type Backend string

// The back ends.
const (
	// Auto is the fastest one that can serve.
	Auto Backend = "auto"
	// VM interprets bytecode, for any domain on any platform.
	VM Backend = "vm"
	// JIT runs vector machine code, for liftable domains on linux/amd64 with AVX2.
	JIT Backend = "jit"
	// Plugin runs programs as compiled Go, where a toolchain is at hand.
	Plugin Backend = "plugin"
)

// A CacheMode says whether results are kept and used again. None changes a result.
type CacheMode string

// The modes.
const (
	// CacheAuto keeps results where that proves to save time.
	CacheAuto CacheMode = "auto"
	CacheOn   CacheMode = "on"
	CacheOff  CacheMode = "off"
)

// Usage counts the executions of programs on each back end.
type Usage struct {
	VM, JIT, Plugin int64
	// Spared counts the nodes of newborn programs that a cache made needless to compute.
	Spared int64
	// NoJIT is why [Auto] did not use the jit, or turned away from it.
	NoJIT error
	// NoPlugin is why [Auto] went on with the VM where a plugin would have paid.
	NoPlugin error
}

func (u Usage) plus(other Usage) Usage {
	return Usage{
		u.VM + other.VM, u.JIT + other.JIT, u.Plugin + other.Plugin, u.Spared + other.Spared,
		cmp.Or(other.NoJIT, u.NoJIT), cmp.Or(other.NoPlugin, u.NoPlugin),
	}
}
