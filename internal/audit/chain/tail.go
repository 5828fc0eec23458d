package chain

import (
	"bytes"
	"io"

	"github.com/celgate/celgate/internal/encoding/eventjson"
)

// The search for a file's last link starts in a window that holds a usual record, and widens.
// It gives up well past the size at which a log rotates.
const (
	firstWindow  = 4 << 10
	windowGrowth = 8
	lastWindow   = 128 << 20
)

// A Tail is what a writer must know of the file that it appends to.
type Tail struct {
	Head    Head // the file's last linked record, if it has one
	between string
}

// ReadTail reads a file of the given size from its end, as far back as its last linked record.
func ReadTail(file io.ReaderAt, size int64) (Tail, error) {
	head, end, err := lastLinked(file, size)
	if err != nil || end == size {
		return Tail{Head: head}, err
	}
	var between betweenHash
	for line, err := range eventjson.Lines(io.NewSectionReader(file, end, size-end)) {
		if err != nil {
			return Tail{}, err
		}
		if !isBlank(line) {
			between.add(line)
		}
	}
	return Tail{Head: head, between: between.String()}, nil
}

// ReadHead is [ReadTail] for a file that gets no more records.
func ReadHead(file io.ReaderAt, size int64) (Head, error) {
	head, _, err := lastLinked(file, size)
	return head, err
}

// Next returns the link for the file's next record. Head is the log's, which may be in another file.
func (t Tail) Next(head Head) Link {
	return Link{Seq: head.Seq + 1, Prev: head.Hash, First: t.Head.Seq == 0, Between: t.between}
}

// lastLinked finds a file's last linked record, and the offset of the line after it.
func lastLinked(file io.ReaderAt, size int64) (head Head, end int64, err error) {
	for width := int64(firstWindow); ; width *= windowGrowth {
		start := max(0, size-width)
		window := make([]byte, size-start)
		if _, err := io.ReadFull(io.NewSectionReader(file, start, size-start), window); err != nil {
			return Head{}, 0, err
		}
		for len(window) > 0 {
			// A line that starts before the window does not match its hash.
			from := bytes.LastIndexByte(window[:len(window)-1], '\n') + 1
			line := bytes.TrimPrefix(bytes.TrimRight(window[from:], "\r\n"), []byte("\ufeff"))
			if link, _ := linkOf(line); link.Seq > 0 {
				return link.head(), start + int64(len(window)), nil
			}
			window = window[:from]
		}
		if start == 0 || width >= lastWindow {
			return Head{}, 0, nil
		}
	}
}
