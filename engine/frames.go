package engine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
)

// A saved state is a series of frames: a length, that many bytes, and a checksum
// of all the frames so far. So nothing is parsed before it is known to be whole.

// A frameWriter keeps its first error.
type frameWriter struct {
	to      io.Writer
	payload []byte
	sum     uint32
	written int64
	err     error
}

func (f *frameWriter) write(p []byte) {
	if f.err == nil {
		var n int
		n, f.err = f.to.Write(p)
		f.written += int64(n)
	}
}

func (f *frameWriter) flush() {
	f.sum = crc32.Update(f.sum, crc32.IEEETable, f.payload)
	f.write(binary.LittleEndian.AppendUint32(nil, uint32(len(f.payload))))
	f.write(binary.LittleEndian.AppendUint32(f.payload, f.sum))
	f.payload = f.payload[:0]
}

func (f *frameWriter) words(words ...uint64) {
	for _, word := range words {
		f.payload = binary.LittleEndian.AppendUint64(f.payload, word)
	}
}

func (f *frameWriter) numbers(numbers ...int64) {
	for _, n := range numbers {
		f.words(uint64(n))
	}
}

func (f *frameWriter) texts(texts ...string) {
	for _, text := range texts {
		f.payload = append(binary.LittleEndian.AppendUint32(f.payload, uint32(len(text))), text...)
	}
}

func (f *frameWriter) score(s Score) {
	f.words(math.Float64bits(s.Fitness), math.Float64bits(s.Extra), uint64(s.Hits))
}

// A frameReader keeps its first error, and gives zeros after it.
type frameReader struct {
	from   io.Reader
	buffer bytes.Buffer
	rest   []byte // of the current frame
	sum    uint32
	err    error
}

func (f *frameReader) fail(cause error) {
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		cause = errors.New("it ends too soon")
	}
	if f.err == nil {
		f.err = fmt.Errorf("%w: %w", ErrDamaged, cause)
	}
	f.rest = nil
}

// require fails unless something holds.
func (f *frameReader) require(holds bool, otherwise string) {
	if !holds {
		f.fail(errors.New(otherwise))
	}
}

// read makes the next bytes of the stream the rest. Memory grows only as they arrive.
func (f *frameReader) read(length int64) {
	if f.buffer.Reset(); f.err != nil {
		return
	}
	_, err := io.CopyN(&f.buffer, f.from, length)
	if f.rest = f.buffer.Bytes(); err != nil {
		f.fail(err)
	}
}

// next moves on to the next frame, which may have a length up to a limit.
func (f *frameReader) next(limit int64) {
	f.require(len(f.rest) == 0, "a frame is longer than its contents")
	f.read(lengthBytes)
	length := f.length()
	f.require(length <= limit, "a frame is too long")
	f.read(length + crc32.Size)
	payload := f.bytes(length)
	f.sum = crc32.Update(f.sum, crc32.IEEETable, payload)
	if f.require(f.length() == int64(f.sum), "a checksum is wrong"); f.err == nil {
		f.rest = payload
	}
}

// end checks that the stream is over.
func (f *frameReader) end() {
	switch n, err := io.CopyN(io.Discard, f.from, 1); {
	case n > 0 || len(f.rest) > 0:
		f.fail(errors.New("there are bytes after its end"))
	case !errors.Is(err, io.EOF):
		f.fail(err)
	}
}

func (f *frameReader) bytes(n int64) []byte {
	if f.require(n <= int64(len(f.rest)), "a frame is shorter than its contents"); f.err != nil {
		return nil
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

func (f *frameReader) length() int64 {
	if b := f.bytes(lengthBytes); b != nil {
		return int64(binary.LittleEndian.Uint32(b))
	}
	return 0
}

func (f *frameReader) word() uint64 {
	if b := f.bytes(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// number reads a number from 0 to a limit.
func (f *frameReader) number(most int64) int64 {
	n := f.word()
	if f.require(n <= uint64(most), "a number is out of range"); f.err != nil {
		return 0
	}
	return int64(n)
}

func (f *frameReader) text() string { return string(f.bytes(f.length())) }

func (f *frameReader) float() float64 { return math.Float64frombits(f.word()) }

func (f *frameReader) score() Score { return Score{f.float(), f.float(), int(f.word())} }
