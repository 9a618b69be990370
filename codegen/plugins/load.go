package plugins

import (
	"errors"
	"os"
	"plugin"
	"reflect"
	"sync"

	"github.com/pounce-gp/pounce/codegen/emit"
	"github.com/pounce-gp/pounce/codegen/internal/native"
	"github.com/pounce-gp/pounce/codegen/vm"
)

type playFunc = func(program int, world reflect.Value, steps int) (fitness float64, done bool, executions int64)

// loaded is the plugins of this process, by key. Go refuses to load one twice,
// and keeps the memory even of one that it has rejected.
var loaded = struct {
	sync.Mutex
	byKey map[string]func() (playFunc, error)
	bytes int64
}{byKey: map[string]func() (playFunc, error){}}

func (c *Compiler) isFull() bool {
	loaded.Lock()
	defer loaded.Unlock()
	return len(loaded.byKey) >= c.MaxLoaded || loaded.bytes >= c.MaxLoadedBytes
}

func isLoaded(key string) bool {
	loaded.Lock()
	defer loaded.Unlock()
	return loaded.byKey[key] != nil
}

func load(key, path string, job *vm.Job) (playFunc, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.byKey[key] == nil {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		play, err := open(path, job)
		loaded.byKey[key] = func() (playFunc, error) { return play, err }
		loaded.bytes += info.Size()
	}
	return loaded.byKey[key]()
}

var errStale = errors.New("the domain has changed since its code was generated; run pounce gen")

func open(path string, job *vm.Job) (playFunc, error) {
	p, err := plugin.Open(path)
	if err != nil {
		return nil, err
	}
	playSymbol, playErr := p.Lookup(emit.PlayFunc)
	layoutSymbol, layoutErr := p.Lookup(emit.LayoutFunc)
	if err := errors.Join(playErr, layoutErr); err != nil {
		return nil, err
	}
	layout := layoutSymbol.(func() []any)()
	for i, variable := range job.Source.Variables {
		if !native.Share(layout[1+i], variable.Address) {
			return nil, errStale
		}
	}
	play, ok := native.Player(playSymbol, reflect.TypeOf(layout[0]).Elem(), job.World)
	if !ok {
		return nil, errStale
	}
	return play, nil
}
