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
	w, length, err := p.word(want)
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
func (p *parser) word(want Type) (word, int, error) {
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
	default:
		if w, ok := p.constant(name, want); ok {
			return w, length, nil
		}
	}
	if w, ok := p.role.named[name]; ok {
		return w, length, nil
	}
	if slices.ContainsFunc(p.grammar.symbols, func(s Symbol) bool { return s.Name == name }) {
		return word{}, 0, fmt.Errorf("%s is not allowed in this tree", name)
	}
	return word{}, 0, spelling.Unknown("primitive", name, slices.Sorted(maps.Keys(p.role.named)))
}

func (p *parser) constant(text string, want Type) (word, bool) {
	if w, named := p.role.named[text]; named && p.grammar.symbols[w.op].Operand == NoOperand {
		return w, true
	}
	for _, op := range p.role.ops {
		if s := &p.grammar.symbols[op]; s.Operand > Choice && s.Result == want {
			operand, err := s.Operand.parseConstant(text)
			return word{op, operand}, err == nil
		}
	}
	return word{}, false
}

func (p *parser) skipSpace() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

func (p *parser) accept(c byte) bool {
	if p.skipSpace(); p.rest == "" || p.rest[0] != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}
