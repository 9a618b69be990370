package lift

import (
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pounce-gp/pounce/codegen/lane"
)

const (
	// A counted loop is unrolled if it stays within these.
	mostUnrolledRounds = 64
	mostUnrolledWork   = 50_000
	// mostRounds is how often a lane may go round a loop before it faults.
	mostRounds = 1024
	// deepestLoop is set by the stack that native code has.
	deepestLoop = 12
)

// loop runs the loop at a header, and adds the paths that leave it to waiting.
func (a *activation) loop(header *ssa.BasicBlock, entry path, waiting arrivals) {
	loops := len(a.module.Loops)
	exits, unrolled := a.unroll(header, path{entry.clone(), entry.at})
	if !unrolled {
		*entry.at, a.module.Loops = point{}, a.module.Loops[:loops]
		exits = a.repeat(header, entry)
	}
	for to, paths := range exits {
		waiting[to] = append(waiting[to], paths...)
	}
}

// round runs a loop's body once, and returns the paths that come back to the header.
func (a *activation) round(header *ssa.BasicBlock, p path, exits arrivals) (back []path, counted bool) {
	body := slices.DeleteFunc(slices.Clone(a.order), func(b *ssa.BasicBlock) bool { return !a.loops[header][b] })
	skipped := a.block(header, p, exits)
	counted = a.run(body[1:], exits) || skipped != nil && !a.loops[header][skipped]
	back = exits[header]
	delete(exits, header)
	return back, counted
}

func (a *activation) unroll(header *ssa.BasicBlock, p path) (exits arrivals, ok bool) {
	exits, start := arrivals{}, a.work
	for range mostUnrolledRounds + 1 {
		back, counted := a.round(header, p, exits)
		if len(back) == 0 {
			return exits, true
		}
		if !counted || a.work-start > mostUnrolledWork {
			break
		}
		p = a.join(a.root, back)
	}
	return nil, false
}

// A location is one cell of a phi or of an object.
type location struct {
	phi    ssa.Value
	object *object
	cell   int
}

func (at location) in(s *state) cell {
	if at.phi != nil {
		return s.values[at.phi][at.cell]
	}
	return s.memory[at.object][at.cell]
}

func (at location) set(s *state, word lane.Value) {
	with := func(v value) value { return slices.Concat(v[:at.cell], wordsValue(word), v[at.cell+1:]) }
	if at.phi != nil {
		s.values[at.phi] = with(s.values[at.phi])
	} else {
		s.memory[at.object] = with(s.memory[at.object])
	}
}

// A symbolicRound is a loop's body run once on placeholders for all that it changes.
type symbolicRound struct {
	carried    []location
	root       *point
	start, end *state
	continues  lane.Value
	exits      arrivals
}

// generalise finds what a loop changes, by trying until it finds nothing new.
func (a *activation) generalise(header *ssa.BasicBlock, entry path) symbolicRound {
	var carried []location
	loops, body := len(a.module.Loops), *a
	body.mask = a.lanes(entry)
	for {
		a.module.Loops, body.root = a.module.Loops[:loops], new(point)
		r := symbolicRound{carried: carried, root: body.root, start: entry.clone(), exits: arrivals{}}
		for _, at := range carried {
			at.set(r.start, a.placeholder())
		}
		back, _ := body.round(header, path{r.start.clone(), r.root}, r.exits)
		r.continues, r.end = a.reach(r.root, back...), a.join(r.root, back).state
		for _, at := range locations(header, r.start) {
			if at.in(r.start) == at.in(r.end) || slices.Contains(carried, at) {
				continue
			}
			if at.in(r.start).ref != nil {
				a.refuse("a loop whose bound is not constant changes a pointer, slice or function; use an index")
			}
			carried = append(carried, at)
		}
		if len(carried) == len(r.carried) {
			return r
		}
	}
}

// locations lists what a loop might change, in a fixed order.
func locations(header *ssa.BasicBlock, s *state) []location {
	var all []location
	for _, in := range header.Instrs {
		if phi, ok := in.(*ssa.Phi); ok {
			for i := range s.values[phi] {
				all = append(all, location{phi: phi, cell: i})
			}
		}
	}
	for _, o := range s.objects() {
		for i := range s.memory[o] {
			all = append(all, location{object: o, cell: i})
		}
	}
	return all
}

func (s *state) objects() []*object {
	return slices.SortedFunc(maps.Keys(s.memory), func(a, b *object) int { return a.number - b.number })
}

