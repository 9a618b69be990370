// Command digests prints the outcome of a short run of every experiment, and of fits.
package main

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/pounce-gp/pounce/domains"
	"github.com/pounce-gp/pounce/domains/regression/fit"
	"github.com/pounce-gp/pounce/domains/regression/formula"
	"github.com/pounce-gp/pounce/engine"
)

func main() {
	for _, e := range domains.Experiments() {
		s := &e.Settings
		s.Population, s.Generations, s.Testing = 64, 3, min(s.Testing, 100)
		r, err := engine.Run(context.Background(), e)
		if err != nil {
			log.Fatalf("%s: %v", e.Name, err)
		}
		fmt.Println(e.Name, r.Digest, r.Average, r.Train, r.Test)
	}
	for _, tune := range []bool{false, true} {
		options := fit.Defaults()
		options.Tune, options.Functions = tune, formula.Funcs()
		r, err := fit.Run(context.Background(), data(), options, func(s *engine.Settings) { s.Population, s.Generations = 100, 4 })
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("fit", tune, r.Run.Digest, r.Chosen.Formula, r.Chosen.Accuracy)
	}
}

// data has no product, so that every build makes the same rows.
func data() fit.Data {
	d := fit.Data{Names: []string{"a", "b"}, Inputs: make([][]float64, 2)}
	for row := range 100 {
		a, b := float64(row)/17, float64(row%13+1)/7
		d.Inputs[0], d.Inputs[1], d.Target = append(d.Inputs[0], a), append(d.Inputs[1], b), append(d.Target, math.Sqrt(a+b)+a/b)
	}
	return d
}
