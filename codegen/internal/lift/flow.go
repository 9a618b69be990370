package lift

import (
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pounce-gp/pounce/codegen/lane"
)

const (
	deepestCall = 64
	// mostWork bounds the instructions run for a whole domain.
	mostWork = 5_000_000
	// mostValues bounds the lane instructions that they come to, at several times what the jit can hold.
	mostValues = 1 << 21
)

// An activation is one inlined call of a function.
type activation struct {
	*lifter
	function *ssa.Function
	order    []*ssa.BasicBlock // reverse postorder
	loops    map[*ssa.BasicBlock]blockSet
	root     *point
	mask     lane.Value // the lanes that make the call
}

type blockSet map[*ssa.BasicBlock]bool

// arrivals is the paths that wait at each block; those that have returned are at nil.
type arrivals map[*ssa.BasicBlock][]path

// call runs a function and returns its results. It updates the memory and fault of s.
func (l *lifter) call(f *ssa.Function, args, bindings []value, s *state, mask lane.Value) value {
	if f.Pkg != nil {
		l.build(f.Pkg)
	}
	if len(f.Blocks) == 0 {
		l.refuse(f.String() + " has no Go source; write what it does in plain Go")
	}
	if l.depth++; l.depth > deepestCall {
		l.refuse(f.Name() + " is recursive; write it as a loop")
	}
	defer func() { l.depth-- }()
	a := &activation{lifter: l, function: f, root: new(point), mask: mask}
	a.findLoops()
	entry := &state{map[ssa.Value]value{}, maps.Clone(s.memory), s.fault}
	for i, param := range f.Params {
		entry.values[param] = args[i]
	}
	for i, variable := range f.FreeVars {
		entry.values[variable] = bindings[i]
	}
	waiting := arrivals{f.Blocks[0]: {{entry, a.root}}}
	a.run(a.order, waiting)
	end := l.join(a.root, waiting[nil])
	maps.DeleteFunc(end.memory, func(o *object, _ value) bool { return o.local != nil && !o.local.Heap && s.memory[o] == nil })
	s.memory, s.fault = end.memory, end.fault
	if results, returned := end.values[f]; returned {
		return results
	}
	return zero(f.Signature.Results()) // it panics on every path
}

// findLoops orders the blocks and finds the natural loop of each header.
func (a *activation) findLoops() {
	seen := blockSet{}
	var visit func(*ssa.BasicBlock)
	visit = func(b *ssa.BasicBlock) {
		if !seen[b] {
			seen[b] = true
			for _, next := range b.Succs {
				visit(next)
			}
			a.order = append(a.order, b)
		}
	}
	visit(a.function.Blocks[0])
	slices.Reverse(a.order)
	a.loops = map[*ssa.BasicBlock]blockSet{}
	for i, b := range a.order {
		for _, header := range b.Succs {
			if !slices.Contains(a.order[:i+1], header) {
				continue
			}
			if !header.Dominates(b) {
				a.refuse(a.function.Name() + " uses goto to enter the middle of a loop; write it as a for statement")
			}
			if a.loops[header] == nil {
				a.loops[header] = blockSet{header: true}
			}
			a.loops[header].addWithPredecessors(b)
		}
	}
}

func (set blockSet) addWithPredecessors(b *ssa.BasicBlock) {
	if !set[b] {
		set[b] = true
		for _, before := range b.Preds {
			set.addWithPredecessors(before)
		}
	}
}

// run runs those of the blocks, in order, that a path arrives at. Paths that
// leave them stay in waiting. It reports whether a constant kept a path within
// the loop that the blocks belong to.
func (a *activation) run(blocks []*ssa.BasicBlock, waiting arrivals) (counted bool) {
	for _, b := range blocks {
		if len(waiting[b]) == 0 {
			continue
		}
		p := a.join(a.root, waiting[b])
		delete(waiting, b)
		if a.loops[b] != nil {
			a.loop(b, p, waiting)
		} else if skipped := a.block(b, p, waiting); skipped != nil && !slices.Contains(blocks, skipped) {
			counted = true
		}
	}
	return counted
}

// block runs one block, and returns the successor that a constant ruled out, if any.
func (a *activation) block(b *ssa.BasicBlock, p path, waiting arrivals) (skipped *ssa.BasicBlock) {
	last := b.Instrs[len(b.Instrs)-1]
	if _, panics := last.(*ssa.Panic); panics {
		p.fault = lane.True
		waiting[nil] = append(waiting[nil], p)
		return nil
	}
	for _, in := range b.Instrs[:len(b.Instrs)-1] {
		if in.Pos().IsValid() {
			a.pos = in.Pos()
		}
		if _, isNote := in.(*ssa.DebugRef); isNote {
			continue
		}
		if a.work++; a.work > mostWork {
			a.refuse("the code is too large once its calls are inlined; bound its outer loops by a variable, so that they are not unrolled")
		} else if a.graph.Len() > mostValues {
			a.refuse("the code comes to too many vector instructions; make its arrays smaller, or write to them in fewer places")
		}
		a.instruction(in, p)
	}
	switch last := last.(type) {
	case *ssa.Return:
		results := value{}
		for _, result := range last.Results {
			results = append(results, a.value(result, p.state)...)
		}
		p.values = map[ssa.Value]value{a.function: results}
		waiting[nil] = append(waiting[nil], p)
	case *ssa.Jump:
		a.follow(b, 0, p, waiting)
	case *ssa.If:
		switch condition := a.value(last.Cond, p.state)[0].word; condition {
		case lane.True:
			a.follow(b, 0, p, waiting)
			return b.Succs[1]
		case lane.False:
			a.follow(b, 1, p, waiting)
			return b.Succs[0]
		default:
			*p.at = point{condition: condition, then: new(point), otherwise: new(point)}
			a.follow(b, 0, path{p.clone(), p.at.then}, waiting)
			a.follow(b, 1, path{p.state, p.at.otherwise}, waiting)
		}
	}
	return nil
}

// follow takes a path along an edge, and sets the phis there all at once.
func (a *activation) follow(from *ssa.BasicBlock, successor int, p path, waiting arrivals) {
	to := from.Succs[successor]
	edge := slices.Index(to.Preds, from)
	if successor == 1 && from.Succs[0] == to {
		edge += 1 + slices.Index(to.Preds[edge+1:], from)
	}
	phis := map[ssa.Value]value{}
	for _, in := range to.Instrs {
		if phi, ok := in.(*ssa.Phi); ok {
			phis[phi] = a.value(phi.Edges[edge], p.state)
		}
	}
	maps.Copy(p.values, phis)
	waiting[to] = append(waiting[to], p)
}

// lanes returns the mask of the lanes that are on a path.
func (a *activation) lanes(p path) lane.Value { return a.emit(lane.And, a.mask, a.reach(a.root, p)) }
