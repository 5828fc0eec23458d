package machine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A lossCheck works out whether one git command loses anything. Each of its
// methods is a condition for that, and none asks more once one has failed.
type lossCheck struct {
	*Call
	command  *shell.Command
	rule     func(l *lossCheck, operands []string)
	root     string
	past     past
	answer   Answer
	stashed  bool // the call has just put away every change to tracked files
	onlyRefs bool // files do not count
}

// newLossCheck returns nil if no rule covers the command as it is given.
func (c *Call) newLossCheck(command *shell.Command) *lossCheck {
	rule := lossRuleFor(command)
	if rule == nil || !isSpeltOut(command) || command.Flag("pathspec-from-file") || command.Flag("recurse-submodules") {
		return nil
	}
	return &lossCheck{Call: c, command: command, rule: rule, root: c.rootOf(command), past: c.before(command.Moment), answer: yesOrNo(true)}
}

func (c *Call) losesNothing(command *shell.Command) Answer {
	l := c.newLossCheck(command)
	if l == nil {
		return nil
	}
	mayRepeat := slices.ContainsFunc(command.Wrappers, func(name string) bool { return !isOneOf(name, plainWrappers+" "+shells) })
	stash := c.stashBefore(command)
	l.stashed = stash != nil
	switch {
	case command.DryRun:
		return l.answer
	case mayRepeat:
		return nil
	case c.dropsApplied(command), l.stashed && l.restsOnStash(stash):
		return l.answer
	case l.root == "" || l.past.anything:
		return nil
	}
	l.rule(l, command.Operands[1:])
	return l.answer
}

// keepsCommits is the part of losesNothing that is about refs. It goes by them as they were found, even after an unknown command.
func (c *Call) keepsCommits(command *shell.Command) Answer {
	l := c.newLossCheck(command)
	if l == nil || l.root == "" || command.DryRun {
		return nil
	}
	l.onlyRefs = true
	l.rule(l, command.Operands[1:])
	return l.answer
}

func lossRuleFor(command *shell.Command) func(l *lossCheck, operands []string) {
	switch {
	case command.Is("git reset --hard", "git reset --merge"):
		return (*lossCheck).reset
	case command.Is("git checkout", "git switch"):
		return (*lossCheck).checkout
	case command.Is("git restore"):
		return func(l *lossCheck, operands []string) { l.overwrite(command.Value("source"), operands) }
	case command.Is("git rm"):
		return (*lossCheck).unchanged
	case command.Is("git checkout-index") && !command.Flag("prefix"):
		return func(l *lossCheck, _ []string) { l.unchanged(nil) }
	case command.Is("git read-tree --reset") && len(command.Operands) == 2:
		return func(l *lossCheck, operands []string) { l.overwrite(operands[0], nil) }
	case command.Is("git clean"):
		return (*lossCheck).clean
	case command.Is("git submodule deinit"):
		return func(l *lossCheck, _ []string) { l.cleanTree(l.root) }
	case command.Is("git worktree remove") && len(command.Operands) == 3:
		return (*lossCheck).removeWorktree
	case command.Is("git branch --delete", "git branch --force", "git tag --delete", "git tag --force"):
		return (*lossCheck).branchOrTag
	case command.Is("git update-ref --delete") && strings.HasPrefix(at(command.Operands, 1), "refs/"):
		return func(l *lossCheck, operands []string) { l.refsKept(operands[:1], "") }
	case command.Is("git update-ref") && !command.Flag("delete") && len(command.Operands) > 2:
		return (*lossCheck).updateRef
	case command.Is("git worktree add") && resetsNamedBranch(command):
		return func(l *lossCheck, operands []string) { l.setBranch(command.Value("B"), at(operands, 2)) }
	case command.Is("git stash drop", "git stash clear"):
		return (*lossCheck).dropStash
	}
	return nil
}

// need asks a question whose answer has to be yes.
func (l *lossCheck) need(topic Topic, path string, args ...string) {
	if l.answer.yes() && (!l.onlyRefs || topic == CommitsKept) {
		l.answer = l.Reader.ask(topic, path, args...)
	}
}

// unknownIf gives up, and reports whether the check has ended.
func (l *lossCheck) unknownIf(doubt bool) bool {
	if doubt && l.answer.yes() {
		l.answer = nil
	}
	return !l.answer.yes()
}

func (l *lossCheck) unchanged(pathspecs []string) {
	if l.stashed || l.onlyRefs {
		return
	}
	l.unknownIf(l.treeChange(l.past, l.root) == dirties)
	if len(pathspecs) == 0 {
		l.need(Unchanged, l.root)
	} else {
		l.need(Unchanged, l.command.Cwd, pathspecs...)
	}
}

func (l *lossCheck) cleanTree(root string) {
	l.unknownIf(l.treeChange(l.past, root) >= replaces)
	l.need(Clean, root)
}

// overwrite checks the files that are replaced by those of a revision, or by the index's if that is "".
func (l *lossCheck) overwrite(revision string, pathspecs []string) {
	l.unchanged(pathspecs)
	if revision != "" && revision != "HEAD" && !l.unknownIf(!l.isAsFound(revision)) {
		l.need(NothingInTheWay, l.root, revision)
	}
}

