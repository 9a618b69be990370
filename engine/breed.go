package engine

import (
	"encoding/binary"
	"fmt"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/random"
)

// A nursery makes a brood for one worker.
type nursery struct {
	settings       *Settings
	grammar        *bytecode.Grammar
	breeder        *bytecode.Breeder
	variator       Variator // or nil
	mother, father bytecode.Program

	records record // of the brood so far, end to end
	touched byte   // keeps the compiler from dropping the loads of touch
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
	if e.NewVariator != nil {
		if grammar.Trees() > 1 {
			return n, fmt.Errorf("a variator needs programs of one tree, and these have %d", grammar.Trees())
		}
		n.variator = e.NewVariator(grammar, breeder)
	}
	return n, nil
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
	size := 0
	for place := range n.mother {
		records, nodes := n.breeder.Create(n.open(), place, size, n.settings.Creation, n.settings.InitDepth, r)
		n.close(records)
		size += nodes
	}
	return size
}

// touch reads from every parent of a brood at once, so that the cache misses overlap.
func (n *nursery) touch(parents *population, plans []plan) {
	const line = 64
	var places [2 * broodSize]place
	var touched byte
	for i, p := range plans {
		places[2*i], places[2*i+1] = parents.places[p.mother()], parents.places[p.father()]
		touched += byte(parents.sizes[p.mother()])
	}
	for _, at := range places[:2*len(plans)] {
		r := parents.at(at)
		touched += r[0] + r[min(line, len(r)-1)]
	}
	n.touched = touched
}

// breed appends the child of a plan, and returns its size.
func (n *nursery) breed(p plan, parents *population, r *random.Stream) int {
	s, operator := n.settings, p.operator()
	whole, size := parents.program(n.mother, p.mother()), int(parents.sizes[p.mother()])
	if operator.copies() {
		n.records = append(n.records, whole...)
		return size
	}
	if operator.mates() {
		parents.program(n.father, p.father())
	}
	if operator == Variation {
		return n.closeCustom(n.variator.Vary(n.open(), n.mother[0], n.father[0], r))
	}
	all, chosen := len(n.mother) == 1 || operator == Crossover && s.CrossAll, 0
	if !all {
		chosen = r.Below(len(n.mother))
	}
	for place, tree := range n.mother {
		records, nodes := n.open(), size
		if !all && place != chosen {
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
