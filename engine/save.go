package engine

import (
	"io"
	"math"
	"time"

	"github.com/pounce-gp/pounce/engine/internal/frame"
)

// The layout that this file writes and restore.go reads is in docs/checkpoints.md.
const (
	stateMagic   = "POUNCE\x00\n"
	stateVersion = 1
	// frameBytes is about the length of a frame of individuals.
	frameBytes = 1 << 20
	// headerBytes has room for the text of fixed members.
	headerBytes = longestLine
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
	return func(o *options) { o.checkpoints = append(o.checkpoints, offer) }
}

// Finishing calls a function with the best so far, at once and on a goroutine of its own,
// if a run is cancelled but must finish its generation for the sake of [Checkpoints].
func Finishing(notify func(Progress)) Option {
	return func(o *options) { o.finishing = append(o.finishing, notify) }
}

func (v *evolution) offerState(o *options, final bool) error {
	if !v.intact() {
		return nil
	}
	for _, offer := range o.checkpoints {
		if err := offer(&State{v.generations, final, v}); err != nil {
			return err
		}
	}
	return nil
}

// WriteTo writes the state without compression, for [Restore].
func (s *State) WriteTo(w io.Writer) (int64, error) {
	v, f := s.evolution, frame.NewWriter(w, stateMagic)
	v.saveHeader(f)
	v.saveOutcome(f)
	v.savePopulation(f)
	return f.Written()
}

func (v *evolution) saveHeader(f *frame.Writer) {
	settings := v.List()
	f.Numbers(stateVersion, int64(v.generations), int64(len(settings)))
	for _, s := range settings {
		f.Texts(s.Name, s.Value)
	}
	f.Texts(v.Name, v.signature(), v.fingerprint())
	f.Flush()
}

func (v *evolution) saveOutcome(f *frame.Writer) {
	usage := v.earlier.plus(v.crew.usage())
	f.Numbers(int64(time.Since(v.started)), v.individuals, v.nodes, usage.VM, usage.JIT, usage.Plugin, usage.Spared)
	f.Numbers(v.latest.individuals, v.latest.nodes, v.latest.finite)
	f.Words(math.Float64bits(v.latest.fitness))
	saveScore(f, v.latest.best.score)
	f.Numbers(int64(len(v.front.steps)))
	f.Flush()
	for _, c := range append([]contender{v.champion}, v.front.steps...) {
		f.Numbers(c.id)
		saveScore(f, c.score)
		f.Raw(c.record)
		f.Flush()
	}
}

func (v *evolution) savePopulation(f *frame.Writer) {
	p := v.current
	for slot := range p.places {
		if f.Words(p.firsts[slot]); p.seconds != nil {
			f.Words(p.seconds[slot])
		}
		if p.ids != nil {
			f.Numbers(p.ids[slot])
		}
		f.Raw(p.program(v.workers[0].mother, slot))
		if f.Len() >= frameBytes || slot == len(p.places)-1 {
			f.Flush()
			if _, err := f.Written(); err != nil {
				return
			}
		}
	}
}

func saveScore(f *frame.Writer, s Score) {
	f.Words(math.Float64bits(s.Fitness), math.Float64bits(s.Extra), uint64(s.Hits))
}
