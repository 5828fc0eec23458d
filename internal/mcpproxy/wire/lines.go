package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"
)

// A Reader reads messages that are one to a line, as on standard input and output.
type Reader struct {
	lines    *bufio.Reader
	overlong bool // the rest of a refused line is still to come
}

// NewReader returns a reader that holds no more than one message in memory.
func NewReader(r io.Reader) *Reader { return &Reader{lines: bufio.NewReaderSize(r, 64<<10)} }

// Read returns the next message, or the fault for which it is refused. An error ends the input.
func (r *Reader) Read() (*Message, *Fault, error) {
	if r.overlong {
		r.overlong = false
		r.skipLine(nil)
	}
	var line []byte
	for {
		part, err := r.lines.ReadSlice('\n')
		line = append(line, part...)
		switch goesOn := errors.Is(err, bufio.ErrBufferFull); {
		case goesOn && len(line) > MaxBytes+len("\r"):
			return nil, r.refuseOverlong(line), nil
		case goesOn:
		case len(bytes.TrimSpace(line)) > 0:
			m, fault := Parse(bytes.TrimRight(line, "\r\n"))
			return m, fault, nil
		case err != nil:
			return nil, nil, err
		default:
			line = line[:0]
		}
	}
}

// refuseOverlong reads on only if the id is still to come.
func (r *Reader) refuseOverlong(start []byte) *Fault {
	fault := faultIn(start, nil, errTooLarge)
	if r.overlong = fault.ID != ""; r.overlong {
		return fault
	}
	return faultIn(start, r.skipLine(start), errTooLarge)
}

// skipLine discards the rest of a line, of which some has been read, and returns its end.
func (r *Reader) skipLine(read []byte) (end []byte) {
	for end = read; ; {
		part, err := r.lines.ReadSlice('\n')
		end = slices.Concat(end[max(0, len(end)-tailBytes):], part[max(0, len(part)-tailBytes):])
		if !errors.Is(err, bufio.ErrBufferFull) {
			return end
		}
	}
}

// A Writer writes messages one to a line. Goroutines may share it.
type Writer struct {
	mu    sync.Mutex
	lines *bufio.Writer
}

// NewWriter returns a writer that holds nothing back.
func NewWriter(w io.Writer) *Writer { return &Writer{lines: bufio.NewWriterSize(w, 64<<10)} }

// Write writes a message.
func (w *Writer) Write(m *Message) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = w.lines.Write(m.line) // Flush reports a failure
	_ = w.lines.WriteByte('\n')
	return w.lines.Flush()
}
