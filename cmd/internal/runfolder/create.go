package runfolder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
)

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
	if err := f.describe(settings); err != nil {
		return nil, errors.Join(err, f.Discard())
	}
	return f, nil
}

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
