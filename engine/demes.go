package engine

import "github.com/pounce-gp/pounce/engine/internal/lexicase"

// A Topology says which demes are neighbours.
type Topology string

// The topologies.
const (
	// Ring gives a deme two neighbours.
	Ring Topology = "ring"
	// Torus gives it four, on the squarest grid that the number of demes allows.
	Torus Topology = "torus"
)

// A deme is a range of slots that breed among themselves.
type deme struct {
	span
	neighbours []*deme
	elites     []int32
	pool       lexicase.Pool
}

func newDemes(s *Settings) []deme {
	demes, rows := make([]deme, s.Demes), 1
	for n := 2; s.Topology == Torus && n*n <= s.Demes; n++ {
		if s.Demes%n == 0 {
			rows = n
		}
	}
	columns := s.Demes / rows
	at := func(row, column int) *deme { return &demes[(row+rows)%rows*columns+(column+columns)%columns] }
	for i := range demes {
		d, row, column := &demes[i], i/columns, i%columns
		d.span = span{s.demeStart(i), s.demeStart(i + 1)}
		if d.neighbours = []*deme{at(row, column-1), at(row, column+1)}; rows > 1 {
			d.neighbours = append(d.neighbours, at(row-1, column), at(row+1, column))
		}
	}
	return demes
}

func (s *Settings) demeStart(deme int) int {
	return int((int64(deme)*int64(s.Population) + int64(s.Demes) - 1) / int64(s.Demes))
}

func (s *Settings) demeOf(slot int) int {
	if s.Demes == 1 {
		return 0
	}
	return int(int64(slot) * int64(s.Demes) / int64(s.Population))
}

// migrants returns how many of each deme's children in a generation are copies from its neighbours.
func (s *Settings) migrants(generation int) int {
	if s.Demes == 1 || s.Coevolve || s.Migration == 0 || generation%s.MigrationEvery != 0 {
		return 0
	}
	return max(1, int(float64(s.Migration/100*float64(s.Population/s.Demes))))
}
