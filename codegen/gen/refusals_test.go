package gen_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/codegen/gen"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

const (
	smallTypes = `
type Agent struct {
	N, M  int32
	F     float32
	Cells [4]int32
	Name  string
	List  []int32
	Next  *Agent
}
type World struct {
	A     Agent
	Cause error
}
func (a *Agent) bump() int32 { a.N++; return a.N }
`
	smallStep = `
//pounce:step
func (w *World) Step(run func(int, *Agent) int32) bool { return run(0, &w.A) > 0 }
`
	// here marks the line that a message must name.
	here = "// here"
)

func primitive(body string) string {
	return "//pounce:primitive\nfunc P(a *Agent, lazy func() int32) int32 {\n" + body + "\n}\n"
}

func step(body string) string {
	return "//pounce:step\nfunc (w *World) Step(run func(int, *Agent) int32) bool { " + body + "\nreturn true\n}\n"
}

// generate adds to some declarations the rest of a small domain, and returns the marked place too.
func generate(t *testing.T, module, declarations string) (*gen.Output, string, error) {
	t.Helper()
	text := "package small\n" + declarations + smallTypes
	if !strings.Contains(declarations, "Step(") {
		text += smallStep
	}
	before, _, _ := strings.Cut(text, here)
	writeFile(t, filepath.Join(module, "small", "small.go"), text)
	result, err := gen.Generate(filepath.Join(module, "small"))
	return result, fmt.Sprintf("small.go:%d:", 1+strings.Count(before, "\n")), err
}

func mustName(t *testing.T, err error, place, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), place) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %s and %q", err, place, cause)
	}
}

