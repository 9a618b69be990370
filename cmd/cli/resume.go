package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/checkpoint"
)

func init() { register(resumeCommand) }

// resumers has, for each command that evolves, how to go on with one of its runs.
var resumers = map[string]func(context.Context, *session) error{}

func resumeCommand(a *app) *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "resume RUN",
		Short: "Go on with a run from its last checkpoint",
		Long: `Go on with a run from its last checkpoint. RUN is its folder.

The result is that of a run that was never stopped. --generations raises the total.`,
		Example: "  pounce resume runs/pursuit-4a-20270102-150405 --generations 1000",
		Args:    arguments(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.resume(cmd.Context(), args[0], &flags) },
	}
	flags.addShared(cmd, "generations", "time", "workers", "backend", "cache", "memory")
	return cmd
}

func (a *app) resume(ctx context.Context, dir string, flags *runFlags) error {
	folder, err := runfolder.Open(dir)
	if err != nil {
		return err
	}
	resume, ok := resumers[folder.Command]
	if !ok {
		return fmt.Errorf("%s was made by the command %q, which this pounce does not have", dir, folder.Command)
	}
	if err := folder.Lock(); err != nil {
		return err
	}
	s := &session{app: a, flags: flags, manifest: folder.Manifest, folder: folder, resumed: true}
	return s.do(func(s *session) error { return resume(ctx, s) })
}

// runFromCheckpoint goes on from the latest checkpoint that is whole.
func (s *session) runFromCheckpoint(ctx context.Context, e *engine.Experiment, opts []engine.Option) (*engine.Result, error) {
	paths := s.folder.Checkpoints()
	if len(paths) == 0 {
		// A run that was interrupted in its first generation has a best, but no statistics.
		if info, err := os.Stat(s.folder.Path(runfolder.Statistics)); s.folder.Has(runfolder.Best) && (err != nil || info.Size() > 0) {
			return nil, s.cannotResume("has results but no checkpoint")
		}
		s.watch.notice("%s was stopped before its first checkpoint, so it starts again from generation 1", s.folder.Dir)
		return engine.Run(ctx, e, opts...)
	}
	for _, path := range paths {
		r, err := s.runFrom(ctx, path, e, opts)
		if !errors.Is(err, engine.ErrDamaged) {
			return r, err
		}
		s.watch.notice("%v", err)
		s.folder.Distrust()
	}
	return nil, s.cannotResume("has no checkpoint that is whole")
}

func (s *session) cannotResume(why string) error {
	return fmt.Errorf("%s %s; its %s has what --config needs to run it anew", s.folder.Dir, why, runfolder.Settings)
}

func (s *session) runFrom(ctx context.Context, path string, e *engine.Experiment, opts []engine.Option) (*engine.Result, error) {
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
		return nil, usage(fmt.Errorf("%s has done %d generations already; --generations is the total", s.folder.Dir, header.Generations))
	}
	if s.keeper.savedAt = 0; s.folder.IsLatest(path) {
		s.keeper.savedAt = header.Generations
	}
	s.watch.notice("resuming from %s, after generation %d of %d", path, header.Generations, e.Settings.Generations)
	r, err := engine.Run(ctx, e, append(opts, checkpoint.Resume(file))...)
	if errors.Is(err, engine.ErrDamaged) || errors.Is(err, engine.ErrChanged) {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return r, err
}
