package everything

import (
	"maps"
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/engine/domaintest"
)

func TestPlugin(t *testing.T) {
	e := experiment(append(slices.Collect(maps.Keys(safe)), "Insist"))
	domaintest.CheckPlugin(t, *e, domaintest.RandomPrograms(t, e, 40, 3), e.DrawCases(5, 1))
}
