// Package gauge has generic methods and embedded fields, for another package to use.
package gauge

type Range struct{ Least, Most int32 }

type Gauge struct {
	Range
	Reading int32
}

func (g *Gauge) Add[T ~int32 | ~float32](x T) T {
	g.Reading = min(max(g.Reading+int32(min(max(x, -99), 99)), g.Least), g.Most)
	return T(g.Reading)
}

type Box[T any] struct{ Held T }

func (b Box[T]) Map[U any](f func(T) U) Box[U] { return Box[U]{f(b.Held)} }

func (b *Box[T]) Swap[U, V any](x T, u U, _ V) (T, U) {
	old := b.Held
	b.Held = x
	return old, u
}
