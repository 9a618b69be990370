package gen_test

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/pounce-gp/pounce/codegen/gen"
)

func TestWhatACopyWouldGetWrongIsRefused(t *testing.T) {
	const world = `package refused
import "github.com/pounce-gp/pounce/domains/fixtures/other"
type World struct{ Held any }
//pounce:step
func (w *World) Step(run func(int, *World) int) bool { return run(0, w) > other.Limit }
//pounce:primitive
`
	const both = "type both struct{ other.T; far }\ntype far struct{ near }\ntype near struct{ n int }"
	module := newModule(t)
	for name, c := range map[string]struct{ own, other, noPlugin, noExport string }{
		"a variable that init fills": {own: "func F() int { return table[0] }\nvar table = make([]int, 1)\nfunc init() { fill(table) }\nfunc fill([]int) {}", noExport: "own.go:9:"},
		"another package's setting":  {own: "func F() int { return 0 }", other: "func Set() { Limit++ }", noPlugin: "other.go:3:", noExport: "other.go:3:"},
		"a generic method's change":  {own: "func F() int { return other.Count.N }", other: "func Up() { Count.Add(1) }\ntype C struct{ N int }\nvar Count C\nfunc (c *C) Add[T ~int](x T) { c.N += int(x) }", noPlugin: "other.go:3:", noExport: "other.go:3:"},
		"a type assertion":           {own: "func F(w *World) int { return w.Held.(int) }", noPlugin: "own.go:7:"},
		"a hidden field":             {own: "func F() int { return new(both).n }\n" + both, other: "type T struct{ n int }", noPlugin: "own.go:7:", noExport: "own.go:7:"},
		"a hidden key":               {own: "func F() int { return both{n: 1}.far.n }\n" + both, other: "type T struct{ n int }", noPlugin: "own.go:7:", noExport: "own.go:7:"},
		"nothing":                    {own: "func F() int { return other.Limit }"},
	} {
		writeFile(t, filepath.Join(module, "refused", "own.go"), world+c.own)
		writeFile(t, filepath.Join(module, "other", "other.go"), "package other\nvar Limit = 3\n"+c.other)
		result, err := gen.Generate(filepath.Join(module, "refused"))
		must(t, err)
		for use, want := range map[string]string{"NoPlugin": c.noPlugin, "NoExport": c.noExport} {
			got := ""
			if match := regexp.MustCompile(use + `: +"(\w+\.go:\d+:)`).FindSubmatch(result.Source); match != nil {
				got = string(match[1])
			}
			if got != want {
				t.Errorf("%s: %s names the place %q, want %q", name, use, got, want)
			}
		}
	}
}
