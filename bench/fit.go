package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/domains/regression"
	"github.com/pounce-gp/pounce/domains/regression/fit"
	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/domains/regression/table"
	"github.com/pounce-gp/pounce/engine"
)

const (
	trainSuffix, testSuffix = ".train.csv", ".test.csv"
	// drawnData is the one fit row that needs no files. It has drawnRows for training, and as many for the test.
	drawnData, drawnRows = "friedman", 1000
	// fitSize gives formulas the room that operonSize does.
	fitSize = 2 * operonSize
)

// operonSettings differ in how long Levenberg-Marquardt tunes each child's constants.
var operonSettings = []operonMode{
	{"Operon, untuned", []string{"--iterations", "0"}},
	{"Operon, 2 iterations", []string{"--iterations", "2"}},
	{"Operon, 10 iterations", []string{"--iterations", "10"}},
}

// A race is to the test R² that Operon has when its time is up: the median over the
// seeds, in the best of its settings. Each side is charged until it first gets there.
type race struct {
	*workshop
	train, test         fit.Data
	trainPath, testPath string
	target              float64
	// idle is the greatest share of its time that a run of Operon did not have the CPU.
	idle float64
}

func prepareFit(ctx context.Context, w *workshop, row Row) (job, error) {
	if w.Operon == "" {
		return job{}, errors.New("the target of a fit is set by Operon, so its path is needed")
	}
	r := &race{workshop: w, target: math.Inf(-1)}
	if err := r.load(strings.TrimPrefix(row.Name, fitPrefix)); err != nil {
		return job{}, err
	}
	peers, err := r.setTarget(ctx)
	return job{Work{Cases: len(r.train.Target), Fitness: "r2", Target: &r.target, Doubt: r.doubt()}, peers, r.chase}, err
}

// doubt warns of a busy machine, since Operon's limit is on the clock.
func (r *race) doubt() string {
	const tolerated = 0.1
	if r.idle <= tolerated {
		return ""
	}
	return fmt.Sprintf("The machine was busy: a run of Operon had only %.0f%% of a core, so the target may be too low.", 100*(1-r.idle))
}

func (r *race) load(name string) error {
	if r.Data == "" {
		r.trainPath, r.testPath = filepath.Join(r.dir, name+trainSuffix), filepath.Join(r.dir, name+testSuffix)
		r.train = friedman(2 * drawnRows)
		r.test.Target, r.train.Target = r.train.Target[drawnRows:], r.train.Target[:drawnRows]
		for i, column := range r.train.Inputs {
			r.test.Inputs, r.train.Inputs[i] = append(r.test.Inputs, column[drawnRows:]), column[:drawnRows]
		}
		return errors.Join(writeCSV(r.trainPath, r.train), writeCSV(r.testPath, r.test))
	}
	base, err := filepath.Abs(filepath.Join(r.Data, name))
	if err != nil {
		return err
	}
	r.trainPath, r.testPath = base+trainSuffix, base+testSuffix
	train, err := readFile(r.trainPath, func(file io.Reader) (*table.Table, error) { return table.Load(file, "", table.Options{}) })
	if err != nil {
		return err
	}
	test, err := readFile(r.testPath, func(file io.Reader) (*table.Table, error) { return table.LoadLike(file, train.Schema, table.Options{}) })
	if err != nil {
		return err
	}
	r.train, r.test = fit.DataOf(train), fit.DataOf(test)
	return nil
}

// setTarget makes all of Operon's runs. The contenders that it returns look back at them.
func (r *race) setTarget(ctx context.Context) (peers []contender, _ error) {
	flags, err := r.operonData(r.train, r.test)
	if err != nil {
		return nil, err
	}
	flags = append(flags, "--generations", "1000000000", "--timelimit", strconv.Itoa(int(r.Time.Seconds())))
	for _, mode := range operonSettings {
		traces, finals := map[uint64][]operonStep{}, []float64{}
		for repeat := range r.Repeats {
			seed := r.Seed + uint64(repeat)
			r.announce(0, "%s, seed %d", mode.name, seed)
			trace, err := r.operon(ctx, regression.NineFunctions, seed, slices.Concat(flags, mode.flags))
			if err != nil {
				return nil, fmt.Errorf("running Operon: %w", err)
			}
			last := trace[len(trace)-1]
			traces[seed], finals, r.idle = trace, append(finals, 1-last.testError), max(r.idle, 1-last.CPUSeconds/last.Seconds)
		}
		if median := spread(finals).Median; median > r.target {
			r.target = median
		}
		peers = append(peers, contender{mode.name, func(_ context.Context, seed uint64) (Sample, error) { return r.firstToReach(traces[seed]), nil }})
	}
	if math.IsInf(r.target, 0) {
		return nil, errors.New("there is no target, since Operon's test R² is not finite")
	}
	return peers, nil
}

// firstToReach returns a run as far as the target, or all of it, with the R² at its end.
func (r *race) firstToReach(trace []operonStep) Sample {
	last := trace[len(trace)-1]
	s := last.Sample
	if i := slices.IndexFunc(trace, func(step operonStep) bool { return 1-step.testError >= r.target }); i >= 0 {
		s = trace[i].Sample
	} else {
		s.Missed = true
	}
	s.Fitness = finite(1 - last.testError)
	return s
}

// chase makes whole fits of more and more generations, and returns the first that reaches the target or the time.
func (r *race) chase(ctx context.Context, setup Setup, seed uint64) (Sample, error) {
	attempt := r.command
	if setup.Library {
		attempt = r.library
	}
	for generations := 1; ; generations += 1 + generations/3 {
		s, err := attempt(ctx, setup, seed, generations)
		s.Missed = s.Fitness == nil || *s.Fitness < r.target
		if err != nil || !s.Missed || s.CPUSeconds >= r.Time.Seconds() {
			return s, err
		}
		if s.Generations < generations { // it will never do better
			s.CPUSeconds = r.Time.Seconds()
			return s, nil
		}
	}
}

func (r *race) command(ctx context.Context, setup Setup, seed uint64, generations int) (Sample, error) {
	return runCommand(ctx, "r2", r.Pounce, slices.Concat([]string{
		"fit", r.trainPath, "--test", r.testPath, "--functions", strings.Join(regression.NineFunctions, ","),
		"--max-size", strconv.Itoa(fitSize), "--generations", strconv.Itoa(generations), "--no-folder",
	}, seedFlag(seed), setup.flags()))
}

func (r *race) library(ctx context.Context, setup Setup, seed uint64, generations int) (Sample, error) {
	options := fit.Defaults()
	options.MaxSize, options.Functions = fitSize, nil
	for _, name := range regression.NineFunctions {
		function, err := formula.FuncNamed(name)
		if err != nil {
			return Sample{}, err
		}
		options.Functions = append(options.Functions, function)
	}
	var result *fit.Result
	took, err := timeCall(func() (err error) {
		result, err = fit.Run(ctx, r.train, options, func(s *engine.Settings) {
			s.Seed, s.Generations = seed, generations
			setup.apply(s)
		})
		return err
	})
	if err != nil {
		return Sample{}, err
	}
	return sampleOf(result.Run, took, fit.Score(result.Chosen.Formula.Expr, r.test).R2), nil
}
