package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// The sample from which the layout is worked out is the first sampleBytes of
// the file, or more where that holds fewer than minSampleLines.
const (
	sampleBytes    = 64 << 10
	minSampleLines = 32
	maxSampleBytes = 2 * maxRowBytes
)

// lineReader yields lines that end in LF, CRLF or CR.
type lineReader struct {
	ahead   [][]byte       // lines read for the sample and not yet yielded
	scanner *bufio.Scanner // nil when replaying a sample alone
	number  int            // of the last line yielded
}

func newLineReader(text io.Reader) *lineReader {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(make([]byte, 16<<10), maxRowBytes)
	scanner.Split(splitLine)
	return &lineReader{scanner: scanner}
}

// next returns a line that is valid until the next call, or io.EOF.
func (l *lineReader) next() ([]byte, error) {
	if len(l.ahead) > 0 {
		line := l.ahead[0]
		l.ahead = l.ahead[1:]
		l.number++
		return line, nil
	}
	if l.scanner == nil {
		return nil, io.EOF
	}
	found := l.scanner.Scan()
	// A failed read still yields the part of a line before it, which is not data.
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d is longer than the limit of %d MiB", l.number+1, maxRowBytes>>20)
	case err != nil:
		return nil, err
	case !found:
		return nil, io.EOF
	}
	l.number++
	return l.scanner.Bytes(), nil
}

// sample returns the first lines of the file, which next then yields again.
func (l *lineReader) sample() ([][]byte, error) {
	var lines [][]byte
	for size := 0; size < sampleBytes || len(lines) < minSampleLines && size < maxSampleBytes; {
		line, err := l.next()
		if err == io.EOF {
			break
		}
		if err != nil {
			return nil, err
		}
		lines = append(lines, bytes.Clone(line))
		size += len(line) + 1
	}
	l.ahead, l.number = lines, 0
	return lines, nil
}

func splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	if cr := bytes.IndexByte(data[:end], '\r'); cr >= 0 && cr < end-1 {
		return cr + 1, data[:cr], nil
	}
	if end == len(data) && (!atEOF || end == 0) {
		return 0, nil, nil
	}
	return min(end+1, len(data)), bytes.TrimSuffix(data[:end], []byte{'\r'}), nil
}
