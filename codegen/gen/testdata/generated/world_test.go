package generated

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/domains/fixtures/hash"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func draw(cases []Agent, r *random.Stream) {
	whole := func() int64 { // at or near a power of two, small, or anything
		near := int64(1)<<r.Below(64) + int64(r.Below(3)-1)
		return []int64{near, -near, int64(r.Below(17) - 8), int64(r.Uint64())}[r.Below(4)]
	}
	double := func() float64 {
		special := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 1e-42, 2.5, -0.5}
		return []float64{special[r.Below(len(special))], float64(whole()), r.Float64()*20 - 10}[r.Below(3)]
	}
	float := func() float32 { return float32(double()) }
	for k := range cases {
		a := Agent{
			I8: int8(whole()), U8: uint8(whole()), I16: int16(whole()), U16: uint16(whole()), I32: int32(whole()), U32: uint32(whole()),
			I64: whole(), U64: uint64(whole()), I: int(whole()), F: float(), D: double(), B: r.Below(2) == 0, Helped: k%5 == 0,
		}
		for i := range a.Many {
			a.Many[i], a.Few[i%4], a.Pairs[i%3] = uint32(whole()), int32(whole()), Pair{X: int16(whole()), Y: float(), Z: double()}
		}
		cases[k] = a
	}
}

func TestMatchesGo(t *testing.T) {
	terminals := domaintest.Primitives{"Whole": Whole, "Real": Real, "Zero": Zero, "Three": Three, "MinusOne": MinusOne, "Least": Least, "Tenth": Tenth}
	reference := domaintest.Reference[World, Agent, int32]{Step: (*World).Step, Primitives: maps.Clone(terminals)}
	maps.Copy(reference.Primitives, written)
	e := &engine.Experiment{
		Problem:  &engine.Episodes[Agent, World]{Draw: draw, Start: func(w *World, a *Agent) { *w = World{Agent: *a} }, Score: hash.Score[Agent, World]},
		Settings: engine.Defaults(),
	}
	// Each function gets programs of its own, and then all are checked together, which is quicker.
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(written)) {
		e.Trees = []bytecode.TreeSpec{{Primitives: append(slices.Sorted(maps.Keys(terminals)), name)}}
		grammar, err := e.Grammar()
		domaintest.Must(t, err)
		for _, program := range domaintest.RandomPrograms(t, e, 5, 2) {
			texts = append(texts, grammar.Format(program))
		}
	}
	e.Trees, e.Settings.Workers = nil, 1
	programs, err := e.ReadPrograms(strings.NewReader(strings.Join(texts, "\n")))
	domaintest.Must(t, err)
	cases := e.DrawCases(40, 1)
	usage := reference.Check(t, e, programs, cases).Usage
	t.Logf("executions: %d %d", usage.VM, usage.JIT)   // TestRandomGo sums these
	reference.Check(t, e, programs, e.DrawCases(3, 2)) // so few that programs share a vector
	domaintest.CheckPlugin(t, *e, programs, cases)
}
