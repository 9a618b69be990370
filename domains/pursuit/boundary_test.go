package pursuit

import (
	"slices"
	"testing"

	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

func TestDesignedCasesHaveWhatRandomOnesLack(t *testing.T) {
	count := func(share boundaryShare) (crowded, halfWay int) {
		for _, c := range share.drawTraining(120, new(random.New(1))).(engine.CaseList[Case]) {
			near := 0
			for i, at := range c.Start[:predators] {
				if at != at.wrapped() || slices.Contains(c.Start[i+1:], at) {
					t.Fatalf("%v is not a legal start", c.Start)
				}
				if at.X == 0 || at.Y == 0 {
					halfWay++
				}
				if at.distanceToCentre() <= predators {
					near++
				}
			}
			crowded += near / predators
		}
		return crowded, halfWay
	}
	crowded, halfWay := count(100)
	if fewCrowded, fewHalfWay := count(0); crowded < 80 || fewCrowded > 0 || halfWay <= fewHalfWay {
		t.Errorf("designed cases have %d crowds and %d predators half-way round; random ones %d and %d", crowded, halfWay, fewCrowded, fewHalfWay)
	}
}
