package cli_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// The subtests share a build cache, so that Pounce is compiled once for all their domains.
func TestOwnDomains(t *testing.T) {
	env := append(goSettings(t), "GOPROXY=off", "XDG_CACHE_HOME="+t.TempDir())
	t.Run("manual", func(t *testing.T) { followManual(t, env) })
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/domains",
		Setup: func(e *testscript.Env) error { e.Vars = append(e.Vars, env...); return nil },
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"status": status, "same": same},
	})
}
