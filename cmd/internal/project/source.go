// Package project makes a user's domain, and builds the pounce command around it.
// docs/projects.md describes both.
//
// It needs Go but no checkout, since the module's source is in the binary.
// Building changes no file of the user's but the generated ones, and never gives a
// binary that is older than the source.
package project

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/natefinch/atomic"

	"github.com/pounce-gp/pounce"
)

const modulePath = "github.com/pounce-gp/pounce"

// A tree is the contents of files, by their paths with slashes.
type tree map[string][]byte

// ownSource is the module that this program was built from.
var ownSource = sync.OnceValues(func() (tree, error) { return readTree(pounce.Source) })

// readTree leaves out tests, and the hidden files that editors and systems drop into folders.
func readTree(root fs.FS) (tree, error) {
	files := tree{}
	return files, fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Name() == "testdata":
			err = fs.SkipDir
		case !entry.IsDir() && !strings.HasSuffix(path, "_test.go") && entry.Name()[0] != '.':
			files[path], err = fs.ReadFile(root, path)
		}
		return err
	})
}

// digest ignores carriage returns, which a version control system may add.
func (t tree) digest() string {
	hash := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(hash, "%q %x\n", path, sha256.Sum256(bytes.ReplaceAll(t[path], []byte("\r\n"), []byte("\n"))))
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

// write replaces each file that is missing or differs. Several processes may do so at once.
func (t tree) write(dir string) error {
	for name, content := range t {
		if err := writeFile(filepath.Join(dir, filepath.FromSlash(name)), content); err != nil {
			return err
		}
	}
	return nil
}

func writeFile(path string, content []byte) error {
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		// Only a file that is created in place gets the user's usual permissions.
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			_, err = file.Write(content)
			return errors.Join(err, file.Close())
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
	} else if err != nil || bytes.Equal(old, content) {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(content))
}
