package runfolder

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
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

// A Keeper writes to a run's folder while the run goes on. If it cannot, it
// stops the run, which then still gives its best.
type Keeper struct {
	folder     *Folder
	experiment *engine.Experiment
	settings   []byte
	grammar    *bytecode.Grammar
	stop       func()
	err        error // the first failure to write

	statistics, champions *log
	history               *history.Recorder // nil if none is kept
	rewound               bool
	champion              string

	every   time.Duration
	adapts  bool
	due     time.Time
	savedAt int // the generations in the latest checkpoint
}

// Keep prepares for a run of an experiment with these settings. Stop must cancel the run.
func (f *Folder) Keep(e *engine.Experiment, settings []byte, stop func()) (k *Keeper, err error) {
	k = &Keeper{folder: f, experiment: e, settings: settings, stop: stop, adapts: f.CheckpointEvery == ""}
	if k.every, err = time.ParseDuration(cmp.Or(f.CheckpointEvery, defaultCheckpointEvery.String())); err != nil {
		return nil, fmt.Errorf("%s: checkpoint_every: %w", f.Dir, err)
	}
	k.due = time.Now().Add(k.every)
	if k.grammar, err = e.Grammar(); err != nil {
		return nil, err
	}
	if k.statistics, err = f.openLog(Statistics, statisticsHeader(&e.Measures), ""); err != nil {
		return nil, err
	}
	if k.champions, err = f.openLog(Champions, "# Each program that was the best so far.", "# generation "); err != nil {
		return nil, errors.Join(err, k.statistics.Close())
	}
	if f.History {
		if k.history, err = history.Open(f.Path(History), e); err != nil {
			return nil, errors.Join(err, k.Close())
		}
		k.history.OnFailure = stop
	}
	return k, nil
}

// Options returns what [engine.Run] must be given.
func (k *Keeper) Options() []engine.Option {
	var opts []engine.Option
	if k.history != nil {
		opts = k.history.Options()
	}
	return append(opts,
		engine.Observe(func(p engine.Progress) { k.attempt(func() error { return k.record(p) }) }),
		engine.Checkpoints(func(s *engine.State) error {
			k.attempt(func() error { return k.checkpoint(s) })
			return nil
		}),
	)
}

func (k *Keeper) attempt(write func() error) {
	if k.err != nil {
		return
	}
	if !k.folder.described { // a resumed run's settings are saved once the engine has accepted them
		k.err = k.folder.describe(k.settings)
	}
	if k.err == nil {
		k.err = write()
	}
	if k.err != nil {
		k.stop()
	}
}

// rewind drops, once, what the logs hold from a generation on.
func (k *Keeper) rewind(generation int) (err error) {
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

func (k *Keeper) record(p engine.Progress) (err error) {
	if err := k.rewind(p.Generations); err != nil {
		return err
	}
	if text := k.grammar.Format(p.Program); text != k.champion {
		k.champion = text
		err = k.champions.Add(p.Generations, fmt.Sprintf(": %s %.6g\n%s", oneLine(scoreNames(&k.experiment.Measures)[0]), p.Train.Fitness, text))
	}
	return errors.Join(err, k.statistics.Add(p.Generations, statisticsRow(p)))
}

// checkpoint saves a state if it is time to. It first syncs the records, so
// that they reach at least as far as any checkpoint.
func (k *Keeper) checkpoint(s *engine.State) error {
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
		err = k.folder.saveCheckpoint(func(w io.Writer) error { return checkpoint.Write(w, s) })
	}
	if err == nil && logged {
		err = k.replaceBest()
	}
	wait := k.every
	if k.adapts {
		wait = max(wait, evolvingPerSaving*time.Since(start))
	}
	k.savedAt, k.due = s.Generations, time.Now().Add(wait)
	return err
}

// replaceBest also drops the summary of an earlier end, whose scores are those of another program.
func (k *Keeper) replaceBest() error {
	return errors.Join(
		os.RemoveAll(k.folder.Path(SummaryJSON)), os.RemoveAll(k.folder.Path(SummaryText)),
		k.folder.Write(Best, []byte(k.champion+"\n")),
	)
}

// Close returns the first failure, since those that follow have the same cause.
func (k *Keeper) Close() error {
	err := cmp.Or(k.err, k.statistics.Close(), k.champions.Close())
	if k.history != nil {
		err = cmp.Or(err, k.history.Close())
	}
	return err
}
