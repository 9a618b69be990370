// Package teams has agents that decide together, in turn, now and then, and in a loop.
package teams

import "github.com/pounce-gp/pounce/bytecode/random"

const agents = 9

type Player struct{ Seen, Count int32 }

type World struct {
	Players      [agents]Player
	Turn, Rounds int32
	Rule         int32 // the same in most cases
	Total        int
}

//pounce:step
func (w *World) Step(decide func(player int, p *Player) int) bool {
	var wishes [6]int
	for i := range wishes {
		wishes[i] = decide(i, &w.Players[i])
	}
	for i, wish := range wishes {
		w.Total = 3*w.Total + wish
		w.Players[i].Seen = int32(w.Total)%100 + w.Rule
	}
	w.Players[6].Seen = int32(w.Total) % 50
	w.Total += decide(6, &w.Players[6])
	if w.Total&3 == 0 {
		w.Total += decide(7, &w.Players[7])
	}
	for n := w.Rounds; n > 0 && w.Total&7 != 1; n-- {
		w.Total += decide(8, &w.Players[8])
	}
	w.Turn++
	return w.Turn > w.Rounds
}

//pounce:constant
func Some(r *random.Stream) int { return r.Below(41) - 20 }

//pounce:primitive
func Seen(p *Player) int { return int(p.Seen) }

//pounce:primitive
func Next(p *Player) int { p.Count++; return int(p.Count) }

//pounce:primitive
func Sub(a, b int) int { return a - b }

// Rarely faults, since lanes cannot divide a number that needs two words. Go does not panic.
//
//pounce:primitive
func Rarely(n int) int {
	if n&31 == 5 {
		return (n << 32) / 3
	}
	return n
}

//pounce:primitive
func Twice(a func() int) int { return 3*a() - a() }

//pounce:primitive
func IfLess(a, b int, then, otherwise func() int) int {
	if a < b {
		return then()
	}
	return otherwise()
}
