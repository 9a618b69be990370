package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// version names the program's release or commit, and the Go that built it, which its plugins need.
func version() string {
	var release string
	if info, ok := debug.ReadBuildInfo(); ok {
		release = info.Main.Version
	}
	return fmt.Sprintf("%s, %s %s/%s", cmp.Or(release, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
