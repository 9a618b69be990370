package everything

import (
	"maps"
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/domains/internal/domaintest"
	"github.com/pounce-gp/pounce/domains/internal/plugintest"
)

func TestPlugin(t *testing.T) {
	e := experiment(append(slices.Collect(maps.Keys(safe)), "Insist"))
	plugintest.Check(t, *e, domaintest.RandomPrograms(t, e, 40, 3), e.DrawCases(5, 1))
}
