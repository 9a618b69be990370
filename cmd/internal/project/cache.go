package project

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

const (
	// cacheBytes holds some twenty binaries.
	cacheBytes = 512 << 20
	// inUseFor is how long a folder in the cache is taken to serve a build that is under way.
	inUseFor = time.Hour
	// knownPrefix marks the empty files that say which folders have been built, and are locked during a build.
	knownPrefix = "known-"
)

// A cache is a private folder of binaries, copies of Pounce's source and builds' scratch folders.
type cache string

func openCache() (cache, error) {
	dir, err := os.UserCacheDir()
	if err == nil {
		dir, err = private.Dir(filepath.Join(dir, "pounce", "builds"))
	}
	if err != nil {
		return "", fmt.Errorf("there is no place for the build cache: %w", err)
	}
	return cache(dir), nil
}

func (c cache) path(name string) string { return filepath.Join(string(c), name) }

// use reports whether an entry exists, and makes it the last to be dropped.
func use(path string) bool { return os.Chtimes(path, time.Now(), time.Now()) == nil }

func (c cache) marker(dir string) string {
	return c.path(fmt.Sprintf("%s%x", knownPrefix, sha256.Sum256([]byte(dir))))
}

// IsKnown reports whether this user has had the domain at an absolute path
// built before. A file from elsewhere must not cause any other to be run.
func IsKnown(dir string) bool {
	c, err := openCache()
	return err == nil && use(c.marker(dir))
}

// trim drops the least recently used entries that exceed a limit, but never one binary.
func (c cache) trim(limit int64, keep string) error {
	entries, err := os.ReadDir(string(c))
	var infos []fs.FileInfo
	for _, entry := range entries {
		// Another process may have dropped it meanwhile.
		if info, err := entry.Info(); err == nil && !strings.HasPrefix(entry.Name(), knownPrefix) {
			infos = append(infos, info)
		}
	}
	slices.SortFunc(infos, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, info := range infos {
		path := c.path(info.Name())
		limit -= sizeOf(path)
		if inUse := path == keep || info.IsDir() && time.Since(info.ModTime()) < inUseFor; limit < 0 && !inUse {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}

// sizeOf returns the bytes in the files at or below a path that can be seen.
func sizeOf(path string) (size int64) {
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size
}