// repeat makes a lane loop. A lane that leaves keeps the values that it had at
// the header, so it leaves again in each later round, and the last round holds
// the outcome for all lanes.
func (a *activation) repeat(header *ssa.BasicBlock, entry path) arrivals {
	if a.loopDepth++; a.loopDepth > deepestLoop {
		a.refuse("loops are nested too deeply; give some of them a small constant bound")
	}
	defer func() { a.loopDepth-- }()
	r, mask, rounds := a.generalise(header, entry), a.lanes(entry), a.placeholder()
	again := a.emit(lane.And, r.continues, a.emit(lane.And, mask, a.emit(lane.Greater, a.word(mostRounds), rounds)))
	again = a.emit(lane.AndNot, r.end.fault, again)
	o := outline{lifter: a.lifter, varies: map[lane.Value]bool{}, oldest: rounds}
	o.carry(rounds, lane.False, a.emit(lane.Add, rounds, a.word(1)))
	for _, at := range r.carried {
		o.carry(at.in(r.start).word, at.in(entry.state).word, a.graph.Select(again, at.in(r.end).word, at.in(r.start).word))
	}

	var targets []*ssa.BasicBlock
	var outcomes []*state
	var masks []lane.Value
	for _, to := range a.order {
		if paths := r.exits[to]; len(paths) > 0 {
			targets, masks = append(targets, to), append(masks, a.reach(r.root, paths...))
			outcomes = append(outcomes, a.join(r.root, paths).state)
		}
	}
	if len(targets) == 0 {
		a.refuse("a loop never ends; give it a bound")
	}
	masks = masks[:len(masks)-1] // the last exit takes the lanes that are left
	for _, s := range outcomes {
		// A lane that still wants to go on was stopped by a fault or by the limit.
		s.fault = a.emit(lane.Or, s.fault, r.continues)
		a.forgetLoopValues(s, entry.state, a.loops[header])
	}
	rewrite := func(replace func(lane.Value) lane.Value) {
		for i := range masks {
			masks[i] = replace(masks[i])
		}
		for _, s := range outcomes {
			a.rewrite(s, replace)
		}
	}
	rewrite(o.want)
	o.close(mask, again)
	rewrite(o.result)

	exits, at := arrivals{}, entry.at
	for i, to := range targets {
		here := at
		if i < len(masks) {
			*at = point{condition: masks[i], then: new(point), otherwise: new(point)}
			here, at = at.then, at.otherwise
		}
		exits[to] = []path{{outcomes[i], here}}
	}
	return exits
}

// forgetLoopValues drops what only a loop's own blocks use, so that it need not be returned.
func (a *activation) forgetLoopValues(s, entry *state, body blockSet) {
	onlyInside := func(v ssa.Value) bool {
		in, isInstruction := v.(ssa.Instruction)
		return isInstruction && body[in.Block()] &&
			!slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool { return !body[user.Block()] })
	}
	maps.DeleteFunc(s.values, func(v ssa.Value, _ value) bool { return onlyInside(v) })
	maps.DeleteFunc(s.memory, func(o *object, _ value) bool {
		return entry.memory[o] == nil && o.local != nil && !o.local.Heap && onlyInside(o.local)
	})
}

// rewrite replaces every word of a state, in a fixed order.
func (a *activation) rewrite(s *state, replace func(lane.Value) lane.Value) {
	s.fault = replace(s.fault)
	for _, o := range s.objects() {
		s.memory[o] = rewritten(s.memory[o], replace)
	}
	for _, b := range a.function.Blocks {
		for _, in := range b.Instrs {
			if v, ok := in.(ssa.Value); ok && s.values[v] != nil {
				s.values[v] = rewritten(s.values[v], replace)
			}
		}
	}
}

func rewritten(v value, replace func(lane.Value) lane.Value) value {
	v = slices.Clone(v)
	for i := range v {
		switch ref := v[i].ref.(type) {
		case nil:
			v[i].word = replace(v[i].word)
		case *pointer:
			if moved := *ref; replace(ref.index) != ref.index {
				moved.index = replace(ref.index)
				v[i].ref = &moved
			}
		case *closure:
			moved := closure{function: ref.function}
			for _, binding := range ref.bindings {
				moved.bindings = append(moved.bindings, rewritten(binding, replace))
			}
			if !slices.EqualFunc(moved.bindings, ref.bindings, slices.Equal) {
				v[i].ref = &moved
			}
		}
	}
	return v
}
