// Package foundry decides which programs are worth compiling as Go plugins, and has them built.
//
// The evaluators of a run share one [Foundry]. It builds in the background, one plugin at a
// time, and only where measured costs say that the build will be repaid, unless one is required.
package foundry

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// mostPluginNodes bounds the memory that the Go compiler takes for one plugin.
const mostPluginNodes = 1 << 17

// A Foundry is what the evaluators of a run share to use plugins: the programs
// that are to be played, the plugins that have them, and the build under way.
type Foundry struct {
	compiler vm.Compiler
	job      vm.Job // without programs
	workers  int
	inUse    atomic.Bool

	mutex    sync.Mutex
	waiting  map[string]*prospect // by their bytes as bred
	compiled map[string]Placement
	ledger   ledger
	// unreviewed is the time on the VM since the waiting were last weighed.
	unreviewed time.Duration
	cancel     context.CancelFunc // of the build under way, if there is one
	building   sync.WaitGroup
	failure    error // after which no more are begun
}

// New returns a foundry that has built nothing.
func New(compiler vm.Compiler) *Foundry { return &Foundry{compiler: compiler, ledger: firstLedger} }

// Join counts an evaluator, before any is at work. All give the same job, without programs.
func (f *Foundry) Join(job vm.Job) { f.job, f.workers = job, f.workers+1 }

// InUse reports whether any program is waiting or compiled.
func (f *Foundry) InUse() bool { return f.inUse.Load() }

// A prospect is a program that is in no plugin yet.
type prospect struct {
	key     string
	program bytecode.Program // simplified
	nodes   int
	// Its episodes: those announced and not yet played, those played since, and those before.
	left, played, earlier int
}

// A Placement is where a program is compiled, if anywhere.
type Placement struct {
	*vm.Plugin
	position int
}

// Play is [vm.Plugin.Play] for the program.
func (p Placement) Play(world reflect.Value, steps int) (fitness float64, done bool, executions int64) {
	return p.Plugin.Play(p.position, world, steps)
}

// Expect replaces the waiting programs. Those that come again keep their counts.
func (f *Foundry) Expect(programs []bytecode.Program, cases int, simplified func(bytecode.Program) bytecode.Program) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	before := f.waiting
	f.waiting = f.lacking(programs, simplified)
	for key, p := range f.waiting {
		if p.left = cases; before[key] != nil {
			p.earlier = before[key].earlier + before[key].played
		}
	}
	f.inUse.Store(len(f.waiting)+len(f.compiled) > 0)
}

func (f *Foundry) lacking(programs []bytecode.Program, simplified func(bytecode.Program) bytecode.Program) map[string]*prospect {
	prospects := map[string]*prospect{}
	var key []byte
	for _, program := range programs {
		if key = program.AppendKey(key[:0]); f.compiled[string(key)].Plugin == nil && prospects[string(key)] == nil {
			p := &prospect{key: string(key), program: simplified(program).Clone()}
			p.nodes, prospects[p.key] = f.job.Grammar.Size(p.program...), p
		}
	}
	return prospects
}

// inOrder makes a plugin's source, and so its place in the cache, depend on its programs alone.
func inOrder(prospects map[string]*prospect) (sorted []*prospect) {
	for _, key := range slices.Sorted(maps.Keys(prospects)) {
		sorted = append(sorted, prospects[key])
	}
	return sorted
}

// firstBatch returns as many prospects as one plugin takes.
func firstBatch(prospects []*prospect) []*prospect {
	nodes := 0
	for i, p := range prospects {
		if nodes += p.nodes; nodes > mostPluginNodes && i > 0 {
			return prospects[:i]
		}
	}
	return prospects
}

// Require compiles whichever of some programs are in no plugin, and waits for it.
func (f *Foundry) Require(ctx context.Context, programs []bytecode.Program, simplified func(bytecode.Program) bytecode.Program) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for prospects := inOrder(f.lacking(programs, simplified)); len(prospects) > 0; {
		batch := firstBatch(prospects)
		plugin, err := f.compile(ctx, batch)
		if errors.Is(err, vm.ErrPluginLimit) {
			return err
		} else if err != nil {
			return fmt.Errorf("plugins cannot serve: %w", err)
		}
		f.install(plugin, batch)
		prospects = prospects[len(batch):]
	}
	return nil
}

func (f *Foundry) compile(ctx context.Context, batch []*prospect) (*vm.Plugin, error) {
	job := f.job
	for _, p := range batch {
		job.Programs = append(job.Programs, p.program)
	}
	return f.compiler.Compile(ctx, &job)
}

func (f *Foundry) install(plugin *vm.Plugin, batch []*prospect) {
	if f.compiled == nil {
		f.compiled = map[string]Placement{}
	}
	nodes := 0
	for i, p := range batch {
		f.compiled[p.key], nodes = Placement{plugin, i}, nodes+p.nodes
		delete(f.waiting, p.key)
	}
	f.ledger.recordBuild(plugin, nodes)
	f.inUse.Store(true)
}

// Find returns the place of the program with a [bytecode.Program.AppendKey].
func (f *Foundry) Find(key []byte) Placement {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.compiled[string(key)]
}

// Report counts a program's episodes, and starts a build in the background if one now pays.
func (f *Foundry) Report(key []byte, inPlugin bool, episodes int, took time.Duration) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.ledger.recordPlay(inPlugin, episodes, took); inPlugin {
		return
	}
	if p := f.waiting[string(key)]; p != nil {
		p.left, p.played = max(p.left-episodes, 0), p.played+episodes
	}
	if f.unreviewed += took; f.cancel != nil || f.failure != nil || f.unreviewed < reviewAfter(len(f.waiting)) {
		return
	}
	f.unreviewed = 0
	if hot := f.ledger.worthBuilding(f.waiting, f.workers); hot != nil {
		f.start(firstBatch(inOrder(hot)))
	}
}

func (f *Foundry) start(batch []*prospect) {
	ctx, cancel := context.WithCancel(context.Background())
	f.cancel = cancel
	f.building.Go(func() {
		defer cancel()
		plugin, err := f.compile(ctx, batch)
		f.mutex.Lock()
		defer f.mutex.Unlock()
		if f.cancel, f.failure = nil, err; err == nil {
			f.install(plugin, batch)
		}
	})
}

// Failed returns the error that has ended building in the background, if any has.
func (f *Foundry) Failed() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.failure
}

// Stop abandons the build under way.
func (f *Foundry) Stop() {
	f.mutex.Lock()
	if f.cancel != nil {
		f.cancel()
	}
	f.mutex.Unlock()
	f.building.Wait()
}
