package cli

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/checkpoint"
	"github.com/pounce-gp/pounce/engine/history"
)

// By default checkpoints are this far apart, or further if saving would take
// more than a fiftieth of the time.
const (
	defaultCheckpointEvery = 30 * time.Second
	evolvingPerSaving      = 50
)

// A keeper writes to a run's folder while the run goes on. If it cannot, it
// stops the run, which then still gives its best.
type keeper struct {
	folder     *runfolder.Folder
	experiment *engine.Experiment
	grammar    *bytecode.Grammar
	stop       func()
	err        error // the first failure to write

	statistics, champions *runfolder.Log
	history               *history.Recorder // nil if none is kept
	described, rewound    bool
	champion              string

	every   time.Duration
	adapts  bool
	due     time.Time
	savedAt int // the generations in the latest checkpoint
}

func newKeeper(folder *runfolder.Folder, e *engine.Experiment, stop func()) (k *keeper, err error) {
	k = &keeper{folder: folder, experiment: e, stop: stop, adapts: folder.CheckpointEvery == ""}
	if k.every, err = time.ParseDuration(cmp.Or(folder.CheckpointEvery, defaultCheckpointEvery.String())); err != nil {
		return nil, fmt.Errorf("%s: checkpoint_every: %w", folder.Dir, err)
	}
	k.due = time.Now().Add(k.every)
	if k.grammar, err = e.Grammar(); err != nil {
		return nil, err
	}
	if k.statistics, err = folder.OpenLog(runfolder.Statistics, statisticsHeader(&e.Measures), ""); err != nil {
		return nil, err
	}
	if k.champions, err = folder.OpenLog(runfolder.Champions, "# Each program that was the best so far.", "# generation "); err != nil {
		return nil, errors.Join(err, k.statistics.Close())
	}
	if folder.History {
		if k.history, err = history.Open(folder.Path(runfolder.History), e); err != nil {
			return nil, errors.Join(err, k.close())
		}
		k.history.OnFailure = stop
	}
	return k, nil
}

func statisticsHeader(m *engine.Measures) string {
	var header strings.Builder
	_ = csv.NewWriter(&header).WriteAll([][]string{{ // a Builder cannot fail
		"generation", "seconds", "individuals", "nodes", "mean_size", "average", "best",
		"train_" + fitnessName(m), "train_" + cmp.Or(m.Extra, "extra"), "train_" + cmp.Or(m.Hits, "hits"),
	}})
	return strings.TrimSpace(header.String())
}

func (k *keeper) options() []engine.Option {
	var opts []engine.Option
	if k.history != nil {
		opts = k.history.Options()
	}
	return append(opts,
		engine.Observe(func(p engine.Progress) { k.attempt(func() error { return k.log(p) }) }),
		engine.Checkpoints(func(s *engine.State) error {
			k.attempt(func() error { return k.checkpoint(s) })
			return nil
		}),
	)
}

func (k *keeper) attempt(write func() error) {
	if k.err != nil {
		return
	}
	if k.err = k.describe(); k.err == nil {
		k.err = write()
	}
	if k.err != nil {
		k.stop()
	}
}

// describe saves a resumed run's settings, once the engine has accepted them.
func (k *keeper) describe() error {
	if k.described {
		return nil
	}
	k.described = true
	settings, err := formatConfig(k.experiment)
	if err != nil {
		return err
	}
	return k.folder.Describe(settings)
}

// rewind drops, once, what the logs hold from a generation on.
func (k *keeper) rewind(generation int) (err error) {
	if k.rewound {
		return nil
	}
	k.rewound = true
	if _, err := k.statistics.Rewind(generation); err != nil {
		return err
	}
	k.champion, err = k.champions.Rewind(generation)
	return err
}

func (k *keeper) log(p engine.Progress) (err error) {
	if err := k.rewind(p.Generations); err != nil {
		return err
	}
	if text := k.grammar.Format(p.Program); text != k.champion {
		k.champion = text
		err = k.champions.Add(p.Generations, fmt.Sprintf(": %s %.6g\n%s", fitnessName(&k.experiment.Measures), p.Train.Fitness, text))
	}
	return errors.Join(err, k.statistics.Add(p.Generations, fmt.Sprintf(",%.3f,%d,%d,%g,%g,%g,%g,%g,%d",
		p.Elapsed.Seconds(), p.Individuals, p.Nodes, p.MeanSize, p.Average, p.Best.Fitness, p.Train.Fitness, p.Train.Extra, p.Train.Hits)))
}

// checkpoint saves a state if it is time to. It first syncs the records, so
// that they reach at least as far as any checkpoint.
func (k *keeper) checkpoint(s *engine.State) error {
	start, logged := time.Now(), k.rewound
	if !logged { // a resumed run that ends at its checkpoint, which the records may have passed
		err := k.rewind(s.Generations + 1)
		if err == nil && k.history != nil {
			err = k.history.Truncate(s.Generations)
		}
		if err != nil {
			return err
		}
	}
	if s.Generations == k.savedAt || !s.Final && start.Before(k.due) {
		return nil
	}
	err := errors.Join(k.statistics.Sync(), k.champions.Sync())
	if err == nil && k.history != nil {
		err = k.history.Sync()
	}
	if err == nil {
		err = k.folder.SaveCheckpoint(func(w io.Writer) error { return checkpoint.Write(w, s) })
	}
	if err == nil && logged {
		err = k.folder.Write(runfolder.Best, []byte(k.champion+"\n"))
	}
	wait := k.every
	if k.adapts {
		wait = max(wait, evolvingPerSaving*time.Since(start))
	}
	k.savedAt, k.due = s.Generations, time.Now().Add(wait)
	return err
}

// close returns the first failure, since those that follow have the same cause.
func (k *keeper) close() error {
	err := cmp.Or(k.err, k.statistics.Close(), k.champions.Close())
	if k.history != nil {
		err = cmp.Or(err, k.history.Close())
	}
	return err
}
