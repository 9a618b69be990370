package runfolder

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"
)

const statistics = "statistics.csv"

// flushEvery keeps a log fresh for those who watch it, without a write for each fast generation.
const flushEvery = time.Second

// A Log is the statistics file: a header, then rows that begin with their generation.
type Log struct {
	file    *os.File
	buffer  *bufio.Writer
	flushed time.Time
	header  string
	started bool
}

// OpenLog opens the statistics for appending.
func (f *Folder) OpenLog(header string) (*Log, error) {
	file, err := os.OpenFile(f.Path(statistics), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	return &Log{file: file, buffer: bufio.NewWriter(file), header: header}, nil
}

// Add appends a row. The first one replaces the rows from its generation on,
// which a killed run wrote after its last checkpoint.
func (l *Log) Add(generation int, cells string) error {
	if !l.started {
		l.started = true
		if err := l.rewind(generation); err != nil {
			return err
		}
	}
	if _, err := fmt.Fprintf(l.buffer, "%d,%s\n", generation, cells); err != nil || time.Since(l.flushed) < flushEvery {
		return err
	}
	l.flushed = time.Now()
	return l.buffer.Flush()
}

func (l *Log) rewind(generation int) error {
	var kept int64
	for lines := bufio.NewReader(l.file); ; {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		first, _, _ := strings.Cut(line, ",")
		if n, err := strconv.Atoi(first); kept > 0 && (err != nil || n >= generation) {
			break
		}
		kept += int64(len(line))
	}
	if kept == 0 {
		fmt.Fprintln(l.buffer, l.header)
	}
	_, err := l.file.Seek(kept, io.SeekStart)
	return errors.Join(err, l.file.Truncate(kept))
}

// Sync puts every row on the disk.
func (l *Log) Sync() error { return errors.Join(l.buffer.Flush(), l.file.Sync()) }

// Close writes the last rows.
func (l *Log) Close() error { return errors.Join(l.buffer.Flush(), l.file.Close()) }
