package engine

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/pounce-gp/pounce/bytecode"
)

// A cast says which of a team's trees are bred. The others are carried in every
// genome all the same, so that whatever takes a program gets a whole team.
type cast struct {
	given bytecode.Program // nil at each place that is bred
	bred  []int            // those places
}

func newCast(given bytecode.Program) cast {
	c := cast{given: given}
	for place, tree := range given {
		if tree == nil {
			c.bred = append(c.bred, place)
		}
	}
	return c
}

// impose puts the given trees in a program.
func (c *cast) impose(program bytecode.Program) {
	for place, tree := range c.given {
		if tree != nil {
			program[place] = tree
		}
	}
}

func (e *Experiment) members() int { return slices.Max(e.team()) + 1 }

// parseMember reads one member's trees.
func (e *Experiment) parseMember(text string) (bytecode.Program, error) {
	lone := *e
	lone.Team = nil
	grammar, err := lone.Grammar()
	if err != nil {
		return nil, err
	}
	return grammar.Parse(text)
}

// fixedCast returns the cast in which all but the fixed members are bred.
func (e *Experiment) fixedCast(g *bytecode.Grammar) (cast, error) {
	given := make(bytecode.Program, g.Trees())
	for _, member := range slices.Sorted(maps.Keys(e.Fixed)) {
		if member < 0 || member >= g.Members() {
			return cast{}, fmt.Errorf("the team has no member %d to fix", member)
		}
		trees, err := e.parseMember(e.Fixed[member])
		if err == nil {
			err = e.Settings.limits().Check(g, trees)
		}
		if err != nil {
			return cast{}, fmt.Errorf("fixed member %d: %w", member, err)
		}
		copy(g.Member(given, member), trees)
	}
	c := newCast(given)
	if len(c.bred) == 0 {
		return c, errors.New("every member of the team is fixed, so there is nothing to evolve")
	}
	if limits := e.Settings.limits(); len(e.Fixed) > 0 {
		limits.ProgramSize -= g.Size(given...)
		if _, err := bytecode.NewBreeder(g, limits); err != nil {
			return c, fmt.Errorf("max-total leaves no room beside the fixed members: %w", err)
		}
	}
	return c, nil
}

// Fix makes a member of the team a fixed program. The text is that member's trees or,
// from a team of several members, those of the one with the same number are taken.
func (e *Experiment) Fix(member int, text string) error {
	if members := e.members(); members == 1 {
		return fmt.Errorf("%s has one program, so fixing it would leave nothing to evolve", e.Name)
	} else if member < 0 || member >= members {
		return fmt.Errorf("the members of %s are 0 to %d, not %d", e.Name, members-1, member)
	}
	source := *e
	source.Team = nil
	for n := range max(1, (strings.Count(text, "|")+1)/max(1, len(e.Trees))) {
		source.Team = append(source.Team, n)
	}
	grammar, err := source.Grammar()
	if err != nil {
		return err
	}
	team, err := grammar.Parse(text)
	switch {
	case err != nil:
		return err
	case grammar.Members() > max(member, 1):
		team = grammar.Member(team, member)
	case grammar.Members() > 1:
		return fmt.Errorf("the team that is given has %d members, so none is number %d", grammar.Members(), member)
	}
	fixedMember{e, member}.put(grammar.Format(team))
	return nil
}

// ReadFixed is [Experiment.Fix] for a file that holds one program.
func (e *Experiment) ReadFixed(member int, r io.Reader) error {
	found := false
	err := eachLine(r, func(_ int, line string) error {
		if found {
			return errors.New("there is a second program, and a member can be only one")
		}
		found = true
		return e.Fix(member, line)
	})
	if err == nil && !found {
		return errors.New("there is no program")
	}
	return err
}

// FixedSize returns the nodes of the fixed members, which count in the size of every program.
func (e *Experiment) FixedSize() (int, error) {
	grammar, err := e.Grammar()
	if err != nil {
		return 0, err
	}
	c, err := e.fixedCast(grammar)
	return grammar.Size(c.given...), err
}

// A fixedMember is the setting that holds a member's program. It holds the text and
// not a path, so that a run can be resumed whatever has become of the file.
type fixedMember struct {
	experiment *Experiment
	member     int
}

func (e *Experiment) fixedSettings() (table []field) {
	for member := 0; e.members() > 1 && member < e.members(); member++ {
		table = append(table, field{fmt.Sprintf("fixed-%d", member), "this member's program, if it is not to evolve", fixedMember{e, member}})
	}
	return table
}

func (f fixedMember) String() string { return f.experiment.Fixed[f.member] }

func (f fixedMember) Set(text string) error {
	if text != "" {
		return f.experiment.Fix(f.member, text)
	}
	f.put("")
	return nil
}

// put leaves the old map as it is, since copies of the experiment may share it.
func (f fixedMember) put(text string) {
	fixed := map[int]string{}
	maps.Copy(fixed, f.experiment.Fixed)
	if fixed[f.member] = text; text == "" {
		delete(fixed, f.member)
	}
	f.experiment.Fixed = fixed
}
