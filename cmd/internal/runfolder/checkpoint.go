package runfolder

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/natefinch/atomic"
)

const checkpoint, previous = "checkpoint", "checkpoint.previous"

// SaveCheckpoint writes a checkpoint and keeps the one before. If it fails, or
// the process dies in it, the last one is still whole.
func (f *Folder) SaveCheckpoint(write func(io.Writer) error) error {
	draft, err := f.draft(checkpoint, write)
	if err != nil {
		return err
	}
	if err := atomic.ReplaceFile(f.Path(checkpoint), f.Path(previous)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := atomic.ReplaceFile(draft, f.Path(checkpoint)); err != nil {
		return err
	}
	return f.sync()
}

// Checkpoints returns the paths of the checkpoints that exist, the latest first.
func (f *Folder) Checkpoints() []string {
	var paths []string
	for _, name := range []string{checkpoint, previous} {
		if _, err := os.Stat(f.Path(name)); !errors.Is(err, fs.ErrNotExist) {
			paths = append(paths, f.Path(name))
		}
	}
	return paths
}
