package bytecode

import (
	"bytes"

	"github.com/pounce-gp/pounce/bytecode/random"
)

// Blend is like [Breeder.Cross], for a uniform crossover. It keeps the
// nodes that the trees share from the root down. Wherever they part it takes either's
// subtree, so that relatives pool the changes that each has had.
func (b *Breeder) Blend(out, mother, father Tree, others int, r *random.Stream) (Tree, int) {
	g := b.grammar
	for range b.Tries {
		child := out
		for m, f := mother, father; len(m) > 0; {
			if width := int(g.width[m[0]]); bytes.HasPrefix(f, m[:width]) {
				child, m, f = append(child, m[:width]...), m[width:], f[width:]
				continue
			}
			rivals := [...]Tree{m[:g.End(m, 0)], f[:g.End(f, 0)]}
			child, m, f = append(child, rivals[r.Below(len(rivals))]...), m[len(rivals[0]):], f[len(rivals[1]):]
		}
		// Every node keeps its depth, so only the size can break a limit.
		if size := g.Size(child[len(out):]); size <= b.limits.TreeSize && size+others <= b.limits.ProgramSize {
			return child, size
		}
	}
	return append(out, mother...), g.Size(mother)
}
