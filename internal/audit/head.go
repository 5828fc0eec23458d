package audit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/celgate/celgate/internal/audit/chain"
)

// headSize is the length to which the noted head is padded, so that one write replaces it.
const headSize = 96

// Head returns the last linked record that was written to the log, or zero if there was none. It changes nothing.
func (l *Log) Head() (chain.Head, error) {
	inFile, err := headOfFile(l.path)
	if err != nil {
		return inFile, err
	}
	return l.headGiven(inFile), nil
}

// headGiven returns the log's head, given that of its present file.
//
// The head is also noted beside the log. So the chain goes on when the file is moved away, and records
// that are cut from its end leave a gap. The note is behind if a writer was killed before it got to it.
func (l *Log) headGiven(inFile chain.Head) chain.Head {
	head := inFile
	if head.Seq == 0 {
		head, _ = headOfFile(l.generation(1)) // if the note fails too, a new chain starts, which a check reports
	}
	if noted := l.notedHead(); noted.Seq >= head.Seq {
		return noted
	}
	return head
}

// NotedEnd returns the record that the note beside the log says its present file has reached, and the note's path.
// The head is zero if there is no note, or if that record has been rotated out of the file.
//
// A writer notes a record after it has written it. So a file that is read after this call holds the record.
func (l *Log) NotedEnd() (head chain.Head, note string) {
	head = l.notedHead()
	if rotated, _ := headOfFile(l.generation(1)); rotated == head { // an unreadable file excuses nothing
		return chain.Head{}, l.headPath
	}
	return head, l.headPath
}

func headOfFile(path string) (chain.Head, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|plainFileOnly, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return chain.Head{}, nil
	} else if err != nil {
		return chain.Head{}, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return chain.Head{}, err
	}
	if !info.Mode().IsRegular() {
		return chain.Head{}, notRegular(path)
	}
	return chain.ReadHead(file, info.Size())
}

// notedHead returns zero for a note that is absent or damaged.
func (l *Log) notedHead() chain.Head {
	file, err := os.OpenFile(l.headPath, os.O_RDONLY|plainFileOnly, 0)
	if err != nil {
		return chain.Head{}
	}
	defer func() { _ = file.Close() }()                           // it was only read
	text, _ := io.ReadAll(io.NewSectionReader(file, 0, headSize)) // by offset, which a pipe refuses
	head, _ := chain.ParseHead(string(text))
	return head
}

func (l *Log) noteHead(head chain.Head) error {
	file, err := os.OpenFile(l.headPath, os.O_CREATE|os.O_WRONLY|plainFileOnly, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(fmt.Appendf(nil, "%-*s\n", headSize-1, head), 0)
	return errors.Join(err, file.Close())
}
