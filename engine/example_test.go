package engine_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/pounce-gp/pounce/domains/rendezvous"
	"github.com/pounce-gp/pounce/engine"
)

func ExampleRun() {
	experiment := rendezvous.Experiments()[0]
	experiment.Settings.Generations = 3
	result, err := engine.Run(context.Background(), experiment, engine.Observe(func(p engine.Progress) {
		fmt.Println("generation", p.Generations, "makes", p.Individuals, "individuals")
	}))
	if err != nil {
		log.Fatal(err)
	}
	// result.Text is the best program, and result.Test its score on unseen cases.
	fmt.Println("stopped by", result.Stop)
	// Output:
	// generation 1 makes 1000 individuals
	// generation 2 makes 2000 individuals
	// generation 3 makes 3000 individuals
	// stopped by generations
}

func ExampleEvaluate() {
	experiment := rendezvous.Experiments()[0]
	programs, err := experiment.ReadPrograms(strings.NewReader("North\n(If (LT (SendA GetX) RecvA) East West)"))
	if err != nil {
		log.Fatal(err)
	}
	cases, err := experiment.ReadCases(strings.NewReader("-10 0 10 0\n-3 5 3 5"))
	if err != nil {
		log.Fatal(err)
	}
	evaluation, err := engine.Evaluate(context.Background(), experiment, programs, cases, false)
	if err != nil {
		log.Fatal(err)
	}
	for _, score := range evaluation.Scores {
		fmt.Println(score.Hits, "meetings")
	}
	// Output:
	// 0 meetings
	// 2 meetings
}
