package repo

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Keepers says which refs will still be there to keep a commit. All branches and tags are, apart from the exceptions.
type Keepers struct {
	Without []string // full names
	With    []string // further revisions

	// After a fetch that prunes, by option or by setting, only a remote's default branch is sure to be left.
	Fetched, Pruned bool
}

// Kept reports whether other refs reach every commit of a ref, which is HEAD or a full name. A missing ref has none.
func (t *Tree) Kept(name string, keepers Keepers) (bool, error) {
	refs, err := t.refs()
	var tips []string
	if name == "HEAD" {
		tips = []string{name}
	}
	for _, r := range refs {
		if strings.EqualFold(r.name, name) { // a file system may ignore case
			tips = append(tips, r.id)
		}
	}
	if err != nil || len(tips) == 0 {
		return true, err
	}
	keepers.Without = append(slices.Clip(keepers.Without), name)
	return t.reached(tips, keepers)
}

func (t *Tree) reached(tips []string, keepers Keepers) (bool, error) {
	refs, err := t.refs()
	if err != nil {
		return false, err
	}
	pruned := keepers.Pruned || keepers.Fetched && (t.hasSetting("fetch", "prune") || t.hasSetting("remote", "prune"))
	tagsPruned := pruned && (t.hasSetting("fetch", "prunetags") || t.hasSetting("remote", "prunetags"))
	defaultBranch, lines := t.DefaultBranch(), slices.Clone(tips)
	for _, r := range refs {
		switch {
		case r.target != "", slices.ContainsFunc(keepers.Without, func(name string) bool { return strings.EqualFold(name, r.name) }):
		case pruned && strings.HasPrefix(r.name, remotes) && remoteBranch(r.name) != defaultBranch:
		case tagsPruned && strings.HasPrefix(r.name, tags):
		default:
			lines = append(lines, "^"+r.id)
		}
	}
	for _, revision := range keepers.With {
		if id, _ := t.Commit(revision); id != "" { // without it, fewer commits are kept
			lines = append(lines, "^"+id)
		}
	}
	out, err := t.ask(strings.NewReader(strings.Join(lines, "\n")+"\n"), "rev-list", "--max-count=1", "--stdin")
	return out == "", err
}

// OldestUnpushed returns the time of the oldest commit or stash that no remote is known to have, or the zero time.
func (t *Tree) OldestUnpushed() (oldest time.Time, err error) {
	out, err := t.ask(nil, "rev-list", "--timestamp", "--all", "--not", "--remotes")
	for line := range strings.Lines(out) {
		text, _, _ := strings.Cut(line, " ")
		seconds, _ := strconv.ParseInt(text, 10, 64) // a commit without a time counts as old
		if at := time.Unix(seconds, 0); oldest.IsZero() || at.Before(oldest) {
			oldest = at
		}
	}
	return oldest, err
}

// StashKept reports whether a stash holds nothing of its own: a branch or a tag reaches
// it, or the working tree has all that it changes. The name "" stands for every stash.
func (t *Tree) StashKept(name string) (bool, error) {
	newest, err := t.Commit("refs/stash")
	if err != nil || newest == "" {
		return true, err
	}
	var ids string
	if name == "" {
		ids, err = t.ask(nil, "rev-list", "--walk-reflogs", "refs/stash")
	} else {
		ids, err = t.Commit(name)
	}
	if err != nil || ids == "" {
		return false, cmp.Or(err, errRevision)
	}
	for id := range strings.FieldsSeq(ids) {
		kept, err := t.isApplied(id)
		if err == nil && !kept {
			kept, err = t.reached([]string{id}, Keepers{})
		}
		if err != nil || !kept {
			return false, err
		}
	}
	return true, nil
}

// isApplied reports whether the working tree has a stash's files: the changed, the staged and the untracked.
func (t *Tree) isApplied(stash string) (bool, error) {
	out, err := t.ask(nil, "rev-parse", stash+"^@")
	parents := strings.Fields(out) // the commit that it was made on, the index, and perhaps the untracked files
	if err != nil || len(parents) < 2 {
		return false, err
	}
	diffs := stash + " " + parents[0] + "\n" + strings.Join(parents[1:], "\n") + "\n"
	out, err = t.ask(strings.NewReader(diffs), "diff-tree", "--stdin", "--root", "--no-commit-id", "--no-renames", "--ignore-submodules=none", "-r", "-z")
	for fields := strings.Split(out, "\x00"); len(fields) > 1; fields = fields[2:] {
		about := strings.Fields(fields[0]) // the modes and the ids before and after, and a status
		if len(about) != 5 || !t.holds(fields[1], about[1], about[3]) {
			return false, err
		}
	}
	return true, err
}
