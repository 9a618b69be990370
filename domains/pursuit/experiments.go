package pursuit

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
)

// Experiments returns the experiments of the thesis's chapters 4 and 6.
func Experiments() []*engine.Experiment {
	identity := []string{"IfAgentIdEquals", "id0", "id1", "id2", "id3"}
	occupancy := []string{"IfCellOccupied"}
	return []*engine.Experiment{
		experiment("1a", "four clones", []int{0, 0, 0, 0}, nil, nil),
		experiment("1b", "a program for each predator", []int{0, 1, 2, 3}, nil, nil),
		experiment("2", "clones that know their identity", []int{0, 0, 0, 0}, nil, identity),
		experiment("3a", "three clones and one other", []int{0, 0, 0, 1}, nil, nil),
		experiment("3b", "two pairs of clones", []int{0, 0, 1, 1}, nil, nil),
		experiment("3c", "a pair of clones and two others", []int{0, 0, 1, 2}, nil, nil),
		experiment("4a", "clones that sense occupied cells", []int{0, 0, 0, 0}, nil, occupancy),
		experiment("4b", "a program each, sensing occupied cells", []int{0, 1, 2, 3}, occupancy, occupancy),
		unsampled(experiment("4s", "as 4a, scored on the whole training set", []int{0, 0, 0, 0}, nil, occupancy)),
		among(experiment("7a", "two new clones join two from 4a", []int{0, 0, 1, 1}, nil, occupancy), clone),
		among(experiment("7b", "two new programs join two from 4b", []int{0, 1, 2, 3}, occupancy, occupancy), specialists),
	}
}

// These were evolved by the commands in docs/studies.md. Each line is a member.
var (
	//go:embed partners/clone.txt
	clone string
	//go:embed partners/specialists.txt
	specialists string
)

func among(e *engine.Experiment, partners string) *engine.Experiment {
	e.Fixed = map[int]string{}
	for line := range strings.Lines(partners) {
		e.Fixed[len(e.Fixed)] = strings.TrimSpace(line)
	}
	return e
}

func unsampled(e *engine.Experiment) *engine.Experiment {
	e.Settings.Sample, e.Settings.Generations = 0, 250
	return e
}

func experiment(number, about string, team []int, inADF, inMain []string) *engine.Experiment {
	common := []string{"North", "East", "South", "West", "Here", "IfNorth", "IfEast", "IfCellsEqual"}
	s := engine.Defaults()
	s.Population, s.Generations, s.MaxDepth, s.StopWhenSolved = 3000, 500, 8, true
	s.Training, s.Sample, s.Testing = 60, 10, 2000
	designed := new(boundaryShare)
	return &engine.Experiment{
		Name: "pursuit-" + number, About: "Predators surround a prey: " + about,
		Problem:  &engine.Episodes[Case, World]{Draw: draw, Start: start, Score: score, Parse: parse, Paint: paint},
		Measures: engine.Measures{Fitness: "fitness", Extra: "cycles", Hits: "captures"},
		Trees: []bytecode.TreeSpec{
			{Name: "ADF0", Result: "Direction", Args: []string{"Cell", "Cell"}, Primitives: slices.Concat(common, inADF)},
			{Primitives: slices.Concat(common, []string{"CellYofX", "ADF0", "Me", "Agent4"}, inMain)},
		},
		Team: team, Settings: s, DrawTraining: designed.drawTraining, Options: designed.declare,
	}
}
