package replay

import (
	"context"
	"io"
	"iter"
	"os"
	"slices"
	"sort"
	"time"
)

// With memory, a decision depends on those before it. One session may be spread over files,
// as over a rotated log or its subagents' transcripts, and a project's marks span sessions.
// So the files are merged by their events' times, and each keeps its own order.

// A stream is the rest of one file's items.
type stream struct {
	file string
	at   time.Time // of head, or of the latest item before it that had a time
	head item

	// These are nil while the file is closed.
	next func() (item, error, bool)
	stop func()
}

// inOrder calls visit on every item, with the number of bytes read so far.
// Only the files whose times overlap are open at once.
func inOrder(ctx context.Context, files []string, stdin io.Reader, visit func(file string, it *item, done int64)) error {
	var done int64
	var waiting []*stream // the next to be read is last
	defer func() {
		for _, s := range waiting {
			s.close()
		}
	}()
	// Where times are equal, the stream that was put in last goes first.
	put := func(s *stream) {
		waiting = slices.Insert(waiting, sort.Search(len(waiting), func(i int) bool { return waiting[i].at.Before(s.at) }), s)
	}
	for _, file := range slices.Backward(files) {
		s := &stream{file: file}
		if info, err := os.Stat(file); file != "-" && err == nil && info.Mode().IsRegular() {
			s.at = firstTime(itemsOf(ctx, file, nil, new(int64)))
		}
		put(s)
	}
	for len(waiting) > 0 {
		s := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		if s.next == nil {
			s.next, s.stop = iter.Pull2(itemsOf(ctx, s.file, stdin, &done))
		} else {
			visit(s.file, &s.head, done)
		}
		it, err, more := s.next()
		if !more || err != nil {
			if s.close(); err != nil {
				return err
			}
			continue
		}
		if s.head = it; !it.event.Time.IsZero() {
			s.at = it.event.Time
		}
		put(s)
	}
	return nil
}

func (s *stream) close() {
	if s.stop != nil {
		s.stop()
	}
}

// firstTime returns the time of the first event that can be read. Reading the file for real reports any error.
func firstTime(items iter.Seq2[item, error]) time.Time {
	for it, err := range items {
		if err == nil && it.obstacle != unreadable {
			return it.event.Time
		}
	}
	return time.Time{}
}

// itemsOf yields a file's items, and adds the bytes that it reads to done.
func itemsOf(ctx context.Context, file string, stdin io.Reader, done *int64) iter.Seq2[item, error] {
	return func(yield func(item, error) bool) {
		var counted int64
		for b, err := range batchesOf(ctx, []string{file}, stdin) {
			if err != nil {
				yield(item{}, err)
				return
			}
			*done, counted = *done+b.Done-counted, b.Done
			for _, it := range b.items() {
				if !yield(it, nil) {
					return
				}
			}
		}
	}
}
