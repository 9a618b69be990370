package library

import (
	"math"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
)

func TestDivisionIsProtected(t *testing.T) {
	if got := [...]float64{float64(Divide(7, 0)), Divide(7, math.Copysign(0, -1)), float64(Divide(-7, 2)), Divide(-7.0, 2)}; got != [...]float64{1, 1, -3, -3.5} {
		t.Errorf("the quotients are %v", got)
	}
}

func TestEveryIndexNamesACell(t *testing.T) {
	for index, want := range map[float64]int{3.9: 3, 19: 3, -1: 15, -0.5: 0, 1e30: 0, math.NaN(): 0} {
		var m Memory[float64]
		first, second := Write(&m, index, 5), Write(&m, index, 6)
		if first != 0 || second != 5 || m[want] != 6 || Read(&m, index) != 6 {
			t.Errorf("writing twice at %v gives %v and %v, and leaves %v", index, first, second, m)
		}
	}
}

func TestConstantsSpanTheirRange(t *testing.T) {
	r := random.New(1)
	var wholes [2]int32
	var floats [2]float32
	for range 20000 {
		n, x := Constant[int32](&r), Constant[float32](&r)
		wholes, floats = [2]int32{min(wholes[0], n), max(wholes[1], n)}, [2]float32{min(floats[0], x), max(floats[1], x)}
	}
	if wholes != [2]int32{-10, 10} || floats != [2]float32{-1, 1} {
		t.Errorf("the ranges are %v and %v", wholes, floats)
	}
}
