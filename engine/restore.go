package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
)

var (
	// ErrDamaged is the error for a checkpoint that is cut short or altered. An earlier one may serve.
	ErrDamaged = errors.New("the checkpoint is damaged")
	// ErrChanged is the error for a checkpoint of other settings, primitives or data.
	ErrChanged = errors.New("the experiment has changed since the checkpoint")
)

// changeable is the settings that have no effect on any generation.
var changeable = []string{"generations", "time", "stop-when-solved", "patience", "testing", "workers", "backend", "cache", "memory"}

// A Header is what a saved state says about its run.
type Header struct {
	Experiment  string
	Settings    []Setting // without About
	Generations int

	signature, fingerprint string
}

// ReadHeader reads the start of what [State.WriteTo] wrote.
func ReadHeader(r io.Reader) (Header, error) { return (&frameReader{from: r}).header() }

func (f *frameReader) header() (Header, error) {
	const mostSettings = 1000
	f.read(int64(len(stateMagic)))
	f.require(string(f.bytes(int64(len(stateMagic)))) == stateMagic, "it does not begin as one")
	f.next(frameBytes)
	if version := f.word(); f.err == nil && version != stateVersion {
		return Header{}, fmt.Errorf("the checkpoint has format version %d, and this Pounce reads version %d", version, stateVersion)
	}
	h := Header{Generations: int(f.number(math.MaxInt32))}
	f.require(h.Generations > 0, "it has no generation")
	for range f.number(mostSettings) {
		h.Settings = append(h.Settings, Setting{Name: f.text(), Value: f.text()})
	}
	h.Experiment, h.signature, h.fingerprint = f.text(), f.text(), f.text()
	return h, f.err
}

// Restore makes [Run] go on from what [State.WriteTo] wrote, to the same result
// as if it had never stopped. The experiment must be the same, except for the
// settings that change no generation. The time limit starts again.
func Restore(r io.Reader) Option {
	return func(o *options) { o.saved = r }
}

func (v *evolution) restore(ctx context.Context, r io.Reader) error {
	f := &frameReader{from: r}
	h, err := f.header()
	if err != nil {
		return err
	}
	if err := v.recognise(&h); err != nil {
		return fmt.Errorf("%w: %w", ErrChanged, err)
	}
	v.generations = h.Generations
	if err := v.restoreOutcome(f); err != nil {
		return err
	}
	if err := v.restorePopulation(f); err != nil {
		return err
	}
	return v.retry(context.WithoutCancel(ctx))
}

func (v *evolution) recognise(h *Header) error {
	now := v.List()
	for _, was := range h.Settings {
		switch i := slices.IndexFunc(now, func(s Setting) bool { return s.Name == was.Name }); {
		case i < 0:
			return fmt.Errorf("there is no longer a setting %.40q", was.Name)
		case now[i].Value != was.Value && !slices.Contains(changeable, was.Name):
			return fmt.Errorf("%s was %.40q, and is now %q", was.Name, was.Value, now[i].Value)
		}
	}
	switch {
	case h.Experiment != v.Name:
		return fmt.Errorf("it was %.40q, and is now %q", h.Experiment, v.Name)
	case h.signature != v.signature():
		return errors.New("its primitives, trees or team are different")
	case h.fingerprint != v.fingerprint():
		return errors.New("its training data are different")
	}
	return nil
}

// retry scores the champion again, which shows changes to a domain's code that its signature cannot.
func (v *evolution) retry(ctx context.Context) error {
	if v.sampler.training == nil || v.trustsSample() {
		return nil
	}
	again := v.champion
	if err := v.judge(ctx, 0, &again); err != nil {
		return err
	}
	if again.rank != v.champion.rank {
		return fmt.Errorf("%w: its best program scored %v, and now scores %v, so the domain's code or data are different",
			ErrChanged, v.champion.score.Fitness, again.score.Fitness)
	}
	spent := v.crew.usage()
	v.earlier = v.earlier.plus(Usage{VM: -spent.VM, JIT: -spent.JIT, Plugin: -spent.Plugin})
	return nil
}

// frameLimit allows for a full frame and one more individual.
func (v *evolution) frameLimit() int64 {
	nodes := min(v.Settings.MaxTotal, v.Settings.MaxTree*v.grammar.Trees())
	const rankAndID = 24
	return frameBytes + rankAndID + int64(lengthBytes*v.grammar.Trees()+(1+bytecode.Float64.Width())*nodes)
}

// genome reads a record, which is valid until the next frame, and returns its size too.
func (v *evolution) genome(f *frameReader) (record, int) {
	w, start := v.workers[0], f.rest
	for i := range w.mother {
		w.mother[i] = f.bytes(f.length())
	}
	size, err := w.breeder.Verify(w.mother)
	if err != nil {
		f.fail(fmt.Errorf("a program is not valid: %w", err))
	}
	if f.err != nil {
		return nil, 0
	}
	return start[:len(start)-len(f.rest)], size
}

func (v *evolution) restoreContender(f *frameReader) contender {
	f.next(v.frameLimit())
	c := contender{id: f.number(unborn), score: f.score()}
	c.record, c.size = v.genome(f)
	c.rank = v.rank(c.score)
	return c
}

func (v *evolution) restoreOutcome(f *frameReader) error {
	count := func() int64 { return f.number(math.MaxInt64) }
	f.next(frameBytes)
	v.started, v.individuals, v.nodes = v.started.Add(-time.Duration(count())), count(), count()
	v.earlier = Usage{VM: count(), JIT: count(), Plugin: count(), Spared: count()}
	v.latest = tally{count(), count(), count(), f.float(), contender{score: f.score()}}
	steps := f.number(maxTotal)
	if v.champion = v.restoreContender(f); f.err != nil {
		return f.err
	}
	v.champion.record = slices.Clone(v.champion.record)
	v.bestProgram = v.champion.record.program(v.grammar)
	var held int64
	for range steps {
		c := v.restoreContender(f)
		if f.err != nil {
			return f.err
		}
		held += int64(len(c.record))
		if err := v.budget.check(held); err != nil {
			return err
		}
		v.front.offer(c)
	}
	return nil
}

func (v *evolution) restorePopulation(f *frameReader) error {
	p := v.current
	for slot := range p.places {
		if len(f.rest) == 0 {
			f.next(v.frameLimit())
		}
		if p.firsts[slot] = f.word(); p.seconds != nil {
			p.seconds[slot] = f.word()
		}
		f.require(p.firsts[slot] == last.first || isFinite(merit(p.firsts[slot])), "a fitness is not valid")
		if p.ids != nil {
			p.ids[slot] = f.number(v.id(0) - 1)
		}
		genome, size := v.genome(f)
		if f.err != nil {
			return f.err
		}
		if err := v.budget.check(v.pool.held.Load() + int64(len(genome))); err != nil {
			return err
		}
		p.places[slot], p.sizes[slot] = p.put(0, slot, genome), uint32(size)
	}
	f.end()
	return f.err
}
