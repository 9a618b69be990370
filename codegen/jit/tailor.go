package jit

import (
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/lane"
)

// dearSense is the number of operations from which a terminal is computed by
// the step. Compiling an operation costs as much as running it 200 times, which
// is more often than most programs are run.
const dearSense = 16

// manyCases is the number from which programs run often enough to compute what they need themselves.
const manyCases = 64

// A tailor fits a module to a grammar. The new senses are those of the old that
// a program can still read, and then the words of each dear terminal.
type tailor struct {
	module *lane.Module
	graph  *lane.Graph
	kept   []int // positions among the old state and senses
	dear   []int // primitives
}

func tailored(module *lane.Module, grammar *bytecode.Grammar, cases int) *lane.Module {
	t := tailor{module: module, graph: lane.NewGraph(module.Tables)}
	t.choose(grammar, cases < manyCases)
	fitted := *module
	fitted.Senses = len(t.kept) - module.State
	for _, i := range t.dear {
		fitted.Senses += len(module.Primitives[i].Results) - module.State
	}
	fitted.Primitives, fitted.Loops = slices.Clone(module.Primitives), slices.Clone(module.Loops)
	for i := range fitted.Primitives {
		fitted.Primitives[i].Func = t.primitive(i, module.State+fitted.Senses)
	}
	for i := range fitted.Loops {
		fitted.Loops[i] = redirect(t.graph, &module.Loops[i], &t)
	}
	fitted.Step = redirect(t.graph, &module.Step, &t)
	return &fitted
}

func (t *tailor) choose(grammar *bytecode.Grammar, hoists bool) {
	state := t.module.State
	read := make([]bool, state+t.module.Senses)
	for op, s := range grammar.Symbols() {
		if s.Kind != bytecode.FromSet || !grammar.Allows(bytecode.Op(op)) {
			continue
		}
		if hoists && len(s.Args) == 0 && s.Operand == bytecode.NoOperand && t.isDear(s.Index) {
			t.dear = append(t.dear, s.Index)
			continue
		}
		f := &t.module.Primitives[s.Index].Func
		used := operandsOf(f)
		for _, result := range f.Results {
			used[result] = true
		}
		for i := range read {
			read[i] = read[i] || used[f.Params-len(read)+i]
		}
	}
	for i := range read {
		if read[i] || i < state {
			t.kept = append(t.kept, i)
		}
	}
}

// isDear reports whether a terminal is long straight code that depends on the senses alone.
func (t *tailor) isDear(primitive int) bool {
	f, state := &t.module.Primitives[primitive].Func, t.module.State
	used, words, operations := operandsOf(f), len(f.Results)-state, 0
	for i, result := range f.Results {
		if i < words {
			used[result] = true
		} else if int(result) != i-words {
			return false
		}
	}
	for _, in := range f.Code {
		if in.Op == lane.Loop {
			return false
		} else if in.Op.Operands() > 0 {
			operations++
		}
	}
	return operations >= dearSense && !slices.Contains(used[:state], true)
}

// primitive returns a primitive that takes the given number of new inputs.
func (t *tailor) primitive(primitive, inputs int) (fitted lane.Func) {
	f, state := &t.module.Primitives[primitive].Func, t.module.State
	own := f.Params - state - t.module.Senses
	params := t.graph.Params(own + inputs)
	args := make([]lane.Value, f.Params)
	copy(args, params[:own])
	for i, position := range t.kept {
		args[own+position] = params[own+i]
	}
	results, next := t.graph.Inline(nil, f, args, nil), own+len(t.kept)
	for _, i := range t.dear {
		words := len(t.module.Primitives[i].Results) - state
		if i == primitive {
			copy(results, params[next:next+words])
		}
		next += words
	}
	t.graph.Extract(&fitted, results, params)
	return fitted
}

// Call implements [lane.Callee], and passes programs the new inputs.
func (t *tailor) Call(agent int, mask, args lane.Value) lane.Value {
	var passed []lane.Value
	old := t.graph.Elements(args)
	for _, position := range t.kept {
		passed = append(passed, old[position])
	}
	for _, i := range t.dear {
		passed = t.graph.Inline(passed, &t.module.Primitives[i].Func, old, nil)
		passed = passed[:len(passed)-t.module.State]
	}
	return t.graph.Emit(lane.Call, mask, t.graph.List(passed), lane.Value(agent))
}