func (l *lossCheck) reset(operands []string) {
	revision := cmp.Or(at(operands, 0), "HEAD")
	if l.overwrite(revision, nil); revision == "HEAD" || l.unknownIf(len(operands) > 1) {
		return
	}
	l.moveHead(revision)
}

func (l *lossCheck) checkout([]string) {
	c := checkoutOf(l.command)
	if c.mayBePath && !l.unknownIf(!l.isAsFound(c.revision)) {
		switch kind := l.Reader.ask(NameKind, l.root, c.revision); {
		case l.unknownIf(!kind.known() || kind.text() == kindNothing && l.past.has(func(g *gitChange) bool { return g.fetches })):
		case kind.text() == kindNothing, kind.text() == kindRemoteBranch && len(c.pathspecs) > 0:
			c.revision, c.pathspecs = "", append([]string{c.revision}, c.pathspecs...)
		}
	}
	if len(c.pathspecs) > 0 || l.command.Flag("patch") {
		l.overwrite(c.revision, c.pathspecs)
		return
	}
	if l.command.Flag("force") || l.command.Flag("discard-changes") || l.command.Flag("merge") {
		l.overwrite(c.revision, nil)
	}
	if resetsNamedBranch(l.command) {
		l.setBranch(c.newBranch, c.revision)
	}
	if c.revision != "" || l.command.Flag("orphan") {
		l.leaveHead(c.revision)
	}
}

// leaveHead checks the commits that only a detached HEAD has, when it moves to a revision.
func (l *lossCheck) leaveHead(revision string) {
	h := l.headAt(l.command)
	if branch, known := h.branch(); !l.unknownIf(!known || branch == "" && h.moved) && branch == "" {
		l.refsKept([]string{"HEAD"}, revision)
	}
}

func (l *lossCheck) clean(pathspecs []string) {
	if len(pathspecs) == 0 {
		pathspecs = []string{"."}
	}
	// With other rules for what to ignore, other files go.
	change := l.treeChange(l.past, l.root)
	l.unknownIf(change >= replaces || l.command.Flag("exclude") && (l.command.Flag("X") || strings.Contains(strings.Join(l.command.Args, " "), "!")))
	if change == discards {
		l.need(Unchanged, l.root, ":(glob)**/.gitignore")
	}
	if !l.command.Flag("X") {
		l.need(NoUntracked, l.command.Cwd, pathspecs...)
	}
	if l.command.Flag("x") || l.command.Flag("X") {
		l.need(NoIgnored, l.command.Cwd, pathspecs...)
	}
}

func (l *lossCheck) removeWorktree(operands []string) {
	dir, known := l.Paths.Abs(l.command.Cwd, operands[1], paths.Bash)
	if l.unknownIf(!known || !l.command.IsKnownOperand(2)) {
		return
	}
	// Git also finds a worktree by the end of its name, so the operand must be the top of one.
	root := l.Reader.ask(Root, dir).text()
	if l.unknownIf(root == "" || root == l.root || !strings.HasSuffix(l.Paths.Clean(dir), root[strings.LastIndexByte(root, '/')+1:])) {
		return
	}
	if l.cleanTree(root); l.answer.yes() {
		if branch := l.Reader.ask(Branch, root); !l.unknownIf(!branch.known()) && branch.text() == "" {
			l.root = root
			l.refsKept([]string{"HEAD"}, "")
		}
	}
}

func (l *lossCheck) branchOrTag(operands []string) {
	prefix := heads
	if l.command.Subcommand() == "tag" {
		prefix = tags
	} else if l.command.Flag("remotes") {
		prefix = remotes
	}
	replacement := cmp.Or(at(operands, 1), "HEAD")
	switch {
	case l.unknownIf(len(operands) == 0):
		return
	case l.command.Flag("delete"):
		replacement = ""
	case l.command.Flag("move") || l.command.Flag("copy"): // the last name is overwritten
		if operands, replacement = operands[len(operands)-1:], operands[0]; operands[0] == replacement {
			replacement = "HEAD"
		}
	}
	refs := refsNamed(l.command, prefix, operands)
	l.unknownIf(slices.ContainsFunc(refs, func(ref string) bool { return plainName(strings.TrimPrefix(ref, prefix)) == "" }))
	l.refsKept(refs, replacement)
}

func (l *lossCheck) dropStash(operands []string) {
	_, changesRefs := l.changedRefs()
	l.unknownIf(changesRefs || l.treeChange(l.past, l.root) != untouched ||
		l.past.has(func(g *gitChange) bool { return g.stashes || g.prunes || len(g.refs) > 0 }))
	if operands[0] == "clear" {
		l.need(StashKept, l.root)
		return
	}
	name := cmp.Or(at(operands, 1), "0")
	if strings.Trim(name, "0123456789") == "" {
		name = "stash@{" + name + "}"
	}
	l.need(StashKept, l.root, name)
}
