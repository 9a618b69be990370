package vm

import (
	"slices"

	"github.com/pounce-gp/pounce/bytecode"
)

// A Linker threads programs into instructions. It keeps its memory from one to
// the next, and its fields are valid until the next call of Link.
type Linker struct {
	// Entries has the sequence that each agent runs.
	Entries []*Instr
	// Setup is a sequence to run once, which loads the program's constants.
	Setup *Instr
	// Registers is how many of each type the program may need. Every node has its
	// own, and so has every argument of an ADF, since none is recursive.
	Registers []uint32

	forms    []Form
	grammar  *bytecode.Grammar
	symbols  []bytecode.Symbol
	counters *[]*Instr
	untaken  *[]Span
	blocks   [][]Instr // a pointer into one stays valid as more are added
	used     int
	taken    []uint32 // registers of each type

	text    bytecode.Tree // the program's trees, end to end
	outline bytecode.Outline
	ends    []int32 // of the subtrees in text
	trees   []linkedTree
	params  []uint32 // the registers of the ADFs' arguments
	tree    uint32   // the one that is being threaded
	at      int
	// loose[open:] is the links that lead to whatever is emitted next.
	loose  []**Instr
	open   int
	values []uint32 // a stack of the arguments of calls
}

type linkedTree struct {
	entry  *Instr
	params int // where its arguments start in Linker.params
	member int // the first tree of its member
}

const (
	blockSize = 256
	// shortBranch is the most bytes that are threaded sooner than postponed.
	shortBranch = 1
)

// anywhere and returned stand in for the register that a value is wanted in.
const (
	anywhere = 1<<32 - 1 - iota
	returned
)

// Link threads a team's program. The VM keeps its first registers of each type
// for the resident terminals.
func (l *Linker) Link(team Team, forms []Form, resident []uint32) {
	l.forms, l.grammar, l.symbols, l.used = forms, team.Grammar, team.Grammar.Symbols(), 0
	l.taken, l.params, l.text, l.at = append(l.taken[:0], resident...), l.params[:0], l.text[:0], 0
	l.Setup, l.counters, l.untaken = l.newInstr(Return), team.Counters, team.Untaken
	l.trees = slices.Grow(l.trees[:0], len(team.Program))[:len(team.Program)]
	roles := l.grammar.Roles()
	for i, tree := range team.Program {
		l.text, l.trees[i] = append(l.text, tree...), linkedTree{params: len(l.params), member: i - i%roles}
		for s := range l.symbols {
			if s := &l.symbols[s]; s.Kind == bytecode.Call && s.Index == i%roles {
				for _, t := range s.Args {
					l.params = append(l.params, l.register(t))
				}
			}
		}
	}
	l.ends, l.Registers = l.outline.Read(l.grammar, l.text), l.Registers[:0]
	for _, taken := range l.taken {
		l.Registers = append(l.Registers, taken+uint32(len(l.text)))
	}
	for i := range l.trees {
		l.tree, l.loose, l.open = uint32(i), append(l.loose[:0], &l.trees[i].entry), 0
		l.subtree(returned)
	}
	l.Entries = l.Entries[:0]
	for _, member := range team.Members {
		l.Entries = append(l.Entries, l.trees[(member+1)*roles-1].entry)
	}
}

// postpone puts an [Unlinked] in place of the subtree at the current byte, which is a lazy argument of holder.
func (l *Linker) postpone(holder *Instr, field int, wanted uint32) {
	stub := l.newInstr(Unlinked)
	stub.More, stub.To, stub.Args = holder, wanted, [EagerFields]uint32{l.tree, uint32(l.at), uint32(field)}
	if l.untaken != nil {
		stub.Operand, *l.untaken = uint64(len(*l.untaken)), append(*l.untaken, Span{int32(l.at), l.ends[l.at]})
	}
	if l.at = int(l.ends[l.at]); wanted == returned {
		l.lead(stub)
	} else {
		l.emit(stub)
	}
}

// Resume threads the branch that an [Unlinked] stands for. It returns a sequence to
// run once, which loads the branch's constants and goes on into it.
func (l *Linker) Resume(stub *Instr) *Instr {
	if l.untaken != nil {
		(*l.untaken)[stub.Operand] = Span{}
	}
	link := &stub.More.Lazy[stub.Args[2]]
	l.Setup, l.tree, l.at = stub, stub.Args[0], int(stub.Args[1])
	l.loose, l.open = append(l.loose[:0], link), 0
	l.subtree(stub.To)
	l.lead(stub.Next)
	if l.Setup == stub {
		return *link
	}
	stub.Code, stub.Next = Count, *link // which does no harm
	return l.Setup
}

func (l *Linker) register(t bytecode.Type) uint32 {
	l.taken[t]++
	return l.taken[t] - 1
}

