//go:build unix

package private

import (
	"io/fs"
	"os"
	"syscall"
)

// isPrivate reports whether only this user can change a file. A folder above
// a private one may also be root's, or be sticky as /tmp is.
func isPrivate(info fs.FileInfo, isAbove bool) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	owned := ok && (int(stat.Uid) == os.Geteuid() || isAbove && stat.Uid == 0)
	return owned && (info.Mode()&0o022 == 0 || isAbove && info.Mode()&fs.ModeSticky != 0)
}
