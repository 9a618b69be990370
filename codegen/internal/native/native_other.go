//go:build !(linux && amd64)

package native

import (
	"fmt"
	"runtime"
)

// Map says that code cannot run here.
func Map(int, bool) (*Memory, error) {
	return nil, fmt.Errorf("it needs linux/amd64, and this is %s/%s", runtime.GOOS, runtime.GOARCH)
}

// Close has nothing to give back.
func (m *Memory) Close() error { return nil }

func enter(Entry, *uint32, *uint32, *uint32) {
	panic("native: there is no entry without a Memory")
}
