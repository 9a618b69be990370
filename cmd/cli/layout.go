package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/engine"
)

const lineWidth = 80

// layOut returns the lines of a program: each tree under a heading, indented to fit the page.
func layOut(e *engine.Experiment, g *bytecode.Grammar, program bytecode.Program) []string {
	var lines []string
	for place, tree := range program {
		if heading := treeHeading(e, g, place); heading != "" {
			lines = append(lines, "  "+heading+":")
		}
		page := page{grammar: g, tree: tree}
		page.subtree(0, 4)
		lines = append(lines, page.lines...)
	}
	return lines
}

// treeHeading says which tree of a member this is, and which agents run it.
func treeHeading(e *engine.Experiment, g *bytecode.Grammar, place int) string {
	var parts, agents []string
	for agent, member := range e.Team {
		if member == place/g.Roles() {
			agents = append(agents, strconv.Itoa(agent))
		}
	}
	switch {
	case len(agents) > 1:
		parts = append(parts, "agents "+strings.Join(agents, ", "))
	case len(e.Team) > 1:
		parts = append(parts, "agent "+agents[0])
	}
	if role := place % g.Roles(); role < g.Roles()-1 {
		parts = append(parts, e.Trees[role].Name)
	} else if role > 0 {
		parts = append(parts, "main")
	}
	slices.Reverse(parts)
	if _, fixed := e.Fixed[place/g.Roles()]; fixed {
		parts[len(parts)-1] += " (fixed)"
	}
	return strings.Join(parts, " of ")
}

// A page is one tree being laid out.
type page struct {
	grammar *bytecode.Grammar
	tree    bytecode.Tree
	lines   []string
}

func (p *page) flat(at int) string {
	return p.grammar.Format(bytecode.Program{p.tree[at:p.grammar.End(p.tree, at)]})
}

// subtree puts a call on one line if it fits, and otherwise each argument on
// its own, but for terminals that come first.
func (p *page) subtree(at, indent int) {
	op, _, next := p.grammar.Node(p.tree, at)
	symbol := &p.grammar.Symbols()[op]
	if flat := p.flat(at); indent+len(flat) <= lineWidth || len(symbol.Args) == 0 {
		p.lines = append(p.lines, fmt.Sprintf("%*s%s", indent, "", flat))
		return
	}
	head := len(p.lines)
	p.lines = append(p.lines, fmt.Sprintf("%*s(%s", indent, "", symbol.Name))
	for range symbol.Args {
		if op, _, _ := p.grammar.Node(p.tree, next); len(p.lines) == head+1 && len(p.grammar.Symbols()[op].Args) == 0 {
			p.lines[head] += " " + p.flat(next)
		} else {
			p.subtree(next, indent+2)
		}
		next = p.grammar.End(p.tree, next)
	}
	p.lines[len(p.lines)-1] += ")"
}
