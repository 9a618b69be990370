package wide

import (
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func TestWhatLanesCannotComputeDecidesNothing(t *testing.T) {
	// The constants are 2⁴⁰ + 6 and 2⁴¹ + 6, whose low words are equal.
	for name, text := range map[string]string{
		"equal code":     "(/ 1099511627782 3)\n(/ 2199023255558 3)",
		"a decided test": "(+ (Hold (/ 1099511627782 3)) (if (< Held 10) 1 2))",
	} {
		for _, cache := range []engine.CacheMode{engine.CacheOn, engine.CacheOff} {
			t.Run(name+", cache "+string(cache), func(t *testing.T) {
				e := Experiments()[0]
				e.Settings.Cache = cache
				programs, err := e.ReadPrograms(strings.NewReader(text))
				domaintest.Must(t, err)
				for _, backend := range domaintest.Backends() {
					reference := pounceReference
					reference.Backends = []engine.Backend{backend}
					t.Run(string(backend), func(t *testing.T) { reference.Check(t, e, programs, e.DrawCases(40, 1)) })
				}
			})
		}
	}
}
