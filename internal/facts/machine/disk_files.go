package machine

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/repo"
)

// maxWalked bounds the directory entries that one call looks through outside git.
const maxWalked = 100_000

// A selection is the files that a question is about.
type selection struct {
	base    string // they lie at or below it
	pattern string // if not "", one of them or a directory above it matches this, from base on
	deleted bool
	folds   bool // the file system ignores case
}

func (d *disk) selectionOf(q Question) selection {
	s := selection{base: q.Path, deleted: slices.Contains(q.Args, argDelete), folds: d.paths.IgnoresCase(q.Path)}
	if slices.Contains(q.Args, argGlob) {
		s.base, s.pattern = doublestar.SplitPattern(q.Path)
	}
	return s
}

// has reports whether a path at or below the base is selected.
func (s selection) has(fromBase string) bool {
	if s.folds {
		fromBase, s.pattern = paths.Fold(fromBase), paths.Fold(s.pattern)
	}
	return s.pattern == "" || doublestar.MatchUnvalidated(s.pattern, fromBase) || doublestar.MatchUnvalidated(s.pattern+"/**", fromBase)
}

// A finding is the state of a selection.
type finding struct {
	state   string
	unsaved []string        // files and trees that no commit has
	ignored func() []string // nil outside a repository
	oldest  time.Time       // of the commits that go with it, if any
}

func (d *disk) aboutFile(q Question) Answer {
	s := d.selectionOf(q)
	found := d.find(s)
	switch {
	case found.state == Unknown:
		return nil
	case q.Topic == State:
		return Answer{found.state}
	case q.Topic == IgnoredFiles && found.ignored == nil:
		return Answer{}
	case q.Topic == IgnoredFiles:
		return append(Answer{}, found.ignored()...)
	}
	oldest, complete := found.oldest, true
	for _, name := range found.unsaved {
		complete = complete && d.walk(name, s, func(info fs.FileInfo) bool {
			if oldest.IsZero() || info.ModTime().Before(oldest) {
				oldest = info.ModTime()
			}
			return true
		})
	}
	if oldest.IsZero() {
		oldest = time.Now()
		if !complete {
			return nil
		}
	}
	return Answer{max(time.Since(oldest), 0).Round(time.Second).String()} // past the bound, it is at least this old
}

var errWalkEnded = errors.New("the walk ended early")

// walk visits the selected files at and below a path until visit returns false, and reports whether it saw them all.
func (d *disk) walk(top string, s selection, visit func(fs.FileInfo) bool) (complete bool) {
	return filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
		switch d.walked++; {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || d.walked > maxWalked:
			return errWalkEnded
		case entry.IsDir() || !s.has(strings.TrimPrefix(strings.TrimPrefix(filepath.ToSlash(name), s.base), "/")):
			return nil
		}
		info, err := entry.Info()
		if err == nil && !visit(info) {
			return errWalkEnded
		}
		return err
	}) == nil
}

func (d *disk) find(s selection) finding {
	info, err := os.Lstat(s.base)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return finding{state: Absent}
	}
	if err != nil || s.pattern != "" && !doublestar.ValidatePattern(s.pattern) || strings.Contains("/"+s.pattern+"/", "/../") {
		return finding{state: Unknown}
	}
	dir := s.base
	if !info.IsDir() {
		dir = path.Dir(dir)
	}
	root, err := repo.Discover(dir)
	if err == nil && root == "" {
		return finding{state: Outside, unsaved: []string{s.base}}
	}
	name, within := d.paths.Cut(s.base, d.paths.Directory(root))
	if name = strings.TrimPrefix(name, "/"); err != nil || !within || path.Base(name) == ".git" {
		return finding{state: Unknown}
	}
	survey, err := d.tree(root).Files(name)
	if err != nil {
		return finding{state: Unknown}
	}
	found := d.judge(s, survey, root, name)
	found.ignored = func() []string { return d.ignored(s, survey, root, name) }
	return found
}

