package cli

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readText gives a function the text of a file, or of standard input for "-", as UTF-8.
func readText[T any](path string, read func(io.Reader) (T, error)) (result T, err error) {
	file, name := os.Stdin, "standard input"
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return result, err
		}
		defer file.Close()
		name = path
	}
	if result, err = read(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))); err != nil {
		return result, fmt.Errorf("%s: %w", name, err)
	}
	return result, nil
}
