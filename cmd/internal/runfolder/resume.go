package runfolder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/checkpoint"
)

// ErrPastTotal is the error for a run that has done more generations than its settings now allow.
var ErrPastTotal = errors.New("--generations is the total")

// Resume is [engine.Run] from the latest checkpoint that is whole. Opts must include [Keeper.Options].
func (k *Keeper) Resume(ctx context.Context, opts []engine.Option, notice func(format string, args ...any)) (*engine.Result, error) {
	f := k.folder
	paths := f.checkpoints()
	if len(paths) == 0 {
		// A run that was interrupted in its first generation has a best, but no statistics.
		if info, err := os.Stat(f.Path(Statistics)); f.Has(Best) && (err != nil || info.Size() > 0) {
			return nil, f.cannotResume("has results but no checkpoint")
		}
		notice("%s was stopped before its first checkpoint, so it starts again from generation 1", f.Dir)
		return engine.Run(ctx, k.experiment, opts...)
	}
	for _, path := range paths {
		r, err := k.resumeFrom(ctx, path, opts, notice)
		if !errors.Is(err, engine.ErrDamaged) {
			return r, err
		}
		notice("%v", err)
		f.damaged = true
	}
	return nil, f.cannotResume("has no checkpoint that is whole")
}

func (f *Folder) cannotResume(why string) error {
	return fmt.Errorf("%s %s; its %s has what --config needs to run it anew", f.Dir, why, Settings)
}

func (k *Keeper) resumeFrom(ctx context.Context, path string, opts []engine.Option, notice func(string, ...any)) (*engine.Result, error) {
	f, e := k.folder, k.experiment
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, err := checkpoint.ReadHeader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	if header.Generations > e.Settings.Generations {
		return nil, fmt.Errorf("%s has done %d generations already; %w", f.Dir, header.Generations, ErrPastTotal)
	}
	if k.savedAt = 0; path == f.Path(latest) {
		k.savedAt = header.Generations
	}
	total := fmt.Sprint(" of ", e.Settings.Generations)
	if e.Settings.Generations == math.MaxInt32 { // only time or patience ends the run
		total = ""
	}
	notice("resuming from %s, after generation %d%s", path, header.Generations, total)
	r, err := engine.Run(ctx, e, append(opts, checkpoint.Resume(file))...)
	if errors.Is(err, engine.ErrDamaged) || errors.Is(err, engine.ErrChanged) {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return r, err
}
