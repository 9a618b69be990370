package bytecode

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pounce-gp/pounce/bytecode/spelling"
)

const (
	maxOps = 256
	// MaxChoices is the most terminals that one opcode can stand for.
	MaxChoices = 1 << 16
	// MaxNodes is the most nodes in one tree.
	MaxNodes = math.MaxUint16
	// MaxDepth is the greatest depth of a tree.
	MaxDepth = 1000
)

// A TreeSpec describes one tree of a team member. The last spec is the main
// tree. Those before it are ADFs: functions that evolve along with it.
type TreeSpec struct {
	// Name is what later trees call an ADF by.
	Name string
	// Result names the type that the tree returns.
	Result string
	// Args names the types of an ADF's arguments, which it reads as arg0, arg1
	// and so on. They are evaluated once, from left to right, before the call.
	Args []string
	// Primitives names the primitives and earlier ADFs that the tree may use.
	// Nil means all of them.
	Primitives []string
}

// A Kind says where a [Symbol] comes from.
type Kind uint8

// The kinds of symbol.
const (
	FromSet  Kind = iota // Index is the primitive's place in the set
	Call                 // Index is the ADF's place among the member's trees
	Argument             // Index is the argument's position
)

// A Symbol is the meaning of an opcode.
type Symbol struct {
	Primitive
	Kind  Kind
	Index int
}

// A Grammar says which programs are well formed. It is safe for concurrent use.
type Grammar struct {
	types   []string
	symbols []Symbol
	roles   []role
	members int

	// These repeat the symbols in the form that scans over trees need.
	arity       [maxOps]uint8
	width       [maxOps]uint8
	result      [maxOps]Type
	hasOperands bool
}

// A role is what one TreeSpec allows.
type role struct {
	result Type
	ops    []Op
	named  map[string]word
	levels []level // the possibility table, by remaining depth
}

// A word is what a name in a program's text stands for.
type word struct {
	op      Op
	operand uint64
}

// NewGrammar returns the grammar of teams with the given number of distinct
// members, each made of the given trees. It fails if some tree cannot be built.
func NewGrammar(set Set, trees []TreeSpec, members int) (*Grammar, error) {
	if len(trees) == 0 || members < 1 {
		return nil, errors.New("a program needs at least one tree")
	}
	g := &Grammar{types: set.Types, members: members}
	for i, p := range set.Primitives {
		if err := g.checkPrimitive(p); err != nil {
			return nil, fmt.Errorf("primitive %q: %w", p.Name, err)
		}
		g.symbols = append(g.symbols, Symbol{p, FromSet, i})
	}
	for i, spec := range trees {
		isMain := i == len(trees)-1
		if err := g.addRole(spec, isMain); err != nil {
			if isMain {
				return nil, fmt.Errorf("the main tree: %w", err)
			}
			return nil, fmt.Errorf("ADF %q: %w", spec.Name, err)
		}
	}
	for op, s := range g.symbols {
		g.arity[op], g.width[op], g.result[op] = uint8(len(s.Args)), uint8(1+s.Operand.Width()), s.Result
		g.hasOperands = g.hasOperands || s.Operand != NoOperand
	}
	return g, nil
}

func (g *Grammar) checkPrimitive(p Primitive) error {
	switch {
	case !isBareName(p.Name):
		return errors.New(`a name cannot be empty or hold a space, a control character or any of ( ) | " #`)
	case int(p.Result) >= len(g.types) || len(p.Args) > 0 && int(slices.Max(p.Args)) >= len(g.types):
		return errors.New("it uses a type that the set does not have")
	case len(p.Args) > math.MaxUint8:
		return fmt.Errorf("it has more than %d arguments", math.MaxUint8)
	case p.Operand != NoOperand && len(p.Args) > 0:
		return errors.New("only a terminal can have an operand")
	case p.Operand == Choice && (len(p.Choices) == 0 || len(p.Choices) > MaxChoices):
		return fmt.Errorf("it has %d choices, and needs 1 to %d", len(p.Choices), MaxChoices)
	case p.Operand > Choice && p.Draw == nil:
		return errors.New("a constant needs a Draw function")
	}
	return nil
}

func isBareName(name string) bool { return name != "" && !strings.ContainsFunc(name, IsNameless) }

