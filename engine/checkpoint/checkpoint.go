// Package checkpoint saves runs as compressed streams, and resumes them.
//
// A resumed run ends with the same result as one that was never stopped. A stream
// that is cut short or altered gives [engine.ErrDamaged]. The package is apart from
// engine so that a program that saves nothing does not link the compressor.
package checkpoint

import (
	"cmp"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/pounce-gp/pounce/engine"
)

// window bounds what a stream can make the decompressor allocate.
const window = 2 << 20

// Write saves a state that [engine.Checkpoints] has offered.
func Write(w io.Writer, state *engine.State) error {
	compressor, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(window))
	if err != nil {
		return err
	}
	_, err = state.WriteTo(compressor)
	return cmp.Or(err, compressor.Close())
}

// Resume makes [engine.Run] go on from a checkpoint, as [engine.Restore] describes.
func Resume(r io.Reader) engine.Option { return engine.Restore(decompress(r)) }

// ReadHeader returns what a checkpoint says about its run. It checks only the start of the stream.
func ReadHeader(r io.Reader) (engine.Header, error) { return engine.ReadHeader(decompress(r)) }

// decompress starts no goroutine, so its result needs no closing.
func decompress(r io.Reader) io.Reader {
	// Hiding r's type keeps a small bytes.Buffer from being decompressed all at once.
	stream, err := zstd.NewReader(struct{ io.Reader }{r}, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window))
	if err != nil {
		panic(err) // only a wrong option can fail
	}
	return stream
}
