package cli

import (
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 32 MiB, and not 4, before Go collects
// it. A short run allocates its tables once, and collections were 5% of its time.
func delayFirstCollection() {
	const headStart = 800 // Go scales its least heap by this percentage
	usual := debug.SetGCPercent(headStart)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
