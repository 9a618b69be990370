// Package runfolder keeps the files of a run. docs/runs.md describes them.
//
// A run never overwrites another, one process at a time writes to a folder, and
// a file that is replaced is at every moment either the old one or the new.
// Wherever a run is killed, a resumed one leaves the records of an unbroken one.
package runfolder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Root is where runs go that are given no folder.
const Root = "runs"

// The files that every kind of run has.
const (
	Settings    = "settings.toml"
	Best        = "best.txt"
	SummaryText = "summary.txt"
	SummaryJSON = "summary.json"
	Statistics  = "statistics.csv"
	Champions   = "champions.txt"
	History     = "history.sqlite"
	manifest    = "run.json"
	lock        = "lock"
)

// version covers every file but the checkpoints and the history, which have their own.
const version = 1

// A Manifest says what made a run, so that it can be resumed or exported.
type Manifest struct {
	Version    int    `json:"version"`
	Command    string `json:"command"`
	Experiment string `json:"experiment"`
	History    bool   `json:"history,omitempty"`
	// Domain is the absolute path of the user's folder that has the experiment, if it is not built in.
	Domain string `json:"domain,omitempty"`
	// CheckpointEvery is a duration such as 30s, or empty for the default.
	CheckpointEvery string `json:"checkpoint_every,omitempty"`
	// Arguments are the command's own.
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// A Folder holds one run.
type Folder struct {
	Dir string
	Manifest
	lock      *flock.Flock
	made      bool // the folder did not exist before
	described bool // this process has saved the settings and the manifest
	// damaged means that the latest checkpoint must not replace the previous one.
	damaged bool
}

// Path returns the path of a file in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, name) }

// Has reports whether the folder holds a file.
func (f *Folder) Has(name string) bool {
	_, err := os.Lstat(f.Path(name))
	return err == nil
}

// describe saves the settings and then the manifest, which is what makes a folder a run.
func (f *Folder) describe(settings []byte) error {
	if err := f.Write(Settings, settings); err != nil {
		return err
	}
	f.Version, f.described = version, true
	text, err := json.MarshalIndent(f.Manifest, "", "  ")
	if err != nil {
		return err
	}
	return f.Write(manifest, append(text, '\n'))
}

// Open returns an existing run, for reading. [Folder.Lock] makes it safe to write to.
func Open(dir string) (*Folder, error) {
	f := &Folder{Dir: dir}
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no folder %s", dir)
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, fmt.Errorf("%s is a file; give the run's folder", dir)
	}
	// A link in someone else's run could lead to a file of the user's, or to a device.
	for _, name := range []string{manifest, lock, Settings, Best, SummaryJSON, Statistics, Champions, History, latest, previous} {
		if info, err := os.Lstat(f.Path(name)); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a plain file; put a copy in its place", f.Path(name))
		}
	}
	if err := f.readManifest(); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *Folder) readManifest() error {
	text, err := f.Read(manifest)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is not a run's folder: it has no %s", f.Dir, manifest)
	} else if err != nil {
		return err
	}
	// The version is read even if other fields have changed their types.
	switch err := json.Unmarshal(text, &f.Manifest); {
	case f.Version > version:
		return fmt.Errorf("%s has version %d, and this pounce reads version %d; use a newer one", f.Path(manifest), f.Version, version)
	case err != nil:
		return fmt.Errorf("%s is damaged: %w", f.Path(manifest), err)
	case f.Version != version:
		return fmt.Errorf("%s is damaged: it has no version", f.Path(manifest))
	}
	return nil
}

// Read returns one of the folder's small files.
func (f *Folder) Read(name string) ([]byte, error) {
	const longest = 64 << 20 // room for a summary with the largest program
	if info, err := os.Stat(f.Path(name)); err == nil && (!info.Mode().IsRegular() || info.Size() > longest) {
		return nil, fmt.Errorf("%s is damaged: it is not a plain file of at most %d MiB", f.Path(name), longest>>20)
	}
	return os.ReadFile(f.Path(name))
}

// Lock keeps other processes from writing to the folder, until Close or the end of this one.
func (f *Folder) Lock() error {
	f.lock = flock.New(f.Path(lock), flock.SetPermissions(0o666))
	switch locked, err := f.lock.TryLock(); {
	case err != nil:
		return fmt.Errorf("cannot write to the run's folder: %w", err)
	case !locked:
		return fmt.Errorf("%s is in use by another pounce", f.Dir)
	}
	return nil
}

// Close releases the lock.
func (f *Folder) Close() error { return f.lock.Close() }
