package profile

import stacks "github.com/google/pprof/profile"

// A flame is all the nodes that one path of primitives from a root leads to.
type flame struct {
	flameKey
	executions, cost int64
}

type flameKey struct {
	parent *flame
	name   string
}

type flames struct {
	all   []*flame
	known map[flameKey]*flame
}

func newFlames() *flames { return &flames{known: map[flameKey]*flame{}} }

func (f *flames) child(parent *flame, name string) *flame {
	key := flameKey{parent, name}
	if f.known[key] == nil {
		f.known[key] = &flame{flameKey: key}
		f.all = append(f.all, f.known[key])
	}
	return f.known[key]
}

func (f *flames) profile() *stacks.Profile {
	p := &stacks.Profile{SampleType: []*stacks.ValueType{{Type: "executions", Unit: "count"}, {Type: "operations", Unit: "count"}}}
	locations := map[string]*stacks.Location{}
	locate := func(name string) *stacks.Location {
		if locations[name] == nil {
			id := uint64(len(locations) + 1)
			function := &stacks.Function{ID: id, Name: name}
			locations[name] = &stacks.Location{ID: id, Line: []stacks.Line{{Function: function}}}
			p.Function, p.Location = append(p.Function, function), append(p.Location, locations[name])
		}
		return locations[name]
	}
	for _, leaf := range f.all {
		if leaf.executions == 0 {
			continue
		}
		sample := &stacks.Sample{Value: []int64{leaf.executions, leaf.cost}}
		for at := leaf; at != nil; at = at.parent {
			sample.Location = append(sample.Location, locate(at.name))
		}
		p.Sample = append(p.Sample, sample)
	}
	return p
}
