//go:build !unix

package plugins

import "io/fs"

// isPrivate trusts nothing where Go has no plugins.
func isPrivate(fs.FileInfo, bool) bool { return false }
