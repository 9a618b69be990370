package runfolder

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestThinLinesKeepsBothEndsAndAnEvenSample(t *testing.T) {
	const most = 10
	whole := "header\n"
	for n := range 200 {
		whole += fmt.Sprintf("%03d\n", n)
		lines, err := thinLines(strings.NewReader(whole+"unfinished"), most)
		if err != nil {
			t.Fatal(err)
		}
		rows := lines[1:]
		if lines[0] != "header\n" || rows[0] != "000\n" || !strings.HasSuffix(whole, rows[len(rows)-1]) ||
			len(rows) > most || len(rows) < min(n+1, most/2) || !slices.IsSorted(rows) || len(slices.Compact(rows)) != len(rows) {
			t.Fatalf("%d rows give %q", n+1, lines)
		}
	}
}
