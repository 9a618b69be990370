// Package plugins compiles programs with the Go toolchain and loads them into
// the process. Pass [New] to engine.Plugins.
//
// A plugin holds its own copy of the domain's code and imports only the
// standard library, so no source need be at hand. It is built as the host was,
// kept in a folder that only this user can write to, and checked before it is
// loaded. Go never unloads one, so their number and size are bounded.
package plugins

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/pounce-gp/pounce/codegen/emit"
	"github.com/pounce-gp/pounce/codegen/vm"
)

// A Compiler is a [vm.Compiler]. Change its fields only before its first use.
type Compiler struct {
	// Dir is the folder of built plugins; empty means pounce/plugins in the user's cache.
	Dir string
	// DirBytes is the most that the folder keeps.
	DirBytes int64
	// MaxLoaded and MaxLoadedBytes bound the plugins of the whole process.
	MaxLoaded      int
	MaxLoadedBytes int64

	mutex     sync.Mutex
	toolchain *toolchain
}

// New returns a compiler with the usual bounds. It does nothing until it is used.
func New() *Compiler {
	return &Compiler{DirBytes: 256 << 20, MaxLoaded: 512, MaxLoadedBytes: 1 << 30}
}

// Compile implements [vm.Compiler]. It builds one plugin at a time.
func (c *Compiler) Compile(ctx context.Context, job *vm.Job) (*vm.Plugin, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.isFull() {
		return nil, vm.ErrPluginLimit
	}
	if err := vm.CheckRounding(job.Source.Unrounded); err != nil {
		return nil, err
	}
	start := time.Now()
	source, err := emit.Plugin(job)
	if err != nil {
		return nil, err
	}
	emitting := time.Since(start)
	store, err := openStore(c.Dir)
	if err != nil {
		return nil, err
	}
	work, err := os.MkdirTemp(string(store), workPrefix)
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(work) }() // a later trim removes what this cannot
	imports, err := c.prepare(ctx, source, work)
	if err != nil {
		return nil, err
	}
	// The imports' file names are hashes of their code, toolchain and flags.
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(source[:len(source):len(source)], "\x00%s %s %q %s", job.World.PkgPath(), job.World, c.toolchain.instrument, imports)))
	result := new(vm.Plugin)
	path, found := store.find(key)
	if !found && !isLoaded(key) {
		built := filepath.Join(work, "plugin.so")
		if result.Compiling, result.Linking, err = c.toolchain.build(ctx, work, "pounce/"+key, source, imports, built); err != nil {
			return nil, err
		}
		if path, err = store.add(key, built, c.DirBytes); err != nil {
			return nil, err
		}
		result.Compiling += emitting
	}
	result.Play, err = load(key, path, job)
	return result, err
}

// prepare finds the toolchain, and returns where the compiled forms of a plugin's imports are.
func (c *Compiler) prepare(ctx context.Context, source []byte, work string) (imports string, err error) {
	if c.toolchain == nil {
		if c.toolchain, err = findToolchain(ctx, work); err != nil {
			return "", err
		}
	}
	return c.toolchain.importsOf(ctx, work, source)
}
