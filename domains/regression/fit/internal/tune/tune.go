// Package tune fits the constants of a formula by Levenberg-Marquardt, with
// derivatives in reverse mode. From the same derivatives it foresees what a
// change of shape would gain or cost once the constants had followed.
//
// Its work is counted in iterations and never in time, and its results have the
// same bits on every CPU. Once warm, it allocates nothing.
package tune

import (
	"math"

	"github.com/pounce-gp/pounce/domains/regression/fit/internal/draft"
	"github.com/pounce-gp/pounce/domains/regression/formula"
)

// A Tuner works on the formulas of one pad, and belongs to one goroutine. They
// must hold no node twice.
type Tuner struct {
	// Scaled judges a formula f by the best slope·f + offset, and not as it stands.
	Scaled bool
	// Box, unless it is nil, is where no step may bring a pole.
	Box []formula.Interval

	pad  *draft.Pad
	calc Calculator

	// These describe the formula last measured.
	Line
	values            []Ref // by node
	ones              Ref
	centred, residual Ref

	// These describe the formula last linearised.
	everyNode bool
	slopes    []slope // by node
	constants []draft.ID
	basis     []Ref // the offset and slope if Scaled, the constants, the residual
	normal    normal

	refs          [4]Ref
	sums          [16]float64
	step, before  []float64
	probe, probed []float64
}

// A Line is how a formula's values are fitted to the target, and the sum of
// squared errors that is left, which is +Inf if some value is not finite.
type Line struct{ Slope, Offset, Loss float64 }

// maxConstants bounds the cubic cost of a step. Any more are left as they are.
const maxConstants = 128

// New returns a tuner that scales.
func New(pad *draft.Pad, calc Calculator) *Tuner { return &Tuner{Scaled: true, pad: pad, calc: calc} }

// Safe reports whether a formula is sure to have no pole in the box.
func (t *Tuner) Safe(id draft.ID) bool { return t.Box == nil || t.pad.Bounds(id, t.Box).Finite() }

func (t *Tuner) dots(a Ref, bs ...Ref) []float64 {
	t.refs[0] = a
	count := copy(t.refs[1:], bs)
	t.calc.Dots(t.sums[:], t.refs[:1], t.refs[1:1+count], count)
	return t.sums[:count]
}

// Measure computes a formula afresh, and returns its loss.
func (t *Tuner) Measure(root draft.ID) float64 {
	t.calc.Reset()
	t.values, t.ones = t.values[:0], t.calc.Scalar(1)
	fitted, target := t.value(root), t.calc.Target()
	t.Line = Line{Slope: 1}
	if t.Scaled {
		rows := float64(t.calc.Rows())
		mean, targetMean := t.dots(t.ones, fitted, target)[0]/rows, t.sums[1]/rows
		t.centred = t.calc.Apply(formula.Sub, fitted, t.calc.Scalar(mean))
		sums := t.dots(t.centred, t.centred, target, t.ones)
		if t.Slope = (sums[1] - float64(sums[2]*targetMean)) / sums[0]; sums[0] == 0 {
			t.Slope = 0
		}
		targetMean -= float64(t.Slope*sums[2]) / rows // what rounding left of the mean
		t.Offset = targetMean - float64(t.Slope*mean)
		fitted = t.calc.Apply(formula.Add, t.product(t.calc.Scalar(t.Slope), t.centred), t.calc.Scalar(targetMean))
	}
	t.residual = t.calc.Apply(formula.Sub, target, fitted)
	if t.Loss = t.dots(t.residual, t.residual)[0]; math.IsNaN(t.Loss) {
		t.Loss = math.Inf(1)
	}
	return t.Loss
}

// plain is the number of directions that linear scaling brings.
func (t *Tuner) plain() int {
	if t.Scaled {
		return 2
	}
	return 0
}

// linearise sets up the normal equations of the formula last measured.
func (t *Tuner) linearise(root draft.ID, everyNode bool) {
	t.everyNode, t.slopes = everyNode, resize(t.slopes, len(t.pad.Nodes))
	t.constants, t.basis = t.constants[:0], append(t.basis[:0], t.ones, t.centred)[:t.plain()]
	t.derive(root, slope{1, t.ones})
	t.normal.reset(len(t.basis))
	t.step, t.basis = resize(t.step, len(t.basis)), append(t.basis, t.residual)
	if everyNode || len(t.constants) > 0 {
		t.calc.Dots(t.normal.dots, t.basis, t.basis, 0)
	}
}

// noise is the relative error of a dot product.
func (t *Tuner) noise() float64 { return float64(8 * t.calc.Epsilon()) }

// move changes the constants by t.step, given in the orthonormal basis. It
// returns the slope that linear scaling is then expected to find.
func (t *Tuner) move() float64 {
	t.normal.weights(t.step)
	newSlope := t.Slope
	if t.Scaled {
		newSlope += t.step[1]
	}
	for i, id := range t.constants {
		if change := t.step[t.plain()+i] / (newSlope * t.slopes[id].factor); math.Abs(change) <= math.MaxFloat64 {
			t.pad.Nodes[id].Value += change
		}
	}
	return newSlope
}

// A Budget limits the work of [Tuner.Tune].
type Budget struct {
	// Iterations counts the times that derivatives are taken, and Failures the steps that are undone.
	Iterations, Failures int
	// Gain is the share of the loss that a step must promise.
	Gain float64
}

// The damping at first, and its factors after a step that succeeds and one that fails.
const (
	firstDamping = 1e-4
	easing       = 0.1
	stiffening   = 30
)

// Tune changes a formula's constants so as to lower its loss, and never raises it.
func (t *Tuner) Tune(root draft.ID, budget Budget) Line {
	t.Measure(root)
	best, damping := t.Line, firstDamping
	exact := float64(float64(t.calc.Rows()) * float64(t.noise()*t.noise()))
	for range budget.Iterations {
		if math.IsInf(best.Loss, 0) || t.Scaled && best.Loss < exact {
			break
		}
		if t.linearise(root, false); len(t.constants) == 0 {
			break
		}
		t.before = t.before[:0]
		for _, id := range t.constants {
			t.before = append(t.before, t.pad.Nodes[id].Value)
		}
		for {
			t.normal.factorise(damping, t.noise(), t.plain())
			if copy(t.step, t.normal.residual()); dot(t.step, t.step) <= budget.Gain*best.Loss {
				return best
			}
			if t.move(); t.Safe(root) && t.Measure(root) < best.Loss {
				break
			}
			for i, id := range t.constants {
				t.pad.Nodes[id].Value = t.before[i]
			}
			if budget.Failures--; budget.Failures < 0 {
				return best
			}
			t.Line, damping = best, max(float64(damping*stiffening), firstDamping)
		}
		best, damping = t.Line, float64(damping*easing)
	}
	return best
}
