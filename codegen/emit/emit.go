// Package emit writes programs as straight Go, for plugins and for export.
//
// The code makes the VM's decisions with the VM's side effects, bit for bit. A
// lazy primitive's own statements stand in place of its call, so a conditional
// is an if statement; only one that passes a lazy argument on gets closures.
// Equal subtrees of some size, in any of the programs, share one function.
//
// [Package] is for users. The rest serves plugins and Pounce's exports, and may change in any release.
package emit

import (
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/codegen/excerpt"
)

// chunkNodes is the weight at which a subtree becomes a function. Go stops
// inlining within a large function, and small ones are more often shared. On the
// ant, 12 builds a third sooner and runs 8% slower; 64 gains next to nothing.
const chunkNodes = 32

const agentVar = "agent"

type emitter struct {
	source  *excerpt.Domain
	grammar *bytecode.Grammar
	bodies  [][]excerpt.Piece // of each primitive
	// byPointer says that the domain's variables are the host's.
	byPointer bool

	functions    map[functionKey]string
	libraries    map[string]int // numbers each list of ADFs that has been seen
	declarations []jen.Code
	locals       int
}

// A functionKey is everything that a subtree's code depends on.
type functionKey struct {
	text          string
	role, library int
}

// A node is a parsed subtree.
type node struct {
	*bytecode.Symbol
	operand uint64
	args    []*node
	text    bytecode.Tree
	in      *tree

	weight int
	// apart nodes are functions of their own. flows says that one needs statements otherwise.
	apart, flows, callsADF bool
}

// A tree is what the nodes of one tree have in common.
type tree struct {
	role, library int
	adfs          []*node
}

func newEmitter(source *excerpt.Domain, grammar *bytecode.Grammar, byPointer bool) *emitter {
	e := &emitter{source: source, grammar: grammar, byPointer: byPointer, functions: map[functionKey]string{}, libraries: map[string]int{}}
	for _, p := range source.Primitives {
		e.bodies = append(e.bodies, p.Body.Pieces())
	}
	return e
}

// member returns the name of the function that runs a team member.
func (e *emitter) member(trees bytecode.Program) string {
	var roots []*node
	library := ""
	for role, text := range trees {
		if e.libraries[library] == 0 {
			e.libraries[library] = len(e.libraries) + 1
		}
		roots = append(roots, e.parse(text, &tree{role, e.libraries[library], roots}))
		library += string(text)
	}
	return e.function(roots[len(roots)-1])
}

// parse reads the subtree that a text begins with.
func (e *emitter) parse(text bytecode.Tree, in *tree) *node {
	op, operand, end := e.grammar.Node(text, 0)
	n := &node{Symbol: &e.grammar.Symbols()[op], operand: operand, in: in, weight: 1}
	n.callsADF, n.flows = n.Kind == bytecode.Call, e.isInlined(n)
	for i := range n.Args {
		arg := e.parse(text[end:], in)
		n.args, end, n.callsADF = append(n.args, arg), end+len(arg.text), n.callsADF || arg.callsADF
		if len(arg.args) > 0 && (arg.weight >= chunkNodes || e.isLazy(n, i) && !e.standsOnce(n, i)) {
			arg.apart, arg.flows, arg.weight = true, false, 1
		}
		n.weight, n.flows = n.weight+arg.weight, n.flows || arg.flows && !e.isLazy(n, i)
	}
	n.text = text[:end]
	return n
}

// isColumn tells a table's columns, which follow its primitives as a terminal each or as one choice.
func (e *emitter) isColumn(s *bytecode.Symbol) bool {
	return s.Kind == bytecode.FromSet && s.Index >= len(e.source.Primitives)
}

func (e *emitter) isInlined(n *node) bool {
	return n.Kind == bytecode.FromSet && len(n.Args) > 0 && len(e.bodies[n.Index]) > 0
}

func (e *emitter) isLazy(n *node, arg int) bool {
	return n.Kind == bytecode.FromSet && e.source.Primitives[n.Index].Lazy != nil && e.source.Primitives[n.Index].Lazy[arg]
}

// position returns the lazy argument that a piece runs, or -1.
func position(piece excerpt.Piece) int {
	if piece.Verb != excerpt.Jump && piece.Verb != excerpt.Do && piece.Verb != excerpt.Call {
		return -1
	}
	i, _ := strconv.Atoi(piece.Args[0])
	return i
}

