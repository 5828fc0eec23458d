package replay

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

const (
	batchLines = 256
	batchBytes = 256 << 10
)

// A line is one line of input, or the reason why it was not kept.
type line struct {
	number int
	text   []byte
	err    error
}

// expand replaces directories by the logs and transcripts below them, drops
// files named twice, and adds up the sizes, unless one is not known.
func expand(paths []string) (files []string, total int64, err error) {
	seen, sized := map[string]bool{}, true
	add := func(path string, info fs.FileInfo) {
		if seen[filepath.Clean(path)] {
			return
		}
		seen[filepath.Clean(path)] = true
		files = append(files, path)
		if sized = sized && info != nil && info.Mode().IsRegular(); sized {
			total += info.Size()
		} else {
			total = 0
		}
	}
	for _, root := range paths {
		if root == "-" {
			add(root, nil)
			continue
		}
		info, err := os.Stat(root)
		if err != nil {
			return nil, 0, err
		}
		if !info.IsDir() {
			add(root, info)
			continue
		}
		// The separator makes the walk follow a root that is a link.
		err = filepath.WalkDir(root+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(strings.TrimRight(path, ".0123456789"), ".jsonl") {
				return err
			}
			info, err := os.Stat(path)
			if err == nil && info.Mode().IsRegular() {
				add(path, info)
			}
			return err
		})
		if err != nil {
			return nil, 0, err
		}
	}
	return files, total, nil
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

func read(ctx context.Context, files []string, stdin io.Reader, send func(*batch)) error {
	var source counter
	for _, name := range files {
		file := io.NopCloser(stdin)
		if name != "-" {
			var err error
			if file, err = os.Open(name); err != nil {
				return err
			}
		}
		source.Reader = file
		if err := errors.Join(readFile(ctx, name, &source, send), file.Close()); err != nil {
			return fmt.Errorf("reading %s: %w", name, err)
		}
	}
	return nil
}

func readFile(ctx context.Context, name string, source *counter, send func(*batch)) error {
	text := bufio.NewReaderSize(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), 64<<10)
	state := make(chan *session, 1)
	state <- &session{}
	for number, more := 0, true; more; {
		b := &batch{file: name, before: state, after: make(chan *session, 1), outcomes: make(chan []outcome, 1)}
		state = b.after
		for size := 0; more && size < batchBytes && len(b.lines) < batchLines; {
			number++
			l, err := readLine(text)
			if more = err == nil; !more && !errors.Is(err, io.EOF) {
				return err
			}
			l.number, size = number, size+len(l.text)
			b.lines = append(b.lines, l)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		b.done = source.bytes
		send(b)
	}
	return nil
}

// readLine skips over a line that is past the limit, without keeping it.
func readLine(r *bufio.Reader) (l line, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = r.ReadSlice('\n')
		if l.err == nil {
			l.text = append(l.text, part...)
		}
		if len(l.text) > jsonval.MaxBytes+len("\r\n") {
			l = line{err: jsonval.ErrTooLarge}
		}
	}
	l.text = bytes.TrimSpace(l.text)
	return l, err
}
