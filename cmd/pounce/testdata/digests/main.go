// Command digests prints the outcome of a short run of every experiment.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/pounce-gp/pounce/domains"
	"github.com/pounce-gp/pounce/engine"
)

func main() {
	for _, e := range domains.Experiments() {
		s := &e.Settings
		s.Population, s.Generations, s.Testing = 100, 4, min(s.Testing, 100)
		r, err := engine.Run(context.Background(), e)
		if err != nil {
			log.Fatalf("%s: %v", e.Name, err)
		}
		fmt.Println(e.Name, r.Digest, r.Average, r.Train, r.Test)
	}
}
