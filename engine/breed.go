package engine

import (
	"encoding/binary"
	"fmt"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
	"github.com/pounce-gp/pounce/engine/internal/arena"
	"github.com/pounce-gp/pounce/engine/internal/huge"
)

// A nursery makes a brood for one worker.
type nursery struct {
	settings       *Settings
	grammar        *bytecode.Grammar
	breeder        *bytecode.Breeder
	variator       Variator // or nil
	mother, father bytecode.Program

	fixed     cast
	fixedSize int
	cast      *cast  // of the child that is being bred
	standIn   record // for its mother, in co-evolution

	records record // of the brood so far, end to end
	couples [broodSize]couple
	typical int // bytes of a parent to fetch
}

func newNursery(grammar *bytecode.Grammar, e *Experiment) (nursery, error) {
	s := &e.Settings
	breeder, err := bytecode.NewBreeder(grammar, s.limits())
	if err != nil {
		return nursery{}, err
	}
	breeder.Tries, breeder.FunctionBias, breeder.TargetSize = s.Tries, s.FunctionBias/100, s.InitSize
	// Spare room keeps another worker's views off these cache lines.
	views := make(bytecode.Program, 2*grammar.Trees(), 2*grammar.Trees()+broodSize)
	n := nursery{settings: s, grammar: grammar, breeder: breeder, mother: views[:grammar.Trees()], father: views[grammar.Trees():]}
	if n.fixed, err = e.fixedCast(grammar); err != nil {
		return n, err
	}
	n.cast, n.fixedSize = new(n.fixed), grammar.Size(n.fixed.given...)
	if e.NewVariator != nil {
		if grammar.Trees() > 1 {
			return n, fmt.Errorf("a variator needs programs of one tree, and these have %d", grammar.Trees())
		}
		n.variator = e.NewVariator(grammar, breeder)
	}
	return n, n.tryMatching()
}

func (s *Settings) limits() bytecode.Limits {
	return bytecode.Limits{Depth: s.MaxDepth, TreeSize: s.MaxTree, ProgramSize: s.MaxTotal}
}

// open returns the records with room for the length of a new tree, which is to be appended and given to close.
func (n *nursery) open() bytecode.Tree { return bytecode.Tree(append(n.records, 0, 0, 0, 0)) }

func (n *nursery) close(records bytecode.Tree) {
	binary.LittleEndian.PutUint32(records[len(n.records):], uint32(len(records)-len(n.records)-lengthBytes))
	n.records = record(records)
}

// closeCustom closes a program of one tree, and returns its size.
func (n *nursery) closeCustom(records bytecode.Tree) int {
	size := n.grammar.Size(records[len(n.records)+lengthBytes:])
	n.close(records)
	return size
}

// create appends a random program, and returns its size.
func (n *nursery) create(r *random.Stream) int {
	if n.variator != nil {
		return n.closeCustom(n.variator.Create(n.open(), r))
	}
	if n.settings.MatchSize > 0 {
		size, _ := n.createMatching(r)
		return size
	}
	return n.createTrees(r)
}

func (n *nursery) createTrees(r *random.Stream) int {
	size := n.fixedSize
	for place, given := range n.fixed.given {
		if given != nil {
			n.close(append(n.open(), given...))
			continue
		}
		records, nodes := n.breeder.Create(n.open(), place, size, n.settings.Creation, n.settings.InitDepth, r)
		n.close(records)
		size += nodes
	}
	return size
}

// A couple is a child's parents, as records with whatever follows them.
type couple struct {
	mother, father record
	size           int // the mother's
}

// ahead is how many children before their turn the parents' genomes are fetched.
const ahead = 4

// locate finds the parents of a whole brood at once, so that the cache misses overlap.
func (n *nursery) locate(parents *population, plans []plan) {
	var mothers, fathers [broodSize]arena.Place
	for i, p := range plans {
		mothers[i], fathers[i], n.couples[i].size = parents.places[p.mother()], parents.places[p.father()], int(parents.sizes[p.mother()])
	}
	for i := range plans {
		n.couples[i].mother, n.couples[i].father = parents.at(mothers[i]), parents.at(fathers[i])
	}
	for i := range min(ahead, len(plans)) {
		n.prefetch(i)
	}
}

// prefetch guesses that parents are a little longer than the last brood's children were on average.
func (n *nursery) prefetch(child int) {
	c := &n.couples[child%broodSize]
	huge.Prefetch(c.mother[:min(n.typical, len(c.mother))], c.father[:min(n.typical, len(c.father))])
}

// empty readies the nursery for a brood.
func (n *nursery) empty() {
	const longest = 1024 // after which the CPU sees the pattern
	n.typical, n.records = min(len(n.records)*3/(2*broodSize), longest), n.records[:0]
}

// breed appends one of the children whose parents have been located, and returns its size.
func (n *nursery) breed(child int, operator Operator, r *random.Stream) int {
	n.prefetch(child + ahead)
	s, c := n.settings, &n.couples[child]
	whole, size := c.mother.trees(n.mother), c.size
	if operator.copies() {
		n.records = append(n.records, whole...)
		return size
	}
	if operator.mates() {
		c.father.trees(n.father)
	}
	if operator == Variation {
		return n.closeCustom(n.variator.Vary(n.open(), n.mother[0], n.father[0], r))
	}
	all, chosen := len(n.mother) == 1 || operator == UniformCrossover || operator == Crossover && s.CrossAll, 0
	if !all {
		chosen = n.cast.bred[r.Below(len(n.cast.bred))]
	}
	for place, tree := range n.mother {
		records, nodes := n.open(), size
		if !all && place != chosen || n.cast.given[place] != nil {
			n.close(append(records, tree...))
			continue
		}
		if len(n.mother) > 1 {
			nodes = n.grammar.Size(tree)
		}
		others := size - nodes
		switch operator {
		case Crossover:
			records, nodes = n.breeder.Cross(records, tree, n.donor(place, r), others, r)
		case UniformCrossover:
			records, nodes = n.breeder.Blend(records, tree, n.father[place], others, r)
		case SubtreeMutation:
			records, nodes = n.breeder.Mutate(records, tree, place, others, s.MutationDepth, r)
		default:
			records, nodes = n.breeder.Tweak(records, tree, place, others, operators[operator].tweak, r)
		}
		n.close(records)
		size = others + nodes
	}
	return size
}

// donor returns the father's matching tree or, with free breeding, the tree
// with the same role in any of his members.
func (n *nursery) donor(place int, r *random.Stream) bytecode.Tree {
	if !n.settings.FreeBreeding {
		return n.father[place]
	}
	return n.grammar.Member(n.father, r.Below(n.grammar.Members()))[place%n.grammar.Roles()]
}
