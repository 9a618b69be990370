//go:build !(linux && amd64)

package native

import (
	"fmt"
	"runtime"

	"github.com/pounce-gp/pounce/codegen/lane"
)

// Map says that code cannot run here.
func Map(int, bool) (*Memory, error) {
	return nil, fmt.Errorf("it needs linux/amd64, and this is %s/%s", runtime.GOOS, runtime.GOARCH)
}

// Close has nothing to give back.
func (m *Memory) Close() error { return nil }

func enter(Entry, *lane.Vector, *lane.Vector, *lane.Vector) {
	panic("native: there is no entry without a Memory")
}
