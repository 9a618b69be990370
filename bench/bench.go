// Package bench measures whole runs of Pounce beside its peers.
//
// Every contender is a process of its own with one worker, and is charged all
// the CPU time of that process: starting, evolving, testing and collecting
// garbage. Contenders take turns, so that a busy machine slows them alike.
package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/engine"
)

// A Plan says what to measure.
type Plan struct {
	// Pounce is the path of the pounce command.
	Pounce string
	// Operon, which is optional, is the path of operon_gp.
	Operon   string
	Rows     []Row
	Backends []engine.Backend
	Caches   []engine.CacheMode
	// Each repeat has the next seed, from Seed on.
	Repeats int
	Seed    uint64
	// Generations and Population, unless they are 0, replace each row's own.
	Generations, Population int
	// Starting, which is optional, is told of each run and of the share of the plan that is done.
	Starting func(done float64, what string)
}

// A Trial is what one run is asked to do. Generations and Population are 0 for the experiment's own.
type Trial struct {
	Seed                    uint64
	Generations, Population int
}

// flags are the same in pounce and gpref.
func (t Trial) flags() []string {
	flags := []string{"--seed", strconv.FormatUint(t.Seed, 10)}
	if t.Generations > 0 {
		flags = append(flags, "--generations", strconv.Itoa(t.Generations))
	}
	if t.Population > 0 {
		flags = append(flags, "--population", strconv.Itoa(t.Population))
	}
	return flags
}

// A Sample is what one run did.
type Sample struct {
	Generations int     `json:"generations"`
	Individuals float64 `json:"individuals"`
	MeanSize    float64 `json:"mean_size"`
	CPUSeconds  float64 `json:"cpu_seconds"`
	// These serve a [Table].
	NodesComputed float64 `json:"nodes_computed,omitzero"`
	Error         float64 `json:"train_error,omitzero"`
}

// A Contender is one way to do a row's work.
type Contender struct {
	Name string
	Run  func(context.Context, Trial) (Sample, error)
}

// A Workshop is what rows share while a plan is carried out.
type Workshop struct {
	*Plan
	// Dir is for binaries and data. It is removed at the end.
	Dir   string
	gpref func() (string, error)
}

// Run carries out a plan, and reports each row as soon as it is measured.
func Run(ctx context.Context, p *Plan, report func(Result) error) (err error) {
	w := &Workshop{Plan: p}
	if w.Dir, err = os.MkdirTemp("", "pounce-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(w.Dir)) }()
	w.gpref = buildBaselineOnce(ctx, w.Dir)
	for i, row := range p.Rows {
		result, err := w.measure(ctx, i, row)
		if err != nil {
			return err
		}
		if err := report(result); err != nil {
			return err
		}
	}
	return nil
}

func (w *Workshop) measure(ctx context.Context, index int, row Row) (Result, error) {
	args, contenders, err := row.Prepare(w)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", row.Name, err)
	}
	contenders = append(contenders, w.ours(args)...)
	entries := make([]Entry, len(contenders))
	for repeat := range w.Repeats {
		trial := Trial{w.Seed + uint64(repeat), row.Generations, w.Population}
		if w.Generations > 0 {
			trial.Generations = w.Generations
		}
		for turn := range contenders {
			// Each repeat begins with another contender.
			i := (turn + repeat) % len(contenders)
			entry := &entries[i]
			if entry.Name = contenders[i].Name; entry.Failure != "" {
				continue
			}
			if w.Starting != nil {
				share := float64(repeat*len(contenders)+turn) / float64(w.Repeats*len(contenders))
				w.Starting((float64(index)+share)/float64(len(w.Rows)), fmt.Sprintf("%s on %s, seed %d", row.Name, entry.Name, trial.Seed))
			}
			sample, err := contenders[i].Run(ctx, trial)
			if entry.Samples = append(entry.Samples, sample); ctx.Err() != nil {
				return Result{}, ctx.Err()
			} else if err != nil {
				entry.Samples, entry.Failure = nil, err.Error()
			}
		}
	}
	result := summarise(row.Name, entries)
	if row.Table != nil {
		row.Table.measure(&result)
	}
	return result, nil
}

// ours returns Pounce with each back end and cache setting.
func (w *Workshop) ours(args []string) []Contender {
	var contenders []Contender
	for _, backend := range w.Backends {
		for _, cache := range w.Caches {
			name := string(backend)
			if cache != engine.CacheAuto {
				name += ", cache " + string(cache)
			}
			fixed := []string{"--backend", string(backend), "--cache", string(cache), "--workers", "1", "--no-folder", "--json"}
			contenders = append(contenders, Contender{name, func(ctx context.Context, t Trial) (Sample, error) {
				return sampleJSON(ctx, w.Pounce, slices.Concat(args, fixed, t.flags())...)
			}})
		}
	}
	return contenders
}

// sampleJSON runs a command that prints the fields of a [Sample].
func sampleJSON(ctx context.Context, path string, args ...string) (Sample, error) {
	output, seconds, err := timed(ctx, path, args...)
	var s Sample
	if err == nil {
		err = json.Unmarshal(output, &s)
	}
	s.CPUSeconds = seconds
	return s, err
}

// timed returns a command's output and its CPU seconds, its children's included.
func timed(ctx context.Context, path string, args ...string) ([]byte, float64, error) {
	cmd := exec.CommandContext(ctx, path, args...)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if reason, _, _ := strings.Cut(complaint.String(), "\n"); err != nil && reason != "" {
		return nil, 0, errors.New(strings.TrimPrefix(reason, "pounce: "))
	} else if err != nil {
		return nil, 0, err
	}
	// Some systems count CPU time in ticks, and give a short run none.
	const shortest = 1e-4
	return output, max(shortest, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()), nil
}
