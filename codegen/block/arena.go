package block

// An arena hands out memory that stays where it is.
type arena[T any] struct {
	chunks      [][]T
	chunk, used int
}

// chunkLength makes a chunk large enough for Go to align it to a page.
const chunkLength = 1 << 14

func (a *arena[T]) reset() { a.chunk, a.used = 0, 0 }

func (a *arena[T]) take(count int) []T {
	for ; ; a.chunk, a.used = a.chunk+1, 0 {
		if a.chunk == len(a.chunks) {
			a.chunks = append(a.chunks, make([]T, max(count, chunkLength)))
		}
		if free := a.chunks[a.chunk][a.used:]; len(free) >= count {
			a.used += count
			return free[:count:count]
		}
	}
}
