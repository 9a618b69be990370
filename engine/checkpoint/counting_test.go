package checkpoint_test

import (
	"bytes"
	"context"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

// Counting rewards bytes that are 1. The files in testdata depend on it, so it must not change.
type counting struct{}

func (counting) Primitives() (bytecode.Set, bytecode.Type, error) {
	return bytecode.Set{Types: []string{"t"}, Primitives: []bytecode.Primitive{
		{Name: "pair", Args: []bytecode.Type{0, 0}}, {Name: "one"}, {Name: "letter", Operand: bytecode.Choice, Choices: []string{"a", "b", "c"}},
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
		b.Scores[i] = engine.Score{Fitness: float64(bytes.Count(p[0], []byte{1}) + bytes.Count(p[1], []byte{1}))}
	}
	return nil
}

func (counting) Usage() engine.Usage { return engine.Usage{} }
func (counting) LimitCache(int)      {}
func (counting) Close() error        { return nil }
