// Package domains lists the built-in experiments. Each domain is a package
// below this one, and uses nothing that a user's domain could not.
package domains

import (
	"slices"

	"github.com/pounce-gp/pounce/domains/ant"
	"github.com/pounce-gp/pounce/domains/boolean"
	"github.com/pounce-gp/pounce/domains/cartpole"
	"github.com/pounce-gp/pounce/domains/desert"
	"github.com/pounce-gp/pounce/domains/evasion"
	"github.com/pounce-gp/pounce/domains/pursuit"
	"github.com/pounce-gp/pounce/domains/regression"
	"github.com/pounce-gp/pounce/domains/rendezvous"
	"github.com/pounce-gp/pounce/domains/serengeti"
	"github.com/pounce-gp/pounce/engine"
)

// Experiments returns a fresh copy of every built-in experiment.
func Experiments() []*engine.Experiment {
	return slices.Concat(
		pursuit.Experiments(), rendezvous.Experiments(), serengeti.Experiments(),
		ant.Experiments(), cartpole.Experiments(), desert.Experiments(), evasion.Experiments(), boolean.Experiments(), regression.Experiments(),
	)
}
