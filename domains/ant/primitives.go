package ant

// An Action is done for its effect, and has no value.
type Action struct{}

// Move takes a step forward and, if there is still time, eats what is there.
//
//pounce:primitive
func Move(a *Ant) Action {
	a.at = a.at.next(a.heading)
	if a.food[a.at] && a.steps < maxSteps {
		a.food[a.at] = false
		a.eaten++
	}
	a.steps++
	return Action{}
}

// Left turns left, which takes a step.
//
//pounce:primitive
func Left(a *Ant) Action {
	a.heading--
	a.steps++
	return Action{}
}

// Right turns right, which takes a step.
//
//pounce:primitive
func Right(a *Ant) Action {
	a.heading++
	a.steps++
	return Action{}
}

// IfFoodAhead tests the cell that the ant faces.
//
//pounce:primitive
func IfFoodAhead(a *Ant, then, otherwise func() Action) Action {
	if a.food[a.at.next(a.heading)] {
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
