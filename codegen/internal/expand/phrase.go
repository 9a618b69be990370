package expand

import (
	"encoding/binary"

	"github.com/pounce-gp/pounce/bytecode"
)

// A phrase is a node with its eager arguments, if they are short and have no
// conditional, ADF or operand. Its value follows from its bytes and the state
// alone. A population repeats few phrases, and to look one up costs about as
// much as to walk one node.
type phrase struct {
	text          [2]uint64
	before        bundle // the state, if the phrase uses it
	length        int32
	result, after bundle
}

type phrases struct {
	known [1 << phraseBits]phrase
	steps [256]step
}

const (
	longestPhrase = 16
	phraseBits    = 12
)

// A step is what an opcode adds to a scan: its eager arguments less one, and
// its flags in the upper half, where they add up without reaching each other.
type step int64

const (
	touchesState step = 1 << 32
	endsPhrase   step = 1 << 48
)

func stepOf(r *rule) step {
	s := step(len(r.eager) - 1)
	if r.usesState {
		s += touchesState
	}
	if r.form != fixed && r.form != strict {
		s = endsPhrase
	}
	return s
}

// firstBytes has the masks that keep the first n bytes of a phrase's text.
var firstBytes = func() (masks [longestPhrase + 1][2]uint64) {
	for n := range longestPhrase {
		masks[n+1] = masks[n]
		masks[n+1][n/8] |= 0xff << (n % 8 * 8)
	}
	return masks
}()

// phrase is like eager, for the node whose opcode has just been read.
func (e *Expander) phrase(op bytecode.Op, r *rule) bundle {
	text := (*[longestPhrase]byte)(e.tree[e.at-1 : e.at-1+longestPhrase])
	scan, length := step(len(r.eager)), 1
	for ; int32(scan) > 0 && length < longestPhrase; length++ {
		scan += e.steps[text[length]]
	}
	if int32(scan) > 0 || scan >= endsPhrase || r.form == callADF {
		return e.eager(op, r)
	}
	low := binary.LittleEndian.Uint64(text[:]) & firstBytes[length][0]
	high := binary.LittleEndian.Uint64(text[8:]) & firstBytes[length][1]
	usesState, before := scan != 0 || r.usesState, bundle(0)
	if usesState {
		before = e.state
	}
	p := &e.known[((low+uint64(before)<<32)*0x9e3779b97f4a7c15+high*0xc2b2ae3d27d4eb4f+low>>32*0x165667b19e3779f9)>>(64-phraseBits)]
	if (p.text[0]^low)|(p.text[1]^high)|uint64(p.before^before)|uint64(p.length^int32(length)) != 0 {
		result := e.eager(op, r)
		if e.budget > 0 {
			*p = phrase{[2]uint64{low, high}, before, int32(length), result, e.state}
		}
		return result
	}
	if e.at += length - 1; usesState {
		e.state = p.after
	}
	return p.result
}
