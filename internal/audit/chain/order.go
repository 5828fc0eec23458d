package chain

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/celgate/celgate/internal/encoding/eventjson"
)

// A File is one of a log's files. If there are several, each must be an [io.Seeker].
type File struct {
	Name string
	io.Reader
}

var errNotSeekable = errors.New("a pipe cannot be put in order among other files: give it alone")

// A start is how a file begins.
type start struct {
	File
	seq  int64     // of its first linked record, or zero
	time time.Time // of its first record
}

// inOrder sorts files by what they hold, oldest first, so their names do not matter.
// Those without a linked record go by their time.
func inOrder(files []File) ([]File, error) {
	if len(files) < 2 {
		return files, nil
	}
	var linked, unlinked []start
	for _, file := range files {
		s, err := startOf(file)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		case s.seq > 0:
			linked = append(linked, s)
		default:
			unlinked = append(unlinked, s)
		}
	}
	slices.SortStableFunc(linked, func(a, b start) int { return cmp.Or(cmp.Compare(a.seq, b.seq), a.time.Compare(b.time)) })
	slices.SortStableFunc(unlinked, func(a, b start) int { return a.time.Compare(b.time) })

	var sorted []File
	for _, s := range linked {
		for len(unlinked) > 0 && !unlinked[0].time.After(s.time) {
			sorted, unlinked = append(sorted, unlinked[0].File), unlinked[1:]
		}
		sorted = append(sorted, s.File)
	}
	for _, s := range unlinked {
		sorted = append(sorted, s.File)
	}
	return sorted, nil
}

// startOf reads a file up to its first linked record, and rewinds it.
func startOf(file File) (start, error) {
	s := start{File: file}
	for line, err := range eventjson.Lines(file) {
		if err != nil {
			return s, err
		}
		if s.time.IsZero() {
			o, _ := outlineOf(line) // the check reports a line that is no record
			s.time = o.Time
		}
		if link, _ := linkOf(line); link.Seq > 0 {
			s.seq = link.Seq
			break
		}
	}
	if seeker, ok := file.Reader.(io.Seeker); ok {
		if _, err := seeker.Seek(0, io.SeekStart); err == nil {
			return s, nil
		}
	}
	return s, errNotSeekable
}
