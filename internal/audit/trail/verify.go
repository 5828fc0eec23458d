package trail

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/audit"
	"github.com/celgate/celgate/internal/audit/chain"
	"github.com/celgate/celgate/internal/encoding/jsonlines"
)

// A FileSet is the files of one log. The path "-" is standard input.
type FileSet struct {
	Name  string
	Paths []string
}

// FileSets sorts paths into logs. The files that are named are one log, whatever their names.
// In a directory, each FILE is one log with its FILE.1, FILE.2 and so on.
func FileSets(paths []string) (sets []FileSet, err error) {
	var named, dirs []string
	for _, path := range paths {
		if info, err := os.Stat(path); path != "-" && err == nil && info.IsDir() {
			dirs = append(dirs, path)
		} else {
			named = append(named, path)
		}
	}
	if len(named) > 0 {
		sets = append(sets, FileSet{named[0], named})
	}
	found, _, err := jsonlines.Expand(dirs)
	if err != nil {
		return nil, err
	}
	if len(dirs) > 0 && len(found) == 0 {
		return nil, fmt.Errorf("there is no *.jsonl file in %s", strings.Join(dirs, ", "))
	}
	byLog := map[string][]string{}
	for _, path := range found {
		name := jsonlines.Unrotated(path)
		byLog[name] = append(byLog[name], path)
	}
	for _, name := range slices.Sorted(maps.Keys(byLog)) {
		sets = append(sets, FileSet{name, byLog[name]})
	}
	return sets, nil
}

// Verify checks the log's chain, and that it reaches the head that is noted beside it.
// It opens all the files before it reads any, so that the log may rotate meanwhile.
func (s FileSet) Verify(stdin io.Reader, kept chain.Head) (_ chain.Report, err error) {
	noted, note := s.notedEnd() // first, since the log may be growing
	var files []chain.File
	var seen []fs.FileInfo
	for _, path := range s.Paths {
		if path == "-" {
			files = append(files, chain.File{Name: path, Reader: stdin})
			continue
		}
		file, openErr := os.Open(path)
		if openErr != nil {
			return chain.Report{}, openErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		info, statErr := file.Stat()
		if statErr != nil {
			return chain.Report{}, statErr
		}
		if !slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			files, seen = append(files, chain.File{Name: path, Reader: file}), append(seen, info)
		}
	}
	report, err := chain.Verify(files, kept)
	if err != nil {
		return chain.Report{}, err
	}
	report.MustReach(noted, "the head in "+note)
	return report, nil
}

// notedEnd goes by the files' names, so it finds no note for a rotated file or a renamed copy.
func (s FileSet) notedEnd() (head chain.Head, note string) {
	for _, path := range s.Paths {
		if noted, in := audit.Open(path).NotedEnd(); path != "-" && noted.Seq > head.Seq {
			head, note = noted, in
		}
	}
	return head, note
}