// maxIgnored bounds the ignored entries that are named. The rest is one "*".
const maxIgnored = 1000

// ignored lists the ignored entries that are selected, or that hold a selected file.
func (d *disk) ignored(s selection, survey *repo.Survey, root, name string) (entries []string) {
	if isInIgnoredDirectory(survey, name) {
		return []string{name + "/"}
	}
	for _, entry := range (selection{base: s.base}).among(survey.Ignored, name) {
		if len(entries) == maxIgnored {
			return append(entries, "*")
		}
		mayHoldMatch := strings.HasSuffix(entry, "/") && strings.Contains(s.pattern, "/")
		if len(s.among([]string{entry}, name)) > 0 || mayHoldMatch && !d.walk(path.Join(root, entry), s, func(fs.FileInfo) bool { return false }) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// judge finds the state of a selection whose base is name in the working tree at root.
func (d *disk) judge(s selection, survey *repo.Survey, root, name string) (found finding) {
	for _, file := range slices.Concat(s.among(survey.Changed, name), s.among(survey.Untracked, name)) {
		found.unsaved = append(found.unsaved, root+"/"+file)
	}
	repositories := s.among(survey.Repositories, name)
	if name == "" && (s.pattern == "" || strings.HasPrefix(s.pattern, ".") && s.has(".git")) {
		repositories = append(repositories, ".")
	}
	for _, dir := range repositories {
		// A repository's commits go with its .git directory. A submodule and a linked worktree keep theirs elsewhere.
		if dir = path.Join(root, dir); s.deleted && isDirectory(dir+"/.git") {
			oldest, err := d.tree(dir).OldestUnpushed()
			if err != nil {
				return finding{state: Unknown}
			}
			if found.oldest.IsZero() || !oldest.IsZero() && oldest.Before(found.oldest) {
				found.oldest = oldest
			}
		}
	}
	switch {
	case len(found.unsaved) > 0 || !found.oldest.IsZero():
		found.state = Uncommitted
	case len(s.among(survey.Tracked, name)) > 0:
		found.state = Committed
	case len(s.among(survey.Ignored, name)) > 0 || isInIgnoredDirectory(survey, name):
		found.state = Ignored
	default:
		found.state = d.unlisted(s, survey, name)
	}
	return found
}

// unlisted is the state of a selection of which git names nothing. That is so of an empty directory,
// of matches inside an ignored one, and also where git spells the base in another case.
func (d *disk) unlisted(s selection, survey *repo.Survey, name string) string {
	whole := selection{base: s.base}
	switch {
	case s.pattern == "" && d.walk(s.base, s, func(fs.FileInfo) bool { return false }):
		return Ignored
	case s.pattern == "":
		return Unknown
	case strings.Contains(s.pattern, "/") && len(whole.among(survey.Ignored, name)) > 0:
		return Ignored
	case len(whole.among(survey.Tracked, name))+len(whole.among(survey.Untracked, name))+len(whole.among(survey.Ignored, name)) > 0,
		d.walk(s.base, s, func(fs.FileInfo) bool { return false }):
		return Absent
	}
	return Unknown
}

// among returns the selected entries of a sorted list, in which the base is name.
func (s selection) among(sorted []string, name string) (selected []string) {
	if _, found := slices.BinarySearch(sorted, name); found && s.pattern == "" {
		selected = append(selected, name)
	}
	prefix := strings.TrimPrefix(name+"/", "/")
	first, _ := slices.BinarySearch(sorted, prefix)
	for _, entry := range sorted[first:] {
		fromBase, below := strings.CutPrefix(entry, prefix)
		if !below {
			break
		}
		if s.has(strings.TrimSuffix(fromBase, "/")) {
			selected = append(selected, entry)
		}
	}
	return selected
}

func isInIgnoredDirectory(survey *repo.Survey, name string) bool {
	for ; name != "." && name != ""; name = path.Dir(name) {
		if _, found := slices.BinarySearch(survey.Ignored, name+"/"); found {
			return true
		}
	}
	return false
}
