package engine_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

// A recorder is a problem that judges programs by their text, and notes what
// it is asked. Its runs have one worker. A case is a random number.
type recorder struct {
	judge   func(text string, c int) engine.Score
	grammar *bytecode.Grammar
	// generations has the newborn programs of each, and rescored all the others.
	generations [][]asked
	rescored    []asked
	open        int // evaluators
}

type asked struct {
	text  string
	cases engine.CaseList[int]
}

func (p *recorder) Primitives() (bytecode.Set, bytecode.Type, error) {
	set := bytecode.Set{Types: []string{"T"}, Primitives: []bytecode.Primitive{{Name: "f", Args: []bytecode.Type{0, 0}}}}
	for name := range strings.SplitSeq("abcd", "") {
		set.Primitives = append(set.Primitives, bytecode.Primitive{Name: name})
	}
	return set, 0, nil
}

func (p *recorder) DrawCases(count int, r *random.Stream) engine.Cases {
	cases := make(engine.CaseList[int], count)
	for i := range cases {
		cases[i] = r.Below(1 << 30)
	}
	return cases
}

func (p *recorder) ParseCases([]string) (engine.Cases, int, error) {
	return nil, 0, errors.ErrUnsupported
}

func (p *recorder) NewEvaluator(setup engine.Setup) (engine.Evaluator, error) {
	p.grammar, p.generations, p.open = setup.Grammar, make([][]asked, 1), p.open+1
	return p, nil
}

func (p *recorder) Usage() engine.Usage { return engine.Usage{} }
func (p *recorder) LimitCache(int)      {}
func (p *recorder) Close() error        { p.open--; return nil }

func (p *recorder) Evaluate(ctx context.Context, b *engine.Batch) error {
	for i, program := range b.Programs {
		if err := ctx.Err(); err != nil {
			return err
		}
		cases := b.Cases
		if cases == nil {
			cases = p.DrawCases(b.Count, &b.Streams[i])
		}
		a, log := asked{p.grammar.Format(program), cases.(engine.CaseList[int])}, &p.rescored
		if b.Newborn {
			log = &p.generations[len(p.generations)-1]
		}
		*log, b.Scores[i] = append(*log, a), p.mean(a)
	}
	return nil
}

func (p *recorder) mean(a asked) (sum engine.Score) {
	for _, c := range a.cases {
		s := p.judge(a.text, c)
		sum = engine.Score{Fitness: sum.Fitness + s.Fitness, Extra: sum.Extra + s.Extra, Hits: sum.Hits + s.Hits}
	}
	return engine.Score{Fitness: sum.Fitness / float64(len(a.cases)), Extra: sum.Extra / float64(len(a.cases)), Hits: sum.Hits}
}

// texts counts the copies of each program in a generation.
func (p *recorder) texts(generation int) map[string]int {
	counts := map[string]int{}
	for _, a := range p.generations[generation] {
		counts[a.text]++
	}
	return counts
}

// recorded returns an experiment of two generations on one case. Seeds, if any, fill the first.
func recorded(judge func(text string, c int) engine.Score, seeds ...string) (*engine.Experiment, *recorder) {
	p, s := &recorder{judge: judge}, engine.Defaults()
	s.Workers, s.Population, s.Generations, s.Seeded, s.InitDepth = 1, 200, 2, 100, 3
	s.Training, s.Sample, s.Testing = 1, 0, 0
	return &engine.Experiment{Problem: p, Seeds: seeds, Settings: s}, p
}

func (p *recorder) run(t *testing.T, ctx context.Context, e *engine.Experiment, opts ...engine.Option) *engine.Result {
	t.Helper()
	next := engine.Observe(func(engine.Progress) { p.generations = append(p.generations, nil) })
	result, err := engine.Run(ctx, e, append(opts, next)...)
	if err != nil || p.open != 0 {
		t.Fatalf("the run leaves %d evaluators open, and gives the error %v", p.open, err)
	}
	return result
}

func indifferent(string, int) engine.Score { return engine.Score{} }

// countsA rewards each terminal a.
func countsA(text string, _ int) engine.Score {
	return engine.Score{Fitness: float64(strings.Count(text, "a"))}
}
