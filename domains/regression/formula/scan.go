package formula

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A parseError says what is wrong with a formula, and where.
type parseError struct {
	position int // In characters, from 1.
	cause    string
}

func (e *parseError) Error() string {
	return fmt.Sprintf("formula, character %d: %s", e.position, e.cause)
}

type tokenKind uint8

const (
	endToken tokenKind = iota
	symbolToken
	numberToken
	wordToken
	quotedToken
)

type token struct {
	kind     tokenKind
	text     string // Without quotes or escapes.
	position int
}

func (t token) is(symbol string) bool { return t.kind == symbolToken && t.text == symbol }

func (t token) fault(cause string) error { return &parseError{t.position, cause} }

func (t token) String() string {
	if t.kind == endToken {
		return "the end"
	}
	return strconv.Quote(t.text)
}

var (
	numberPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	symbolPattern = regexp.MustCompile(`^(\*\*|[-+*/^(),])`)
)

// scan splits text into tokens, of which the last is an endToken.
func scan(text string) ([]token, error) {
	var tokens []token
	position := 1
	advance := func(length int) {
		position += utf8.RuneCountInString(text[:length])
		text = text[length:]
	}
	for {
		advance(len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace)))
		next := token{position: position}
		if text == "" {
			return append(tokens, next), nil
		}
		length, err := next.read(text)
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, next)
		advance(length)
	}
}

// read fills in t from the start of text, and returns the bytes that it took.
func (t *token) read(text string) (length int, err error) {
	if strings.ContainsAny(text[:1], "\"'`") {
		return t.readQuoted(text)
	}
	if word := text[:wordLength(text)]; word != "" {
		t.kind, t.text = wordToken, word
	} else if number := numberPattern.FindString(text); number != "" {
		t.kind, t.text = numberToken, number
	} else if symbol := symbolPattern.FindString(text); symbol != "" {
		t.kind, t.text = symbolToken, symbol
	} else {
		r, _ := utf8.DecodeRuneInString(text)
		return 0, t.fault(fmt.Sprintf("unexpected %q; a column name that holds it needs quotes", r))
	}
	return len(t.text), nil
}

func (t *token) readQuoted(text string) (length int, err error) {
	t.kind = quotedToken
	name, _, closed := strings.Cut(text[1:], text[:1])
	if !closed {
		return 0, t.fault("this quote is never closed")
	}
	if text[0] != '"' {
		t.text = name
		return len(name) + 2, nil
	}
	quoted, err := strconv.QuotedPrefix(text)
	if err == nil {
		t.text, err = strconv.Unquote(quoted)
	}
	if err != nil {
		return 0, t.fault(`bad escape in double quotes; write \\ for a backslash, or use single quotes`)
	}
	return len(quoted), nil
}
