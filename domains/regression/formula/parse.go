package formula

import (
	"fmt"
	"math"
	"strconv"

	"github.com/pounce-gp/pounce/bytecode/spelling"
)

const (
	// maxHeight limits the trees that Parse returns, and so the recursion of all that walks them.
	maxHeight = 2000
	// maxNesting admits the text of any such tree: a level prints as at most a sign or power, and a bracket.
	maxNesting = 2*maxHeight + 2
)

// Parse reads an infix formula over the named columns, such as "2*x + sin(y)".
// An error names the character at fault.
//
// The operators are + - * / and ^ (or **), which groups to the right and binds
// more tightly than a sign. Every [Func] can be called by name. A column name
// that is not a plain word goes in single quotes, in backquotes, or in double
// quotes with Go's escapes. inf and nan are numbers, and so is pi unless a
// column has that name. A formula may be 2,000 operations deep.
func Parse(text string, names []string) (*Expr, error) {
	tokens, err := scan(text)
	if err != nil {
		return nil, err
	}
	p := parser{tokens: tokens, names: names, columns: indexOf(names)}
	e, err := p.chain(bindsSum)
	if err != nil {
		return nil, err
	}
	if extra := p.tokens[0]; extra.kind != endToken {
		return nil, unexpected(extra, "an operator")
	}
	return e, nil
}

type parser struct {
	tokens  []token // Those not yet read; the endToken stays.
	names   []string
	columns map[string]int
	nesting int
}

// repeated stands for the column of a name that several have.
const repeated = -1

func indexOf(names []string) map[string]int {
	columns := make(map[string]int, len(names))
	for column, name := range names {
		if _, seen := columns[name]; seen {
			column = repeated
		}
		columns[name] = column
	}
	return columns
}

func (p *parser) take() token {
	next := p.tokens[0]
	if next.kind != endToken {
		p.tokens = p.tokens[1:]
	}
	return next
}

func (p *parser) accept(symbol string) bool {
	found := p.tokens[0].is(symbol)
	if found {
		p.take()
	}
	return found
}

var chainOperators = map[string]Func{"+": Add, "-": Sub, "*": Mul, "/": Div}

// chain reads a sum or a product, which group to the left.
func (p *parser) chain(level binding) (*Expr, error) {
	if level == bindsSign {
		return p.signed()
	}
	left, err := p.chain(level + 1)
	for err == nil {
		operator := p.tokens[0]
		fn, found := chainOperators[operator.text]
		if !found || operator.kind != symbolToken || descriptions[fn].binding != level {
			break
		}
		p.take()
		var right *Expr
		if right, err = p.chain(level + 1); err == nil {
			left, err = callAt(operator, fn, left, right)
		}
	}
	return left, err
}

func (p *parser) signed() (*Expr, error) {
	first := p.tokens[0]
	p.nesting++
	defer func() { p.nesting-- }()
	switch {
	case p.nesting > maxNesting:
		return nil, tooDeep(first)
	case p.accept("+"):
		return p.signed()
	case !p.accept("-"):
		return p.power()
	}
	bracketed := p.tokens[0].is("(")
	operand, err := p.signed()
	if err != nil {
		return nil, err
	}
	if value, constant := operand.AsConst(); constant && !bracketed {
		return Const(-value), nil
	}
	return callAt(first, Neg, operand)
}

func (p *parser) power() (*Expr, error) {
	base, err := p.atom()
	operator := p.tokens[0]
	if err != nil || !p.accept("^") && !p.accept("**") {
		return base, err
	}
	exponent, err := p.signed()
	if err != nil {
		return nil, err
	}
	if exponent.Equal(two) {
		return callAt(operator, Square, base)
	}
	return callAt(operator, Pow, base, exponent)
}

func (p *parser) atom() (*Expr, error) {
	t := p.take()
	switch {
	case t.kind == numberToken:
		value, err := strconv.ParseFloat(t.text, 64)
		if err != nil {
			return nil, t.fault(t.text + " is too large for a 64-bit float")
		}
		return Const(value), nil
	case t.kind == wordToken && p.tokens[0].is("("):
		return p.call(t)
	case t.kind == wordToken || t.kind == quotedToken:
		return p.named(t)
	case t.is("("):
		inner, err := p.chain(bindsSum)
		if err != nil {
			return nil, err
		}
		return inner, p.closeBracket(t)
	}
	return nil, unexpected(t, "a number, a column or a function")
}

func (p *parser) call(name token) (*Expr, error) {
	fn, err := FuncNamed(name.text)
	if err != nil {
		return nil, name.fault(err.Error())
	}
	open := p.take()
	var args []*Expr
	for more := !p.tokens[0].is(")"); more; more = p.accept(",") {
		arg, err := p.chain(bindsSum)
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	if err := p.closeBracket(open); err != nil {
		return nil, err
	}
	if len(args) != fn.Arity() {
		return nil, name.fault(fn.arityMismatch(len(args)))
	}
	return callAt(name, fn, args...)
}

func (p *parser) named(t token) (*Expr, error) {
	if value, found := numberWords[t.text]; found && t.kind == wordToken {
		return Const(value), nil
	}
	switch column, found := p.columns[t.text]; {
	case column == repeated:
		return nil, t.fault(fmt.Sprintf("more than one column is named %s", t))
	case found:
		return Var(column), nil
	case t.kind == wordToken && t.text == "pi":
		return Const(math.Pi), nil
	}
	if fn, err := FuncNamed(t.text); err == nil && t.kind == wordToken {
		return nil, t.fault(fmt.Sprintf("%s is a function and needs brackets", fn))
	}
	return nil, t.fault(spelling.Unknown("column", t.text, p.names).Error())
}

func (p *parser) closeBracket(open token) error {
	switch next := p.take(); {
	case next.is(")"):
		return nil
	case next.kind == endToken:
		return open.fault("this bracket is never closed")
	default:
		return unexpected(next, `an operator or ")"`)
	}
}

func callAt(t token, fn Func, args ...*Expr) (*Expr, error) {
	e := Call(fn, args...)
	if e.height > maxHeight {
		return nil, tooDeep(t)
	}
	return e, nil
}

func tooDeep(t token) error {
	return t.fault(fmt.Sprintf("nested more than %d levels deep", maxHeight))
}

func unexpected(t token, wanted string) error {
	return t.fault(fmt.Sprintf("expected %s, found %s", wanted, t))
}
