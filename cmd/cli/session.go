package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/codegen/plugins"
	"github.com/pounce-gp/pounce/engine"
)

// A session is one process's work on a run. A command calls configure, evolve
// and report in turn, and save for any file of its own.
type session struct {
	app      *app
	flags    *runFlags
	manifest runfolder.Manifest
	folder   *runfolder.Folder // nil until evolve, and if no files are kept
	resumed  bool
	watch    *watch
	keeper   *runfolder.Keeper // nil if no files are kept
	// unsaved is what could not be written. It is reported after the result.
	unsaved error
	// cutShort is the limit that stopped the run, if one did. It too fails the command after the result.
	cutShort error
}

// inSession does a command's work on a new run. Arguments are what the command
// needs, besides the settings, to resume it; they are kept as JSON.
func inSession[A any](a *app, flags *runFlags, command string, arguments A, work func(*session) error) error {
	text, err := json.Marshal(arguments)
	if err != nil {
		return err
	}
	s := &session{app: a, flags: flags, manifest: runfolder.Manifest{Command: command, Arguments: text}}
	return s.do(work)
}

func (s *session) do(work func(*session) error) error {
	s.manifest.Domain = ownDomain
	err := work(s)
	if isClosedPipe(err) { // only the result is written to a pipe, so the work is done
		err = nil
	}
	if !errors.Is(err, s.unsaved) {
		err = errors.Join(err, s.unsaved)
	}
	if s.folder != nil {
		err = errors.Join(err, s.folder.Close())
	}
	return errors.Join(err, s.cutShort)
}

// argumentsOf returns what a run's command gave to [inSession].
func argumentsOf[A any](m runfolder.Manifest) (arguments A, err error) {
	if err = json.Unmarshal(m.Arguments, &arguments); err != nil {
		err = fmt.Errorf("the run's arguments are damaged: %w", err)
	}
	return arguments, err
}

// configure gives an experiment the settings of this run.
func (s *session) configure(e *engine.Experiment) error {
	if s.resumed {
		if err := applySaved(s.folder, e); err != nil {
			return err
		}
	}
	if s.flags.checkpointEvery < 0 {
		return usage(errors.New("--checkpoint-every cannot be negative"))
	}
	return s.flags.apply(e)
}

// evolve runs an experiment in its folder, with a progress line and notices.
// After a signal it returns the best so far.
func (s *session) evolve(signalled context.Context, e *engine.Experiment, opts ...engine.Option) (*engine.Result, error) {
	s.app.windsDown.Store(true)
	ctx, stop := context.WithCancel(signalled)
	defer stop()
	settings, err := formatConfig(e)
	if err != nil {
		return nil, err
	}
	if err := s.prepareFolder(e, settings); err != nil {
		return nil, err
	}
	if s.folder != nil {
		if s.keeper, err = s.folder.Keep(e, settings, stop); err != nil {
			return nil, s.abandon(err)
		}
		opts = append(opts, s.keeper.Options()...)
	}
	s.watch = newWatch(signalled, e)
	r, err := s.runWatched(ctx, e, opts)
	if s.folder != nil {
		s.unsaved = s.keeper.Close()
	}
	if err != nil {
		return nil, s.abandon(err)
	}
	noticeBackend(r.Usage)
	if r.Notice != "" {
		s.cutShort = errors.New(r.Notice)
	}
	s.save(runfolder.Best, []byte(r.Text+"\n"))
	return r, nil
}

func (s *session) runWatched(ctx context.Context, e *engine.Experiment, opts []engine.Option) (*engine.Result, error) {
	defer s.watch.stop()
	opts = append(opts, engine.Observe(s.watch.observe), engine.Finishing(s.watch.observe), engine.Plugins(plugins.New()))
	if !s.resumed {
		return s.app.profiler.run(ctx, e, opts)
	}
	r, err := s.keeper.Resume(ctx, opts, s.watch.notice)
	if errors.Is(err, runfolder.ErrPastTotal) {
		err = usage(err)
	}
	return r, err
}

func (s *session) prepareFolder(e *engine.Experiment, settings []byte) (err error) {
	if s.flags.flags.Changed("checkpoint-every") {
		s.manifest.CheckpointEvery = s.flags.checkpointEvery.String()
	}
	if s.resumed {
		s.folder.Manifest = s.manifest
		return nil
	}
	if s.flags.noFolder {
		return nil
	}
	s.manifest.Experiment, s.manifest.History = e.Name, s.flags.history
	if s.flags.out != "" {
		s.folder, err = runfolder.Create(s.flags.out, s.manifest, settings)
		return err
	}
	s.folder, err = runfolder.CreateUnder(runfolder.Root, s.manifest, settings)
	if err != nil && !slices.ContainsFunc(folderFlags, s.flags.flags.Changed) {
		notice("this run will not be saved (--out gives it a folder elsewhere): %v", err)
		return nil
	}
	return err
}

// abandon leaves no folder behind a run that never began.
func (s *session) abandon(cause error) error {
	if s.folder != nil && !s.resumed && (s.watch == nil || s.watch.latest.Generations == 0) {
		cause, s.folder = errors.Join(cause, s.folder.Discard()), nil
	}
	return cause
}

// save writes a file to the run's folder. A failure fails the command, but only after its result is printed.
func (s *session) save(name string, data []byte) {
	if s.folder != nil {
		s.unsaved = cmp.Or(s.unsaved, s.folder.Write(name, data))
	}
}

// report saves both forms of the result, and prints the one that was asked for.
func (s *session) report(text *summary, fields *object) error {
	if s.folder != nil {
		text.row("Folder", "%s", s.folder.Dir)
		fields.text("run", s.folder.Dir)
	}
	s.save(runfolder.SummaryText, []byte(text.String()))
	s.save(runfolder.SummaryJSON, append(fields.bytes(), '\n'))
	if s.app.profiler != nil {
		return s.app.profiler.print(s.flags.json, fields)
	}
	if s.flags.json {
		return fields.print()
	}
	_, err := os.Stdout.WriteString(text.String())
	return err
}
