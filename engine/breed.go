package engine

import (
	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

// A nursery makes individuals for one worker, and appends them to a brood.
type nursery struct {
	settings       *Settings
	grammar        *bytecode.Grammar
	breeder        *bytecode.Breeder
	mother, father bytecode.Program
}

func newNursery(grammar *bytecode.Grammar, s *Settings) (*nursery, error) {
	breeder, err := bytecode.NewBreeder(grammar, s.limits())
	if err != nil {
		return nil, err
	}
	breeder.Tries, breeder.FunctionBias = s.Tries, s.FunctionBias/100
	return &nursery{s, grammar, breeder, make(bytecode.Program, grammar.Trees()), make(bytecode.Program, grammar.Trees())}, nil
}

func (s *Settings) limits() bytecode.Limits {
	return bytecode.Limits{Depth: s.MaxDepth, TreeSize: s.MaxTree, ProgramSize: s.MaxTotal}
}

func (n *nursery) create(b *brood, r *random.Stream) {
	used := 0
	for place := range n.grammar.Trees() {
		genomes, nodes := n.breeder.Create(b.genomes, place, used, n.settings.Creation, n.settings.InitDepth, r)
		b.close(genomes, nodes)
		used += nodes
	}
}

func (n *nursery) copy(b *brood, program bytecode.Program) {
	for _, tree := range program {
		b.close(append(b.genomes, tree...), n.grammar.Size(tree))
	}
}

// breed makes the child for a slot: an elite, a copy, a mutant or a cross.
func (n *nursery) breed(b *brood, slot int, parents *population, selector *selector, r *random.Stream) {
	if slot < len(selector.elites) {
		n.copy(b, parents.program(n.mother, int(selector.elites[slot])))
		return
	}
	s, mother := n.settings, parents.program(n.mother, selector.pick(r))
	roll := r.Float64() * 100
	if roll < s.Reproduction {
		n.copy(b, mother)
		return
	}
	crossing := roll >= s.Reproduction+s.Mutation
	if crossing {
		parents.program(n.father, selector.pick(r))
	}
	chosen, total := r.Below(len(mother)), n.grammar.Size(mother...)
	for place, tree := range mother {
		genomes, nodes := b.genomes, n.grammar.Size(tree)
		others := total - nodes
		switch {
		case crossing && (s.CrossAll || place == chosen):
			genomes, nodes = n.breeder.Cross(genomes, tree, n.donor(place, r), others, r)
		case place == chosen:
			genomes, nodes = n.breeder.Mutate(genomes, tree, place, others, s.MutationDepth, r)
		default:
			genomes = append(genomes, tree...)
		}
		b.close(genomes, nodes)
		total = others + nodes
	}
}

// donor returns the father's matching tree or, with free breeding, the tree
// with the same role in any of his members.
func (n *nursery) donor(place int, r *random.Stream) bytecode.Tree {
	if !n.settings.FreeBreeding {
		return n.father[place]
	}
	return n.grammar.Member(n.father, r.Below(n.grammar.Members()))[place%n.grammar.Roles()]
}
