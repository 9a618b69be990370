package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/engine"
)

// runFlags are the flags of every command that evolves.
type runFlags struct {
	settingFlags
	json, noFolder bool
	out            string
}

func (f *runFlags) add(cmd *cobra.Command) {
	f.settingFlags.add(cmd)
	f.flags.BoolVar(&f.json, "json", false, "print the result as one JSON object")
	f.flags.StringVar(&f.out, "out", "", "keep the run in this new `folder` (default runs/EXPERIMENT-DATE-TIME)")
	f.flags.BoolVar(&f.noFolder, "no-folder", false, "keep no files; the run cannot be resumed")
	cmd.MarkFlagsMutuallyExclusive("out", "no-folder")
}

// A session is one process's work on a run. A command calls configure, evolve
// and report in turn, and save for any file of its own.
type session struct {
	app      *app
	flags    *runFlags
	manifest runfolder.Manifest
	folder   *runfolder.Folder // nil until evolve, and if no files are kept
	// unsaved is what could not be written. It is reported after the result.
	unsaved error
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
	err := work(s)
	if s.folder != nil {
		err = errors.Join(err, s.folder.Close())
	}
	return errors.Join(err, s.unsaved)
}

// resumers has, for each command that evolves, how to go on with one of its runs.
var resumers = map[string]func(context.Context, *session) error{}

// argumentsOf returns what a run's command gave to [inSession].
func argumentsOf[A any](m runfolder.Manifest) (arguments A, err error) {
	if err = json.Unmarshal(m.Arguments, &arguments); err != nil {
		err = fmt.Errorf("the run's arguments are damaged: %w", err)
	}
	return arguments, err
}

// configure gives an experiment the settings of this run.
func (s *session) configure(e *engine.Experiment) error { return s.flags.apply(e) }

// evolve runs an experiment in its folder, with a progress line and notices.
// After a signal it returns the best so far.
func (s *session) evolve(ctx context.Context, e *engine.Experiment, opts ...engine.Option) (*engine.Result, error) {
	s.app.windsDown.Store(true)
	if err := s.makeFolder(e); err != nil {
		return nil, err
	}
	k, err := newKeeper(s, e)
	if err != nil {
		return nil, s.abandon(err)
	}
	line := newStatusLine()
	r, err := engine.Run(ctx, e, append(opts, engine.Observe(line.follow(e)), engine.Observe(k.observe))...)
	line.clear()
	s.unsaved = errors.Join(s.unsaved, k.close())
	if err != nil && k.generations == 0 {
		return nil, s.abandon(err)
	} else if err != nil {
		return nil, err
	}
	noticeBackend(r.Usage)
	s.save(runfolder.Best, []byte(r.Text+"\n"))
	return r, nil
}

func (s *session) makeFolder(e *engine.Experiment) (err error) {
	s.manifest.Experiment = e.Name
	var folder *runfolder.Folder
	switch {
	case s.flags.noFolder:
	case s.flags.out != "":
		if folder, err = runfolder.Create(s.flags.out, s.manifest); err != nil {
			return err
		}
	default:
		if folder, err = runfolder.CreateUnder(runfolder.Root, s.manifest); err != nil {
			notice("this run will not be saved: %v; --out gives it a folder elsewhere", err)
			return nil
		}
	}
	s.folder = folder
	return nil
}

// abandon leaves no folder behind a run that never began.
func (s *session) abandon(cause error) error {
	if s.folder != nil {
		cause, s.folder = errors.Join(cause, s.folder.Discard()), nil
	}
	return cause
}

// save writes a file to the run's folder. A failure fails the command, but only after its result is printed.
func (s *session) save(name string, data []byte) {
	if s.folder != nil {
		s.unsaved = errors.Join(s.unsaved, s.folder.Write(name, data))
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
	if s.flags.json {
		return fields.print()
	}
	_, err := os.Stdout.WriteString(text.String())
	return err
}
