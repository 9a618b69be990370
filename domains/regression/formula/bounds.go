package formula

import "slices"

const (
	// maxBoxes limits the work of Bounds to about a millisecond on 30 nodes.
	maxBoxes = 2048
	// maxSplits ends the descent towards a true pole early.
	maxSplits = 64
)

// Box returns the range of each column. That of an empty column is zero.
func Box(columns [][]float64) []Interval {
	box := make([]Interval, len(columns))
	for i, column := range columns {
		if len(column) > 0 {
			box[i] = Interval{slices.Min(column), slices.Max(column)}
		}
	}
	return box
}

// Bounds encloses the values of e while each column stays within its interval.
//
// If safe is true, e and all its parts are finite everywhere in the box. If it
// is false, a pole, an overflow or an undefined point may lie inside: the box
// was divided some thousand times without ruling one out, and bounds is zero.
func (e *Expr) Bounds(box []Interval) (bounds Interval, safe bool) {
	search := boxSearch{whole: box, part: slices.Clone(box), boxesLeft: maxBoxes}
	return search.bound(e, maxSplits)
}

// A boxSearch halves a box until intervals are tight enough, which they are
// not at first when a column appears twice, as in 1/(x^2 - x + 1).
type boxSearch struct {
	whole, part []Interval
	boxesLeft   int
}

func (s *boxSearch) bound(e *Expr, splitsLeft int) (Interval, bool) {
	s.boxesLeft--
	bounds, suspect := e.enclose(s.part)
	if suspect == nil {
		return bounds, true
	}
	column, found := s.leastDivided(suspect.Columns())
	if !found || splitsLeft == 0 || s.boxesLeft <= 0 {
		return Interval{}, false
	}
	span := s.part[column]
	middle := div(span.Low, 2) + div(span.High, 2)
	var halves [2]Interval
	for i, half := range [...]Interval{{span.Low, middle}, {middle, span.High}} {
		s.part[column] = half
		var safe bool
		if halves[i], safe = s.bound(e, splitsLeft-1); !safe {
			return Interval{}, false
		}
	}
	s.part[column] = span
	return halves[0].hull(halves[1]), true
}

func (s *boxSearch) leastDivided(columns []int) (column int, found bool) {
	var largest float64
	for _, candidate := range columns {
		if share := s.part[candidate].width() / s.whole[candidate].width(); share > largest {
			column, largest = candidate, share
		}
	}
	return column, largest > 0
}

// enclose bounds e over one box, or returns the first part of e that may not be finite there.
func (e *Expr) enclose(box []Interval) (bounds Interval, suspect *Expr) {
	var args [2]Interval
	for i, arg := range e.args {
		if args[i], suspect = arg.enclose(box); suspect != nil {
			return undefined, suspect
		}
	}
	switch {
	case e.column >= 0:
		bounds = box[e.column]
	case len(e.args) == 0:
		bounds = Interval{e.value, e.value}
	case e.fn == Mul && e.args[0].Equal(e.args[1]):
		bounds = boundSquare(args[0], args[1])
	default:
		bounds = descriptions[e.fn].bound(args[0], args[1])
	}
	if !bounds.Finite() {
		return undefined, e
	}
	return bounds, nil
}
