package gen_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/codegen/gen"
)

func TestWrongTablesNameTheirLine(t *testing.T) {
	const tally = "type S struct{ X float32 }\n//pounce:tally\nfunc (s *S) Add(a, b, c float32) { s.X += a }\n"
	kernel := func(rest string) string { return "type K struct{}\n//pounce:kernel\nfunc (K) F" + rest + "\n" }
	module := newModule(t)
	for name, c := range map[string]struct {
		source, cause string
		runsOnVM      bool
	}{
		"two types":   {tally + "//pounce:primitive\nfunc P(a float32) int32 { return 0 }", "one type", false},
		"lazy":        {tally + "//pounce:primitive\nfunc P(a func() float32) float32 { return a() }", "lazy", false},
		"short tally": {"type S struct{ X float32 }\n//pounce:tally\nfunc (s *S) Add(a float32) {}", "must look like", false},
		"float64":     {kernel("(a float64) float64 { return a }"), "not float64", false},
		"mixed":       {tally + kernel("(a float32) float32 { return a }"), "marked already", false},
		"no tally":    {kernel("(a float32) float32 { return a }") + "//pounce:primitive\nfunc P() float32 { return 0 }", "tally", false},
		"generic":     {kernel("[T any](a float32) float32 { return a }"), "generic method", false},
		"nine inputs": {kernel("(a, b, c, d, e, f, g, h, i int32) int32 { return a }"), "limit is 8", false},

		"narrow function": {"//pounce:function\nfunc F(x float32) float32 { return x }", "func F(x float64) float64", false},
		"function's name": {"//pounce:function a+b\nfunc F(x float64) float64 { return x }", "must be a letter", false},
		"function, tally": {tally + "//pounce:function\nfunc F(x float64) float64 { return x }", "a package of their own", false},

		"conditional sum": {kernel("(s *float32, a float32) { if a > 0 { *s += a } }"), "s += term", true},
		"product":         {kernel("(s *float32, a float32) { *s *= a }"), "s += term", true},
		"sum returned":    {kernel("(s *float32, a float32) float32 { *s += a; return *s }"), "s += term", true},
		"sum replaced":    {kernel("(s *float32, a float32) { *s = a }"), "s += term", true},
		"sums swapped":    {kernel("(s *[2]float32, a float32) { s[0], s[1] = s[1], s[0] }"), "s += term", true},
		"division":        {kernel("(a, b int32) int32 { return a / b }"), "may panic", true},
		"lookup":          {kernel("(a uint32) uint32 { return [2]uint32{5, 7}[a&1] }"), "indexes", true},
	} {
		t.Run(name, func(t *testing.T) {
			text := "package small\n" + c.source
			writeFile(t, filepath.Join(module, "small", "small.go"), text)
			line := 1 + strings.Count(text[:strings.LastIndex(text, "//pounce:")], "\n")
			result, err := gen.Generate(filepath.Join(module, "small"))
			if c.runsOnVM && err == nil {
				err, line = result.NotLifted, line+1
			}
			mustName(t, err, fmt.Sprintf("small.go:%d:", line), c.cause)
		})
	}
}
