package engine

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math"
	"time"
)

// The layout that this file writes and restore.go reads is in docs/checkpoints.md.
const (
	stateMagic   = "POUNCE\x00\n"
	stateVersion = 1
	// frameBytes is about the length of a frame of individuals, and the most for the header.
	frameBytes = 1 << 20
)

// A State is a run between two generations. It is valid only during the call that it is given to.
type State struct {
	// Generations is how many are complete.
	Generations int
	// Final is whether the run is stopping, so that this is the last chance to save it.
	Final bool

	evolution *evolution
}

// Checkpoints offers the run's state after each generation, and once more as
// [State.Final] when it stops for any reason but an error. Package checkpoint saves
// a state. An error ends the run.
//
// A large population frees its parents as it breeds, and has no earlier generation
// to fall back on. With this option, it finishes its generation when cancelled.
func Checkpoints(offer func(*State) error) Option {
	return func(o *options) { o.checkpoints = offer }
}

// Finishing calls a function with the best so far, at once and on a goroutine of its own,
// if a run is cancelled but must finish its generation for the sake of [Checkpoints].
func Finishing(notify func(Progress)) Option {
	return func(o *options) { o.finishing = notify }
}

func (v *evolution) offerState(o *options, final bool) error {
	if o.checkpoints == nil || !v.intact() {
		return nil
	}
	return o.checkpoints(&State{v.generations, final, v})
}

// WriteTo writes the state without compression, for [Restore].
func (s *State) WriteTo(w io.Writer) (int64, error) {
	v, f := s.evolution, &frameWriter{to: w}
	f.write([]byte(stateMagic))
	v.saveHeader(f)
	v.saveOutcome(f)
	v.savePopulation(f)
	return f.written, f.err
}

func (v *evolution) saveHeader(f *frameWriter) {
	settings := v.List()
	f.numbers(stateVersion, int64(v.generations), int64(len(settings)))
	for _, s := range settings {
		f.texts(s.Name, s.Value)
	}
	f.texts(v.Name, v.signature(), v.fingerprint())
	f.flush()
}

// signature hashes all that gives a genome and a rank their meaning.
func (v *evolution) signature() string {
	text := fmt.Appendln(nil, v.team(), v.Measures.Minimise, v.Measures.ExtraBreaksTies, v.grammar.Roles())
	for _, s := range v.grammar.Symbols() {
		text = fmt.Appendf(text, "%q %d %d %d %q %d\n", s.Name, s.Result, s.Args, s.Operand, s.Choices, max(s.Weight, 1))
	}
	for _, tree := range v.Trees {
		text = fmt.Appendf(text, "%q\n", tree.Primitives)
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

func (v *evolution) saveOutcome(f *frameWriter) {
	usage := v.earlier.plus(v.crew.usage())
	f.numbers(int64(time.Since(v.started)), v.individuals, v.nodes, usage.VM, usage.JIT, usage.Plugin, usage.Spared)
	f.numbers(v.latest.individuals, v.latest.nodes, v.latest.finite)
	f.words(math.Float64bits(v.latest.fitness))
	f.score(v.latest.best.score)
	f.numbers(int64(len(v.front.steps)))
	f.flush()
	for _, c := range append([]contender{v.champion}, v.front.steps...) {
		f.numbers(c.id)
		f.score(c.score)
		f.payload = append(f.payload, c.record...)
		f.flush()
	}
}

func (v *evolution) savePopulation(f *frameWriter) {
	p := v.current
	for slot := 0; slot < len(p.places) && f.err == nil; slot++ {
		if f.words(p.firsts[slot]); p.seconds != nil {
			f.words(p.seconds[slot])
		}
		if p.ids != nil {
			f.numbers(p.ids[slot])
		}
		f.payload = append(f.payload, p.program(v.workers[0].mother, slot)...)
		if len(f.payload) >= frameBytes || slot == len(p.places)-1 {
			f.flush()
		}
	}
}
