package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/engine"
)

// generationsOf shortens the runs that take a peer minutes.
func generationsOf(e *engine.Experiment) int {
	switch {
	case strings.HasPrefix(e.Name, "pursuit-"):
		return 12
	case strings.HasPrefix(e.Name, "friedman-") && e.Settings.Training >= 100_000:
		return 10
	}
	return e.Settings.Generations
}

func workOf(e *engine.Experiment, cases int) Work {
	return Work{Cases: cases, Fitness: e.Measures.FitnessName(), Minimise: e.Measures.Minimise}
}

// prepareRun readies a row that evolves an experiment.
func prepareRun(_ context.Context, w *workshop, row Row) (job, error) {
	e := *row.experiment
	s := &e.Settings
	s.Generations, s.Population = cmp.Or(row.Generations, generationsOf(&e)), cmp.Or(row.Population, s.Population)
	j := job{Work: workOf(&e, cmp.Or(s.Sample, s.Training))}
	// These are the same in pounce and gpref.
	args := []string{"run", e.Name, "--generations", strconv.Itoa(s.Generations), "--population", strconv.Itoa(s.Population)}
	j.ours = func(ctx context.Context, setup Setup, seed uint64) (Sample, error) {
		if setup.Library {
			return runLibrary(ctx, e, setup, seed)
		}
		return runCommand(ctx, j.Fitness, w.Pounce, slices.Concat(args, seedFlag(seed), setup.flags(), []string{"--no-folder"}))
	}
	operon, err := w.operonRuns(&e)
	j.peers = slices.Concat(operon, w.lilgp(&e), w.baseline(&e, func(ctx context.Context, gpref string, seed uint64) (Sample, error) {
		sample, err := runCommand(ctx, j.Fitness, gpref, slices.Concat(args, seedFlag(seed)))
		return sample.uncached(), err
	}))
	return j, err
}

// runCommand runs what prints the fields of 'pounce run --json'. The fitness is that of the test, if there is one.
func runCommand(ctx context.Context, fitness, path string, args []string) (s Sample, _ error) {
	output, took, err := timeCommand(ctx, path, args...)
	if err != nil {
		return s, err
	}
	var fields map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(output, &s), json.Unmarshal(output, &fields)); err != nil {
		return s, err
	}
	s.Times = took
	for _, prefix := range []string{"test_", "train_"} {
		if value, ok := fields[prefix+fitness]; ok {
			return s, json.Unmarshal(value, &s.Fitness)
		}
	}
	return s, nil
}

func runLibrary(ctx context.Context, e engine.Experiment, setup Setup, seed uint64) (Sample, error) {
	setup.apply(&e.Settings)
	e.Settings.Seed = seed
	var r *engine.Result
	took, err := timeCall(func() (err error) {
		r, err = engine.Run(ctx, &e, withPlugins())
		return err
	})
	if err != nil {
		return Sample{}, err
	}
	score := r.Train
	if r.Tested {
		score = r.Test
	}
	return sampleOf(r, took, score.Fitness), nil
}

func sampleOf(r *engine.Result, took Times, fitness float64) Sample {
	return Sample{
		Times: took, Generations: r.Generations, Individuals: float64(r.Individuals), MeanSize: float64(r.Nodes) / float64(r.Individuals),
		NodesComputed: float64(max(0, r.Nodes-r.Usage.Spared)), Fitness: finite(fitness),
	}
}
