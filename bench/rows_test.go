package bench

import (
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/domains"
	"github.com/pounce-gp/pounce/engine"
)

func TestTheSuiteNeedsNeitherTheJITNorPlugins(t *testing.T) {
	rows, err := Suite(domains.Experiments())
	if err != nil || len(rows) == 0 {
		t.Fatal(rows, err)
	}
	for _, row := range rows {
		if !slices.ContainsFunc(row.Setups, func(s Setup) bool { return s.Backend == engine.VM || s.Backend == engine.Auto }) {
			t.Errorf("%s would end the suite on a machine with only the VM", row.Label())
		}
	}
}
