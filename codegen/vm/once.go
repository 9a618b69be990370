package vm

import "sync"

// Once keeps what generated code makes on first use. Unlike [sync.OnceValue] it needs no
// initialising, which Go could put after that of a user's variable that depends on it.
type Once[T any] struct {
	once  sync.Once
	value T
}

// Get returns what the first call's function made.
func (o *Once[T]) Get(create func() T) T {
	o.once.Do(func() { o.value = create() })
	return o.value
}
