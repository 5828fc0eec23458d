package repo

import (
	"cmp"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const (
	heads   = "refs/heads/"
	tags    = "refs/tags/"
	remotes = "refs/remotes/"
)

var errRevision = errors.New("the name is no revision")

// Branch returns the branch that is checked out, or "" if HEAD is detached.
// It starts a process only if the refs are kept in a table.
func (t *Tree) Branch() (string, error) {
	head, err := ReadSmallFile(t.gitDir() + "/HEAD")
	if head == "ref: "+heads+".invalid" {
		head, err = t.ask(nil, "symbolic-ref", "--quiet", "HEAD")
		if saysNo(err) {
			return "", nil
		}
		head = "ref: " + strings.TrimSpace(head)
	}
	branch, onBranch := strings.CutPrefix(head, "ref: "+heads)
	switch {
	case err != nil:
		return "", err
	case onBranch:
		return branch, nil
	case len(head) >= 40 && strings.Trim(head, "0123456789abcdef") == "":
		return "", nil
	}
	return "", errRevision
}

// saysNo reports whether git ended with the status 1, by which a quiet question is answered no.
func saysNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// gitDir follows the file that a linked worktree or a submodule has in place of the directory.
func (t *Tree) gitDir() string {
	link, _ := ReadSmallFile(t.root + "/.git")
	switch dir, ok := strings.CutPrefix(link, "gitdir: "); {
	case !ok:
		return t.root + "/.git"
	case filepath.IsAbs(dir):
		return dir
	default:
		return t.root + "/" + dir
	}
}

type ref struct{ id, name, target string } // only a symbolic ref has a target

func (t *Tree) readRefs() ([]ref, error) {
	out, err := t.ask(nil, "for-each-ref", "--format=%(objectname) %(refname) %(symref)", heads, tags, remotes)
	var refs []ref
	for line := range strings.Lines(out) {
		id, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		name, target, _ := strings.Cut(rest, " ")
		refs = append(refs, ref{id, name, target})
	}
	return refs, err
}

// Branches lists the local branches.
func (t *Tree) Branches() ([]string, error) {
	refs, err := t.refs()
	names := []string{}
	for _, r := range refs {
		if name, ok := strings.CutPrefix(r.name, heads); ok {
			names = append(names, name)
		}
	}
	return names, err
}

// Has reports whether there is a ref of that full name.
func (t *Tree) Has(name string) (bool, error) {
	refs, err := t.refs()
	return slices.ContainsFunc(refs, func(r ref) bool { return r.name == name }), err
}

// RemoteHas reports whether some remote is known to have a branch.
func (t *Tree) RemoteHas(branch string) bool {
	refs, _ := t.refs()
	return slices.ContainsFunc(refs, func(r ref) bool { return r.target == "" && remoteBranch(r.name) == branch })
}

// remoteBranch returns main for refs/remotes/origin/main, and "" for a ref that is no remote's.
func remoteBranch(name string) string {
	name, ok := strings.CutPrefix(name, remotes)
	if _, branch, _ := strings.Cut(name, "/"); ok {
		return branch
	}
	return ""
}

// DefaultBranch returns the branch that origin's HEAD names, or else the one that the other
// remotes' do. Without any, it is main or master if just one of them exists. Otherwise it is "".
func (t *Tree) DefaultBranch() string {
	refs, err := t.refs()
	if err != nil {
		return ""
	}
	named, usual := map[string]bool{}, map[string]bool{}
	for _, r := range refs {
		switch name := cmp.Or(remoteBranch(r.name), strings.TrimPrefix(r.name, heads)); {
		case r.name == remotes+"origin/HEAD" && r.target != "":
			return remoteBranch(r.target)
		case remoteBranch(r.name) == "HEAD" && r.target != "":
			named[remoteBranch(r.target)] = true
		case name == "main" || name == "master":
			usual[name] = true
		}
	}
	if len(named) == 0 {
		named = usual
	}
	for name := range named {
		if len(named) == 1 {
			return name
		}
	}
	return ""
}

// Commit returns the id of the commit that a revision names, or "" if it names none.
func (t *Tree) Commit(revision string) (string, error) {
	if revision == "" || revision[0] == '-' || revision[0] == ':' || revision[0] == '^' || strings.Contains(revision, "..") {
		return "", errRevision
	}
	if id, ok := t.commits[revision]; ok {
		return id, nil
	}
	id, err := t.ask(nil, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	if err != nil && !saysNo(err) {
		return "", err
	}
	t.commits[revision] = strings.TrimSpace(id)
	return t.commits[revision], nil
}
