package dag_test

import (
	"fmt"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/dag"
	"github.com/pounce-gp/pounce/bytecode/random"
)

// A graph for one node has two buckets, so most hashes collide.
func TestIDsAreExactEvenIfHashesCollide(t *testing.T) {
	for _, room := range []int{1, 4096} {
		g, r := dag.New[string](room), random.New(1)
		for range 2 {
			known := map[string]dag.ID{}
			for range 3000 {
				label := uint32(r.Below(14))
				operands := make([]uint32, max(label/2, 2))
				for i := range operands {
					operands[i] = uint32(r.Below(3))
				}
				hash := dag.Hash(label).Mix(operands[0]).Mix(operands[1])
				g.Fetch([]dag.Hash{hash})
				text, id := fmt.Sprint(label, operands), g.Node(hash, label, operands[0], operands[1])
				for _, operand := range operands[2:] {
					id = g.Extend(id, operand)
				}
				if before, seen := known[text]; seen && id != before || !seen && *g.Note(id) != "" {
					t.Fatalf("%s got node %d, which is %q", text, id, *g.Note(id))
				}
				known[text], *g.Note(id) = id, text
			}
			g.Reset()
		}
	}
}
