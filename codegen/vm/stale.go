package vm

import (
	"bytes"
	"embed"
	"fmt"
	"hash/crc32"
	"strings"
)

// IfUndefinedRunPounceGen1 is named by every generated file. Its number rises whenever
// the generator's output changes, so that a file from another release does not
// compile, and the compiler's complaint says what to do.
const IfUndefinedRunPounceGen1 = true

// An Original is some whole lines of a domain's source, of which its generated code holds a copy.
type Original struct {
	FirstLine string
	Bytes     int
	Sum       uint32
}

// OriginalOf describes some lines, each of which ends in a line feed alone.
func OriginalOf(lines []byte) Original {
	first, _, _ := bytes.Cut(lines, []byte("\n"))
	return Original{string(first), len(lines), crc32.ChecksumIEEE(lines)}
}

// CheckOriginals fails unless each original still stands in one of the files that
// were embedded when the domain was compiled. What stands around it may have changed.
func CheckOriginals(files embed.FS, originals []Original) error {
	entries, err := files.ReadDir(".")
	if err != nil {
		return err
	}
	source := []byte("\n")
	for _, entry := range entries {
		text, err := files.ReadFile(entry.Name())
		if err != nil {
			return err
		}
		// Git may have changed the ends of lines.
		source = append(append(source, bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))...), '\n')
	}
	for _, original := range originals {
		if !original.standsIn(source) {
			return fmt.Errorf("%q has changed since the code was generated; run pounce gen on its package", strings.Trim(original.FirstLine, " \t{"))
		}
	}
	return nil
}

func (o Original) standsIn(source []byte) bool {
	for first := []byte("\n" + o.FirstLine + "\n"); ; {
		at := bytes.Index(source, first)
		if at < 0 {
			return false
		}
		if source = source[at+1:]; len(source) >= o.Bytes && OriginalOf(source[:o.Bytes]) == o {
			return true
		}
	}
}
