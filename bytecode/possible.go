package bytecode

import (
	"fmt"
	"slices"
)

// A level is one row of Montana's possibility table: for each type, what can
// root a subtree that must end within some depth.
type level []options

type options struct {
	// all repeats each op by its weight, functions first.
	all       []Op
	functions int
	// smallest roots the subtree with the fewest nodes, which number least.
	smallest Op
	least    int
}

func (o *options) possible() bool { return len(o.all) > 0 }

// at returns the options for a type within a depth. The table ends where more
// depth allows nothing new.
func (r *role) at(t Type, depth int) *options {
	return &r.levels[min(depth, len(r.levels)-1)][t]
}

// leastDepth returns the depth of the shallowest tree of a type.
func (r *role) leastDepth(t Type) int {
	return slices.IndexFunc(r.levels, func(l level) bool { return l[t].possible() })
}

// tabulate fills in the role's possibility table.
func (g *Grammar) tabulate(r *role) error {
	below := make(level, len(g.types))
	// A smallest tree repeats no type along a path, so it is shallower than there are types.
	for range len(g.types) + 1 {
		below = g.levelAbove(r, below)
		r.levels = append(r.levels, below)
	}
	if !below[r.result].possible() {
		return fmt.Errorf("no tree can be built: type %s has no terminal, and no function of it can be completed",
			g.types[g.missingType(r, below, r.result)])
	}
	return nil
}

func (g *Grammar) levelAbove(r *role, below level) level {
	above := make(level, len(g.types))
	for _, wantFunctions := range []bool{true, false} {
		for _, op := range r.ops {
			s := &g.symbols[op]
			if len(s.Args) > 0 != wantFunctions || slices.ContainsFunc(s.Args, func(t Type) bool { return !below[t].possible() }) {
				continue
			}
			size := 1
			for _, t := range s.Args {
				size = min(size+below[t].least, MaxNodes+1)
			}
			o := &above[s.Result]
			if !o.possible() || size < o.least {
				o.smallest, o.least = op, size
			}
			o.all = append(o.all, slices.Repeat([]Op{op}, max(s.Weight, 1))...)
			if wantFunctions {
				o.functions = len(o.all)
			}
		}
	}
	return above
}

// missingType follows the functions of an impossible type down to the type
// whose lack of a terminal is the cause.
func (g *Grammar) missingType(r *role, deepest level, t Type) Type {
	seen := []Type{t}
	for i := 0; i < len(seen); i++ {
		for _, op := range r.ops {
			for _, arg := range g.symbols[op].Args {
				if g.symbols[op].Result == seen[i] && !deepest[arg].possible() && !slices.Contains(seen, arg) {
					seen = append(seen, arg)
				}
			}
		}
	}
	return seen[len(seen)-1]
}
