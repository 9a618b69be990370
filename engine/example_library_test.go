package engine_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/pounce-gp/pounce/domains/cartpole"
	"github.com/pounce-gp/pounce/engine"
	"github.com/pounce-gp/pounce/engine/checkpoint"
)

// A cancelled run is no error: it gives the best program so far.
func ExampleRun_cancel() {
	ctx, cancel := context.WithCancel(context.Background()) // or signal.NotifyContext
	defer cancel()
	experiment := cartpole.Experiments()[0]
	experiment.Settings.Population = 100
	result, err := engine.Run(ctx, experiment, engine.Observe(func(p engine.Progress) {
		if p.Generations == 2 {
			cancel()
		}
	}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Stop, "after", result.Generations, "generations; has a program:", result.Text != "")
	// Output: interrupted after 2 generations; has a program: true
}

// A run that is saved and resumed ends as one that was never stopped.
func ExampleRun_resume() {
	run := func(generations int, options ...engine.Option) *engine.Result {
		experiment := cartpole.Experiments()[0]
		experiment.Settings.Population, experiment.Settings.Generations = 100, generations
		result, err := engine.Run(context.Background(), experiment, options...)
		if err != nil {
			log.Fatal(err)
		}
		return result
	}
	var saved bytes.Buffer // or a file
	run(2, engine.Checkpoints(func(state *engine.State) error {
		if !state.Final {
			return nil
		}
		return checkpoint.Write(&saved, state)
	}))
	resumed := run(4, checkpoint.Resume(&saved))
	fmt.Println(resumed.Generations, "generations; the same as one run:", resumed.Digest == run(4).Digest)
	// Output: 4 generations; the same as one run: true
}

func ExampleController() {
	// The text of a program is a Result's Text, or the best.txt of a run's folder.
	const winner = "(+ (+ (* 0.1 x) (* 0.3 v)) (+ (* 2 angle) spin))"
	decide, err := engine.Controller[cartpole.Cart, float64](cartpole.Experiments()[0], winner)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("one decision:", decide(0, &cartpole.Cart{Angle: 0.125}))

	world := cartpole.World{Cart: cartpole.Cart{Angle: 0.1}}
	for !world.Step(decide) {
	}
	fmt.Println("upright for", world.Steps, "steps")
	// Output:
	// one decision: 0.25
	// upright for 500 steps
}
