package engine

import (
	"context"

	"github.com/pounce-gp/pounce/bytecode"
)

// previewBytes bounds the genomes that are held for a preview.
const previewBytes = 64 << 20

// A previewer is an [Evaluator] that can gain from seeing all the programs of a
// generation, or of an evaluation, before any is scored. One evaluator of a run
// is asked for all of them, while none is at work.
type previewer interface {
	// wantsPreview is told how many programs are to come, and the cases for each.
	wantsPreview(programs, cases int) bool
	// preview copies what it keeps of the programs.
	preview(ctx context.Context, programs []bytecode.Program, cases int) error
}

func (c crew) previewer(programs, cases int) previewer {
	if p, ok := c[0].(previewer); ok && p.wantsPreview(programs, cases) {
		return p
	}
	return nil
}

// preview shows some children to an evaluator that wants to see them first. They
// are bred again to be scored, which costs little beside such an evaluation.
func (v *evolution) preview(ctx context.Context, g *season, children span) (err error) {
	defer catch(&err)
	cases := v.sampler.cases()
	p := v.crew.previewer(children.len(), cases)
	if p == nil {
		return nil
	}
	var programs []bytecode.Program
	w, bytes := v.workers[0], 0
	for n := 0; n < broods(children.len()) && bytes < previewBytes; n++ {
		brood := children.piece(n, broodSize)
		v.plan(w, g, brood)
		v.conceive(w, g, brood)
		for _, program := range w.programs[:brood.len()] {
			programs = append(programs, program.Clone())
		}
		bytes += len(w.records)
	}
	return p.preview(ctx, programs, cases)
}
