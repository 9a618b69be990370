package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errBomb = fmt.Errorf("the file unpacks to over %d times its size; if that is expected, unpack it first", maxExpansion)

// source is a file's text, unpacked and without a byte-order mark.
type source struct {
	io.Reader
	onDisk  *io.SectionReader // the same file, unless it is packed or a pipe
	release func()
}

func openSource(file io.Reader) (*source, error) {
	packed := &countingReader{from: file}
	buffered := bufio.NewReader(packed)
	magic, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	src := &source{Reader: buffered, release: func() {}}
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		unpacker, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, cannotUnpack(err)
		}
		src.Reader = &expansionGuard{unpacker: unpacker, packed: packed}
	case isZstd(magic):
		unpacker, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, cannotUnpack(err)
		}
		src.Reader = &expansionGuard{unpacker: unpacker, packed: packed}
		src.release = unpacker.Close
	default:
		src.onDisk = sectionOf(file)
	}
	src.Reader = transform.NewReader(src.Reader, unicode.BOMOverride(transform.Nop))
	return src, nil
}

// isZstd also accepts the skippable frame with which pzstd starts a file.
func isZstd(magic []byte) bool {
	return string(magic) == "\x28\xb5\x2f\xfd" || string(magic) == "\x50\x2a\x4d\x18"
}

func cannotUnpack(err error) error {
	return fmt.Errorf("cannot unpack the file, which may be damaged or cut short: %w", err)
}

func sectionOf(file io.Reader) *io.SectionReader {
	if onDisk, ok := file.(*os.File); ok {
		if info, err := onDisk.Stat(); err == nil && info.Mode().IsRegular() {
			return io.NewSectionReader(onDisk, 0, info.Size())
		}
	}
	return nil
}

type countingReader struct {
	from  io.Reader
	count int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.from.Read(p)
	c.count += int64(n)
	return n, err
}

// expansionGuard stops a decompression bomb.
type expansionGuard struct {
	unpacker io.Reader
	packed   *countingReader
	unpacked int64
}

func (g *expansionGuard) Read(p []byte) (int, error) {
	n, err := g.unpacker.Read(p)
	g.unpacked += int64(n)
	if g.unpacked > max(expansionGrace, maxExpansion*g.packed.count) {
		return 0, errBomb
	}
	if err != nil && err != io.EOF {
		err = cannotUnpack(err)
	}
	return n, err
}

// cellText returns a cell as UTF-8. Separators and digits are the same bytes in
// Windows-1252, so only the few cells that are shown need decoding.
func cellText(cell []byte) string {
	if !utf8.Valid(cell) {
		if decoded, err := charmap.Windows1252.NewDecoder().Bytes(cell); err == nil {
			return string(decoded)
		}
	}
	return string(cell)
}
