// Package jsonlines streams files of one JSON value a line, such as decision logs, in bounded memory.
//
// [Expand] finds the files, [Read] cuts them into batches, and [InParallel] works on those with all cores.
package jsonlines

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/celgate/celgate/internal/encoding/eventjson"
	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// A batch ends when it reaches either size.
const (
	BatchLines = 256
	batchBytes = 256 << 10
)

// A Batch is consecutive lines of one file, without the blank ones.
type Batch struct {
	File  string
	Lines []Line
	Done  int64 // bytes of input, up to and including this batch
}

// A Line is one line that may be a JSON object, or the reason why it cannot be.
type Line struct {
	Number int // from 1
	Text   []byte
	Err    error
}

// Read yields the files' lines in batches, which the caller may keep. The file "-" is stdin. An error ends the sequence.
func Read(ctx context.Context, files []string, stdin io.Reader) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		var source counter
		for _, name := range files {
			for batch, err := range readFile(name, stdin, &source) {
				if err == nil {
					err = ctx.Err()
				}
				if !yield(batch, err) || err != nil {
					return
				}
			}
		}
	}
}

func readFile(name string, stdin io.Reader, source *counter) iter.Seq2[Batch, error] {
	return func(yield func(Batch, error) bool) {
		source.Reader = stdin
		if name != "-" {
			file, err := os.Open(name)
			if err != nil {
				yield(Batch{}, err)
				return
			}
			defer func() { _ = file.Close() }() // it was only read
			source.Reader = file
		}
		var lines []Line
		var number, size int
		for text, err := range eventjson.Lines(source) {
			if err != nil {
				yield(Batch{}, fmt.Errorf("reading %s: %w", name, err))
				return
			}
			number++
			if line, blank := lineOf(number, text); !blank {
				lines, size = append(lines, line), size+len(line.Text)
			}
			if len(lines) == BatchLines || size >= batchBytes {
				if !yield(Batch{name, lines, source.bytes}, nil) {
					return
				}
				lines, size = nil, 0
			}
		}
		yield(Batch{name, lines, source.bytes}, nil)
	}
}

var errNoObject = errors.New("not a JSON object")

func lineOf(number int, text []byte) (line Line, blank bool) {
	if len(text) > jsonval.MaxBytes {
		return Line{Number: number, Err: jsonval.ErrTooLarge}, false
	}
	// Files that were joined have byte order marks in the middle.
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))
	if !bytes.HasPrefix(text, []byte("{")) {
		return Line{Number: number, Err: errNoObject}, len(text) == 0
	}
	return Line{Number: number, Text: bytes.Clone(text)}, false
}

// A counter counts the bytes read through it, from one file after another.
type counter struct {
	io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}