func TestRefusals(t *testing.T) {
	const table, readTable = "var table = [2]int32{1, 2}\n", "return table[a.N&1] // here"
	module := newModule(t)
	for name, c := range map[string]struct{ source, cause string }{
		"math.Sin":                   {"import \"math\"\n" + primitive("return int32(math.Sin(float64(a.F))) // here"), "write math64.Sin"},
		"math.Mod":                   {"import \"math\"\n" + primitive("return int32(math.Mod(float64(a.F), 3)) // here"), "write math64.Mod"},
		"chance":                     {"import \"math/rand/v2\"\n" + primitive("return rand.Int32() // here"), "lanemath.Rand in the world"},
		"clock":                      {"import \"time\"\n" + primitive("return int32(time.Now().Unix()) // here"), "count the steps"},
		"chance in a generic method": {"import \"math/rand/v2\"\nfunc (*Agent) roll[T ~int32]() T {\nreturn T(rand.Int32()) // here\n}\n" + primitive("return a.roll[int32]()"), "lanemath.Rand in the world"},
		"map":                        {primitive("m := map[int32]int32{} // here\nreturn m[a.N]"), "maps"},
		"slice":                      {primitive("return a.List[0] // here"), "keep the data in an array"},
		"pointer":                    {primitive("return a.Next.N // here"), "not known until run time"},
		"string":                     {primitive(`if a.Name == "x" { // here` + "\nreturn 1\n}\nreturn 0"), "string"},
		"defer":                      {primitive("defer a.bump() // here\nreturn 0"), "defer"},
		"append":                     {primitive("return append(a.Cells[:1], 2)[0] // here"), "append"},
		"slice bounds":               {primitive("return a.Cells[a.N:][0] // here"), "must be constants"},
		"assembly":                   {"import \"sync/atomic\"\n" + primitive("return atomic.AddInt32(&a.N, 1) // here"), "no Go source"},
		"other package":              {"import \"math\"\n" + primitive("return int32(math.Float32bits(math.Nextafter32(a.F, 0))) // here"), "math.Nextafter32 is not lifted"},
		"recursion":                  {"func f(n int32) int32 { if n == 0 { return 1 }; return f(n / 2) } // here\n" + primitive("return f(a.N)"), "recursive"},
		"lazy in a loop":             {primitive("for range a.M { a.N += lazy() } // here\nreturn 0"), "lazy argument is called in a loop"},
		"moving pointer":             {primitive("p := &a.N\nfor *p > 0 { p = &a.Cells[*p&3] } // here\nreturn *p"), "use an index"},
		"endless loop":               {primitive("for { a.N++ } // here"), "never ends"},
		"chosen function": {
			primitive("f := lazy\nif a.N > 0 { f = a.bump }\nreturn f() // here"), "not known until run time",
		},
		"agent's number": {step("\nrun(int(w.A.N), &w.A) // here"), "agent's number"},
		"huge variable":  {primitive("var big [1 << 30]int32 // here\nreturn big[3]"), "more than 16384 words"},
		"many writes":    {primitive("var big [4096]int32\nfor i := range int32(64) { for j := range int32(8) { big[a.N+8*i+j] = a.M+i } } // here\nreturn big[3]"), "too many vector instructions"},
		"blank field":    {"type T struct{ X, _ int32 }\n" + primitive("if (T{1, a.N}) == (T{1, 2}) { return 1 } // here\nreturn 0"), "blank field"},
		"string type":    {"//pounce:primitive\nfunc Word() string { return `` } // here\n", "more than numbers"},

		"written variable":  {"var count int32\n" + primitive("count++ // here\nreturn 0"), "count is changed"},
		"exported variable": {"var Limit = int32(3)\n" + primitive("return Limit + a.N // here"), "unexport it"},
		"computed variable": {"var table = [2]int32{new(Agent).bump()}\n" + primitive(readTable), "of constants"},
		"changed by init":   {table + "func init() { table[0] = 5 }\n" + primitive(readTable), "table is changed"},
		"changed by a method that only others call": {
			table + "type tuner struct{}\nfunc New() tuner { return tuner{} }\nfunc (tuner) Set() { table[0] = 5 }\n" + primitive(readTable), "table is changed",
		},
		"changed by a generic method": {
			table + "func (*Agent) Set[T ~int32](x T) { table[0] = int32(x) }\n" + primitive(readTable), "table is changed",
		},
		"changed through a generic method": {
			"type cells [2]int32\nvar table = cells{1, 2}\nfunc (c *cells) set[T ~int32](x T) { c[0] = int32(x) }\nfunc Tune() { table.set(int32(5)) }\n" +
				primitive(readTable), "table is changed",
		},
		"changed by a method of a generic type": {
			table + "type Tuner[T any] struct{}\nfunc (Tuner[T]) Set() { func() { table[0] = 5 }() }\n" + primitive(readTable), "table is changed",
		},

		"agent's string set": {"//pounce:primitive\nfunc P(a *Agent) int32 { a.Name = `x`; return 0 } // here\n", "not a number"},
		"world's slice set":  {step("// here\nw.A.List = nil"), "not a number"},
		"world's error set":  {step("// here\nfor range w.A.N { w.A.M++ }\nif w.A.N > 0 { w.Cause = nil }"), "not a number"},

		"read before a call":           {primitive("return a.N + a.bump() // here"), "separate statements"},
		"read before a lazy call":      {"//pounce:primitive\nfunc Bump(a *Agent) int32 { return a.bump() }\n" + primitive("return a.N - lazy() // here"), "separate statements"},
		"captured before a call":       {primitive("n := a.M\nf := func() int32 { n++; return 2 }\nreturn n * f() // here"), "separate statements"},
		"index before a call":          {primitive("a.Cells[a.N&3] = a.bump() // here\nreturn 0"), "separate statements"},
		"receiver before a call":       {"func (a Agent) plus(n int32) int32 { return a.N + n }\n" + primitive("return a.plus(a.bump()) // here"), "separate statements"},
		"argument before a call":       {"func sub(a, b int32) int32 { return a - b }\n" + primitive("return sub(a.N, a.bump()) // here"), "separate statements"},
		"promoted key before a call":   {"type T struct{ Agent }\n" + primitive("return T{N: a.N, M: a.bump()}.N // here"), "separate statements"},
		"new value before a call":      {primitive("return *new(a.N) + a.bump() // here"), "separate statements"},
		"read before a generic method": {"func (a *Agent) up[T ~int32]() T { a.N++; return 1 }\n" + primitive("return a.N + a.up[int32]() // here"), "separate statements"},
		"local struct before a call":   {primitive("b := *a\nreturn [2]int32{b.N, b.bump()}[a.M&1] // here"), "separate statements"},
	} {
		t.Run(name, func(t *testing.T) {
			result, place, err := generate(t, module, c.source)
			must(t, err)
			mustName(t, result.NotLifted, place, c.cause)
		})
	}
}

func TestOrderThatGoDefinesIsLifted(t *testing.T) {
	result, _, err := generate(t, newModule(t), "func same(n int32) int32 { return n }\n"+primitive(`
		before := a.N
		a.M = before + a.bump()
		a.N += a.bump()
		a.Cells[1] = a.M + a.bump() + a.N
		for i := range 3 { a.Cells[i] = same(a.N) + a.bump() }
		if n := a.N; a.N > 0 && a.bump() > n { return a.Cells[a.bump()&3] }
		return a.bump()`))
	must(t, err)
	must(t, result.NotLifted)
}

