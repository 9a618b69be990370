package regression_test

import (
	"math"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/domains/regression"
	"github.com/pounce-gp/pounce/engine"
)

// The batches cross a few parents over and over, on two tables in turn.
func TestCacheChangesNoScoreWhateverItsBudget(t *testing.T) {
	for _, rows := range []int{90, 5000} {
		e, data := sample(3, rows)
		g, r := must(e.Grammar()), random.New(2)
		reversed := make([]int, rows)
		for row := range reversed {
			reversed[row] = (rows - 1 - row) / 2
		}
		tables := []engine.Cases{data, data.Subset(reversed)}
		parents := randomPrograms(g, 30)
		breeder := must(bytecode.NewBreeder(g, bytecode.Limits{Depth: 12, TreeSize: 60, ProgramSize: 60}))
		var evaluators []engine.Evaluator
		budgets := []int{0, 1000, 20_000, 200_000, 64 << 20}
		for _, budget := range budgets {
			evaluators = append(evaluators, must(e.Problem.NewEvaluator(engine.Setup{Grammar: g, Cache: engine.CacheOn, CacheBytes: budget})))
		}
		for round := range 40 {
			b := engine.Batch{Cases: tables[round/8%2], Newborn: true}
			for range 40 {
				child, _ := breeder.Cross(nil, parents[r.Below(len(parents))][0], parents[r.Below(len(parents))][0], 0, &r)
				b.Programs = append(b.Programs, bytecode.Program{child})
			}
			copy(parents, b.Programs[:5])
			var want []engine.Score
			for i, evaluator := range evaluators {
				if round == 30 {
					evaluator.LimitCache(budgets[i] / 2)
				}
				b.Scores = make([]engine.Score, len(b.Programs))
				if err := evaluator.Evaluate(t.Context(), &b); err != nil {
					t.Fatal(err)
				}
				if i == 0 {
					want = b.Scores
				}
				for k, score := range b.Scores {
					if math.Float64bits(score.Fitness) != math.Float64bits(want[k].Fitness) {
						t.Fatalf("%d rows, %d bytes: %s scores %v, want %v", rows, budgets[i], g.Format(b.Programs[k]), score, want[k])
					}
				}
			}
		}
		none, small, large := evaluators[0].Usage().Spared, evaluators[2].Usage().Spared, evaluators[4].Usage().Spared
		if none != 0 || small == 0 || large <= small {
			t.Errorf("%d rows: spared %d, %d and %d nodes", rows, none, small, large)
		}
		for _, evaluator := range evaluators {
			if err := evaluator.Close(); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestCacheSparesMostOfLongPrograms(t *testing.T) {
	e := must(engine.Find(regression.Experiments(), "friedman-100-nine"))
	s := &e.Settings
	s.Population, s.Generations, s.Workers, s.Cache, s.MaxTree, s.InitSize, s.MaxDepth = 200, 40, 1, engine.CacheOn, 500, 300, 100
	if r := must(engine.Run(t.Context(), e)); r.Usage.Spared < r.Nodes/2 || r.Usage.Spared > r.Nodes {
		t.Errorf("spared %d of %d nodes", r.Usage.Spared, r.Nodes)
	}
}
