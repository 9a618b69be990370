package runfolder

import (
	"errors"
	"io"
	"io/fs"

	"github.com/natefinch/atomic"
)

const latest, previous, damaged = "checkpoint", "checkpoint.previous", "checkpoint.damaged"

// saveCheckpoint writes a checkpoint and keeps the one before. If it fails, or
// the process dies in it, the last one is still whole.
func (f *Folder) saveCheckpoint(write func(io.Writer) error) error {
	draft, err := f.draft(latest, write)
	if err != nil {
		return err
	}
	retired := previous
	if f.damaged {
		retired = damaged
	}
	if err := atomic.ReplaceFile(f.Path(latest), f.Path(retired)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f.damaged = false
	if err := atomic.ReplaceFile(draft, f.Path(latest)); err != nil {
		return err
	}
	return f.sync()
}

// checkpoints returns the paths of the checkpoints that exist, the latest first.
func (f *Folder) checkpoints() []string {
	var paths []string
	for _, name := range []string{latest, previous} {
		if f.Has(name) {
			paths = append(paths, f.Path(name))
		}
	}
	return paths
}
