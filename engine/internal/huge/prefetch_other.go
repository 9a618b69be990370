//go:build !amd64

package huge

// Prefetch is a hint that only amd64 acts on.
func Prefetch(_, _ []byte) {}
