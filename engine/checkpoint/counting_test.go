package checkpoint_test

import (
	"bytes"
	"context"
	"math"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

// Counting rewards bytes that are 1. The files in testdata depend on it, so it must not change.
type counting struct{}

func (counting) Primitives() (bytecode.Set, bytecode.Type, error) {
	return bytecode.Set{Types: []string{"t", "i", "l", "s", "d"}, Primitives: []bytecode.Primitive{
		{Name: "pair", Args: []bytecode.Type{0, 0}}, {Name: "one"}, {Name: "letter", Operand: bytecode.Choice, Choices: []string{"a", "b", "c"}},
		{Name: "numbers", Args: []bytecode.Type{1, 2, 3, 4}},
		{Name: "i", Result: 1, Operand: bytecode.Int32, Draw: (*random.Stream).Uint64},
		{Name: "l", Result: 2, Operand: bytecode.Int64, Draw: (*random.Stream).Uint64},
		{Name: "s", Result: 3, Operand: bytecode.Float32, Draw: func(r *random.Stream) uint64 { return uint64(math.Float32bits(float32(r.Below(9)))) }},
		{Name: "d", Result: 4, Operand: bytecode.Float64, Draw: func(r *random.Stream) uint64 { return math.Float64bits(r.Float64()) }},
	}}, 0, nil
}

func (counting) DrawCases(count int, _ *random.Stream) engine.Cases {
	return make(engine.CaseList[int], count)
}

func (counting) ParseCases(lines []string) (engine.Cases, int, error) {
	return make(engine.CaseList[int], len(lines)), len(lines), nil
}

func (c counting) NewEvaluator(engine.Setup) (engine.Evaluator, error) { return c, nil }

func (counting) Evaluate(_ context.Context, b *engine.Batch) error {
	for i, p := range b.Programs {
		b.Scores[i] = engine.Score{Fitness: float64(bytes.Count(p.AppendKey(nil), []byte{1})), Extra: -float64(len(p[0])), Hits: len(p[1]) % 2}
	}
	return nil
}

func (counting) Usage() engine.Usage { return engine.Usage{} }
func (counting) LimitCache(int)      {}
func (counting) Close() error        { return nil }
