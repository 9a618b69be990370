package cli

import (
	"fmt"
	"strings"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/cmd/internal/runfolder"
	"github.com/pounce-gp/pounce/codegen/emit"
	"github.com/pounce-gp/pounce/engine"
)

// exportExperiment returns the best program of a folder that 'pounce run' made.
func (a *app) exportExperiment(folder *runfolder.Folder, language string) (string, error) {
	if language != "go" && language != "dot" {
		return "", usage(fmt.Errorf("a run of %s exports to go or dot; %s is for the formulas of 'pounce fit'", folder.Experiment, language))
	}
	run, err := a.loadRun(folder)
	switch {
	case err != nil:
		return "", err
	case run.best == nil:
		return "", fmt.Errorf("%s has no best program yet; if its run was killed, 'pounce resume' finishes it", folder.Dir)
	case language == "dot":
		return drawProgram(run.experiment, run.grammar, run.best), nil
	}
	source, err := run.experiment.Source()
	if err != nil {
		return "", err
	}
	code, err := emit.Package(source, run.grammar, run.experiment.Team, run.best, "evolved")
	return string(code), err
}

// drawProgram returns a Graphviz graph with a box for each tree.
func drawProgram(e *engine.Experiment, g *bytecode.Grammar, program bytecode.Program) string {
	var graph strings.Builder
	graph.WriteString("digraph program {\n\tordering=out;\n\tnode [shape=plaintext];\n")
	for place, tree := range program {
		fmt.Fprintf(&graph, "\tsubgraph cluster%d {\n\t\tlabel=%q;\n", place, dotText(treeHeading(e, g, place)))
		for at := 0; at < len(tree); {
			op, operand, next := g.Node(tree, at)
			symbol, child := &g.Symbols()[op], next
			fmt.Fprintf(&graph, "\t\tn%d_%d [label=%q];\n", place, at, dotText(symbol.Label(operand)))
			for range symbol.Args {
				fmt.Fprintf(&graph, "\t\tn%d_%d -> n%[1]d_%[3]d;\n", place, at, child)
				child = g.End(tree, child)
			}
			at = next
		}
		graph.WriteString("\t}\n")
	}
	return graph.String() + "}\n"
}

// dotText keeps Graphviz from reading a name as a character entity, such as &lt;.
func dotText(name string) string { return strings.ReplaceAll(inert(name), "&", "&amp;") }
