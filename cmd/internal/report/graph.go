package report

// The bounds on a graph.
const (
	maxSeries = 12
	// MaxPoints is the most points of a series that are drawn. More are thinned evenly.
	MaxPoints = 1000
)

// A Graph is some series on one pair of axes.
type Graph struct {
	// Heading, if there is one, starts a new group of graphs.
	Heading string
	Title   string
	X       string
	Y       string
	// Categories, if there are any, name the places 0, 1, 2 and so on along x.
	Categories []string
	Series     []Series
	// Linear keeps y from the logarithmic scale that a wide range of values would get.
	Linear bool
}

// A Series is a line, or a set of dots, with a Y for each X. Points that are not finite are left out.
type Series struct {
	Name string
	X    []float64
	Y    []float64
	Dots bool
	// Margins, which are optional, are half the width of an interval around each Y.
	Margins []float64
}

// Add appends a point.
func (s *Series) Add(x, y float64) { s.X, s.Y = append(s.X, x), append(s.Y, y) }
