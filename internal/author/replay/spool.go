package replay

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"os"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

const chunkSize = 4 << 10

// A spool keeps lists of changes in one private temporary file, so that a
// report can list every change without holding them in memory.
type spool struct {
	file     *os.File // nil until a list outgrows a chunk
	size     int64
	unlinked bool
	err      error // the first failure
}

// A list is one group's changes, as JSON lines.
type list struct {
	chunks []chunk
	tail   []byte
}

type chunk struct {
	offset int64
	size   int
}

func (s *spool) add(l *list, change []byte) {
	l.tail = append(append(l.tail, change...), '\n')
	if len(l.tail) < chunkSize {
		return
	}
	if s.err == nil {
		if err := s.write(l.tail); err != nil {
			s.err = fmt.Errorf("keeping the changes in a temporary file: %w", err)
		}
	}
	l.chunks = append(l.chunks, chunk{s.size, len(l.tail)})
	s.size += int64(len(l.tail))
	l.tail = l.tail[:0]
}

func (s *spool) write(data []byte) (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "celgate-replay"); err != nil {
			return err
		}
		// Where the system allows it, not even a kill leaves event text behind.
		s.unlinked = os.Remove(s.file.Name()) == nil
	}
	_, err = s.file.Write(data)
	return err
}

// lines yields a list's changes as JSON. A failure ends it, and is kept in s.err.
func (s *spool) lines(l *list) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i := range len(l.chunks) + 1 {
			data := l.tail
			if i < len(l.chunks) {
				data = make([]byte, l.chunks[i].size)
				if _, err := s.file.ReadAt(data, l.chunks[i].offset); err != nil {
					s.err = err
					return
				}
			}
			for line := range bytes.Lines(data) {
				if !yield(line) {
					return
				}
			}
		}
	}
}

// first yields up to limit of a list's changes, or all of them if limit is 0.
func (s *spool) first(l *list, limit int) iter.Seq[change] {
	return func(yield func(change) bool) {
		n := 0
		for line := range s.lines(l) {
			var c change
			if err := jsonval.Unmarshal(line, &c); err != nil {
				s.err = err
				return
			}
			if n++; !yield(c) || n == limit {
				return
			}
		}
	}
}

func (s *spool) close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if !s.unlinked {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}
