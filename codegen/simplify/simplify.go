// Package simplify shortens programs before the VM or a plugin runs them.
//
// It expands a program as the jit does, but on any platform, and so learns
// from the domain's own code which tests are decided and which branches are
// equal. The result has the same value, side effects, random draws and panics
// as the program, which itself is left as it was bred.
//
// It serves the engine, and may change in any release.
package simplify

import (
	"strconv"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/internal/expand"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// textLimit bounds the bytes of the trees that are kept.
const textLimit = 1 << 20

// A Simplifier belongs to one goroutine.
type Simplifier struct {
	grammar  *bytecode.Grammar
	expander *expand.Expander
	pruned   bytecode.Program
	result   bytecode.Program

	// The first member seen with each outcome stands for all the later ones.
	byOutcome []int32 // where its trees start in starts, plus 1
	starts    []int32 // in texts
	texts     []byte
}

// New returns a simplifier, or nil if the module is nil or may not be the
// domain's Go to the bit. A nil Simplifier leaves programs as they are.
func New(module *lane.Module, grammar *bytecode.Grammar) *Simplifier {
	if module == nil || module.Unrounded != "" || strconv.IntSize < 64 { // lanes take an int for two words
		return nil
	}
	return &Simplifier{
		grammar: grammar, expander: expand.New(module, grammar), starts: []int32{0},
		pruned: make(bytecode.Program, grammar.Roles()),
	}
}

// Simplify returns a program that behaves the same, and is valid until the next
// call. Programs that expand to the same code mostly come to the same bytes.
func (s *Simplifier) Simplify(program bytecode.Program) bytecode.Program {
	if s == nil {
		return program
	}
	if s.expander.Crowded() || len(s.texts) > textLimit {
		s.expander.Reset()
		s.byOutcome, s.starts, s.texts = s.byOutcome[:0], s.starts[:1], s.texts[:0]
	}
	s.result = s.result[:0]
	for member := range s.grammar.Members() {
		outcome, ok := s.expander.Prune(s.pruned, s.grammar.Member(program, member))
		if !ok || s.mayFault(outcome) {
			return program
		}
		s.byOutcome = append(s.byOutcome, make([]int32, s.expander.Graph().Len()-len(s.byOutcome))...)
		if s.byOutcome[outcome] == 0 {
			s.byOutcome[outcome] = int32(len(s.starts))
			for _, tree := range s.pruned {
				s.texts = append(s.texts, tree...)
				s.starts = append(s.starts, int32(len(s.texts)))
			}
		}
		starts := s.starts[s.byOutcome[outcome]-1:]
		for i := range s.pruned {
			s.result = append(s.result, s.texts[starts[i]:starts[i+1]])
		}
	}
	return s.result
}

// mayFault reports whether some lane could be handed to the VM. Its words are
// then not Go's, so tests that they decide and outcomes that they equal prove nothing.
func (s *Simplifier) mayFault(outcome lane.Value) bool {
	words := s.expander.Graph().Elements(outcome)
	return words[len(words)-1] != lane.False
}
