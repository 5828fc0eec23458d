package machine

import (
	"cmp"
	"slices"
	"strings"
)

// The words among the Args of [CommitsKept].
const (
	argWithout = "without=" // before a ref that will not be there
	argWith    = "with="    // before a revision that will be
	argFetched = "after_fetch"
	argPruned  = "after_prune"
)

// refChanges are the refs that earlier commands may have changed, by their full names.
type refChanges struct {
	moved []string // their tips may differ
	gone  []string // of those, the ones that may no longer have all their commits
}

// changedRefs counts the commands in every repository, since worktrees share their refs.
func (l *lossCheck) changedRefs() (refs refChanges, anyRef bool) {
	for _, ch := range l.past.changes {
		g := ch.git
		if g == nil {
			continue
		}
		if g.anyRef {
			return refs, true
		}
		refs.moved, refs.gone = append(refs.moved, g.refs...), append(refs.gone, g.refs...)
		if !g.advances && !g.rewrites {
			continue
		}
		h := l.headAt(ch.by)
		if !h.complete {
			return refs, true
		}
		for _, branch := range h.branches {
			if refs.moved = append(refs.moved, "HEAD", heads+branch); g.rewrites {
				refs.gone = append(refs.gone, heads+branch)
			}
		}
	}
	return refs, false
}

// isAsFound reports whether a revision still means what it did before the call. A fetch is taken to leave it so.
func (l *lossCheck) isAsFound(revision string) bool {
	refs, anyRef := l.changedRefs()
	name := revision
	if end := strings.IndexAny(name, "~^@"); end >= 0 {
		name = name[:end]
	}
	fromHead := name == "" || strings.HasSuffix(name, "HEAD") && !strings.Contains(name, "/")
	if fromHead && l.past.has(func(g *gitChange) bool {
		return g.movesHead || g.advances || g.rewrites || g.fetches && name == "FETCH_HEAD"
	}) {
		return false
	}
	return !anyRef && !slices.ContainsFunc(refs.moved, func(ref string) bool { return ref == name || strings.HasSuffix(ref, "/"+name) })
}

// refsKept checks refs that are deleted together, or the one that is moved to a replacement.
func (l *lossCheck) refsKept(refs []string, replacement string) {
	changed, anyRef := l.changedRefs()
	var keepers []string
	if replacement != "" && l.isAsFound(replacement) {
		keepers = append(keepers, argWith+replacement)
	}
	if l.past.has(func(g *gitChange) bool { return g.prunes }) {
		keepers = append(keepers, argPruned)
	} else if l.past.has(func(g *gitChange) bool { return g.fetches }) {
		keepers = append(keepers, argFetched)
	}
	for _, ref := range refs {
		if l.unknownIf(anyRef || slices.ContainsFunc(changed.moved, func(name string) bool { return strings.EqualFold(name, ref) })) {
			return
		}
		args := append([]string{ref}, keepers...)
		for _, other := range slices.Concat(refs, changed.gone) {
			if other != ref {
				args = append(args, argWithout+other)
			}
		}
		l.need(CommitsKept, l.root, args...)
	}
}

func (l *lossCheck) updateRef(operands []string) {
	if operands[0] == "HEAD" {
		l.moveHead(operands[1])
	} else if !l.unknownIf(!strings.HasPrefix(operands[0], "refs/")) {
		l.refsKept(operands[:1], operands[1])
	}
}

// setBranch checks the commits of a branch that is set to a revision, or to HEAD if that is "".
func (l *lossCheck) setBranch(name, revision string) {
	l.unknownIf(plainName(name) == "")
	l.refsKept([]string{heads + name}, cmp.Or(revision, "HEAD"))
}

// moveHead checks the commits that the current branch, or a detached HEAD, leaves for a revision.
func (l *lossCheck) moveHead(revision string) {
	switch branch, known := l.headAt(l.command).branch(); {
	case l.unknownIf(!known):
	case branch == "":
		l.leaveHead(revision)
	default:
		l.refsKept([]string{heads + branch}, revision)
	}
}
