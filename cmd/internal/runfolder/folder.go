// Package runfolder keeps the files of a run. docs/runs.md describes them.
//
// A run never overwrites another, one process at a time writes to a folder, and
// a file that is replaced is at every moment either the old one or the new.
package runfolder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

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
	lock *flock.Flock
	made bool // the folder did not exist before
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

// Create starts a run in a folder that is new or empty, and locks it.
func Create(dir string, m Manifest, settings []byte) (*Folder, error) {
	entries, err := os.ReadDir(dir)
	f := &Folder{Dir: dir, Manifest: m, made: errors.Is(err, fs.ErrNotExist)}
	if len(entries) > 0 {
		return nil, f.occupied()
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, cannotMake(err)
	}
	return f.begin(settings)
}

func (f *Folder) occupied() error {
	if f.Has(manifest) {
		return fmt.Errorf("%s already holds a run; choose another folder, or go on with 'pounce resume %[1]s'", f.Dir)
	}
	return fmt.Errorf("%s is not empty; a run needs a folder of its own", f.Dir)
}

// CreateUnder starts a run in a new folder, named for the experiment and the time, and locks it.
func CreateUnder(root string, m Manifest, settings []byte) (*Folder, error) {
	if err := os.MkdirAll(root, 0o777); err != nil {
		return nil, cannotMake(err)
	}
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return '-'
	}, m.Experiment)
	base := filepath.Join(root, fmt.Sprintf("%.50s-%s", name, time.Now().Format("20060102-150405")))
	for n, dir := 2, base; ; n, dir = n+1, fmt.Sprintf("%s-%d", base, n) {
		if err := os.Mkdir(dir, 0o777); err == nil {
			f := &Folder{Dir: dir, Manifest: m, made: true}
			return f.begin(settings)
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, cannotMake(err)
		}
	}
}

func cannotMake(cause error) error { return fmt.Errorf("cannot make the run's folder: %w", cause) }

func (f *Folder) begin(settings []byte) (*Folder, error) {
	if err := f.Lock(); err != nil {
		return nil, err
	}
	// Another process may have come and gone since the folder was seen empty.
	if f.Has(manifest) {
		return nil, errors.Join(f.occupied(), f.Close())
	}
	if err := f.Describe(settings); err != nil {
		return nil, errors.Join(err, f.Discard())
	}
	return f, nil
}

// Describe saves the settings and then the manifest, which is what makes a folder a run.
func (f *Folder) Describe(settings []byte) error {
	if err := f.Write(Settings, settings); err != nil {
		return err
	}
	f.Version = version
	text, err := json.MarshalIndent(f.Manifest, "", "  ")
	if err != nil {
		return err
	}
	return f.Write(manifest, append(text, '\n'))
}

// Open returns an existing run, for reading. [Folder.Lock] makes it safe to write to.
func Open(dir string) (*Folder, error) {
	f := &Folder{Dir: dir}
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; give the run's folder", dir)
	}
	text, err := os.ReadFile(f.Path(manifest))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a run's folder: it has no %s", dir, manifest)
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, &f.Manifest); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", f.Path(manifest), err)
	}
	if f.Version != version {
		return nil, fmt.Errorf("%s has version %d, and this pounce reads version %d", f.Path(manifest), f.Version, version)
	}
	return f, nil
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

// Discard removes a run that failed before it had anything to keep.
func (f *Folder) Discard() error {
	entries, err := os.ReadDir(f.Dir)
	err = errors.Join(err, f.Close())
	for _, entry := range entries {
		if name := entry.Name(); isOurs(name) {
			err = errors.Join(err, os.Remove(f.Path(name)))
		}
	}
	if f.made {
		err = errors.Join(err, os.Remove(f.Dir))
	}
	return err
}

// isOurs tells the files of a run's start from one that the user has put beside them since.
func isOurs(name string) bool {
	return slices.Contains([]string{manifest, lock, Settings, Statistics, Champions}, name) || strings.HasPrefix(name, History)
}
