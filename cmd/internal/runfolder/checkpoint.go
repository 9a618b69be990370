package runfolder

import (
	"errors"
	"io"
	"io/fs"

	"github.com/natefinch/atomic"
)

const checkpoint, previous, damaged = "checkpoint", "checkpoint.previous", "checkpoint.damaged"

// SaveCheckpoint writes a checkpoint and keeps the one before. If it fails, or
// the process dies in it, the last one is still whole.
func (f *Folder) SaveCheckpoint(write func(io.Writer) error) error {
	draft, err := f.draft(checkpoint, write)
	if err != nil {
		return err
	}
	retired := previous
	if f.damaged {
		retired = damaged
	}
	if err := atomic.ReplaceFile(f.Path(checkpoint), f.Path(retired)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f.damaged = false
	if err := atomic.ReplaceFile(draft, f.Path(checkpoint)); err != nil {
		return err
	}
	return f.sync()
}

// Checkpoints returns the paths of the checkpoints that exist, the latest first.
func (f *Folder) Checkpoints() []string {
	var paths []string
	for _, name := range []string{checkpoint, previous} {
		if f.Has(name) {
			paths = append(paths, f.Path(name))
		}
	}
	return paths
}

// Distrust says that the latest checkpoint is damaged. The next save sets it
// aside, and leaves the previous one in place.
func (f *Folder) Distrust() { f.damaged = true }

// IsLatest reports whether a path is that of the checkpoint, and not of the one before.
func (f *Folder) IsLatest(path string) bool { return path == f.Path(checkpoint) }
