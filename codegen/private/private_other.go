//go:build !unix

package private

import "io/fs"

// isPrivate trusts the system, whose folders for a user's caches are that user's alone.
func isPrivate(fs.FileInfo, bool) bool { return true }
