package plugins

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pounce-gp/pounce/codegen/private"
)

// A store is a private folder of plugins. Each file's name is its key and then
// the hash of its bytes, because loading a damaged one can kill the process.
type store string

const (
	// Only what has one of these marks is ever removed, since the folder may be one with other files.
	workPrefix = "pounce-work-"
	extension  = ".pounce.so"
	// abandonedAfter is the age at which a build's folder is taken to belong to no live process.
	abandonedAfter = time.Hour
)

// openStore fails if another user could write to the folder, or put another in its place.
func openStore(dir string) (_ store, err error) {
	if dir == "" {
		if dir, err = os.UserCacheDir(); err != nil {
			return "", err
		}
		dir = filepath.Join(dir, "pounce", "plugins")
	}
	dir, err = private.Dir(dir)
	return store(dir), err
}

func (s store) pathOf(key, file string) (string, error) {
	content, err := os.ReadFile(file)
	return filepath.Join(string(s), fmt.Sprintf("%s-%x%s", key, sha256.Sum256(content), extension)), err
}

// find returns a plugin that is intact and private, and marks it as used.
func (s store) find(key string) (path string, found bool) {
	for _, info := range s.list() {
		if !strings.HasPrefix(info.Name(), key) || !private.IsFile(info) {
			continue
		}
		path = filepath.Join(string(s), info.Name())
		if right, err := s.pathOf(key, path); err == nil && right == path && os.Chtimes(path, time.Now(), time.Now()) == nil {
			return path, true
		}
	}
	return "", false
}

// add moves a new plugin into the store, and removes the least recently used beyond a limit.
func (s store) add(key, built string, limit int64) (string, error) {
	path, err := s.pathOf(key, built)
	if err = errors.Join(err, os.Chmod(built, 0o700)); err != nil {
		return "", err
	}
	if err := os.Rename(built, path); err != nil {
		return "", err
	}
	for _, info := range s.list() {
		old := filepath.Join(string(s), info.Name())
		unwanted := strings.HasPrefix(info.Name(), workPrefix) && time.Since(info.ModTime()) > abandonedAfter
		if strings.HasSuffix(old, extension) {
			limit -= info.Size()
			unwanted = limit < 0 && old != path
		}
		if unwanted {
			err = errors.Join(err, os.RemoveAll(old))
		}
	}
	return path, err
}

// list returns the newest first. It leaves out whatever another process removes meanwhile.
func (s store) list() (all []fs.FileInfo) {
	entries, _ := os.ReadDir(string(s))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			all = append(all, info)
		}
	}
	slices.SortFunc(all, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return all
}
