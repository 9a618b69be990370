// Package excerpt holds the part of a domain's source that programs need.
//
// pounce gen records it in the generated file, so that programs can be turned
// into Go where there is neither the source nor a type checker. It is one
// package's worth of text: what the domain uses from outside the standard
// library is copied in, and every float product is rounded. Whatever must be
// filled in later stands between ⟦ and ⟧, as a [Verb] and its arguments.
//
// It is public only because generated code imports it. Users just pass a [Domain] on
// to package emit, and the rest may change in any release.
package excerpt

import (
	"reflect"
	"slices"
	"strings"
)

// A Domain is the declarations that a world's entry and the primitives reach.
type Domain struct {
	// NoPlugin and NoExport say why it cannot be put to that use, if it cannot.
	NoPlugin, NoExport string
	// Unrounded is the place of a product that the domain's own build may fuse with a sum.
	Unrounded string

	World, Agent Text
	Types        []Text
	Primitives   []Primitive
	// Enter is the step or fitness method as a literal function
	// of the world and a *pounceTeam, whose method run runs the programs.
	Enter Text

	Declarations Text
	// Variables are those of the domain's own package. A plugin shares the
	// host's, and an exported package declares its own with Initializers.
	Variables    []Variable
	Initializers Text
}

// Rows is the World and the Agent of a table.
const Rows Text = "pounceRows"

// A Variable is one at package level.
type Variable struct {
	Name    string
	Type    Text
	Address reflect.Value
}

// A Primitive says how to write a node.
type Primitive struct {
	// Name is that of the function or, if IsConst, the constant.
	Name                string
	IsConst, TakesAgent bool
	// Lazy has an entry for each argument, unless none is lazy.
	Lazy []bool
	// Body is the statements of a lazy primitive that can be put in place of its
	// call. Params then names the parameters that they use, the others being "_".
	Body   Text
	Params []string
}

// Text is Go with marks in it.
type Text string

// A Verb is the first word of a mark.
type Verb string

// The verbs. Those with a number refer to the primitive's lazy argument at that position.
const (
	Plain  Verb = ""       // not a mark
	From   Verb = "from"   // ⟦from PATH NAME⟧ is a name in the standard library
	Shared Verb = "shared" // ⟦shared NAME⟧ is a Variable
	Return Verb = "return" // ⟦return⟧ and ⟦end⟧ enclose the primitive's result
	End    Verb = "end"
	Jump   Verb = "jump" // ⟦jump N⟧ returns what the argument returns
	Do     Verb = "do"   // ⟦do N⟧ runs it as a statement
	Call   Verb = "call" // ⟦call N⟧ runs it within an expression
)

// Open begins a mark.
const Open = "⟦"

const shut = "⟧"

// Mark returns the text of a mark.
func (v Verb) Mark(args ...string) string {
	return Open + strings.Join(append([]string{string(v)}, args...), " ") + shut
}

// A Piece is a mark or, if it is [Plain], the text between marks as its one argument.
type Piece struct {
	Verb Verb
	Args []string
}

// Pieces splits a text at its marks.
func (t Text) Pieces() []Piece {
	var pieces []Piece
	for rest := string(t); rest != ""; {
		plain, marked, found := strings.Cut(rest, Open)
		if plain != "" {
			pieces = append(pieces, Piece{Plain, []string{plain}})
		}
		if marked, rest, _ = strings.Cut(marked, shut); found {
			words := strings.Fields(marked)
			pieces = append(pieces, Piece{Verb(words[0]), words[1:]})
		}
	}
	return pieces
}

// ReservedByFormulas is like [Reserved] for the Go that a formula is exported as.
func ReservedByFormulas(name string) bool {
	return slices.Contains([]string{"Columns", "Formula", "Predict", "part", "row", "square", "min", "max", "math"}, strings.TrimRight(name, "0123456789"))
}

// Reserved reports whether emitted code may declare a name, which the excerpt therefore never uses.
func Reserved(name string) bool {
	if stem := strings.TrimRight(name, "0123456789"); stem != name {
		return slices.Contains([]string{"arg", "value", "done", "branch"}, stem)
	}
	return slices.Contains([]string{"agent", "main", "Decide"}, name)
}
