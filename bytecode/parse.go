package bytecode

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pounce-gp/pounce/bytecode/spelling"
)

// Parse reads the text form of a program. An error gives the column, from 1.
func (g *Grammar) Parse(text string) (Program, error) {
	p := parser{grammar: g, rest: text}
	program, err := p.program()
	if err != nil {
		return nil, fmt.Errorf("column %d: %w", 1+utf8.RuneCountInString(text[:len(text)-len(p.rest)]), err)
	}
	return program, nil
}

// A parser leaves rest at the place of its error.
type parser struct {
	grammar *Grammar
	rest    string
	role    *role
	tree    Tree
	nodes   int
}

func (p *parser) program() (Program, error) {
	program := make(Program, p.grammar.Trees())
	for i := range program {
		if i > 0 && !p.accept('|') {
			if p.rest != "" {
				return nil, fmt.Errorf("expected | after tree %d", i)
			}
			return nil, fmt.Errorf("the program ends after tree %d, but needs %d trees separated by |", i, len(program))
		}
		p.role, p.tree, p.nodes = p.grammar.roleOf(i), nil, 0
		if err := p.subtree(p.role.result, 0); err != nil {
			return nil, err
		}
		program[i] = p.tree
	}
	if p.skipSpace(); p.rest != "" {
		return nil, fmt.Errorf("text after the last tree; a program here has %d", len(program))
	}
	return program, nil
}

func (p *parser) subtree(want Type, depth int) error {
	if p.nodes++; p.nodes > MaxNodes || depth > MaxDepth {
		return fmt.Errorf("a tree can have at most %d nodes and a depth of %d", MaxNodes, MaxDepth)
	}
	open := p.accept('(')
	w, length, err := p.word(want, open)
	if err != nil {
		return err
	}
	s := &p.grammar.symbols[w.op]
	switch {
	case s.Result != want:
		return fmt.Errorf("wrong type: %s gives %s where %s is needed", s.Label(w.operand), p.grammar.types[s.Result], p.grammar.types[want])
	case open && len(s.Args) == 0:
		return fmt.Errorf("%s takes no arguments, so it stands without brackets", s.Label(w.operand))
	case !open && len(s.Args) > 0:
		return fmt.Errorf("%s takes %s, so it needs brackets", s.Name, arguments(len(s.Args)))
	}
	p.rest = p.rest[length:]
	p.tree = p.grammar.AppendNode(p.tree, w.op, w.operand)
	for i, arg := range s.Args {
		if p.skipSpace(); strings.HasPrefix(p.rest, ")") {
			return fmt.Errorf("%s takes %s, but has %d", s.Name, arguments(len(s.Args)), i)
		}
		if err := p.subtree(arg, depth+1); err != nil {
			return err
		}
	}
	if open && !p.accept(')') {
		return fmt.Errorf("expected ) here: %s takes %s", s.Name, arguments(len(s.Args)))
	}
	return nil
}

func arguments(n int) string {
	if n == 1 {
		return "1 argument"
	}
	return strconv.Itoa(n) + " arguments"
}

func endsName(r rune) bool { return r == '(' || r == ')' || r == '|' || unicode.IsSpace(r) }

// word looks up the name or constant that comes next, and returns its length too.
func (p *parser) word(want Type, open bool) (word, int, error) {
	p.skipSpace()
	length := strings.IndexFunc(p.rest, endsName)
	if length < 0 {
		length = len(p.rest)
	}
	name := p.rest[:length]
	switch {
	case name == "":
		return word{}, 0, fmt.Errorf("expected a primitive of type %s", p.grammar.types[want])
	case name[0] == '"':
		quoted, err := strconv.QuotedPrefix(p.rest)
		if err != nil {
			return word{}, 0, errors.New("a quoted name does not end")
		}
		length = len(quoted)
		name, _ = strconv.Unquote(quoted) // QuotedPrefix has vouched for it
	case !open && isNumber(name):
		if w, isConstant, err := p.constant(name, want); isConstant {
			return w, length, err
		}
	}
	if w, ok := p.role.named[name]; ok {
		return w, length, nil
	}
	return word{}, 0, p.unknown(name, want)
}

// constant reads a number, if the tree has constants of the wanted type.
func (p *parser) constant(text string, want Type) (_ word, isConstant bool, _ error) {
	for _, op := range p.role.ops {
		if s := &p.grammar.symbols[op]; s.Operand > Choice && s.Result == want {
			operand, err := s.Operand.parseConstant(text)
			if err != nil {
				err = fmt.Errorf("%.40s is not a constant of type %s", text, p.grammar.types[want])
			}
			return word{op, operand}, true, err
		}
	}
	return word{}, false, nil
}

func (p *parser) unknown(name string, want Type) error {
	elsewhere := func(r role) bool { _, ok := r.named[name]; return ok }
	isFixed := func(s Symbol) bool { return s.Name == name && s.Operand == NoOperand }
	switch {
	case slices.ContainsFunc(p.grammar.roles, elsewhere) || slices.ContainsFunc(p.grammar.symbols, isFixed):
		return fmt.Errorf("%s is not allowed in this tree", name)
	case isNumber(name):
		return fmt.Errorf("wrong type: %.40s is a number where %s is needed", name, p.grammar.types[want])
	}
	return spelling.Unknown("primitive", name, slices.Sorted(maps.Keys(p.role.named)))
}

func (p *parser) skipSpace() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

func (p *parser) accept(c byte) bool {
	if p.skipSpace(); p.rest == "" || p.rest[0] != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}
