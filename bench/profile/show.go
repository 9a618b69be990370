package profile

import (
	"fmt"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"github.com/pounce-gp/pounce/bytecode"
	"github.com/pounce-gp/pounce/bytecode/spelling"
	"github.com/pounce-gp/pounce/codegen/emit"
	"github.com/pounce-gp/pounce/engine"
)

// Forms lists what [Show] can show.
func Forms() []string { return []string{"bytecode", "ir", "asm", "go"} }

// Show returns a program in one of its [Forms].
func Show(e *engine.Experiment, program bytecode.Program, form string) (string, error) {
	grammar, err := e.Grammar()
	if err != nil {
		return "", err
	}
	switch form {
	case "bytecode":
		return listBytes(grammar, program), nil
	case "ir", "asm":
		return listCode(e, program, form == "asm")
	case "go":
		source, err := e.Source()
		if err != nil {
			return "", err
		}
		code, err := emit.Package(source, grammar, e.Team, program, "evolved")
		return string(code), err
	}
	return "", spelling.Unknown("form", form, Forms())
}

func listBytes(g *bytecode.Grammar, program bytecode.Program) string {
	var text strings.Builder
	var list func(tree bytecode.Tree, at, depth int) int
	list = func(tree bytecode.Tree, at, depth int) int {
		op, operand, next := g.Node(tree, at)
		s := &g.Symbols()[op]
		fmt.Fprintf(&text, "%5d  %-10x  %*s%s\n", at, []byte(tree[at:next]), 2*depth, "", s.Label(operand))
		for range s.Args {
			next = list(tree, next, depth+1)
		}
		return next
	}
	for place, tree := range program {
		fmt.Fprintf(&text, "tree %d:\n", place)
		list(tree, 0, 0)
	}
	return text.String()
}

func listCode(e *engine.Experiment, program bytecode.Program, assembly bool) (string, error) {
	inspector, ok := e.Problem.(engine.Inspector)
	if !ok {
		return "", fmt.Errorf("the programs of %s are not compiled to lanes", e.Name)
	}
	listing, err := inspector.Listing(e, program)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, routine := range listing.Routines {
		fmt.Fprintf(&text, "%s:\n", routine.Name)
		if !assembly {
			text.WriteString(routine.Lanes.String())
			continue
		}
		for at := 0; at < len(routine.Code); {
			in, err := x86asm.Decode(routine.Code[at:], 64)
			if err != nil {
				return "", fmt.Errorf("disassembling %s at byte %d: %w", routine.Name, at, err)
			}
			fmt.Fprintf(&text, "%5x  %s\n", at, x86asm.IntelSyntax(in, uint64(at), nil))
			at += in.Len
		}
	}
	return text.String(), nil
}
