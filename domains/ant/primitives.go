package ant

// An Action is done for its effect, and has no value.
type Action struct{}

// Move takes a step forward and, if there is still time, eats what is there.
//
//pounce:primitive
func Move(a *Ant) Action {
	x, y := a.ahead()
	if food := &a.food[y*side+x]; *food && a.steps < maxSteps {
		*food = false
		a.eaten++
	}
	a.x, a.y = x, y
	a.steps++
	return Action{}
}

// Left turns left, which takes a step.
//
//pounce:primitive
func Left(a *Ant) Action {
	a.turnLeft()
	a.steps++
	return Action{}
}

// Right turns right, which takes a step.
//
//pounce:primitive
func Right(a *Ant) Action {
	a.turnRight()
	a.steps++
	return Action{}
}

// IfFoodAhead tests the cell that the ant faces.
//
//pounce:primitive
func IfFoodAhead(a *Ant, then, otherwise func() Action) Action {
	if x, y := a.ahead(); a.food[y*side+x] {
		return then()
	}
	return otherwise()
}

// Prog2 does two things in turn.
//
//pounce:primitive
func Prog2(_ Action, last func() Action) Action { return last() }

// Prog3 does three things in turn.
//
//pounce:primitive
func Prog3(_, _ Action, last func() Action) Action { return last() }
