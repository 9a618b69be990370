package gen_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// An author writes random liftable Go for the world in testdata/generated.
type author struct {
	*rand.Rand
	text    strings.Builder
	helpers int // written so far

	// What the statement being written may use.
	counters []string
	labels   []string
	mayCall  bool // helpers and the function's closure
	lazy     bool
	copies   int // that the loops around it are unrolled into
	names    int
}

type goType struct {
	name, field string
	bits        int
	signed      bool
}

var (
	int32Type, uint32Type = goType{"int32", "I32", 32, true}, goType{"uint32", "U32", 32, false}
	floatType, boolType   = goType{name: "float32", field: "F"}, goType{name: "bool", field: "B"}
	doubleType            = goType{name: "float64", field: "D"}
	integerTypes          = []goType{
		{"int8", "I8", 8, true}, {"uint8", "U8", 8, false}, {"int16", "I16", 16, true}, {"uint16", "U16", 16, false},
		int32Type, uint32Type, {"int64", "I64", 64, true}, {"uint64", "U64", 64, false}, {"int", "I", 64, true},
	}
	allTypes = append([]goType{floatType, doubleType, boolType}, integerTypes...)
)

func oneOf[T any](a *author, choices ...T) T { return choices[a.IntN(len(choices))] }

// rarely is for code that may panic, or be left to the VM.
func (a *author) rarely() bool { return a.IntN(25) == 0 }

func (a *author) line(format string, args ...any) { fmt.Fprintf(&a.text, format+"\n", args...) }

func (a *author) fresh(prefix string) string {
	a.names++
	return fmt.Sprint(prefix, a.names)
}

// randomPrimitives returns a file of primitives, and a test file that lists them.
func randomPrimitives(seed uint64, count int) (primitives, list string) {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 0))}
	a.line("package generated\nimport (\n\"math\"\n\"github.com/pounce-gp/pounce/codegen/lanemath\"\n)")
	a.line("var _, _ = math.Pi, lanemath.Abs")
	list = "package generated\nvar written = map[string]any{\n"
	for i := range count {
		if i%4 == 0 {
			a.function(fmt.Sprintf("func helper%d(v *Agent, n int32, x float32) int32", a.helpers), false, false)
			a.helpers++
		}
		a.function(fmt.Sprintf("//pounce:primitive\nfunc F%d(v *Agent, n int32, x float32, lazy func() int32) int32", i), true, i%2 == 0)
		list += fmt.Sprintf("\"F%d\": F%[1]d,\n", i)
	}
	return a.text.String(), list + "}\n"
}

func (a *author) function(heading string, lazy, calls bool) {
	a.line("%s {", heading)
	for _, t := range allTypes {
		a.line("l%s := v.%[1]s", t.field)
	}
	a.line("lI32, lF = lI32^n, lF+x\nfew := v.Few")
	if a.mayCall, a.lazy, a.copies = false, false, 1; calls {
		a.line("closure := func() int32 {")
		a.block(1)
		a.line("return %s\n}\n_ = closure", a.expression(int32Type, 1))
	}
	a.mayCall, a.lazy = calls, lazy
	a.block(3)
	for _, t := range allTypes {
		a.line("if l%s != v.%[1]s && %s {\nv.%[1]s = l%[1]s\n}", t.field, oneOf(a, "v.B", "!v.B", "n != 9", "n != 9"))
	}
	a.line("return few[0] ^ few[1] + few[2] - few[3] + %s\n}\n", a.expression(int32Type, 2))
}

func (a *author) block(depth int) {
	for range 1 + a.IntN(2+depth/2) {
		if depth == 0 || a.IntN(3) == 0 {
			a.simpleStatement()
		} else {
			oneOf(a, a.branch, a.branch, a.switchStatement, a.loop, a.loop, a.leave)(depth - 1)
		}
	}
}