// IsNameless reports whether a character cannot stand in the name of a primitive.
func IsNameless(r rune) bool {
	return endsName(r) || r == '"' || r == '#' || r == utf8.RuneError || !unicode.IsPrint(r)
}

func (g *Grammar) addRole(spec TreeSpec, isMain bool) error {
	if isMain && len(spec.Args) > 0 {
		return errors.New("only an ADF can have arguments")
	}
	signature, err := g.typesNamed(append([]string{spec.Result}, spec.Args...))
	if err != nil {
		return err
	}
	r := role{result: signature[0]}
	if r.ops, err = g.opsNamed(spec.Primitives); err != nil {
		return err
	}
	for i, t := range signature[1:] {
		r.ops = append(r.ops, Op(len(g.symbols)))
		g.symbols = append(g.symbols, Symbol{Primitive{Name: "arg" + strconv.Itoa(i), Result: t}, Argument, i})
	}
	if !isMain {
		call := Primitive{Name: spec.Name, Result: r.result, Args: signature[1:]}
		if err := g.checkPrimitive(call); err != nil {
			return err
		}
		g.symbols = append(g.symbols, Symbol{call, Call, len(g.roles)})
	}
	if len(g.symbols) > maxOps {
		return fmt.Errorf("primitives, ADFs and arguments come to %d, and the limit is %d", len(g.symbols), maxOps)
	}
	if err := g.nameOps(&r); err != nil {
		return err
	}
	if err := g.tabulate(&r); err != nil {
		return err
	}
	g.roles = append(g.roles, r)
	return nil
}

func (g *Grammar) typesNamed(names []string) ([]Type, error) {
	types := make([]Type, len(names))
	for i, name := range names {
		t := slices.Index(g.types, name)
		if t < 0 {
			return nil, spelling.Unknown("type", name, g.types)
		}
		types[i] = Type(t)
	}
	return types, nil
}

// opsNamed returns the named ops in opcode order, so that the order of a list
// has no effect on a run.
func (g *Grammar) opsNamed(names []string) ([]Op, error) {
	var ops []Op
	var known []string
	for op, s := range g.symbols {
		if s.Kind == Argument {
			continue
		}
		known = append(known, s.Name)
		if names == nil || slices.Contains(names, s.Name) {
			ops = append(ops, Op(op))
		}
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, spelling.Unknown("primitive", name, known)
		}
	}
	return ops, nil
}

// nameOps builds the role's vocabulary, and refuses one whose text would be ambiguous.
func (g *Grammar) nameOps(r *role) error {
	r.named = map[string]word{}
	constants := map[Type]string{}
	for _, op := range r.ops {
		s := g.symbols[op]
		names := []string{s.Name}
		switch {
		case s.Operand == Choice:
			names = s.Choices
		case s.Operand != NoOperand:
			if other, taken := constants[s.Result]; taken {
				return fmt.Errorf("%s and %s are both constants of type %s; keep one", other, s.Name, g.types[s.Result])
			}
			constants[s.Result], names = s.Name, nil
		}
		for i, name := range names {
			if _, taken := r.named[name]; taken {
				return fmt.Errorf("two primitives are named %q", name)
			}
			r.named[name] = word{op, uint64(i)}
		}
	}
	return nil
}

// Trees returns the number of trees in a program.
func (g *Grammar) Trees() int { return g.members * len(g.roles) }

// Members returns the number of distinct team members in a program.
func (g *Grammar) Members() int { return g.members }

// Roles returns the number of trees that each member has.
func (g *Grammar) Roles() int { return len(g.roles) }

// Member returns the ADFs and main tree of one team member.
func (g *Grammar) Member(p Program, member int) Program {
	return p[member*len(g.roles) : (member+1)*len(g.roles)]
}

// Result returns the type that the main trees return.
func (g *Grammar) Result() Type { return g.roles[len(g.roles)-1].result }

// Symbols returns the meaning of each opcode. The caller must not change it.
func (g *Grammar) Symbols() []Symbol { return g.symbols }

func (g *Grammar) roleOf(tree int) *role { return &g.roles[tree%len(g.roles)] }

// Allows reports whether any tree of a program may use an opcode.
func (g *Grammar) Allows(op Op) bool {
	return slices.ContainsFunc(g.roles, func(r role) bool { return slices.Contains(r.ops, op) })
}
