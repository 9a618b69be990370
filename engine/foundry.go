package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// Plugins lets programs be compiled as Go, by the compiler from package
// codegen/plugins. Without it, [Auto] never does so and [Plugin] is an error.
func Plugins(compiler vm.Compiler) Option {
	return func(o *options) {
		o.setups = append(o.setups, func(s *Setup) { s.foundry = &foundry{compiler: compiler, ledger: firstLedger} })
	}
}

// mostPluginNodes bounds the memory that the Go compiler takes for one plugin.
const mostPluginNodes = 1 << 17

// A foundry is what the evaluators of a run share to use plugins: the programs
// that are to be played, the plugins that have them, and the build under way.
type foundry struct {
	compiler vm.Compiler
	job      vm.Job // without programs
	workers  int
	inUse    atomic.Bool // whether any program is known

	mutex    sync.Mutex
	waiting  map[string]*prospect // by their bytes as bred
	compiled map[string]placement
	ledger   ledger
	// unreviewed is the time on the VM since the waiting were last weighed.
	unreviewed time.Duration
	cancel     context.CancelFunc // of the build under way, if there is one
	building   sync.WaitGroup
	failure    error // after which no more are begun
}

// A prospect is a program that is in no plugin yet.
type prospect struct {
	key     string
	program bytecode.Program // simplified
	nodes   int
	// Its episodes: those announced and not yet played, those played since, and those before.
	left, played, earlier int
}

// A placement is where a program is compiled, if anywhere.
type placement struct {
	*vm.Plugin
	position int
}

// expect replaces the waiting programs. Those that come again keep their counts.
func (f *foundry) expect(programs []bytecode.Program, cases int, simplified func(bytecode.Program) bytecode.Program) {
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

func (f *foundry) lacking(programs []bytecode.Program, simplified func(bytecode.Program) bytecode.Program) map[string]*prospect {
	prospects := map[string]*prospect{}
	var key []byte
	for _, program := range programs {
		if key = appendTrees(key[:0], program); f.compiled[string(key)].Plugin == nil && prospects[string(key)] == nil {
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

// require compiles whichever of some programs are in no plugin, and waits for it.
func (f *foundry) require(ctx context.Context, programs []bytecode.Program, simplified func(bytecode.Program) bytecode.Program) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for prospects := inOrder(f.lacking(programs, simplified)); len(prospects) > 0; {
		batch := firstBatch(prospects)
		plugin, err := f.compile(ctx, batch)
		if errors.Is(err, ErrPluginLimit) {
			return err
		} else if err != nil {
			return fmt.Errorf("plugins cannot serve: %w", err)
		}
		f.install(plugin, batch)
		prospects = prospects[len(batch):]
	}
	return nil
}

func (f *foundry) compile(ctx context.Context, batch []*prospect) (*vm.Plugin, error) {
	job := f.job
	for _, p := range batch {
		job.Programs = append(job.Programs, p.program)
	}
	return f.compiler.Compile(ctx, &job)
}

func (f *foundry) install(plugin *vm.Plugin, batch []*prospect) {
	if f.compiled == nil {
		f.compiled = map[string]placement{}
	}
	nodes := 0
	for i, p := range batch {
		f.compiled[p.key], nodes = placement{plugin, i}, nodes+p.nodes
		delete(f.waiting, p.key)
	}
	f.ledger.recordBuild(plugin, nodes)
	f.inUse.Store(true)
}

func (f *foundry) find(key []byte) placement {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.compiled[string(key)]
}

// report counts a program's episodes, and starts a build in the background if one now pays.
func (f *foundry) report(key []byte, inPlugin bool, episodes int, took time.Duration) {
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

func (f *foundry) start(batch []*prospect) {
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

func (f *foundry) failed() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.failure
}

// stop abandons the build under way.
func (f *foundry) stop() {
	f.mutex.Lock()
	if f.cancel != nil {
		f.cancel()
	}
	f.mutex.Unlock()
	f.building.Wait()
}
