// Package frame is the encoding of a checkpoint: a magic text and then frames. Each is a length,
// that many bytes, and a checksum of all the frames so far. Numbers are little-endian.
//
// Nothing is parsed before it is known to be whole, and a reader holds one frame at a time.
package frame

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
)

// ErrDamaged is in every error of a [Reader].
var ErrDamaged = errors.New("the checkpoint is damaged")

const lengthBytes = 4

// A Writer keeps its first error.
type Writer struct {
	to      io.Writer
	payload []byte
	sum     uint32
	written int64
	err     error
}

// NewWriter writes the magic text.
func NewWriter(to io.Writer, magic string) *Writer {
	f := &Writer{to: to}
	f.write([]byte(magic))
	return f
}

// Written returns the bytes that have been written, and the first error.
func (f *Writer) Written() (int64, error) { return f.written, f.err }

// Len returns the length of the frame so far.
func (f *Writer) Len() int { return len(f.payload) }

func (f *Writer) write(p []byte) {
	if f.err == nil {
		var n int
		n, f.err = f.to.Write(p)
		f.written += int64(n)
	}
}

// Flush ends a frame.
func (f *Writer) Flush() {
	f.sum = crc32.Update(f.sum, crc32.IEEETable, f.payload)
	f.write(binary.LittleEndian.AppendUint32(nil, uint32(len(f.payload))))
	f.write(binary.LittleEndian.AppendUint32(f.payload, f.sum))
	f.payload = f.payload[:0]
}

// Words adds 64 bits for each.
func (f *Writer) Words(words ...uint64) {
	for _, word := range words {
		f.payload = binary.LittleEndian.AppendUint64(f.payload, word)
	}
}

// Numbers adds 64 bits for each.
func (f *Writer) Numbers(numbers ...int64) {
	for _, n := range numbers {
		f.Words(uint64(n))
	}
}

// Raw adds bytes that are encoded already.
func (f *Writer) Raw(p []byte) { f.payload = append(f.payload, p...) }

// Texts adds a length and the bytes for each.
func (f *Writer) Texts(texts ...string) {
	for _, text := range texts {
		f.payload = append(binary.LittleEndian.AppendUint32(f.payload, uint32(len(text))), text...)
	}
}

// A Reader keeps its first error, and gives zeros after it.
type Reader struct {
	from   io.Reader
	buffer bytes.Buffer
	rest   []byte // of the current frame
	sum    uint32
	err    error
}

// NewReader reads the magic text.
func NewReader(from io.Reader, magic string) *Reader {
	f := &Reader{from: from}
	f.read(int64(len(magic)))
	f.Require(string(f.bytes(int64(len(magic)))) == magic, "it does not begin as one")
	return f
}

// Err returns the first error.
func (f *Reader) Err() error { return f.err }

// Rest returns what is left of the frame, which is valid until the next.
func (f *Reader) Rest() []byte { return f.rest }

// Fail notes damage.
func (f *Reader) Fail(cause error) {
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		cause = errors.New("it ends too soon")
	}
	if f.err == nil {
		f.err = fmt.Errorf("%w: %w", ErrDamaged, cause)
	}
	f.rest = nil
}

// Require fails unless something holds.
func (f *Reader) Require(holds bool, otherwise string) {
	if !holds {
		f.Fail(errors.New(otherwise))
	}
}

// read makes the next bytes of the stream the rest. Memory grows only as they arrive.
func (f *Reader) read(length int64) {
	if f.buffer.Reset(); f.err != nil {
		return
	}
	_, err := io.CopyN(&f.buffer, f.from, length)
	if f.rest = f.buffer.Bytes(); err != nil {
		f.Fail(err)
	}
}

// Next moves on to the next frame, which may have a length up to a limit.
func (f *Reader) Next(limit int64) {
	f.Require(len(f.rest) == 0, "a frame is longer than its contents")
	f.read(lengthBytes)
	length := f.length()
	f.Require(length <= limit, "a frame is too long")
	f.read(length + crc32.Size)
	payload := f.bytes(length)
	f.sum = crc32.Update(f.sum, crc32.IEEETable, payload)
	if f.Require(f.length() == int64(f.sum), "a checksum is wrong"); f.err == nil {
		f.rest = payload
	}
}

// End checks that the stream is over.
func (f *Reader) End() {
	switch n, err := io.CopyN(io.Discard, f.from, 1); {
	case n > 0 || len(f.rest) > 0:
		f.Fail(errors.New("there are bytes after its end"))
	case !errors.Is(err, io.EOF):
		f.Fail(err)
	}
}

func (f *Reader) bytes(n int64) []byte {
	if f.Require(n <= int64(len(f.rest)), "a frame is shorter than its contents"); f.err != nil {
		return nil
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

func (f *Reader) length() int64 {
	if b := f.bytes(lengthBytes); b != nil {
		return int64(binary.LittleEndian.Uint32(b))
	}
	return 0
}

// Word reads 64 bits.
func (f *Reader) Word() uint64 {
	if b := f.bytes(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// Number reads a number from 0 to a limit.
func (f *Reader) Number(most int64) int64 {
	n := f.Word()
	if f.Require(n <= uint64(most), "a number is out of range"); f.err != nil {
		return 0
	}
	return int64(n)
}

// Bytes reads a text, which is valid until the next frame.
func (f *Reader) Bytes() []byte { return f.bytes(f.length()) }

// Text reads a text.
func (f *Reader) Text() string { return string(f.Bytes()) }

// Float reads the bits of a float.
func (f *Reader) Float() float64 { return math.Float64frombits(f.Word()) }