// standsOnce reports whether a lazy argument's code would be written at most
// once. Twice at each level would make the code exponential in the depth.
func (e *emitter) standsOnce(n *node, arg int) bool {
	places := 0
	for _, piece := range e.bodies[n.Index] {
		if position(piece) == arg {
			places++
		}
	}
	return places <= 1
}

// params returns the types of the arguments of the ADF that a node is in.
func (e *emitter) params(n *node) []bytecode.Type {
	for _, s := range e.grammar.Symbols() {
		if s.Kind == bytecode.Call && s.Index == n.in.role {
			return s.Args
		}
	}
	return nil
}

func numbered(stem string, n int) string { return stem + strconv.Itoa(n) }

// function returns the name of the function for a subtree, which takes the agent and the ADF's arguments.
func (e *emitter) function(n *node) string {
	key := functionKey{text: string(n.text), role: n.in.role}
	if n.callsADF {
		key.library = n.in.library
	}
	if name, written := e.functions[key]; written {
		return name
	}
	name := numbered("branch", len(e.functions))
	e.functions[key] = name
	params := []jen.Code{e.agentParam()}
	for i, t := range e.params(n) {
		params = append(params, jen.Id(numbered("arg", i)).Add(e.goType(t)))
	}
	callerLocals, place := e.locals, len(e.declarations)
	e.locals, e.declarations = 0, append(e.declarations, nil)
	body := e.statements(n, destination{})
	e.locals, e.declarations[place] = callerLocals, jen.Line().Func().Id(name).Params(params...).Add(e.goType(n.Result)).Block(body...)
	return name
}

func (e *emitter) callOf(n *node) *jen.Statement {
	args := []jen.Code{jen.Id(agentVar)}
	for i := range e.params(n) {
		args = append(args, jen.Id(numbered("arg", i)))
	}
	return jen.Id(e.function(n)).Call(args...)
}

func (e *emitter) agentParam() jen.Code { return jen.Id(agentVar).Op("*").Add(e.code(e.source.Agent)) }

func (e *emitter) goType(t bytecode.Type) *jen.Statement { return e.code(e.source.Types[t]) }

// code returns a text that runs no lazy argument.
func (e *emitter) code(text excerpt.Text) *jen.Statement {
	code := jen.Null()
	for _, piece := range text.Pieces() {
		code.Add(e.piece(piece))
	}
	return code
}

func (e *emitter) piece(piece excerpt.Piece) jen.Code {
	switch {
	case piece.Verb == excerpt.From:
		return jen.Qual(piece.Args[0], piece.Args[1])
	case piece.Verb == excerpt.Shared && e.byPointer:
		return jen.Parens(jen.Op("*").Id(piece.Args[0]))
	}
	return jen.Id(piece.Args[0])
}

// constant returns the value of a random constant's node.
func (e *emitter) constant(n *node) jen.Code {
	label := n.Label(n.operand)
	value := jen.Id(label)
	// Go has no literal for these.
	if n.Operand == bytecode.Float32 && (label == "-0" || strings.ContainsAny(label, "IN")) {
		value = jen.Qual("math", "Float32frombits").Call(jen.Lit(uint32(n.operand)))
	} else if label == "-0" || strings.ContainsAny(label, "IN") {
		value = jen.Qual("math", "Float64frombits").Call(jen.Lit(n.operand))
	}
	return e.goType(n.Result).Call(value)
}

// dispatch returns the statements that run the function that a choice selects.
func (e *emitter) dispatch(choice jen.Code, functions []string) []jen.Code {
	var distinct []string
	choices := map[string][]jen.Code{}
	for i, name := range functions {
		if choices[name] == nil {
			distinct = append(distinct, name)
		}
		choices[name] = append(choices[name], jen.Lit(i))
	}
	var cases []jen.Code
	for _, name := range distinct {
		cases = append(cases, jen.Case(choices[name]...).Block(jen.Return(jen.Id(name).Call(jen.Id(agentVar)))))
	}
	return []jen.Code{jen.Switch(choice).Block(cases...), jen.Panic(jen.Lit("the team has no such agent"))}
}
