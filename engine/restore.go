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
	"github.com/pounce-gp/pounce/engine/internal/frame"
	"github.com/pounce-gp/pounce/engine/internal/ordinal"
)

var (
	// ErrDamaged is the error for a checkpoint that is cut short or altered. An earlier one may serve.
	ErrDamaged = frame.ErrDamaged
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
func ReadHeader(r io.Reader) (Header, error) { return restoreHeader(frame.NewReader(r, stateMagic)) }

func restoreHeader(f *frame.Reader) (Header, error) {
	const mostSettings = 1 << 16
	f.Next(headerBytes)
	if version := f.Word(); f.Err() == nil && version != stateVersion {
		return Header{}, fmt.Errorf("the checkpoint has format version %d, and this Pounce reads version %d; resume it with the Pounce that wrote it", version, stateVersion)
	}
	h := Header{Generations: int(f.Number(math.MaxInt32))}
	f.Require(h.Generations > 0, "it has no generation")
	for left := f.Number(mostSettings); left > 0 && f.Err() == nil; left-- {
		h.Settings = append(h.Settings, Setting{Name: f.Text(), Value: f.Text()})
	}
	h.Experiment, h.signature, h.fingerprint = f.Text(), f.Text(), f.Text()
	return h, f.Err()
}

// Restore makes [Run] go on from what [State.WriteTo] wrote, to the same result
// as if it had never stopped. The experiment must be the same, except for the
// settings that change no generation. The time limit starts again.
func Restore(r io.Reader) Option {
	return func(o *options) { o.saved = r }
}

func (v *evolution) restore(ctx context.Context, r io.Reader) error {
	f := frame.NewReader(r, stateMagic)
	h, err := restoreHeader(f)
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
func (v *evolution) genome(f *frame.Reader) (record, int) {
	w, start := v.workers[0], f.Rest()
	for i := range w.mother {
		w.mother[i] = f.Bytes()
	}
	size, err := w.breeder.Verify(w.mother)
	if err != nil {
		f.Fail(fmt.Errorf("a program is not valid: %w", err))
	}
	if f.Err() != nil {
		return nil, 0
	}
	return start[:len(start)-len(f.Rest())], size
}

func (v *evolution) restoreContender(f *frame.Reader) contender {
	f.Next(v.frameLimit())
	c := contender{id: f.Number(unborn), score: restoreScore(f)}
	c.record, c.size = v.genome(f)
	c.rank = v.rank(c.score)
	return c
}

func (v *evolution) restoreOutcome(f *frame.Reader) error {
	count := func() int64 { return f.Number(math.MaxInt64) }
	f.Next(frameBytes)
	v.started, v.individuals, v.nodes = v.started.Add(-time.Duration(count())), count(), count()
	v.earlier = Usage{VM: count(), JIT: count(), Plugin: count(), Spared: count()}
	v.latest = tally{count(), count(), count(), f.Float(), contender{score: restoreScore(f)}}
	steps := f.Number(maxTotal)
	if v.champion = v.restoreContender(f); f.Err() != nil {
		return f.Err()
	}
	v.champion.record = slices.Clone(v.champion.record)
	v.bestProgram = v.champion.record.program(v.grammar)
	var held int64
	for range steps {
		c := v.restoreContender(f)
		if f.Err() != nil {
			return f.Err()
		}
		held += int64(len(c.record))
		if err := v.budget.check(held); err != nil {
			return err
		}
		v.front.offer(c)
	}
	return nil
}

func (v *evolution) restorePopulation(f *frame.Reader) error {
	p := v.current
	for slot := range p.places {
		if len(f.Rest()) == 0 {
			f.Next(v.frameLimit())
		}
		if p.firsts[slot] = f.Word(); p.seconds != nil {
			p.seconds[slot] = f.Word()
		}
		f.Require(p.firsts[slot] == last.first || isFinite(ordinal.Float(p.firsts[slot])), "a fitness is not valid")
		if p.ids != nil {
			p.ids[slot] = f.Number(v.id(0) - 1)
		}
		genome, size := v.genome(f)
		if f.Err() != nil {
			return f.Err()
		}
		if err := v.budget.check(v.pool.Held() + int64(len(genome))); err != nil {
			return err
		}
		p.places[slot], p.sizes[slot] = p.Put(0, slot, genome), uint32(size)
	}
	f.End()
	return f.Err()
}

func restoreScore(f *frame.Reader) Score { return Score{f.Float(), f.Float(), int(f.Word())} }
