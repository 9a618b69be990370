package runfolder

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/natefinch/atomic"
)

// Write replaces a file in the folder.
func (f *Folder) Write(name string, data []byte) error {
	draft, err := f.draft(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	if err != nil {
		return err
	}
	return atomic.ReplaceFile(draft, f.Path(name))
}

// draft writes and syncs the next version of a file, and returns its path. The
// path is always the same, so that killed processes leave no heap of drafts.
func (f *Folder) draft(name string, write func(io.Writer) error) (string, error) {
	path := f.Path(name + ".draft")
	_ = os.Remove(path) // it may be a link to someone's file; if it stays, the next call fails
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", fmt.Errorf("cannot save %s: %w", name, err)
	}
	buffer := bufio.NewWriterSize(file, 1<<16)
	if err = write(buffer); err == nil {
		err = buffer.Flush()
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", errors.Join(fmt.Errorf("cannot save %s: %w", name, err), os.Remove(path))
	}
	return path, nil
}

// sync makes renames last through a power cut. On Windows they do so already.
func (f *Folder) sync() error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(f.Dir)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
