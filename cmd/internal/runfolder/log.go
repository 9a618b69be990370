package runfolder

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
)

// flushEvery keeps a log fresh for those who watch it, without a write for each fast generation.
const flushEvery = time.Second

// A log is a text file that grows with a run: a header line, and then entries
// that each begin with a marker and the number of their generation.
type log struct {
	file           *os.File
	buffer         *bufio.Writer
	flushed        time.Time
	header, marker string
}

// openLog opens a log, or creates it. Call Rewind before adding to it.
func (f *Folder) openLog(name, header, marker string) (*log, error) {
	file, err := os.OpenFile(f.Path(name), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	return &log{file: file, buffer: bufio.NewWriter(file), header: header, marker: marker}, nil
}

// Rewind drops the entries from a generation on, which a killed run wrote after
// its last checkpoint, and any half-written line. It returns the last line that is left.
func (l *log) Rewind(generation int) (last string, err error) {
	var kept int64
	for lines := bufio.NewReader(l.file); ; {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		var n int
		if _, err := fmt.Sscanf(line, l.marker+"%d", &n); err == nil && n >= generation {
			break
		}
		kept, last = kept+int64(len(line)), strings.TrimSpace(line)
	}
	if kept == 0 {
		fmt.Fprintln(l.buffer, l.header)
	}
	_, err = l.file.Seek(kept, io.SeekStart)
	return last, errors.Join(err, l.file.Truncate(kept))
}

// Add appends an entry. The text follows the generation's number.
func (l *log) Add(generation int, text string) error {
	if _, err := fmt.Fprintf(l.buffer, "%s%d%s\n", l.marker, generation, text); err != nil || time.Since(l.flushed) < flushEvery {
		return err
	}
	l.flushed = time.Now()
	return l.buffer.Flush()
}

// Sync puts every entry on the disk.
func (l *log) Sync() error { return errors.Join(l.buffer.Flush(), l.file.Sync()) }

// Close writes the last entries.
func (l *log) Close() error { return errors.Join(l.buffer.Flush(), l.file.Close()) }
