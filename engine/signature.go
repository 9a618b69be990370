package engine

import (
	"crypto/sha256"
	"fmt"
)

// signature hashes all that gives a genome and a rank their meaning. Checkpoints hold it, so
// its text must never change. Names are quoted as ASCII, since what is printable differs between releases of Go.
func (v *evolution) signature() string {
	text := fmt.Appendln(nil, v.team(), v.Rivals, v.Measures.Minimise, v.Measures.ExtraBreaksTies, v.grammar.Roles())
	for _, s := range v.grammar.Symbols() {
		text = fmt.Appendf(text, "%+q %d %d %d %+q %d\n", s.Name, s.Result, s.Args, s.Operand, s.Choices, max(s.Weight, 1))
	}
	for _, tree := range v.Trees {
		text = fmt.Appendf(text, "%+q\n", tree.Primitives)
	}
	hash := sha256.Sum256(text)
	return string(hash[:])
}

// A Fingerprinter is [Cases] that can tell whether they are the same as in an earlier process.
type Fingerprinter interface {
	// Fingerprint returns a hash of the cases.
	Fingerprint() []byte
}

func (v *evolution) fingerprint() string {
	if training := v.sampler.training; training != nil && v.dataHash == "" {
		text := fmt.Appendln(nil, training.Len())
		if f, ok := training.(Fingerprinter); ok {
			text = append(text, f.Fingerprint()...)
		}
		hash := sha256.Sum256(text)
		v.dataHash = string(hash[:])
	}
	return v.dataHash
}
