package borrowed

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/domains/internal/plugintest"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

func TestWhatIsOffered(t *testing.T) {
	want := strings.Fields(`Left Right Heading Load Count and or xor not true false
		+.Angle +.float64 +.int32 -.Angle -.float64 -.int32 *.Angle *.float64 *.int32 /.Angle /.float64 /.int32
		Constant.Angle Constant.float64 Constant.int32 <.Move <.Angle <.float64 <.int32 >.Move >.Angle >.float64 >.int32
		=.Move =.Angle =.float64 =.int32 =.bool if.Move if.Angle if.float64 if.int32 if.bool
		read.int32 read.float64 write.int32 write.float64 keep.Angle keep.float64
		convert.Angle.Angle convert.Angle.float64 convert.float64.Angle convert.float64.float64`)
	if got := slices.Sorted(maps.Keys(pounceReference.Primitives)); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the primitives are %v", got)
	}
}

func TestManyProgramsMatchGo(t *testing.T) {
	e := Experiments()[0]
	if tally := pounceReference.Check(t, e, domaintest.RandomPrograms(t, e, 200, 6), e.DrawCases(9, 1)); tally.Panicked > 0 {
		t.Errorf("%d episodes panic", tally.Panicked)
	}
}

func TestExport(t *testing.T) {
	const main = `package main
import ("alone/evolved"; "fmt")
func main() {
	a := evolved.Agent{Count: 19, Load: -3}
	fmt.Println(evolved.Decide(0, &a), evolved.Decide(0, &a), a.Notes[3], a.Load)
}`
	e := Experiments()[0]
	grammar, err := e.Grammar()
	domaintest.Must(t, err)
	program, err := grammar.Parse("(if.Move (and (<.int32 (write.int32 Count (*.int32 Count 2)) 1) (>.float64 (keep.float64 (/.float64 Load 2)) 0)) Right Left)")
	domaintest.Must(t, err)
	if got := string(plugintest.Export(t, e, program, main, "")); got != "1 0 38 -1.5\n" {
		t.Errorf("the export prints %q", got)
	}
}
