package cartpole

import (
	"math"
	"testing"

	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/domaintest"
)

// At rest and upright, a push of 10 N gives the cart 400/41 m/s² and the pole -600/41 rad/s².
func TestTheFirstPush(t *testing.T) {
	var w World
	w.Step(func(int, *Cart) float64 { return 1 })
	if c := w.Cart; math.Abs(c.V-tick*400/41) > 1e-6 || math.Abs(c.Spin+tick*600/41) > 1e-6 || c.X != 0 || c.Angle != 0 {
		t.Errorf("the cart is %+v", c)
	}
}

func TestKnownControllers(t *testing.T) {
	e := Experiments()[0]
	for text, balances := range map[string]bool{"(+ (+ (* 0.1 x) (* 0.3 v)) (+ (* 2 angle) spin))": true, "1": false, "x": false} {
		decide, err := engine.Controller[Cart, float64](e, text)
		domaintest.Must(t, err)
		w := World{Cart: Cart{X: 0.5, Angle: 0.05}}
		for !w.Step(decide) {
		}
		if (w.Steps == mostSteps) != balances {
			t.Errorf("%s lasts %d steps", text, w.Steps)
		}
	}
}

func TestEveryBackEndEvolvesTheSameBalancer(t *testing.T) {
	digests := map[string]bool{}
	for _, backend := range domaintest.Backends() {
		e := Experiments()[0]
		e.Settings.Backend, e.Settings.Population, e.Settings.Generations = backend, 300, 4
		result, err := engine.Run(t.Context(), e)
		domaintest.Must(t, err)
		if digests[result.Digest] = true; len(digests) > 1 || result.Test.Fitness < mostSteps/2 {
			t.Errorf("on the %s, %s lasts %g steps, and the digests are %v", backend, result.Text, result.Test.Fitness, digests)
		}
	}
}
