package plugins

import (
	"errors"
	"os"
	"plugin"
	"reflect"
	"sync"
	"unsafe"

	"github.com/pounce-gp/pounce/codegen/emit"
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
	layout, matched := layoutSymbol.(func() []any)(), map[[2]reflect.Type]bool{}
	if !sameLayout(reflect.TypeOf(layout[0]).Elem(), job.World, matched) {
		return nil, errStale
	}
	for i, variable := range job.Source.Variables {
		pointer := reflect.ValueOf(layout[1+i]).Elem()
		if !sameLayout(pointer.Type(), variable.Address.Type(), matched) {
			return nil, errStale
		}
		pointer.Set(reflect.NewAt(pointer.Type().Elem(), variable.Address.UnsafePointer()))
	}
	play := playSymbol.(func(int, unsafe.Pointer, int) (float64, bool, int64))
	return func(program int, world reflect.Value, steps int) (float64, bool, int64) {
		return play(program, world.UnsafePointer(), steps)
	}, nil
}

// sameLayout reports whether the memory of one type can be used as the other's.
func sameLayout(a, b reflect.Type, matched map[[2]reflect.Type]bool) bool {
	if a == b || matched[[2]reflect.Type{a, b}] {
		return true
	}
	if matched[[2]reflect.Type{a, b}] = true; a.Kind() != b.Kind() || a.Size() != b.Size() {
		return false
	}
	partsOfA, partsOfB := partsOf(a), partsOf(b)
	same := len(partsOfA) == len(partsOfB)
	for i := 0; same && i < len(partsOfA); i++ {
		same = partsOfA[i].Name == partsOfB[i].Name && sameLayout(partsOfA[i].Type, partsOfB[i].Type, matched)
	}
	return same
}

// partsOf returns the types that a type is made of, with the names of those that are fields or methods.
func partsOf(t reflect.Type) (parts []reflect.StructField) {
	add := func(name string, part reflect.Type) {
		parts = append(parts, reflect.StructField{Name: name, Type: part})
	}
	switch t.Kind() {
	case reflect.Map:
		add("", t.Key())
		add("", t.Elem())
	case reflect.Array, reflect.Chan, reflect.Pointer, reflect.Slice:
		add("", t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Anonymous { // the copy of an embedded type may have another name
				field.Name = ""
			}
			add(field.Name, field.Type)
		}
	case reflect.Interface:
		for method := range t.Methods() {
			add(method.Name, method.Type)
		}
	case reflect.Func:
		for in := range t.Ins() {
			add("in", in)
		}
		for out := range t.Outs() {
			add("out", out)
		}
	}
	return parts
}