func (a *author) simpleStatement() {
	t, integer := oneOf(a, allTypes...), oneOf(a, integerTypes...)
	switch kind := a.IntN(11); {
	case kind == 0:
		a.line("%s %s= %s", a.place(integer, 1), oneOf(a, "+", "-", "*", "^", "|", "&^"), a.expression(integer, 2))
	case kind == 1:
		a.line("%s, %s = %s, %s", a.place(t, 1), a.place(integer, 1), a.expression(t, 1), a.expression(integer, 1))
	case kind == 2:
		a.line("{\np := &v.Many[%s]\nif %s {\np = &%s\n}\n*p += %s\n}",
			a.index(11, 1), a.expression(boolType, 1), oneOf(a, "v.U32", "v.Many[3]"), a.expression(uint32Type, 1))
	case kind == 3:
		y := a.expression(floatType, 1)
		a.line("v.Pairs[%s] = %s", a.index(3, 1), oneOf(a, "v.Pairs["+a.index(3, 1)+"]", "Pair{lI16, Floats{"+y+", lD}}", "Pair{Y: "+y+", X: lI16}"))
	case kind == 4:
		a.line("%s", oneOf(a, "few, v.Few = v.Few, few", "lB = few == v.Few", "lB = v.Pairs[0] != v.Pairs[2]"))
	case kind <= 6 && a.lazy:
		a.line("lI32 += lazy()")
	case kind == 7 && a.mayCall:
		a.line("n = closure()")
	case kind == 8 && a.mayCall:
		a.line("lI32 = helper%d(v, %s, %s)", a.IntN(a.helpers), a.expression(int32Type, 1), a.expression(floatType, 1))
	default:
		a.line("%s = (%s)", a.place(t, 1), a.expression(t, 3))
	}
}

func (a *author) branch(depth int) {
	a.line("if %s {", a.expression(boolType, 2))
	a.block(depth)
	if a.IntN(2) == 0 {
		a.line("} else {")
		a.block(depth)
	}
	a.line("}")
}

func (a *author) switchStatement(depth int) {
	a.line("switch %s & 3 {\ncase 0:", a.expression(oneOf(a, integerTypes...), 1))
	a.block(depth)
	a.line("%s\n%s:", oneOf(a, "", "fallthrough"), oneOf(a, "case 1, 3", "default"))
	a.block(depth)
	a.line("}")
}

// mostCopies bounds the unrolling of nested loops. Hundreds of copies would not fit the jit, and so go unchecked.
const mostCopies = 8

func (a *author) loop(depth int) {
	counters, labels, lazy, copies := a.counters, a.labels, a.lazy, a.copies
	label, counter := a.fresh("loop"), a.fresh("i")
	a.line("%s:", label)
	unrolled := func(most int) int {
		rounds := 1 + a.IntN(min(most, mostCopies/a.copies))
		a.copies *= rounds
		return rounds
	}
	switch a.IntN(5) {
	case 0:
		a.line("for %s := range %d {", counter, unrolled(3))
	case 1:
		a.line("for _, %s := range v.Few[1:%d] {", counter, 1+unrolled(3))
	case 2:
		a.line("for %s := range %s & 7 {", counter, a.expression(oneOf(a, integerTypes...), 1))
		a.lazy = false
	case 3:
		a.line("for %s := 0; %[1]s < %d && %s; %[1]s += 9 {", counter, 9*unrolled(8)-2, a.expression(boolType, 1))
		a.lazy = false
	default:
		a.line("for %s := %s; ; %[1]s >>= 5 {\nif %[1]s == 0 {\nbreak\n}", counter, a.expression(uint32Type, 1))
		a.lazy = false
	}
	a.counters, a.labels = append(a.counters, counter), append(a.labels, label)
	a.block(depth)
	a.line("if int(%s) == lI {\n%s %s\n}\nlU8++\n}", counter, oneOf(a, "break", "continue"), label)
	a.counters, a.labels, a.lazy, a.copies = counters, labels, lazy, copies
}