func TestRecursionToAConstantDepthIsLifted(t *testing.T) {
	result, _, err := generate(t, newModule(t), primitive("return f(2, a.N)")+`
		func f(depth int, n int32) (sum int32) {
			for i := range n {
				var pair [2]int32
				if pair[i&1] = n; depth > 0 { pair[0] += f(depth-1, i) }
				sum += pair[0] + pair[1]
			}
			return sum
		}`)
	must(t, err)
	must(t, result.NotLifted)
}

func TestTheSummaryNamesTheBackEnds(t *testing.T) {
	const large = "type Large struct{ A Agent; Cells [9000]int32 }\n//pounce:step\n" +
		"func (w *Large) Step(run func(int, *Agent) int32) bool { w.Cells = [9000]int32{}; return run(0, &w.A) > 0 }\n"
	summaries := map[string]string{
		"//pounce:primitive /*\nfunc P() int32 { return 1 }": "1 primitive; runs on the vm, the jit and plugins",
		primitive("return int32(a.F * a.F / 2)"):             "small.go:4:14: write this product as float32(x*y) or float64(x*y), or plugins will not serve",
	}
	if len(domaintest.Backends()) > 1 {
		summaries[large] = "runs on the vm and plugins\nnot on the jit: small.go:4:17: the step, with all that it calls, is too large"
		summaries[step("run(1<<30, &w.A)")] = "too large for the jit"
	}
	for source, want := range summaries {
		result, _, err := generate(t, newModule(t), source)
		if must(t, err); !strings.Contains(result.String(), want) {
			t.Errorf("got %q, want %q", result, want)
		}
	}
}

func TestUnroundedProductIsNamed(t *testing.T) {
	for _, float := range []string{"float32", "float64"} {
		body := fmt.Sprintf("x := %s(a.F)\nx = %[1]s(x*3) + 1\nproduct := x * x // here\nreturn int32(1 - product)", float)
		result, place, err := generate(t, newModule(t), primitive(body))
		if must(t, err); result.NotLifted != nil || !strings.HasPrefix(result.Unrounded, place) {
			t.Errorf("got %v, want a warning about %s", result, place)
		}
	}
}

func TestWrongDirectives(t *testing.T) {
	module := newModule(t)
	for source, cause := range map[string]string{
		"//pounce:primitve // here\nfunc P() int32 { return 0 }":                                       `the nearest is "primitive"`,
		"//pounce:primitive // here\n\nfunc P() int32 { return 0 }":                                    "directly above a function",
		"//pounce:primitive // here\nfunc P() {}":                                                      "exactly one value",
		"//pounce:primitive // here\nfunc P(n ...int32) int32 { return 0 }":                            "variadic",
		"//pounce:primitive // here\nfunc P[T ~string]() (t T) { return }":                             "fits none of the types",
		"//pounce:library arithmetik // here":                                                          `the nearest is "arithmetic"`,
		"//pounce:primitive // here\nfunc (a *Agent) P() int32 { return 0 }":                           "not a method",
		"//pounce:primitive // here\nfunc P(n int32, a *Agent) int32 { return 0 }":                     "*Agent first",
		"//pounce:primitive // here\nfunc P(f func(int32) int32) int32 { return 0 }":                   "must take nothing",
		"//pounce:constant // here\nfunc C() int32 { return 0 }":                                       "*random.Stream",
		"//pounce:terminals // here\nvar v int32":                                                      "const declaration",
		"//pounce:step // here\nfunc (w *World) Step() bool { return true }":                           "must look like",
		smallStep + "//pounce:step // here\nfunc (w *World) Again() bool { return true }":              "marked already",
		"//pounce:step // here\nfunc (w *World) Play[T any](func(int, *Agent) T) bool { return true }": "generic method",
		"//pounce:primitive a(b // here\nfunc P() int32 { return 0 }":                                  "cannot hold a space",
		"//pounce:primitive C\nfunc P() int32 { return 0 }\n//pounce:terminals // here\nconst C = 1":   `another primitive is named "C"`,
		"func P() int32 { return missing } // here":                                                    "missing",
	} {
		t.Run(cause, func(t *testing.T) {
			_, place, err := generate(t, module, source)
			mustName(t, err, place, cause)
		})
	}
	_, _, err := generate(t, module, "func Step() {}")
	mustName(t, err, "package small", "no method marked //pounce:step")
	_, err = gen.Write(filepath.Join(module, "missing"))
	mustName(t, err, "missing", "there is no folder")
}

func TestWrongUsesOfTheLibrary(t *testing.T) {
	module := newModule(t)
	for words, cause := range map[string]string{
		"for int32":              "must look like",
		"arithmetic for float32": "the types in use are int32",
		"memory":                 "needs a field of the agent",
		"logic logic":            `another primitive is named "and"`,
	} {
		_, _, err := generate(t, module, "//pounce:library "+words+"\n")
		mustName(t, err, "small.go:", cause)
	}
}
