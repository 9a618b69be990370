package tune

import (
	"math"

	"github.com/pounce-gp/pounce/domains/regression/fit/internal/draft"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// studyDamping keeps constants that do nearly the same job from seeming all-powerful.
const studyDamping = 1e-5

// Study prepares to foresee changes to a formula, and reports whether it can.
// What it learns holds until a constant is changed or another formula measured.
func (t *Tuner) Study(root draft.ID) bool {
	if math.IsInf(t.Measure(root), 0) || t.Slope == 0 {
		return false
	}
	t.linearise(root, true)
	t.normal.factorise(studyDamping, t.noise(), t.plain())
	t.probe, t.probed = resize(t.probe, t.normal.size+2), resize(t.probed, t.normal.size)
	return true
}

// direction returns how the formula's values move as a multiple of an addend joins a site.
func (t *Tuner) direction(site, addend draft.ID) Ref {
	return t.product(t.slopes[site].rows, t.value(addend))
}

// novelty is the least share of an addend's direction that must be new, to stand clear of rounding.
const novelty = 1e-4

// Gain returns how far the loss would fall if the best multiple of an addend
// were added to a site, and the constants followed.
func (t *Tuner) Gain(site, addend draft.ID) float64 {
	gain, _ := t.gain(site, addend)
	return gain
}

func (t *Tuner) gain(site, addend draft.ID) (gain, weight float64) {
	size := t.normal.size
	t.basis = append(t.basis[:size+1], t.direction(site, addend))
	t.calc.Dots(t.probe, t.basis[size+1:], t.basis, size+1)
	length := t.probe[size+1]
	fresh := length - t.normal.project(t.probed, t.probe)
	if !(fresh > novelty*length) {
		return 0, 0
	}
	along := t.probe[size] - dot(t.probed, t.normal.residual())
	weight = along / fresh
	return float64(weight * along), weight
}

// Admit changes the constants to make room for an addend at a site, and returns its multiple.
func (t *Tuner) Admit(site, addend draft.ID) float64 {
	_, weight := t.gain(site, addend)
	for i, x := range t.probed {
		t.step[i] = float64(-weight * x)
	}
	return weight / (t.move() * t.slopes[site].factor)
}

// A Vacancy is what a site should give in place of its value, as far as derivatives tell.
type Vacancy struct {
	site   draft.ID
	wanted Ref // times the site's derivative
	// The dot products of the derivative and the wanted rows.
	slopeSlope, slopeWanted, wantedWanted float64
}

// Vacate prepares to match other formulas to a site.
func (t *Tuner) Vacate(site draft.ID) Vacancy {
	s := t.slopes[site]
	missing := t.product(t.calc.Scalar(1/(t.Slope*s.factor)), t.residual)
	wanted := t.calc.Apply(formula.Add, missing, t.direction(site, site))
	slopeSlope := t.dots(s.rows, s.rows)[0]
	sums := t.dots(wanted, s.rows, wanted)
	return Vacancy{site, wanted, slopeSlope, sums[0], sums[1]}
}

// Match returns the line of a formula that fills a vacancy best, with or without an
// offset. Its loss can only be compared with others for the same vacancy.
func (t *Tuner) Match(v Vacancy, filler draft.ID, offset bool) Line {
	z := t.direction(v.site, filler)
	sums := t.dots(z, z, v.wanted, t.slopes[v.site].rows)
	spread, along, rest := sums[0], sums[1], v.wantedWanted
	var mean, wantedMean float64
	if offset {
		mean, wantedMean = sums[2]/v.slopeSlope, v.slopeWanted/v.slopeSlope
		spread -= float64(mean * sums[2])
		along -= float64(mean * v.slopeWanted)
		rest -= float64(wantedMean * v.slopeWanted)
	}
	if !(spread > novelty*sums[0]) {
		return Line{Loss: math.Inf(1)}
	}
	weight := along / spread
	return Line{weight, wantedMean - float64(weight*mean), rest - float64(weight*along)}
}

// Constants returns the free constants of the formula under study.
func (t *Tuner) Constants() []draft.ID { return t.constants }

// Stiffness returns how fast the loss rises with the square of a change to the ith constant alone.
func (t *Tuner) Stiffness(i int) float64 {
	at, scale := t.plain()+i, float64(t.Slope*t.slopes[t.constants[i]].factor)
	return float64(scale * scale * t.normal.row(t.normal.dots, at)[at])
}

// Cost returns how far the loss would rise if the ith constant had a value, and the others followed.
func (t *Tuner) Cost(i int, value float64) float64 {
	distance, give := t.constrain(i, value)
	return distance * distance / give
}

// constrain finds the direction in which a step gives the ith constant a value.
// The step's product with it must be distance, and give is its squared length.
func (t *Tuner) constrain(i int, value float64) (distance, give float64) {
	id := t.constants[i]
	change := float64((value - t.pad.Nodes[id].Value) * t.slopes[id].factor)
	clear(t.probe)
	if t.probe[t.plain()+i] = 1; t.Scaled {
		t.probe[1] = -change // as move divides by the new slope
	}
	return float64(change * t.Slope), t.normal.project(t.probed, t.probe)
}

// Force gives the ith constant a value, and lets the others follow.
func (t *Tuner) Force(i int, value float64) {
	distance, give := t.constrain(i, value)
	for j, x := range t.probed {
		t.step[j] = float64(distance / give * x)
	}
	t.move()
	t.pad.Nodes[t.constants[i]].Value = value
}
