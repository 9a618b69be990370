package jit

import "github.com/pounce-gp/pounce/codegen/internal/native"

// mostSeats is how many teams may share a vector. Each adds a call for every agent.
const mostSeats = 4

// manyVectors is the number from which a part-filled one is not worth a second copy of the step.
const manyVectors = 4

// A Layout says how a program's cases fill lanes. The first have vectors of
// their own, and the rest take a seat in a vector that several programs share.
type Layout struct {
	Lanes       int
	Own, Seated int // cases
	Seats       int
}

// LayoutOf returns the layout for a number of cases, which is at least one.
func LayoutOf(cases int) Layout {
	lanes := native.Lanes()
	if rest := cases % lanes; rest > 0 && rest <= lanes/2 && cases < manyVectors*lanes {
		return Layout{lanes, cases - rest, rest, min(lanes/rest, mostSeats)}
	}
	return Layout{lanes, cases, 0, 1}
}

func (l Layout) cases() int { return l.Own + l.Seated }

func (l Layout) unshared() Layout { return Layout{l.Lanes, l.cases(), 0, 1} }

// vectors returns how many a program has to itself.
func (l Layout) vectors() int { return (l.Own + l.Lanes - 1) / l.Lanes }

// seatLanes returns the width of a seat. Any lanes after the last belong to the first.
func (l Layout) seatLanes() int { return l.Lanes / l.Seats }
