package engine

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pounce-gp/pounce/bytecode"
)

// longestLine has room for the largest program that a run can make.
const longestLine = 64 << 20

// byteOrderMark is what some editors put at the start of a file.
const byteOrderMark = "\ufeff"

// eachLine calls a function with every line that is neither blank nor a # comment.
func eachLine(r io.Reader, do func(number int, line string) error) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, longestLine)
	number := 1
	for ; lines.Scan(); number++ {
		line := strings.TrimPrefix(lines.Text(), byteOrderMark)
		if text := strings.TrimSpace(line); text == "" || text[0] == '#' {
			continue
		}
		if err := do(number, line); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than the limit of %d MiB", number, longestLine>>20)
	}
	return lines.Err()
}

// ReadPrograms reads programs, one a line. It skips blank lines and # comments.
func (e *Experiment) ReadPrograms(r io.Reader) ([]bytecode.Program, error) {
	grammar, err := e.Grammar()
	if err != nil {
		return nil, err
	}
	var programs []bytecode.Program
	err = eachLine(r, func(_ int, line string) error {
		program, err := grammar.Parse(line)
		programs = append(programs, program)
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(programs) == 0 {
		return nil, errors.New("there are no programs")
	}
	return programs, nil
}

// ReadCases reads cases, one a line. It skips blank lines and # comments.
func (e *Experiment) ReadCases(r io.Reader) (Cases, error) {
	var lines []string
	var numbers []int
	err := eachLine(r, func(number int, line string) error {
		if lines, numbers = append(lines, line), append(numbers, number); len(lines) > MaxCases {
			return fmt.Errorf("there are more cases than the limit of %d", MaxCases)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 {
		return nil, errors.New("there are no cases")
	}
	cases, read, err := e.Problem.ParseCases(lines)
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", numbers[read], err)
	}
	return cases, nil
}
