package pursuit

import (
	"flag"
	"fmt"
	"slices"
	"strconv"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

// A boundaryShare is the percentage of the training set that is designed, as
// section 7.7 of the thesis proposes. Test cases are always random.
type boundaryShare int

func (b *boundaryShare) declare(f *flag.FlagSet) {
	f.Var(b, "boundary", "% of the training set that is designed boundary cases")
}

func (b *boundaryShare) String() string { return strconv.Itoa(int(*b)) }

func (b *boundaryShare) Set(text string) error {
	const all = 100
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > all {
		return fmt.Errorf("it must be a whole number from 0 to %d", all)
	}
	*b = boundaryShare(n)
	return nil
}

// drawTraining returns the usual cases, with the starts of some redesigned.
func (b *boundaryShare) drawTraining(count int, r *random.Stream) engine.Cases {
	cases := make(engine.CaseList[Case], count)
	draw(cases, r)
	for k := range count * int(*b) / 100 {
		if k%2 == 0 {
			cases[k].Start = designStart(k/2, r)
		} else {
			cases[k].Start = cases[k-1].Start
		}
	}
	return cases
}

// edges are the offsets from the prey on either side of where a test changes its answer.
var edges = [...]int32{0, 1, -1, side/2 - 1, side / 2, 1 - side/2}

// designStart takes three designs in turn: predators on the edges of the tests, in a
// queue on one side of the prey, and crowding it. Conflicts are rare in random starts.
func designStart(nth int, r *random.Stream) (start [agents]Cell) {
	start[prey] = centre()
	way := moves[r.Below(int(Here))]
	for i := predators - 1; i >= 0; {
		var offset Cell
		switch nth % 3 {
		case 0:
			offset = Cell{edges[r.Below(len(edges))], edges[r.Below(len(edges))]}
		case 1:
			place := int32(1 + r.Below(predators))
			offset = Cell{place * way.X, place * way.Y}
		default:
			offset = Cell{int32(r.Below(3) - 1), int32(r.Below(3) - 1)}
		}
		start[i] = Cell{centre().X + offset.X, centre().Y + offset.Y}.wrapped()
		if !slices.Contains(start[i+1:], start[i]) {
			i--
		}
	}
	return start
}
