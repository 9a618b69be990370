package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/cmd/internal/report"
	"github.com/pounce-gp/pounce/engine"
)

// addExperiment adds the parts of a folder that 'pounce run' made.
func (r *reporter) addExperiment(a *app) error {
	run, err := a.loadRun(r.folder)
	if err != nil {
		return err
	}
	r.About = run.experiment.About
	r.addScores(run.experiment)
	if run.best == nil {
		return nil
	}
	if err := r.addListings(run.experiment, run.grammar, run.best); err != nil {
		return err
	}
	return r.addReplays(run.experiment, run.best)
}

// addScores gives the scores on unseen cases or, if there was no test, on the training set.
func (r *reporter) addScores(e *engine.Experiment) {
	m, prefix, label, cases := &e.Measures, "test_", "Test ", caseCount(e.TestingCases, e.Settings.Testing)
	if r.fields[prefix+m.FitnessName()] == nil {
		prefix, label, cases = "train_", "Training ", caseCount(e.TrainingCases, cmp.Or(e.Settings.Training, e.Settings.Sample))
	}
	if hits, ok := r.number(prefix + m.Hits); ok {
		r.figure(label+m.Hits, humanize.Commaf(hits)+" of "+humanize.Comma(int64(cases)))
	}
	if fitness, ok := r.number(prefix + m.FitnessName()); ok {
		r.figure(label+m.FitnessName(), fmt.Sprintf("%.6g", fitness))
	}
}

func (r *reporter) addListings(e *engine.Experiment, grammar *bytecode.Grammar, program bytecode.Program) error {
	simple, err := e.Simplify(program)
	if err != nil {
		return err
	}
	for place, tree := range program {
		code := page{grammar: grammar, tree: simple[place]}
		code.subtree(0, 0)
		size := counted(int64(grammar.Size(tree)), "node")
		if left := grammar.Size(simple[place]); left < grammar.Size(tree) {
			size += fmt.Sprintf(", %d when simplified", left)
		}
		root, _ := programNode(grammar, tree, 0)
		r.Listings = append(r.Listings, report.Listing{
			Heading: cmp.Or(treeHeading(e, grammar, place), "main"), Size: size, Tree: root, Code: strings.Join(code.lines, "\n"),
		})
	}
	return nil
}

func programNode(g *bytecode.Grammar, tree bytecode.Tree, at int) (node *report.Node, end int) {
	op, operand, at := g.Node(tree, at)
	symbol := &g.Symbols()[op]
	node = &report.Node{Label: symbol.Label(operand), Children: make([]*report.Node, len(symbol.Args))}
	for i := range node.Children {
		node.Children[i], at = programNode(g, tree, at)
	}
	return node, at
}

// addReplays plays the first cases of the test, whatever their outcome.
func (r *reporter) addReplays(e *engine.Experiment, program bytecode.Program) error {
	if !e.CanReplay() {
		return nil
	}
	cases := e.TestCases()
	if cases == nil {
		cases = e.DrawCases(report.MaxReplays, engine.TestingSeed)
	}
	for i := range min(cases.Len(), report.MaxReplays) {
		replay := report.Replay{Name: fmt.Sprint(i + 1), Outcome: "The episode goes on for longer than a report can hold."}
		score, done, err := e.Replay(program, cases, i, replay.Record)
		if err != nil {
			return fmt.Errorf("replaying case %d: %w", i+1, err)
		}
		if done {
			replay.Outcome = describe(&e.Measures, score, 1)
			replay.Name += fmt.Sprintf(": %s %.5g", e.Measures.FitnessName(), score.Fitness)
		}
		if score.Hits > 0 {
			replay.Name += " ✓"
		}
		r.Replays = append(r.Replays, replay)
	}
	return nil
}
