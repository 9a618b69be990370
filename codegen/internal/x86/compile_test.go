package x86_test

import (
	"fmt"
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

// atEachWidth runs a test some times for each width of vector that the CPU has.
func atEachWidth(t *testing.T, times int, test func(*testing.T, *rand.Rand, *linker)) {
	memory, err := native.Map(1<<20, false)
	if err != nil {
		t.Skip(err)
	}
	defer memory.Close()
	for lanes := lane.Width; lanes <= native.Lanes(); lanes *= 2 {
		t.Run(fmt.Sprint(lanes), func(t *testing.T) {
			r, compiler, pool := rand.New(rand.NewPCG(1, uint64(lanes))), x86.NewCompiler(lanes), regalloc.NewConstants(lanes, 2000)
			for range times {
				memory.Truncate(0)
				pool.Truncate(0)
				scope := lanetest.NewScope(r, 3, 8, 9, 16, 50)
				test(t, r, &linker{scope, compiler, memory, regalloc.NewLinks(pool, scope.Tables), calleeParams})
			}
		})
	}
}

func (l *linker) place(t *testing.T, code []byte) native.Entry {
	entry, fits := l.memory.Add(code)
	if !fits || l.links.Constants.Overflowed {
		t.Fatal("the test's memory is too small")
	}
	return entry
}

func (l *linker) add(t *testing.T, f *lane.Func, params int) (native.Entry, regalloc.Callee) {
	code, slots := l.compiler.Compile(f, regalloc.Layout{Params: params, Scratch: l.slots + f.Params}, &l.links)
	entry := l.place(t, code)
	l.slots = slots
	return entry, regalloc.Callee{Entry: l.links.Constants.Add(new(entry.Words())[:]), Params: params, Results: len(f.Returned())}
}

// spread fills wider vectors with the same words in another order, so that loops go round as often.
func (l *linker) spread(vectors []lane.Vector) (words []uint32) {
	for _, vector := range vectors {
		for i := range l.links.Constants.Lanes {
			words = append(words, vector[(i+i/lane.Width*3)%lane.Width])
		}
	}
	return words
}

func (l *linker) check(t *testing.T, r *rand.Rand, f *lane.Func, entry native.Entry, params int) {
	frame := lanetest.Vectors(r, l.slots)
	args := frame[params : params+f.Params]
	want := l.spread(l.Run(f, args))
	got := make([]uint32, len(want))
	if native.Run(entry, l.spread(frame), l.links.Constants.Words, got); !slices.Equal(got, want) {
		t.Fatalf("%swith the calls %v and loops %v\non %x\n got %x\nwant %x", f, l.Calls, l.Loops, args, got, want)
	}
}

func TestRandomFunctionsRunAsDefined(t *testing.T) {
	atEachWidth(t, 1000, func(t *testing.T, r *rand.Rand, l *linker) {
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
		l.check(t, r, f, entry, params)
	})
}

// A ring refuses some ops, so each function keeps the results that it takes.
func TestARingsPlansRunAsDefined(t *testing.T) {
	longest := 0
	atEachWidth(t, 500, func(t *testing.T, r *rand.Rand, l *linker) {
		shape := lanetest.Shape{Params: 1 + r.IntN(300), Operations: r.IntN(600), Results: 200, Reach: 1 + r.IntN(400)}
		graph := lane.NewGraph(l.Tables)
		params, ring := graph.Params(shape.Params), l.compiler.NewRing(graph)
		ring.Reset(regalloc.Layout{Scratch: shape.Params}, &l.links)
		results := slices.DeleteFunc(graph.Inline(nil, l.Random(r, shape), params, nil), func(v lane.Value) bool {
			_, _, ok := ring.Plan([]lane.Value{v})
			return !ok
		})
		steps, slots, _ := ring.Plan(results)
		f := new(lane.Func)
		graph.Extract(f, results, params)
		l.slots, longest = slots, max(longest, len(steps))
		l.check(t, r, f, l.place(t, l.compiler.CompileSteps(steps)), 0)
	})
	if longest < 300 {
		t.Errorf("the longest plan has only %d steps", longest)
	}
}
