package x86_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/codegen/internal/lanetest"
	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/internal/regalloc"
	"github.com/pounce-gp/pounce/codegen/internal/x86"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// calleeParams is the first slots of the frame, which all that a Call runs share.
const calleeParams = 9

// A linker compiles functions that may use the earlier ones.
type linker struct {
	*lanetest.Scope
	compiler *x86.Compiler
	memory   *native.Memory
	links    regalloc.Links
	slots    int
}

func newLinker(scope *lanetest.Scope, compiler *x86.Compiler, memory *native.Memory) *linker {
	memory.Truncate(0)
	pool := &regalloc.Constants{Vectors: make([]lane.Vector, 0, 2000)}
	l := &linker{scope, compiler, memory, regalloc.Links{Constants: pool, LaneNumbers: pool.Add(lane.Vector{0, 1, 2, 3, 4, 5, 6, 7})}, calleeParams}
	for _, table := range scope.Tables {
		vectors := make([]lane.Vector, (len(table)+lane.Width-1)/lane.Width)
		for i, word := range table {
			vectors[i/lane.Width][i%lane.Width] = word
		}
		l.links.Tables = append(l.links.Tables, regalloc.Table{First: pool.Add(vectors...), Short: len(vectors) == 1})
	}
	return l
}

func (l *linker) add(t *testing.T, f *lane.Func, params int) (native.Entry, regalloc.Callee) {
	code, slots := l.compiler.Compile(f, regalloc.Layout{Params: params, Scratch: l.slots + f.Params}, &l.links)
	entry, fits := l.memory.Add(code)
	if !fits || l.links.Constants.Overflowed {
		t.Fatal("the test's memory is too small")
	}
	l.slots = slots
	return entry, regalloc.Callee{Entry: l.links.Constants.Add(entry.Vector()), Params: params, Results: len(f.Returned())}
}

func TestRandomFunctionsRunAsDefined(t *testing.T) {
	memory, err := native.Map(1<<20, false)
	if err != nil {
		t.Skip(err)
	}
	defer memory.Close()
	r, compiler := rand.New(rand.NewPCG(1, 0)), new(x86.Compiler)
	for range 1500 {
		l := newLinker(lanetest.NewScope(r, 3, 8, 9, 50), compiler, memory)
		random := func(params, carried, operations int) *lane.Func {
			return l.Fold(l.Random(r, lanetest.Shape{
				Params: params, Carried: carried, Operations: r.IntN(operations), Results: 1 + r.IntN(40), Reach: 1 + r.IntN(80),
			}))
		}
		// Functions that a Call runs make no calls themselves, but they and the loops use loops.
		addLoop := func() {
			params := 1 + r.IntN(24)
			loop := random(params, 1+r.IntN(params), 30)
			_, callee := l.add(t, loop, l.slots)
			l.Loops, l.links.Loops = append(l.Loops, loop), append(l.links.Loops, callee)
		}
		addLoop()
		for _, f := range []*lane.Func{random(calleeParams, 0, 40), random(calleeParams, 0, 40)} {
			_, callee := l.add(t, f, 0)
			l.Calls, l.links.Calls = append(l.Calls, f), append(l.links.Calls, callee)
		}
		addLoop()
		f, params := random(1+r.IntN(20), 0, 200), l.slots
		entry, _ := l.add(t, f, params)

		frame, got := lanetest.Vectors(r, l.slots), make([]lane.Vector, len(f.Results))
		args := slices.Clone(frame[params : params+f.Params])
		native.Run(entry, frame, l.links.Constants.Vectors, got)
		if want := l.Run(f, args); !slices.Equal(got, want) {
			t.Fatalf("%swith the calls %v and loops %v\non %x\n got %x\nwant %x", f, l.Calls, l.Loops, args, got, want)
		}
	}
}
