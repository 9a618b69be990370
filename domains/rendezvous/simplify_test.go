package rendezvous_test

import (
	"testing"

	"github.com/pounce-gp/pounce/codegen/simplify"
	"github.com/pounce-gp/pounce/domains/rendezvous"
)

// Other tests hold simplified programs to plain Go at random; this one shows the rules.
func TestSimplify(t *testing.T) {
	grammar, err := rendezvous.Experiments()[0].Grammar()
	if err != nil {
		t.Fatal(err)
	}
	s := simplify.New(new(rendezvous.World).PounceDomain().Lanes, grammar)
	for _, c := range []struct{ rule, text, want string }{
		{"a constant test", "(If (LT GetX GetX) North South)", "South"},
		{"equal branches", "(If (LT GetX GetY) East (If (GE GetY GetY) East West))", "East"},
		{"a test that an outer one decides", "(If (LT GetX RecvA) (If (GE GetX RecvA) East North) West)", "(If (LT GetX RecvA) North West)"},
		{"the same behaviour as the last", "(If (GE GetX RecvA) West North)", "(If (LT GetX RecvA) North West)"},
		{"a side effect in a constant test", "(If (LT (SendA GetX) GetX) North South)", "(If (LT (SendA GetX) GetX) North South)"},
		{"a side effect before equal branches", "(If (LT (SendB GetX) GetY) North North)", "(If (LT (SendB GetX) GetY) North North)"},
		{
			"branches that are equal only under the test",
			"(If (LT GetY RecvB) (If (LT (SendA GetY) RecvB) East West) (If (LT (SendA GetY) RecvB) West East))",
			"(If (LT GetY RecvB) (If (LT (SendA GetY) RecvB) East West) (If (LT (SendA GetY) RecvB) West East))",
		},
	} {
		program, err := grammar.Parse(c.text)
		if err != nil {
			t.Fatal(err)
		}
		if got := grammar.Format(s.Simplify(program)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.rule, got, c.want)
		}
		if got := grammar.Format(program); got != c.text {
			t.Errorf("%s: the program itself became %s", c.rule, got)
		}
	}
}
