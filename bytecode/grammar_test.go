package bytecode_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

// The types of the mixed set. A Test has no terminal, and a Pair needs a Test.
const (
	realType bytecode.Type = iota
	countType
	testType
	pairType
	wideType
	longType
)

func function(name string, result bytecode.Type, args ...bytecode.Type) bytecode.Primitive {
	return bytecode.Primitive{Name: name, Result: result, Args: args}
}

// mixedSet has every kind of operand, and names that could be taken for something else.
func mixedSet() bytecode.Set {
	floats := []float64{0, math.Copysign(0, -1), 1, 0.1, -2.5e-40, math.Inf(1), math.Inf(-1), 1e21}
	someFloat := func(r *random.Stream) float64 { return floats[r.Below(len(floats))] * float64(1+r.Below(2)) }
	columns := []string{"x", "a b", "2", `say "(hi)"`, "|", "", "é", "#", "NaN", "\x1b[2J\x00", "\xff"}
	for i := range 300 {
		columns = append(columns, fmt.Sprint("c", i))
	}
	return bytecode.Set{Types: []string{"Real", "Count", "Test", "Pair", "Wide", "Long"}, Primitives: []bytecode.Primitive{
		function("+", realType, realType, realType), function("neg", realType, realType), function("1", realType), function("0", countType),
		function("if", realType, testType, realType, realType), function("<", testType, countType, countType),
		function("pair", pairType, testType, wideType, longType), function("first", realType, pairType), function("floor", countType, realType),
		{Name: "column", Result: realType, Operand: bytecode.Choice, Choices: columns, Weight: 2},
		{Name: "real", Result: realType, Operand: bytecode.Float32, Draw: func(r *random.Stream) uint64 {
			return uint64(math.Float32bits(float32(someFloat(r))))
		}},
		{Name: "wide", Result: wideType, Operand: bytecode.Float64, Draw: func(r *random.Stream) uint64 { return math.Float64bits(someFloat(r)) }},
		{Name: "count", Result: countType, Operand: bytecode.Int32, Draw: func(r *random.Stream) uint64 { return uint64(uint32(r.Below(5) - 2)) }},
		{Name: "long", Result: longType, Operand: bytecode.Int64, Draw: (*random.Stream).Uint64},
	}}
}

func mustGrammar(t testing.TB, set bytecode.Set, members int, trees ...bytecode.TreeSpec) *bytecode.Grammar {
	t.Helper()
	g, err := bytecode.NewGrammar(set, trees, members)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// teamGrammar has two members with two ADFs each.
func teamGrammar(t testing.TB) *bytecode.Grammar {
	return mustGrammar(t, mixedSet(), 2,
		bytecode.TreeSpec{Name: "F", Result: "Test", Args: []string{"Real", "Count"}, Primitives: []string{"<", "floor", "neg", "count"}},
		bytecode.TreeSpec{Name: "G", Result: "Pair"},
		bytecode.TreeSpec{Result: "Real"})
}

// plainGrammar has one type and no operand.
func plainGrammar(t testing.TB) *bytecode.Grammar {
	return mustGrammar(t, mixedPart("+", "neg", "1"), 1, bytecode.TreeSpec{Result: "Real"})
}

func mixedPart(names ...string) bytecode.Set {
	all := mixedSet()
	part := bytecode.Set{Types: all.Types}
	for _, name := range names {
		for _, p := range all.Primitives {
			if p.Name == name {
				part.Primitives = append(part.Primitives, p)
			}
		}
	}
	return part
}

func mustMention(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func TestBadGrammars(t *testing.T) {
	type trees = []bytecode.TreeSpec
	main := bytecode.TreeSpec{Result: "Real"}
	with := func(more ...bytecode.Primitive) bytecode.Set {
		set := mixedSet()
		set.Primitives = append(set.Primitives, more...)
		return set
	}
	var crowd []bytecode.Primitive
	for i := range 250 {
		crowd = append(crowd, function(fmt.Sprint("p", i), realType))
	}
	for _, c := range []struct {
		set   bytecode.Set
		trees trees
		want  string
	}{
		{mixedSet(), nil, "at least one tree"},
		{mixedPart(), trees{main}, "type Real has no terminal"},
		{mixedPart("+", "neg"), trees{main}, "type Real has no terminal"},
		{mixedPart("first", "pair", "<", "0", "wide"), trees{main}, "the main tree: no tree can be built: type Long has no terminal"},
		{mixedSet(), trees{{Name: "F", Result: "Test", Primitives: []string{"<"}}, main}, `ADF "F": no tree can be built: type Count`},
		{mixedSet(), trees{{Result: "Rael"}}, `unknown type "Rael"; the nearest is "Real"`},
		{mixedSet(), trees{{Result: "Real", Primitives: []string{"flor"}}}, `the nearest is "floor"`},
		{mixedSet(), trees{{Name: "F", Result: "Real", Primitives: []string{"1", "F"}}, main}, `unknown primitive "F"`},
		{mixedSet(), trees{{Result: "Real", Args: []string{"Real"}}}, "only an ADF can have arguments"},
		{mixedSet(), trees{main, main}, "a name cannot be empty"},
		{mixedSet(), trees{{Name: "neg", Result: "Real"}, main}, `two primitives are named "neg"`},
		{with(function("x", countType)), trees{main}, `two primitives are named "x"`},
		{with(function("a b", realType)), trees{main}, `primitive "a b": a name cannot`},
		{with(function("odd", realType, 9)), trees{main}, "a type that the set does not have"},
		{with(bytecode.Primitive{Name: "k", Operand: bytecode.Int32}), trees{main}, "needs a Draw function"},
		{with(bytecode.Primitive{Name: "k", Operand: bytecode.Choice}), trees{main}, "0 choices"},
		{with(bytecode.Primitive{Name: "k", Operand: bytecode.Int64, Draw: (*random.Stream).Uint64}), trees{main}, "both constants of type Real"},
		{with(crowd...), trees{main}, "the limit is 256"},
	} {
		_, err := bytecode.NewGrammar(c.set, c.trees, 1)
		mustMention(t, err, c.want)
	}
}
