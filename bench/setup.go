package bench

import (
	"strconv"

	"github.com/pounce-gp/pounce/codegen/plugins"
	"github.com/pounce-gp/pounce/engine"
)

// A Setup is one way to run Pounce. None changes a result.
type Setup struct {
	Backend engine.Backend
	Cache   engine.CacheMode
	// Workers is 0 for one on each core.
	Workers int
	// Library calls the engine in this process, and not the command in another.
	Library bool
}

// plain returns the setup of the command with one worker on a back end.
func plain(backend engine.Backend) Setup {
	return Setup{Backend: backend, Cache: engine.CacheAuto, Workers: 1}
}

// String names the back end, and whatever differs from plain.
func (s Setup) String() string {
	name := string(s.Backend)
	if s.Cache != engine.CacheAuto {
		name += ", cache " + string(s.Cache)
	}
	if s.Workers == 0 {
		name += ", all workers"
	} else if s.Workers > 1 {
		name += ", " + strconv.Itoa(s.Workers) + " workers"
	}
	if s.Library {
		name += ", library"
	}
	return name
}

func (s Setup) flags() []string {
	return []string{"--backend", string(s.Backend), "--cache", string(s.Cache), "--workers", strconv.Itoa(s.Workers), "--json"}
}

func (s Setup) apply(settings *engine.Settings) {
	settings.Backend, settings.Cache, settings.Workers = s.Backend, s.Cache, s.Workers
}

// withPlugins gives the library the back ends that the command has.
func withPlugins() engine.Option { return engine.Plugins(plugins.New()) }

func seedFlag(seed uint64) []string { return []string{"--seed", strconv.FormatUint(seed, 10)} }
