package regression

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine"
)

// FriedmanRows returns Friedman's first problem without noise: the names and
// columns of ten uniform inputs, of which five matter, and the target.
func FriedmanRows(rows int) (names []string, inputs [][]float32, target []float64) {
	inputs, target = make([][]float32, 10), make([]float64, rows)
	for i := range inputs {
		names, inputs[i] = append(names, fmt.Sprint("X", i+1)), make([]float32, rows)
	}
	r := random.New(1)
	for row := range target {
		for _, column := range inputs {
			column[row] = float32(r.Float64())
		}
		x := func(i int) float32 { return inputs[i-1][row] }
		target[row] = float64(Mul(10, Sin(Mul(math.Pi, Mul(x(1), x(2))))) + Mul(20, Square(x(3)-0.5)) + Mul(10, x(4)) + Mul(5, x(5)))
	}
	return names, inputs, target
}

// The function sets on which engines are compared.
var (
	Arithmetic    = []string{"add", "sub", "mul", "div"}
	NineFunctions = []string{"add", "sub", "mul", "div", "sin", "cos", "exp", "log", "sqrt"}
)

// Experiments returns Friedman's problem on 1,000 rows. [engine.Find] finds the other sizes.
func Experiments() []*engine.Experiment {
	return []*engine.Experiment{friedman(1000, false), friedman(1000, true)}
}

type friedmanProblem struct{ *Problem }

// Member implements [engine.Family].
func (friedmanProblem) Member(name string) (*engine.Experiment, error) {
	size, isMember := strings.CutPrefix(name, "friedman-")
	if !isMember {
		return nil, nil
	}
	size, hasNine := strings.CutSuffix(size, "-nine")
	rows, _ := strconv.Atoi(size)
	if rows < 2 || rows > engine.MaxCases {
		return nil, fmt.Errorf("there is no %q; friedman-N and friedman-N-nine take from 2 to %d rows", name, engine.MaxCases)
	}
	return friedman(rows, hasNine), nil
}

// friedman has the settings of Operon's plain GP, with no tuning of constants.
func friedman(rows int, hasNine bool) *engine.Experiment {
	names, inputs, target := FriedmanRows(rows)
	name, functions := fmt.Sprint("friedman-", rows), Arithmetic
	if hasNine {
		name, functions = name+"-nine", NineFunctions
	}
	e := experiment(names, dataOf(inputs, target), functions)
	e.Name, e.Problem = name, friedmanProblem{e.Problem.(*Problem)}
	e.About = fmt.Sprintf("Friedman's regression with %d functions; also on any other number of rows", len(functions))
	s := &e.Settings
	s.Population, s.Generations, s.Tournament, s.MaxTree, s.MaxDepth = 1000, 50, 5, 50, 10
	s.SteadyState = true
	s.Creation, s.InitSize, s.FunctionBias, s.Reproduction = bytecode.PTC2, s.MaxTree, 90, 0
	s.Mutation, s.PointMutation, s.ConstantMutation, s.InsertMutation, s.ShrinkMutation = 5, 5, 5, 5, 5
	return e
}
