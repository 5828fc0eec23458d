package repo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// ReadSmallFile returns the trimmed text of a regular file that the agent may have made. It never blocks on a pipe.
func ReadSmallFile(name string) (string, error) {
	const maxSize = 8 << 20
	file, size, err := openRegular(name)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // it is only read
	if size > maxSize {
		return "", errLimit
	}
	data, err := io.ReadAll(io.LimitReader(file, size))
	return strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff")), err
}

var errIrregular = errors.New("not a regular file")

func openRegular(name string) (*os.File, int64, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errIrregular
	}
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	return file, info.Size(), err
}

// maxHashed bounds the bytes that one call compares with what git has stored.
const maxHashed = 256 << 20

// holds reports whether a file of the working tree is the object of that mode and id. The mode 000000 asks for no file.
func (t *Tree) holds(name, mode, id string) bool {
	name = t.root + "/" + name
	info, err := os.Lstat(name)
	switch {
	case mode == "000000" || err != nil:
		return mode == "000000" && errors.Is(err, fs.ErrNotExist)
	case mode == "120000":
		target, err := os.Readlink(name)
		return err == nil && isBlob(id, section(target))
	case !info.Mode().IsRegular():
		return false
	}
	return t.withContent(name, func(content *io.SectionReader) bool { return isBlob(id, content) || t.isInLFS(id, content) })
}

// holdsLFS is holds for a file that git itself has compared, though without the filter of Git LFS.
func (t *Tree) holdsLFS(name, id string) bool {
	return t.withContent(t.root+"/"+name, func(content *io.SectionReader) bool { return t.isInLFS(id, content) })
}

// isInLFS reports whether id is that of the pointer which Git LFS would store for the content.
func (t *Tree) isInLFS(id string, content *io.SectionReader) bool {
	if !t.hasSetting("filter", "lfs.clean") && !t.hasSetting("filter", "lfs.process") {
		return false
	}
	hash := sha256.New()
	size, err := io.Copy(hash, io.NewSectionReader(content, 0, content.Size()))
	return err == nil && isBlob(id, section(fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", hash.Sum(nil), size)))
}

func (t *Tree) withContent(name string, test func(*io.SectionReader) bool) bool {
	file, size, err := openRegular(name)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // it is only read
	if t.reader.hashed+size > maxHashed {
		return false
	}
	t.reader.hashed += size + 4<<10 // opening a file costs too
	return test(io.NewSectionReader(file, 0, size))
}

func section(text string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
}
