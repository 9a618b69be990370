package bench

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/pounce-gp/pounce/engine"
)

// An eval row has these unless it is told otherwise.
const evalCases, evalPopulation, evalGenerations = 2000, 500, 50

// An exam is a file of programs, to be scored on drawn cases.
type exam struct {
	*workshop
	Work
	experiment *engine.Experiment
	programs   string
}

// prepareEval readies a row that scores one population, on other cases in each repeat.
func prepareEval(ctx context.Context, w *workshop, row Row) (job, error) {
	programs, err := w.population(ctx, row)
	x := &exam{w, workOf(row.experiment, cmp.Or(row.Cases, evalCases)), row.experiment, programs}
	return job{
		Work: x.Work,
		peers: w.baseline(x.experiment, func(ctx context.Context, gpref string, seed uint64) (Sample, error) {
			sample, err := x.command(ctx, gpref, seed)
			return sample.uncached(), err
		}),
		ours: func(ctx context.Context, setup Setup, seed uint64) (Sample, error) {
			if setup.Library {
				return x.library(ctx, setup, seed)
			}
			return x.command(ctx, w.Pounce, seed, setup.flags()...)
		},
	}, err
}

// population returns the path of the plan's programs, or else of a run's last generation.
func (w *workshop) population(ctx context.Context, row Row) (string, error) {
	e := *row.experiment
	if path := w.Programs; path != "" {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, e.Name+"-population.txt")
		}
		if _, err := readFile(path, e.ReadPrograms); err != nil {
			return "", err
		}
		return filepath.Abs(path)
	}
	w.announce(0, "evolving a population")
	s := &e.Settings
	s.Seed, s.Population, s.Generations = w.Seed, cmp.Or(row.Population, evalPopulation), cmp.Or(row.Generations, evalGenerations)
	s.StopWhenSolved, s.Patience = false, 0
	grammar, err := e.Grammar()
	if err != nil {
		return "", err
	}
	var text []byte
	if _, err := engine.Run(ctx, &e, engine.Births(func(b *engine.Birth) error {
		if b.Generation == s.Generations-1 {
			text = fmt.Appendln(text, grammar.Format(b.Program))
		}
		return nil
	})); err != nil {
		return "", err
	}
	path := filepath.Join(w.dir, "population.txt")
	return path, cmp.Or(ctx.Err(), os.WriteFile(path, text, 0o600))
}

func readFile[T any](path string, read func(io.Reader) (T, error)) (content T, _ error) {
	file, err := os.Open(path)
	if err != nil {
		return content, err
	}
	defer file.Close()
	if content, err = read(file); err != nil {
		return content, fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}

// cases returns the path of a file of gpref's cases, so that both sides get the same. It is
// empty where gpref cannot take part.
func (x *exam) cases(ctx context.Context, seed uint64) (string, error) {
	if !hasBaseline(x.experiment) {
		return "", nil
	}
	gpref, err := x.gpref()
	if err != nil {
		return "", nil // its own entry says why
	}
	text, _, err := timeCommand(ctx, gpref, append([]string{"cases", x.experiment.Name, "--count", strconv.Itoa(x.Cases)}, seedFlag(seed)...)...)
	path := filepath.Join(x.dir, "cases.txt")
	return path, cmp.Or(err, os.WriteFile(path, text, 0o600))
}

// command runs eval in pounce or gpref, which take the same arguments and print the same fields.
func (x *exam) command(ctx context.Context, path string, seed uint64, flags ...string) (Sample, error) {
	cases, err := x.cases(ctx, seed)
	if err != nil {
		return Sample{}, err
	}
	which := []string{"--cases", cases}
	if cases == "" {
		which = append(seedFlag(seed), "--count", strconv.Itoa(x.Cases))
	}
	output, took, err := timeCommand(ctx, path, slices.Concat([]string{"eval", x.experiment.Name, x.programs}, which, flags)...)
	if err != nil {
		return Sample{}, err
	}
	var marks marks
	for line := range bytes.Lines(output) {
		var fields map[string]*float64
		if err := json.Unmarshal(line, &fields); err != nil || fields["size"] == nil {
			return Sample{}, fmt.Errorf("%.60q is not a program's score", line)
		}
		marks.add(*fields["size"], fields[x.Fitness])
	}
	return marks.sample(took), nil
}

func (x *exam) library(ctx context.Context, setup Setup, seed uint64) (Sample, error) {
	e := *x.experiment
	setup.apply(&e.Settings)
	path, err := x.cases(ctx, seed)
	if err != nil {
		return Sample{}, err
	}
	var cases engine.Cases
	if path == "" {
		cases = e.DrawCases(x.Cases, seed)
	} else if cases, err = readFile(path, e.ReadCases); err != nil {
		return Sample{}, err
	}
	grammar, err := e.Grammar()
	if err != nil {
		return Sample{}, err
	}
	programs, err := readFile(x.programs, e.ReadPrograms)
	if err != nil {
		return Sample{}, err
	}
	var scored *engine.Evaluation
	took, err := timeCall(func() (err error) {
		scored, err = engine.Evaluate(ctx, &e, programs, cases, false, withPlugins())
		return err
	})
	if err != nil {
		return Sample{}, err
	}
	var marks marks
	for i, score := range scored.Scores {
		marks.add(float64(grammar.Size(programs[i]...)), finite(score.Fitness))
	}
	return marks.sample(took), nil
}

// marks sums up the scores of a population. Its mean fitness leaves out what is not finite.
type marks struct{ programs, nodes, graded, fitness float64 }

func (m *marks) add(size float64, fitness *float64) {
	if m.programs, m.nodes = m.programs+1, m.nodes+size; fitness != nil {
		m.graded, m.fitness = m.graded+1, m.fitness+*fitness
	}
}

func (m *marks) sample(took Times) Sample {
	return Sample{Times: took, Individuals: m.programs, MeanSize: m.nodes / max(m.programs, 1), Fitness: finite(m.fitness / m.graded)}
}
