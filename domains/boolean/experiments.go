// Package boolean is Koza's multiplexer and even-parity problems.
//
// A case takes one bit, so a vector instruction applies a primitive to 256 of
// them. Every program is scored on every case.
package boolean

//go:generate go run github.com/pounce-gp/pounce/cmd/pounce-gen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
)

// mostInputs keeps the cases below [engine.MaxCases].
const mostInputs = 23

// Experiments returns two multiplexers and two parity problems. [engine.Find]
// finds the other sizes.
func Experiments() []*engine.Experiment {
	return []*engine.Experiment{multiplexer(3), multiplexer(4), parity(5, false), parity(5, true)}
}

type problem struct{ engine.Tables[Misses, Bits] }

// Member implements [engine.Family].
func (*problem) Member(name string) (*engine.Experiment, error) {
	family, size, _ := strings.Cut(name, "-")
	size, hasADFs := strings.CutSuffix(size, "-adf")
	inputs, _ := strconv.Atoi(size)
	switch family {
	case "parity":
		if inputs < 2 || inputs > mostInputs {
			return nil, fmt.Errorf("there is no %q; parity-N and parity-N-adf take an N from 2 to %d", name, mostInputs)
		}
		return parity(inputs, hasADFs), nil
	case "multiplexer":
		if i := slices.Index([]int{3, 6, 11, 20}, inputs); i >= 0 && !hasADFs {
			return multiplexer(i + 1), nil
		}
		return nil, fmt.Errorf("there is no %q; multiplexer-N takes an N of 3, 6, 11 or 20", name)
	}
	return nil, nil
}

func numbered(prefix string, count int) (names []string) {
	for i := range count {
		names = append(names, prefix+strconv.Itoa(i))
	}
	return names
}

func multiplexer(addresses int) *engine.Experiment {
	names := append(numbered("a", addresses), numbered("d", 1<<addresses)...)
	e := experiment(names, func(inputs []Bits) (output Bits) {
		for line, data := range inputs[addresses:] {
			for i, address := range inputs[:addresses] {
				data &= address ^ (Bits(line>>i&1) - 1)
			}
			output |= data
		}
		return output
	})
	e.Name = fmt.Sprint("multiplexer-", len(names))
	e.About = fmt.Sprintf("Pass on the one of %d data bits that %d address bits choose", 1<<addresses, addresses)
	e.Trees = []bytecode.TreeSpec{{Primitives: append(names, "and", "or", "not", "if")}}
	return e
}

// parity has, as in Koza's second book, two ADFs that see only their arguments.
func parity(bits int, hasADFs bool) *engine.Experiment {
	names, gates := numbered("d", bits), []string{"and", "or", "nand", "nor"}
	e := experiment(names, func(inputs []Bits) Bits {
		even := ^Bits(0)
		for _, input := range inputs {
			even ^= input
		}
		return even
	})
	e.Name, e.About = fmt.Sprint("parity-", bits), fmt.Sprintf("Say whether an even number of %d bits is set; also any other parity-N", bits)
	if hasADFs {
		e.Name, e.About = e.Name+"-adf", fmt.Sprintf("Even parity of %d bits with two ADFs; also any other parity-N-adf", bits)
		for i, name := range []string{"adf0", "adf1"} {
			e.Trees = append(e.Trees, bytecode.TreeSpec{Name: name, Result: "Bits", Args: slices.Repeat([]string{"Bits"}, 2+i), Primitives: gates})
			gates = slices.Concat(gates, []string{name})
		}
	}
	e.Trees = append(e.Trees, bytecode.TreeSpec{Primitives: slices.Concat(names, gates)})
	return e
}

// experiment has Koza's settings.
func experiment(names []string, function func(inputs []Bits) Bits) *engine.Experiment {
	truth, s := NewTruth(len(names), function), engine.Defaults()
	s.Population, s.Generations, s.Tournament = 4000, 20, 7
	s.Mutation, s.Reproduction, s.FunctionBias, s.CrossAll, s.Tries = 0, 10, 90, false, 1
	s.Creation, s.InitDepth, s.MaxDepth = bytecode.Ramped, 6, 17
	s.Training, s.Sample, s.Testing = truth.Len(), 0, 0
	return &engine.Experiment{
		Problem:       &problem{engine.Tables[Misses, Bits]{Names: names, Data: truth}},
		Measures:      engine.Measures{Fitness: "error", Hits: "hits", Minimise: true},
		TrainingCases: truth, Settings: s,
	}
}
