package repo

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// A Survey lists files by their paths from the top of the tree, those of submodules included.
// An ignored directory stands for all that is in it, and ends in a slash.
type Survey struct {
	Changed   []string // not as committed, in the index or in the tree
	Missing   []string // as committed in the index, and not in the tree
	Untracked []string
	Ignored   []string
	Tracked   []string

	// Repositories are the trees within this one, submodules or not.
	Repositories []string
}

// A search is what to survey.
type search struct {
	dir       string // that the pathspecs are relative to
	pathspecs []string
	untracked string // the mode of git status
	complete  bool   // list every kind of file, and go on after the first that is unsaved

	wholeSubmodules bool // their untracked files count in any mode, since they would go with them
}

// Clean reports whether nothing is changed or untracked.
func (t *Tree) Clean() (bool, error) {
	s, err := t.survey(search{dir: t.root, untracked: "normal"})
	return err == nil && len(s.Changed)+len(s.Missing)+len(s.Untracked) == 0, err
}

// Unchanged reports whether the tracked files that pathspecs select from dir are as committed,
// or merely deleted. Without pathspecs it asks of the whole tree, and a deletion is a change.
func (t *Tree) Unchanged(dir string, pathspecs []string) (bool, error) {
	if len(pathspecs) == 0 {
		s, err := t.survey(search{dir: t.root, untracked: "no"})
		return err == nil && len(s.Changed)+len(s.Missing) == 0, err
	}
	s, err := t.survey(search{dir: dir, pathspecs: pathspecs, untracked: "no", wholeSubmodules: true})
	return err == nil && len(s.Changed)+len(s.Untracked) == 0, err
}

// Others lists the untracked and the ignored files that pathspecs select from dir.
func (t *Tree) Others(dir string, pathspecs []string) (*Survey, error) {
	return t.status(search{dir: dir, pathspecs: pathspecs, untracked: "all", complete: true})
}

// pathSurveys is how many paths are surveyed one by one, before the whole tree is at once.
const pathSurveys = 4

// Files returns a survey, with sorted lists, that covers a path from the top of the tree.
func (t *Tree) Files(name string) (*Survey, error) {
	s, ok := t.surveys[name]
	switch {
	case ok && s == nil:
		return nil, errLimit
	case ok:
		return s, nil
	case name == "" || len(t.surveys) == pathSurveys:
		return t.wholeTree()
	}
	s, err := t.surveyFiles([]string{":(literal)" + name})
	t.surveys[name] = s
	return s, err
}

func (t *Tree) surveyFiles(pathspecs []string) (*Survey, error) {
	s, err := t.survey(search{dir: t.root, pathspecs: pathspecs, untracked: "all", complete: true})
	if err != nil {
		return nil, err
	}
	for _, list := range s.lists() {
		slices.Sort(*list)
	}
	return s, nil
}

func (s *Survey) lists() []*[]string {
	return []*[]string{&s.Changed, &s.Missing, &s.Untracked, &s.Ignored, &s.Tracked, &s.Repositories}
}

func (t *Tree) survey(q search) (*Survey, error) {
	s, err := t.status(q)
	if err != nil || !q.complete && len(s.Changed)+len(s.Untracked) > 0 {
		return s, err
	}
	if err := t.addIndex(s, q); err != nil {
		return nil, err
	}
	// Of a repository that is not tracked, git lists only the directory.
	s.Untracked = slices.DeleteFunc(s.Untracked, func(name string) bool {
		dir, isDir := strings.CutSuffix(name, "/")
		if isDir = isDir && exists(t.root+"/"+dir, ".git"); isDir {
			s.Repositories = append(s.Repositories, dir)
		}
		return isDir
	})
	// Git would enter a submodule with that one's filters on, so each is asked by itself.
	for _, dir := range slices.Clone(s.Repositories) {
		inner := t.reader.Tree(t.root + "/" + dir)
		if q.wholeSubmodules {
			q.untracked = "normal"
		}
		found, err := inner.survey(search{dir: inner.root, untracked: q.untracked, complete: q.complete})
		if err != nil {
			return nil, err
		}
		for i, list := range found.lists() {
			to := s.lists()[i]
			for _, name := range *list {
				*to = append(*to, dir+"/"+name)
			}
		}
	}
	return s, nil
}

