package engine

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/pounce-gp/pounce/bytecode"
)

const (
	// longestLine has room for the largest program that a run can make.
	longestLine = 64 << 20
	// These end an endless input before it fills the memory.
	longestFile  = 512 << 20
	mostPrograms = 1_000_000
)

// byteOrderMark is what some editors put at the start of a file.
const byteOrderMark = "\ufeff"

// splitLines ends a line at LF, CRLF or CR. Unlike [bufio.ScanLines], it does not
// search a long line from its start after every read.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if at := bytes.IndexAny(data[searched:], "\r\n"); at >= 0 {
			end = searched + at
		}
		// The last byte may be the first half of a CRLF.
		if len(data) == 0 || !atEOF && (end == len(data) || string(data[end:]) == "\r") {
			searched = end
			return 0, nil, nil
		}
		next := min(end+1, len(data))
		if searched = 0; bytes.HasPrefix(data[end:], []byte("\r\n")) {
			next++
		}
		return next, data[:end], nil
	}
}

// eachLine calls a function with every line that is neither blank nor a # comment.
func eachLine(r io.Reader, do func(number int, line string) error) error {
	limited := &io.LimitedReader{R: r, N: longestFile + 1}
	lines := bufio.NewScanner(limited)
	lines.Buffer(nil, longestLine)
	lines.Split(splitLines())
	number := 1
	for ; lines.Scan() && limited.N > 0; number++ {
		line := bytes.TrimPrefix(lines.Bytes(), []byte(byteOrderMark))
		if text := bytes.TrimSpace(line); len(text) == 0 || text[0] == '#' {
			continue
		}
		if err := do(number, string(line)); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return fmt.Errorf("line %d is longer than the limit of %d MiB", number, longestLine>>20)
	case limited.N == 0:
		return fmt.Errorf("it is longer than the limit of %d MiB", longestFile>>20)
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
		if len(programs) == mostPrograms {
			return fmt.Errorf("there are more programs than the limit of %d", mostPrograms)
		}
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
