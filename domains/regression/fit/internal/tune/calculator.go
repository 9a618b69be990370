package tune

import "github.com/pounce-gp/pounce/domains/regression/formula"

// A Ref is a value for each row, held by a [Calculator].
type Ref int32

// A Calculator does arithmetic on whole columns of a table.
type Calculator interface {
	// Reset forgets every Ref.
	Reset()
	Rows() int
	// Epsilon is the relative rounding error of one operation.
	Epsilon() float64

	Input(column int) Ref
	Target() Ref
	Scalar(value float64) Ref
	// Apply returns fn of a, and of b if fn takes two arguments.
	Apply(fn formula.Func, a, b Ref) Ref
	// Where returns value in the rows where a equals b, and 0 elsewhere.
	Where(a, b, value Ref) Ref
	// Dots sets out[i*len(bs)+j] to the dot product of as[i] and bs[j], for
	// each j up to i+reach at least. Its sums have one order on every CPU.
	Dots(out []float64, as, bs []Ref, reach int)
}

// A Doubles is the [Calculator] in float64, with the arithmetic of package formula.
type Doubles struct {
	inputs [][]float64
	target []float64
	values [][]float64 // of each Ref
	spare  [][]float64
	taken  int // of spare
}

// NewDoubles returns a calculator over some columns.
func NewDoubles(inputs [][]float64, target []float64) *Doubles {
	return &Doubles{inputs: inputs, target: target}
}

// Reset implements [Calculator].
func (d *Doubles) Reset() { d.values, d.taken = d.values[:0], 0 }

// Rows implements [Calculator].
func (d *Doubles) Rows() int { return len(d.target) }

// Epsilon implements [Calculator].
func (d *Doubles) Epsilon() float64 { return 0x1p-53 }

func (d *Doubles) hold(values []float64) Ref {
	d.values = append(d.values, values)
	return Ref(len(d.values) - 1)
}

func (d *Doubles) fresh() []float64 {
	if d.taken++; d.taken > len(d.spare) {
		d.spare = append(d.spare, make([]float64, d.Rows()))
	}
	return d.spare[d.taken-1]
}

// Input implements [Calculator].
func (d *Doubles) Input(column int) Ref { return d.hold(d.inputs[column]) }

// Target implements [Calculator].
func (d *Doubles) Target() Ref { return d.hold(d.target) }

// Scalar implements [Calculator].
func (d *Doubles) Scalar(value float64) Ref {
	out := d.fresh()
	for i := range out {
		out[i] = value
	}
	return d.hold(out)
}

// Apply implements [Calculator].
func (d *Doubles) Apply(fn formula.Func, a, b Ref) Ref {
	out := d.fresh()
	fn.ApplyToRows(out, d.values[a], d.values[b])
	return d.hold(out)
}

// Where implements [Calculator].
func (d *Doubles) Where(a, b, value Ref) Ref {
	out := d.fresh()
	for i := range out {
		if out[i] = 0; d.values[a][i] == d.values[b][i] {
			out[i] = d.values[value][i]
		}
	}
	return d.hold(out)
}

// Dots implements [Calculator].
func (d *Doubles) Dots(out []float64, as, bs []Ref, reach int) {
	for i, a := range as {
		for j, b := range bs[:min(len(bs), i+reach+1)] {
			out[i*len(bs)+j] = dot(d.values[a], d.values[b])
		}
	}
}

// dot keeps four sums, so that no addition waits for the one before.
func dot(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += float64(a[0] * b[0])
		s1 += float64(a[1] * b[1])
		s2 += float64(a[2] * b[2])
		s3 += float64(a[3] * b[3])
	}
	for i, x := range a {
		s0 += float64(x * b[i])
	}
	return s0 + s1 + (s2 + s3)
}
