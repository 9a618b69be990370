// Package private gives folders in which it is safe to keep code that will be
// run: no other user can write to one, or put another in its place.
//
// It serves Pounce's own caches, and may change in any release.
package private

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// IsFile reports whether something is a regular file that only this user can change.
func IsFile(info fs.FileInfo) bool { return info.Mode().IsRegular() && isPrivate(info, false) }

// Dir makes a folder if need be, checks it, and returns its real path.
func Dir(dir string) (_ string, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	if err = os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", err
	}
	for above := dir; ; above = filepath.Dir(above) {
		info, err := os.Lstat(above)
		if err != nil {
			return "", err
		}
		if !isPrivate(info, above != dir) {
			return "", fmt.Errorf("code cannot be kept in %s, since another user can write to %s", dir, above)
		}
		if above == filepath.Dir(above) {
			return dir, nil
		}
	}
}
