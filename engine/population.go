package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"

	"github.com/pounce-gp/pounce/bytecode"
)

// broodSize is how many individuals a worker breeds and scores at a time. It is
// fixed, so that sums over a population have one order at any worker count.
const broodSize = 32

// A population is one generation, in slots. Nothing in it holds a pointer for
// each individual, and its memory is used again two generations later.
type population struct {
	trees  int // in a program
	ranks  []rank
	broods []brood
}

// A brood is the genomes of some consecutive slots, and a summary of them.
type brood struct {
	genomes []byte
	starts  []uint32 // of each tree of each individual, and then the end
	tally
}

// A tally sums up some individuals.
type tally struct {
	individuals, nodes int64
	finite             int64 // how many have a finite fitness
	fitness            float64
	best               int // the first slot with the best rank
	bestRank           rank
	bestScore          Score
}

func (t *tally) add(other *tally) {
	if other.individuals > 0 && (t.individuals == 0 || other.bestRank.beats(t.bestRank)) {
		t.best, t.bestRank, t.bestScore = other.best, other.bestRank, other.bestScore
	}
	t.individuals += other.individuals
	t.nodes += other.nodes
	t.finite += other.finite
	t.fitness += other.fitness
}

func newPopulation(size, trees int) *population {
	return &population{trees, make([]rank, size), make([]brood, (size+broodSize-1)/broodSize)}
}

// slots returns the range of slots in a brood.
func (p *population) slots(brood int) (from, to int) {
	return brood * broodSize, min((brood+1)*broodSize, len(p.ranks))
}

// program fills view with the trees in a slot, and returns it.
func (p *population) program(view bytecode.Program, slot int) bytecode.Program {
	b := &p.broods[slot/broodSize]
	starts := b.starts[slot%broodSize*p.trees:]
	for i := range view {
		view[i] = b.genomes[starts[i]:starts[i+1]]
	}
	return view
}

func (p *population) tally() tally {
	var all tally
	for i := range p.broods {
		all.add(&p.broods[i].tally)
	}
	return all
}

// digest hashes the programs and their ranks.
func (p *population) digest() string {
	hash := sha256.New()
	var ranks []byte
	for i := range p.broods {
		from, to := p.slots(i)
		ranks = ranks[:0]
		for _, r := range p.ranks[from:to] {
			ranks = binary.LittleEndian.AppendUint64(ranks, math.Float64bits(r.first))
			ranks = binary.LittleEndian.AppendUint64(ranks, math.Float64bits(r.second))
		}
		hash.Write(p.broods[i].genomes)
		hash.Write(ranks)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func (b *brood) reset() {
	b.genomes, b.starts, b.tally = b.genomes[:0], append(b.starts[:0], 0), tally{}
}

// close ends a tree that has been appended to the genomes.
func (b *brood) close(genomes []byte, nodes int) {
	b.genomes, b.starts = genomes, append(b.starts, uint32(len(genomes)))
	b.nodes += int64(nodes)
}