var errFormat = errors.New("git printed something unexpected")

func (t *Tree) status(q search) (*Survey, error) {
	args := []string{"status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=dirty", "--untracked-files=" + q.untracked}
	if q.complete {
		args = append(args, "--ignored=matching")
	}
	var records []string
	if err := t.inspect(q.dir, func(record string) { records = append(records, record) }, slices.Concat(args, []string{"--"}, q.pathspecs)...); err != nil {
		return nil, err
	}
	s := &Survey{}
	for _, record := range records {
		kind, rest, _ := strings.Cut(record, " ")
		switch fields := strings.SplitN(rest, " ", 8); {
		case kind == "#":
		case kind == "?":
			s.Untracked = append(s.Untracked, rest)
		case kind == "!":
			s.Ignored = append(s.Ignored, rest)
		case kind == "u" && strings.Count(rest, " ") >= 9:
			s.Changed = append(s.Changed, strings.SplitN(rest, " ", 10)[9])
		case kind == "1" && len(fields) == 8:
			state, indexMode, treeMode, id, name := fields[0], fields[3], fields[4], fields[6], fields[7]
			settled := !q.complete && len(s.Changed) > 0
			if state == ".D" && !t.hasEntry(name) {
				s.Missing = append(s.Missing, name)
			} else if settled || state != ".M" || indexMode != treeMode || !t.holdsLFS(name, id) {
				s.Changed = append(s.Changed, name)
			}
		default:
			return nil, errFormat
		}
	}
	return s, nil
}

// hasEntry reports whether anything is at a path, or keeps it from being created.
func (t *Tree) hasEntry(name string) bool {
	_, err := os.Lstat(t.root + "/" + name)
	return !errors.Is(err, fs.ErrNotExist)
}

// addIndex adds what git status passes over: submodules' files, and those marked assume-unchanged or skip-worktree.
func (t *Tree) addIndex(s *Survey, q search) error {
	type entry struct{ mode, id, name string }
	var unchecked []entry
	var fault error
	err := t.inspect(q.dir, func(record string) {
		about, name, _ := strings.Cut(record, "\t") // a tag, the mode, the id and the stage
		if q.complete {
			s.Tracked = append(s.Tracked, name)
		}
		if strings.HasPrefix(about, "H 1") && !strings.HasPrefix(about, "H 160000") {
			return
		}
		if fields := strings.Fields(about); len(fields) == 4 {
			unchecked = append(unchecked, entry{fields[1], fields[2], name})
		} else {
			fault = errFormat
		}
	}, append([]string{"ls-files", "-z", "--stage", "-v", "--full-name", "--"}, q.pathspecs...)...)
	for _, e := range unchecked {
		switch {
		case !t.hasEntry(e.name): // as in a sparse checkout
		case e.mode != "160000":
			if !t.holds(e.name, e.mode, e.id) {
				s.Changed = append(s.Changed, e.name)
			}
		case exists(t.root+"/"+e.name, ".git"):
			s.Repositories = append(s.Repositories, e.name)
		default: // a submodule that is not checked out, in which git sees no file
			if entries, _ := os.ReadDir(t.root + "/" + e.name); len(entries) > 0 && q.untracked != "no" {
				s.Untracked = append(s.Untracked, e.name)
			}
		}
	}
	return cmp.Or(err, fault)
}

// NothingInTheWay reports whether nothing lies at the paths that a revision has and the index lacks.
// A forced checkout overwrites what does, though it is untracked.
func (t *Tree) NothingInTheWay(revision string) (bool, error) {
	id, err := t.Commit(revision)
	if id == "" {
		return false, cmp.Or(err, errRevision)
	}
	free := true
	err = t.inspect(t.root, func(name string) { free = free && !t.hasEntry(name) },
		"diff-index", "--cached", "-z", "--name-only", "--no-renames", "--ignore-submodules=dirty", "--diff-filter=D", id, "--")
	return free, err
}
