package huge

// Prefetch starts to bring two slices into the cache, and does not wait for them.
//
//go:noescape
func Prefetch(a, b []byte)
