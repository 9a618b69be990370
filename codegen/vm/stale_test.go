package vm

import "testing"

func TestAnOriginalIsKnownByItsTokens(t *testing.T) {
	const function = "func f(a, b int) int { if a<b { return 0XF }; return g(a, b) }"
	for _, c := range []struct {
		original, source string
		stands           bool
	}{
		{function, "package p\nvar x int\n" + function + "\nfunc h() {}", true},
		{function, "func f(a, b int) int { // why\r\n\tif a < b {\r\n\t\treturn 0xF\r\n\t}\r\n\treturn g(\r\na, b,\r\n)\r\n}\r\n", true},
		{function, "func f(a, b int) int { if a<b { return 0XF }; return g(b, a) }", false},
		{function, "/* " + function + " */", false},
		{function, "", false},
		{"x = 1", "var (x = 1)", true},
		{"x = 1", "var x = 1 + 2", false},
		{"x = 1", "var x = 12", false},
		{`x = "a"`, `var x = "A"`, false},
	} {
		if got := OriginalOf(c.original).standsIn(runningSums([]byte(c.source))); got != c.stands {
			t.Errorf("%q stands in %q: %v, want %v", c.original, c.source, got, c.stands)
		}
	}
}