func (l *Linker) newInstr(code int) *Instr {
	if l.used/blockSize == len(l.blocks) {
		l.blocks = append(l.blocks, make([]Instr, blockSize))
	}
	in := &l.blocks[l.used/blockSize][l.used%blockSize]
	l.used++
	in.Code, in.More = uint32(code), nil
	return in
}

// lead makes the loose links lead to an instruction.
func (l *Linker) lead(in *Instr) {
	for _, link := range l.loose[l.open:] {
		*link = in
	}
	l.loose = l.loose[:l.open]
}

func (l *Linker) emit(in *Instr) {
	l.lead(in)
	l.loose = append(l.loose, &in.Next)
}

// deliver gets a value to where it is wanted, and returns its register.
func (l *Linker) deliver(t bytecode.Type, register, wanted uint32) uint32 {
	switch wanted {
	case anywhere, register:
		return register
	case returned:
		in := l.newInstr(Return)
		in.Args[0] = register
		l.lead(in)
	default:
		in := l.newInstr(Move + int(t))
		in.To, in.Args[0] = wanted, register
		l.emit(in)
	}
	return wanted
}

func (l *Linker) target(t bytecode.Type, wanted uint32) uint32 {
	if wanted >= returned {
		return l.register(t)
	}
	return wanted
}

// subtree threads the subtree at the current byte, and returns the register of its value.
func (l *Linker) subtree(wanted uint32) uint32 {
	if l.counters != nil {
		counter := l.newInstr(Count)
		counter.Operand, *l.counters = 0, append(*l.counters, counter)
		l.emit(counter)
	}
	s := &l.symbols[l.text[l.at]]
	switch {
	case s.Kind == bytecode.Argument:
		l.at++
		return l.deliver(s.Result, l.params[l.trees[l.tree].params+s.Index], wanted)
	case s.Kind == bytecode.Call:
		l.at++
		return l.call(s, wanted)
	case l.forms[s.Index].Resident:
		l.at++
		return l.deliver(s.Result, l.forms[s.Index].Register, wanted)
	case l.forms[s.Index].Sequence:
		l.at++
		for range len(s.Args) - 1 {
			l.subtree(anywhere)
		}
		return l.subtree(wanted)
	}
	in := l.newInstr(PrimitiveCode(len(l.Registers), s.Index))
	if s.Operand != bytecode.NoOperand {
		_, in.Operand, l.at = l.grammar.Node(l.text, l.at)
		in.To, in.Next, l.Setup = l.register(s.Result), l.Setup, in
		return l.deliver(s.Result, in.To, wanted)
	}
	l.at++
	in.To = l.target(s.Result, wanted)
	if len(s.Args) == 0 {
		l.emit(in)
	} else {
		l.primitive(in, l.forms[s.Index].Args, wanted == returned)
	}
	return l.deliver(s.Result, in.To, wanted)
}

func (l *Linker) primitive(in *Instr, args []Passing, isLast bool) {
	// The ends of the jumped arguments are set aside below the open links.
	open, eager, lazy := l.open, 0, 0
	for _, passing := range args {
		if passing == Eager {
			l.holder(in, eager/EagerFields).Args[eager%EagerFields] = l.subtree(anywhere)
			eager++
			continue
		}
		main, branch := l.open, len(l.loose)
		holder, field, wanted := l.holder(in, lazy/LazyFields), lazy%LazyFields, in.To
		l.loose, l.open = append(l.loose, &holder.Lazy[field]), branch
		if lazy++; passing == Called || isLast {
			wanted = returned
		}
		if l.counters == nil && int(l.ends[l.at])-l.at > shortBranch {
			l.postpone(holder, field, wanted)
		} else {
			l.subtree(wanted)
		}
		ends := len(l.loose) - branch
		for i := range min(ends, branch-main) {
			last := len(l.loose) - 1 - i
			l.loose[main+i], l.loose[last] = l.loose[last], l.loose[main+i]
		}
		l.open = main + ends
	}
	l.emit(in)
	l.open = open
}

// holder returns the nth of the instructions that hold one's arguments.
func (l *Linker) holder(in *Instr, n int) *Instr {
	for range n {
		if in.More == nil {
			in.More = l.newInstr(Return)
		}
		in = in.More
	}
	return in
}

// call sets an ADF's registers only when all the arguments are known, since one may call it too.
func (l *Linker) call(s *bytecode.Symbol, wanted uint32) uint32 {
	adf, base := &l.trees[l.trees[l.tree].member+s.Index], len(l.values)
	for range s.Args {
		value := l.subtree(anywhere)
		l.values = append(l.values, value)
	}
	for i, t := range s.Args {
		l.deliver(t, l.values[base+i], l.params[adf.params+i])
	}
	if l.values = l.values[:base]; wanted == returned {
		l.lead(adf.entry)
		return returned
	}
	in := l.newInstr(CallCode(len(l.Registers), s.Result))
	in.To, in.Lazy[0] = l.target(s.Result, wanted), adf.entry
	l.emit(in)
	return in.To
}
