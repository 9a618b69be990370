// Package modern uses what Go 1.26 and 1.27 added: generic methods, promoted fields as keys,
// new of a value, inference in literals and conversions, and constraints that name themselves.
package modern

import (
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/domains/fixtures/hash"
	"github.com/pounce-gp/pounce/domains/fixtures/modern/gauge"
	"github.com/pounce-gp/pounce/engine"
)

type Point struct{ X, Y int32 }

type Body struct {
	Mass float32
	Point
}

type Agent struct {
	Count int32
	Body
	gauge.Gauge
	gauge.Box[int32]
}

type World struct {
	Agent
	Results [3]int32
	Turn    int32
}

//pounce:step
func (w *World) Step(run func(int, *Agent) int32) bool {
	w.Results[w.Turn] = w.either(w.Turn == 1, 7, run(0, &w.Agent))
	*w = World{Turn: w.Turn + 1, Results: w.Results, Count: w.Count, Mass: w.Mass, Y: w.X, X: w.Y, Gauge: w.Gauge, Held: w.Held}
	return w.Turn == 3
}

func (*Agent) either[T any](test bool, then, otherwise T) T {
	if test {
		return then
	}
	return otherwise
}

func (a *Agent) next() int32 { a.Count++; return a.Count }

//pounce:export
func (b Body) Weigh[T ~float32 | ~float64](by T) T { return T(T(b.Mass)*by) + 1 }

//pounce:primitive
func Count(a *Agent) int32 { return a.Count }

//pounce:primitive
func Mass(a *Agent) float32 { return a.Mass }

//pounce:primitive
func Weigh(a *Agent, x float32) float32 { return a.Weigh(x) + float32(a.Body.Weigh[float64](0.1)) }

//pounce:primitive
func Read(a *Agent, n int32, x float32) int32 {
	bound, unbound := a.Add[float32], (*Agent).Add[int32]
	var inferred func(int32) int32 = a.Gauge.Add
	first := int32(bound(x))
	second := unbound(a, n)
	return first + 3*second + inferred(5)
}

//pounce:primitive
func Map(a *Agent, n int32) float32 {
	old, half := a.Swap(n, float32(0.5), true)
	return a.Map(func(held int32) float32 { return float32(held-old) + half }).Map(twice).Held
}

var homes = [2]Agent{{Y: 4, Mass: 1.5, Most: 9}, {Point: Point{Y: 2}, Held: -6, Range: gauge.Range{Least: 3}}}

//pounce:primitive
func Home(a *Agent, n int32) int32 {
	home := homes[n&1]
	a.Body = home.Body
	return home.Least + 10*home.Most + 100*home.Held
}

// The calls run in the order of the keys, which is not that of the fields.
//
//pounce:primitive
func Scatter(a *Agent) int32 {
	b := &Agent{Y: a.next(), Count: a.next(), Most: a.next(), X: a.next()}
	a.Body = Body{X: b.X - 2*b.Y, Mass: float32(b.Most)}
	return b.Count
}

//pounce:primitive
func Fresh(a *Agent, n int32) int32 {
	copied, sum := new(a.Point), new(int32(1))
	copied.X++
	for i := range n & 3 {
		*sum += *new(i + copied.X)
	}
	return *sum + a.X
}

func twice[T ~int32 | ~float32](x T) T { return x + x }

type operation func(int32) int32

//pounce:primitive
func Infer(n int32) int32 {
	all, one := [1]operation{twice}, struct{ f operation }{f: twice}
	return all[0](n) + one.f(3) + operation(twice)(n)
}

// Its statements are copied into the VM and into programs, and its local has the name of a key.
//
//pounce:primitive
func Lazy(a *Agent, test int32, then func() int32) int32 {
	if Count := a.either(test > 0, test, 1); Count&1 == 0 {
		b := Agent{Count: Count, Range: gauge.Range{Most: 50}, Reading: *new(then())}
		return b.Add(b.Count)
	}
	return then()
}

type Adder[A Adder[A]] interface{ Plus(A) A }

func (p Point) Plus(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

//pounce:primitive
func Sum[A Adder[A]](a, b A) A { return a.Plus(b) }

//pounce:primitive
func Here(a *Agent) Point { return a.Point }

//pounce:primitive
func Across(p Point) int32 { return p.X - p.Y }

//pounce:primitive
func Later[T int32 | float32](a *Agent, x func() T) T {
	type tagged[Tag, Value any] struct {
		tag   Tag
		value Value
	}
	boxed := gauge.Box[T]{Held: x()}.Map(twice)
	kept := tagged[bool, T]{a.Count > 0, boxed.Held}
	return a.either[T](kept.tag, kept.value, 1)
}

func Experiments() []*engine.Experiment {
	draw := func(cases []Agent, r *random.Stream) {
		for k := range cases {
			cases[k] = Agent{Count: int32(r.Below(9) - 4), Mass: float32(r.Float64()), X: int32(r.Below(9)), Least: -200, Most: int32(r.Below(200))}
		}
	}
	return []*engine.Experiment{{
		Name: "modern", Settings: engine.Defaults(),
		Problem: &engine.Episodes[Agent, World]{Draw: draw, Start: func(w *World, a *Agent) { *w = World{Agent: *a} }, Score: hash.Score[Agent, World]},
	}}
}