func (a *author) leave(int) {
	a.line("if %s {", a.expression(boolType, 2))
	switch {
	case a.rarely():
		a.line("panic(%q)", a.fresh("cause "))
	case len(a.labels) > 0 && a.IntN(3) > 0:
		a.line("%s %s", oneOf(a, "break", "continue"), oneOf(a, a.labels...))
	default:
		a.line("return %s", a.expression(int32Type, 2))
	}
	a.line("}")
}

func (a *author) index(length, depth int) string {
	if a.rarely() {
		return a.expression(oneOf(a, integerTypes...), depth) + " % 8"
	}
	return fmt.Sprintf("%s(uint8(%s) %% %d)", oneOf(a, integerTypes...).name, a.expression(oneOf(a, integerTypes...), depth), length)
}

func (a *author) place(t goType, depth int) string {
	if depth > 0 && a.IntN(2) == 0 {
		switch t.name {
		case "int32":
			return oneOf(a, "few[", "v.Few[") + a.index(4, depth-1) + "]"
		case "uint32":
			return "v.Many[" + a.index(11, depth-1) + "]"
		case "int16":
			return "v.Pairs[" + a.index(3, depth-1) + "].X"
		case "float32":
			return "v.Pairs[" + a.index(3, depth-1) + "].Y"
		case "float64":
			return "v.Pairs[" + a.index(3, depth-1) + "].Z"
		}
	}
	return oneOf(a, "l", "l", "v.") + t.field
}

func (a *author) expression(t goType, depth int) string {
	switch {
	case depth <= 0 || a.IntN(8) == 0:
		return a.leaf(t, depth)
	case t == boolType:
		return a.condition(depth - 1)
	case t == floatType:
		return a.float(depth - 1)
	case t == doubleType:
		return a.double(depth - 1)
	}
	return a.integer(t, depth-1)
}

func (a *author) leaf(t goType, depth int) string {
	switch kind := a.IntN(8); {
	case kind > 2 || t == boolType:
		return a.place(t, depth)
	case t == floatType:
		return oneOf(a, "x", "-opaque[float32](0)", "opaque[float32]("+oneOf(a, "0", "1", "-1", "0.1", "2", "3e38", "1e-40")+")")
	case t == doubleType:
		return oneOf(a, "math.Inf(-1)", "-opaque(0.0)", "opaque[float64]("+oneOf(a, "0", "1", "-1", "0.1", "2.5", "1e308", "1e-310")+")")
	case kind == 0:
		return fmt.Sprintf("%s(%s)", t.name, oneOf(a, append([]string{"n"}, a.counters...)...))
	}
	power := int64(1) << a.IntN(t.bits)
	return fmt.Sprintf("%s(opaque[int64](%d))", t.name, oneOf(a, power, power-1, -power, a.Int64N(10), -1, a.Int64()))
}

func (a *author) condition(depth int) string {
	switch a.IntN(5) {
	case 0:
		return fmt.Sprintf("(%s %s opaque(%s))", a.expression(boolType, depth+a.IntN(2)), oneOf(a, "&&", "||", "!="), a.expression(boolType, depth))
	case 1:
		return "!" + a.expression(boolType, depth)
	}
	t := oneOf(a, floatType, doubleType, oneOf(a, integerTypes...), oneOf(a, integerTypes...))
	return fmt.Sprintf("(%s %s %s)", a.expression(t, depth), oneOf(a, "<", "<=", ">", ">=", "==", "!="), a.expression(t, depth))
}

// narrow mostly keeps a 64-bit value to the 32 bits that lanes can divide and convert.
func (a *author) narrow(t goType, depth int) string {
	e := a.expression(t, depth)
	if t.bits < 64 || a.rarely() {
		return e
	}
	return fmt.Sprintf("%s(%s32(%s))", t.name, strings.TrimSuffix(t.name, "64"), e)
}

