package engine

import (
	"encoding/binary"

	"github.com/pounce-gp/pounce/bytecode"
)

// A record is a program in an arena: for each tree, its length and then its bytes.
type record []byte

const lengthBytes = 4

// trees fills a view with the record's trees. It returns the record without whatever follows it.
func (r record) trees(view bytecode.Program) record {
	end := 0
	for i := range view {
		start := end + lengthBytes
		end = start + int(binary.LittleEndian.Uint32(r[end:]))
		view[i] = bytecode.Tree(r[start:end:end])
	}
	return r[:end]
}

// program returns the record's program, in memory of its own.
func (r record) program(g *bytecode.Grammar) bytecode.Program {
	view := make(bytecode.Program, g.Trees())
	r.trees(view)
	return view.Clone()
}

func (r record) appendProgram(program bytecode.Program) record {
	for _, tree := range program {
		r = append(binary.LittleEndian.AppendUint32(r, uint32(len(tree))), tree...)
	}
	return r
}
