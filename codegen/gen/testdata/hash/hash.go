// Package hash scores a world by all that it holds.
package hash

import (
	"fmt"
	"hash/fnv"

	"github.com/pounce-gp/pounce/engine"
)

// Score goes through text, in which all NaNs are alike and the two zeros differ.
func Score[C, W any](w *W, _ *C) engine.Score {
	h := fnv.New64a()
	fmt.Fprint(h, *w)
	return engine.Score{Fitness: float64(h.Sum64() >> 12)}
}
