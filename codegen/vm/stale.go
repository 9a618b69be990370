package vm

import (
	"cmp"
	"embed"
	"fmt"
	"go/scanner"
	"go/token"
	"hash/crc32"
	"strings"
)

// IfUndefinedRunPounceGen1 is named by every generated file. Its number rises whenever
// the generator's output changes, so that a file from another release does not
// compile, and the compiler's complaint says what to do.
const IfUndefinedRunPounceGen1 = true

// An Original is a declaration in a domain's source, of which its generated code holds a copy.
// It is known by its tokens, so comments and layout do not count.
type Original struct {
	FirstLine string
	Tokens    int
	Sum       uint64
}

// OriginalOf describes the text of a declaration.
func OriginalOf(text string) Original {
	first, _, _ := strings.Cut(text, "\n")
	sums := runningSums([]byte(text))
	return Original{strings.Trim(first, " \t\r{"), len(sums) - 1, sums[len(sums)-1]}
}

// CheckOriginals fails unless each original still stands in one of the files that
// were embedded when the domain was compiled. What stands around it may have changed.
func CheckOriginals(files embed.FS, originals []Original) error {
	entries, err := files.ReadDir(".")
	if err != nil {
		return err
	}
	var source []byte
	for _, entry := range entries {
		text, err := files.ReadFile(entry.Name())
		if err != nil {
			return err
		}
		source = append(append(source, text...), '\n')
	}
	sums := runningSums(source)
	for _, original := range originals {
		if !original.standsIn(sums) {
			return fmt.Errorf("%q has changed, or moved to another file, since the code was generated; run pounce gen on its package", original.FirstLine)
		}
	}
	return nil
}

// sumBase is that of a polynomial hash, so any stretch's sum follows from two running sums.
const sumBase = 0x9e3779b97f4a7c15

// runningSums returns the sum of the first n tokens of some Go, for each n.
func runningSums(text []byte) []uint64 {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	sums, previous := []uint64{0}, token.ILLEGAL
	add := func(word string) {
		sums = append(sums, sums[len(sums)-1]*sumBase+uint64(crc32.ChecksumIEEE([]byte(word))))
	}
	for {
		_, kind, literal := s.Scan()
		switch kind {
		case token.EOF:
			return sums
		case token.SEMICOLON:
			literal = ";"
		case token.INT, token.FLOAT, token.IMAG:
			literal = strings.ToLower(literal) // as gofmt writes 0X and 1E3
		case token.RPAREN, token.RBRACE:
			// Whether a separator comes before one depends on the layout, so one always does.
			if previous == token.COMMA || previous == token.SEMICOLON {
				sums = sums[:len(sums)-1]
			}
			add(";")
		}
		add(cmp.Or(literal, kind.String()))
		previous = kind
	}
}

func (o Original) standsIn(sums []uint64) bool {
	shift := uint64(1)
	for range o.Tokens {
		shift *= sumBase
	}
	for end := o.Tokens; end < len(sums); end++ {
		if sums[end]-sums[end-o.Tokens]*shift == o.Sum {
			return true
		}
	}
	return false
}
