package domains_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/pounce-gp/pounce/domains"
	"github.com/pounce-gp/pounce/engine"
)

// A lottery is a problem whose newborn get a random fitness at no cost.
type lottery struct{ engine.Problem }

type lots struct{ engine.Evaluator }

func (l lottery) NewEvaluator(setup engine.Setup) (engine.Evaluator, error) {
	evaluator, err := l.Problem.NewEvaluator(setup)
	return lots{evaluator}, err
}

func (l lots) Evaluate(ctx context.Context, b *engine.Batch) error {
	if !b.Newborn {
		return l.Evaluator.Evaluate(ctx, b)
	}
	for i := range b.Scores {
		b.Scores[i] = engine.Score{Fitness: b.Streams[i].Float64()}
	}
	return nil
}

// A stopwatch gathers the times of a run's generations after the first two, which take their memory.
type stopwatch struct {
	times []time.Duration
	nodes float64
}

func (s *stopwatch) observe() engine.Option {
	seen, before := 0, time.Duration(0)
	return engine.Observe(func(p engine.Progress) {
		if seen++; seen > 2 {
			s.times, s.nodes = append(s.times, p.Elapsed-before), p.MeanSize
		}
		before = p.Elapsed
	})
}

// report gives the fastest generation as well as the median, since other work on the machine only slows one down.
func (s *stopwatch) report(b *testing.B, population int) {
	slices.Sort(s.times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(s.times[len(s.times)/2])/float64(population), "ns/child")
	b.ReportMetric(float64(s.times[0])/float64(population), "best-ns/child")
	b.ReportMetric(s.nodes, "nodes/child")
}

func builtIn(name string) *engine.Experiment {
	all := domains.Experiments()
	return all[slices.IndexFunc(all, func(e *engine.Experiment) bool { return e.Name == name })]
}

func mustRun(b *testing.B, e *engine.Experiment, opts ...engine.Option) {
	e.Settings.StopWhenSolved, e.Settings.Testing = false, 0
	if _, err := engine.Run(b.Context(), e, opts...); err != nil {
		b.Fatal(err)
	}
}

// BenchmarkBreedingLate times all but the evaluation of populations that real runs have evolved. -cpu sets the workers.
func BenchmarkBreedingLate(b *testing.B) {
	for _, run := range []struct {
		name        string
		generations int
	}{{"pursuit-1b", 80}, {"pursuit-4a", 80}, {"rendezvous-5", 60}, {"serengeti-restricted-named", 40}, {"multiplexer-11", 20}} {
		var late bytes.Buffer
		b.Run(run.name, func(b *testing.B) {
			e := builtIn(run.name)
			if e.Settings.Generations = run.generations; late.Len() == 0 {
				mustRun(b, e, engine.Checkpoints(func(s *engine.State) (err error) {
					if s.Final {
						_, err = s.WriteTo(&late)
					}
					return err
				}))
			}
			var watch stopwatch
			e.Problem, e.Settings.Generations = lottery{e.Problem}, run.generations+8
			for b.Loop() {
				mustRun(b, e, engine.Restore(bytes.NewReader(late.Bytes())), watch.observe())
			}
			watch.report(b, e.Settings.Population)
		})
	}
}

// BenchmarkBreedingLarge does the same for first generations of at least 34 nodes an individual.
func BenchmarkBreedingLarge(b *testing.B) {
	for _, population := range []int{1_000_000, 10_000_000} {
		b.Run(fmt.Sprint(population), func(b *testing.B) {
			e := builtIn("multiplexer-11")
			e.Problem, e.Settings.Population, e.Settings.Generations, e.Settings.InitDepth = lottery{e.Problem}, population, 5, 7
			var watch stopwatch
			for b.Loop() {
				mustRun(b, e, watch.observe())
			}
			watch.report(b, population)
		})
	}
}