func (a *author) float(depth int) string {
	x, y := a.expression(floatType, depth), a.expression(floatType, depth)
	switch a.IntN(9) {
	case 0:
		return fmt.Sprintf("lanemath.%s(%s)", oneOf(a, "Sqrt", "Abs", "Floor", "Round"), x)
	case 1:
		return fmt.Sprintf("%s(%s, %s)", oneOf(a, "min", "max", "lanemath.Min", "lanemath.Max"), x, y)
	case 2:
		return "float32(" + a.narrow(oneOf(a, integerTypes...), depth) + ")"
	case 3:
		return oneOf(a, "(- "+x+")", "float32("+a.expression(doubleType, depth)+")", "long["+a.index(70, depth)+"]", "math.Float32frombits("+a.expression(uint32Type, depth)+")")
	}
	return fmt.Sprintf("float32(%s %s %s)", x, oneOf(a, "+", "-", "*", "/"), y)
}

func (a *author) double(depth int) string {
	x, y := a.expression(doubleType, depth), a.expression(doubleType, depth)
	switch a.IntN(9) {
	case 0, 1:
		return fmt.Sprintf("math.%s(%s)", oneOf(a, "Sqrt", "Abs", "Floor", "Ceil", "Trunc", "Round", "RoundToEven"), x)
	case 2:
		return fmt.Sprintf("%s(%s, %s)", oneOf(a, "min", "max", "math.Min", "math.Max"), x, y)
	case 3:
		return "float64(" + a.expression(oneOf(a, floatType, oneOf(a, integerTypes...), oneOf(a, integerTypes...)), depth) + ")"
	case 4:
		return oneOf(a, "(- "+x+")", "math.Float64frombits(uint64("+a.expression(oneOf(a, integerTypes...), depth)+"))")
	}
	return fmt.Sprintf("float64(%s %s %s)", x, oneOf(a, "+", "-", "*", "/"), y)
}

func (a *author) integer(t goType, depth int) string {
	x, y := a.expression(t, depth), a.expression(t, depth)
	switch a.IntN(13) {
	case 0:
		return fmt.Sprintf("(%s(%s))", oneOf(a, "-", "^", "*new"), x)
	case 1:
		return oneOf(a, fmt.Sprintf("%s(%s, %s)", oneOf(a, "min", "max"), x, y), fmt.Sprintf("%s(%s, %s, %s)", oneOf(a, "choose", "v.choose"), a.expression(boolType, depth), x, y))
	case 2, 3:
		divisor := a.narrow(t, depth)
		if !a.rarely() {
			divisor = fmt.Sprintf("choose(%s == 0, 3, %[1]s)", divisor)
		}
		return fmt.Sprintf("(%s %s %s)", a.narrow(t, depth), oneOf(a, "/", "%"), divisor)
	case 4, 5:
		counter := oneOf(a, integerTypes...)
		count := a.expression(counter, depth)
		if counter.signed && !a.rarely() || a.IntN(2) == 0 {
			count = fmt.Sprintf("(%s & %d)", count, oneOf(a, 7, 63, 127))
		}
		return fmt.Sprintf("(%s %s %s)", x, oneOf(a, "<<", ">>"), count)
	case 6:
		return t.name + "(" + a.expression(oneOf(a, integerTypes...), depth) + ")"
	case 8:
		least, most := 0.0, float64(uint64(1)<<(min(t.bits, 52)-1))*0.99
		if t.signed {
			least = -most
		}
		double := a.expression(doubleType, depth)
		return t.name + "(" + oneOf(a, fmt.Sprintf("tame(%s, %g, %g)", double, least, most), "bits64("+double+")") + ")"
	case 7:
		least, most := 0.0, float64(uint64(1)<<(min(t.bits, 32)-1))*0.99
		if t.signed {
			least = -most
		}
		float := a.expression(floatType, depth)
		return t.name + "(" + oneOf(a, fmt.Sprintf("tame(%s, %g, %g)", float, least, most), "bits("+float+")",
			"short["+a.index(5, depth)+"]", "medium["+a.index(19, depth)+"]") + ")"
	}
	return fmt.Sprintf("(%s %s %s)", x, oneOf(a, "+", "-", "*", "&", "|", "^", "&^"), y)
}
