package desert

import "github.com/pounce-gp/pounce/bytecode/random"

//pounce:primitive x
func column(a *Ant) int32 { return a.X }

//pounce:primitive y
func row(a *Ant) int32 { return a.Y }

//pounce:primitive carrying
func carrying(a *Ant) int32 { return a.Carrying }

//pounce:primitive under
func under(a *Ant) int32 { return a.Under }

//pounce:constant
func number(r *random.Stream) int32 { return int32(r.Below(colours + 1)) }

//pounce:primitive if=
func ifEqual(a, b int32, then, otherwise func() Action) Action {
	if a == b {
		return then()
	}
	return otherwise()
}

//pounce:primitive if<
func ifLess(a, b int32, then, otherwise func() Action) Action {
	if a < b {
		return then()
	}
	return otherwise()
}
