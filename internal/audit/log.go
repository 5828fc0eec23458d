// Package audit keeps the decision log: one JSON line a decision, with secrets
// masked and large values cut, in a private file that many processes share.
// Package chain ties each line to those before it.
package audit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/celgate/celgate/internal/audit/chain"
)

const (
	rotateAt  = 64 << 20 // bytes in one file
	keptFiles = 5        // rotated files, PATH.1 being the newest

	// A host lets a call through when its hook takes too long, so a writer
	// that is stuck with the lock must not hold up the others.
	lockPatience = time.Second
	lockRetry    = time.Millisecond
)

// A Log appends to one decision log. It is safe for concurrent use, and any
// number of processes may have a Log on the same path.
//
// The file is opened anew for each record, so it may be moved or deleted at any time.
type Log struct {
	path     string
	headPath string
	filter   Filter
	rotateAt int64
	kept     int
	patience time.Duration

	mu   sync.Mutex   // orders this process's writers
	lock *flock.Flock // orders processes; the system frees it when its holder dies
}

// Open returns the log at path. The file and its directory are made by the first Append.
func Open(path string) *Log {
	dir, name := filepath.Split(path)
	return &Log{
		path:     path,
		headPath: filepath.Join(dir, "."+name+".head"),
		rotateAt: rotateAt,
		kept:     keptFiles,
		patience: lockPatience,
		lock:     flock.New(filepath.Join(dir, "."+name+".lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR|plainFileOnly)),
	}
}

// Path returns the name of the log's present file.
func (l *Log) Path() string { return l.path }

// Filter returns what the log leaves out.
func (l *Log) Filter() Filter { return l.filter }

// Append writes one record, if the log keeps such decisions. It changes nothing in entry.
func (l *Log) Append(entry Entry) error {
	if !l.filter.keeps(entry) {
		return nil
	}
	entry.filter = l.filter
	line, err := encode(entry)
	if err == nil {
		err = l.append(line)
	}
	if err != nil {
		return fmt.Errorf("decision log: %w", err)
	}
	return nil
}

// Close waits for a record that is being written. Nothing is ever buffered.
func (l *Log) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lock.Close()
}

func (l *Log) append(line []byte) error {
	// Time spent queueing behind other goroutines counts against the patience.
	ctx, cancel := context.WithTimeout(context.Background(), l.patience)
	defer cancel()
	l.mu.Lock()
	defer l.mu.Unlock()

	info, err := os.Lstat(l.path)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(l.path), 0o700)
	} else if err == nil && !info.Mode().IsRegular() {
		err = notRegular(l.path)
	}
	if err != nil {
		return err
	}

	locked, err := l.lock.TryLock()
	if !locked && err == nil {
		locked, err = l.lock.TryLockContext(ctx, lockRetry)
	}
	if !locked {
		// One appending write is still whole. Rotation has to wait, and the record gets no place in the chain.
		if errors.Is(err, context.DeadlineExceeded) {
			err = nil
		}
		return errors.Join(l.write(line, false), err)
	}
	return errors.Join(l.rotateFor(len(line)+chain.MaxLink), l.write(line, true), l.lock.Unlock())
}

func notRegular(path string) error {
	return fmt.Errorf("%s is not a regular file (links, pipes and devices are refused)", path)
}

// rotateFor starts a new file if size more bytes would overfill the present one.
func (l *Log) rotateFor(size int) error {
	info, err := os.Lstat(l.path)
	if err != nil || info.Size() == 0 || info.Size()+int64(size) <= l.rotateAt {
		return nil // write reports a file that it cannot reach
	}
	// Shifting stops at the first gap, so that a rotation that failed or was
	// killed half way costs no further file when it is tried again.
	free := 1
	for ; free < l.kept; free++ {
		if _, err := os.Lstat(l.generation(free)); err != nil {
			break
		}
	}
	for n := free; n > 0; n-- {
		if err := os.Rename(l.generation(n-1), l.generation(n)); err != nil {
			return err
		}
	}
	return nil
}

func (l *Log) generation(n int) string {
	if n == 0 {
		return l.path
	}
	return l.path + "." + strconv.Itoa(n)
}

// write appends a record. Only the holder of the lock can know what the record follows.
func (l *Log) write(record []byte, locked bool) (err error) {
	file, err := os.OpenFile(l.path, os.O_CREATE|os.O_RDWR|os.O_APPEND|plainFileOnly, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := makePrivate(file, info); err != nil {
		return err
	}
	size, err := endLastLine(file, info.Size())
	if err != nil {
		return err
	}
	var link chain.Link
	var unread error // a record without a place is better than none
	if locked {
		var tail chain.Tail
		if tail, unread = chain.ReadTail(file, size); unread == nil {
			link = tail.Next(l.headGiven(tail.Head))
		}
	}
	line, head := link.Seal(record)
	if _, err := file.Write(line); err != nil || head.Seq == 0 {
		return errors.Join(err, unread)
	}
	return l.noteHead(head)
}

// endLastLine adds a newline if a file of the given size lacks one, and returns a size at which all its lines are whole.
//
// A writer that was killed, or met a full disk, leaves half a line. But a size may also fall within a record
// that a writer without the lock is still appending. The newline then lands after that record, as a blank line.
func endLastLine(file *os.File, size int64) (int64, error) {
	if size == 0 {
		return 0, nil
	}
	var last [1]byte
	if _, err := file.ReadAt(last[:], size-1); err == nil && last[0] == '\n' {
		return size, nil
	}
	if _, err := file.WriteString("\n"); err != nil {
		return 0, err
	}
	return file.Seek(0, io.SeekCurrent)
}
