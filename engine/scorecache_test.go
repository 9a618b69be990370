package engine

import (
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

// The small limits leave one or a few slots, so that nearly all keys collide.
func TestScoreCacheIsExactAndBounded(t *testing.T) {
	for _, limit := range []int{0, 90, 500, 1 << 20} {
		c, r, hits := scoreCache[int]{limit: limit}, random.New(1), 0
		lists := [][]int{{1}, {2}}
		for i := range 20_000 {
			cases, first, op := lists[i/1000%2], r.Below(2)*casesPerBlock, byte(r.Below(20))
			want, got := []Score{{float64(cases[0]), float64(first), int(op)}}, make([]Score, 1)
			if c.turnTo(cases); !c.find(bytecode.Program{{1}, {op}}, first, got) {
				c.keep(want)
			} else if hits++; got[0] != want[0] {
				t.Fatalf("limit %d: found %v, want %v", limit, got, want)
			}
			if held := entryBytes*len(c.entries) + len(c.keys) + scoreBytes*len(c.scores); held > limit {
				t.Fatalf("%d bytes are held, and the limit is %d", held, limit)
			}
		}
		if (hits > 0) != (limit > 0) {
			t.Errorf("limit %d: %d hits", limit, hits)
		}
	}
}
