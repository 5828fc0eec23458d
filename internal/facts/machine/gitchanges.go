package machine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

const (
	heads   = "refs/heads/"
	tags    = "refs/tags/"
	remotes = "refs/remotes/"
)

// A treeChange is how far a working tree may change, least first.
type treeChange uint8

const (
	untouched treeChange = iota
	discards             // uncommitted changes may go, and none come
	replaces             // another commit is checked out, which leaves tracked files as committed
	dirties
)

// A gitChange is what a git command may change.
type gitChange struct {
	tree       treeChange
	otherTrees bool // not only its own

	movesHead bool
	checksOut string // the branch that HEAD is on if the command works; "" if there is none or it is unknown
	mayBePath bool   // checksOut may instead name a file or another revision
	creates   bool   // that branch is new, so its settings are not yet on disk

	advances, rewrites bool     // the current branch gains commits, or may lose some
	refs               []string // the full names of others that it makes, moves or deletes
	anyRef             bool
	fetches, prunes    bool // remote-tracking refs move, or some go
	stashes            bool
	tracks             bool // a branch's upstream or the list of remotes changes
}

// harmlessGitVariables do not alter which repository git works on, or what it does there.
const harmlessGitVariables = `GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_TERMINAL_PROMPT GIT_ASKPASS GIT_SSH GIT_SSH_COMMAND GIT_MERGE_AUTOEDIT
	GIT_OPTIONAL_LOCKS GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL GIT_COMMITTER_DATE`

// isSteered reports whether options or variables may send git to another repository, or give it other settings.
func isSteered(command *shell.Command) bool {
	for name := range command.Env {
		if strings.HasPrefix(name, "GIT_") && !isOneOf(name, harmlessGitVariables) || name == "HOME" || name == "XDG_CONFIG_HOME" {
			return true
		}
	}
	if command.Name != "git" {
		return false
	}
	for o := range command.Options() {
		if o.Global && !isOneOf(o.Name, "C no-pager no-optional-locks no-advice") {
			return true
		}
	}
	return command.SetsToolVariable() || command.HasUnknownOption() || !isInstalled(command)
}

// isSpeltOut reports whether every argument is known, and every option is in the table.
func isSpeltOut(command *shell.Command) bool {
	return !command.Unknown && hasOnlyListedOptions(command)
}

// hasOnlyListedOptions rules out that an operand is really an option's value.
func hasOnlyListedOptions(command *shell.Command) bool {
	for o := range command.Options() {
		if !o.Listed {
			return false
		}
	}
	return !command.HasUnknownOption()
}

// gitChangeBy returns nil if the command may change anything.
func gitChangeBy(command *shell.Command) *gitChange {
	if command.DryRun {
		return &gitChange{}
	}
	// These do much the same whatever their arguments are.
	switch command.Subcommand() {
	case "status", "log", "diff", "show", "ls-remote", "rev-parse":
		return &gitChange{}
	case "add", "rm", "mv", "apply":
		return &gitChange{tree: dirties}
	case "commit":
		return &gitChange{tree: dirties, advances: true, rewrites: command.Flag("amend") || command.Unknown}
	case "merge", "cherry-pick", "revert", "am":
		return &gitChange{tree: dirties, advances: true, rewrites: command.Flag("abort") || command.Unknown}
	case "clean":
		return &gitChange{tree: discards}
	case "push":
		return pushChange(command)
	case "fetch", "pull":
		return fetchChange(command)
	}
	if !isSpeltOut(command) {
		return nil
	}
	return changeByOperands(command, command.Operands[min(1, len(command.Operands)):])
}

func changeByOperands(command *shell.Command, operands []string) *gitChange {
	switch command.Subcommand() {
	case "switch", "checkout":
		return checkoutChange(command)
	case "restore":
		return overwriteChange(command.Flag("source"))
	case "reset":
		moves := len(operands) > 0 && operands[0] != "HEAD"
		switch {
		case !command.Flag("hard"):
			return &gitChange{tree: dirties, rewrites: moves}
		case moves:
			return &gitChange{tree: replaces, rewrites: true}
		}
		return &gitChange{tree: discards}
	case "rebase": // with a second operand, or in the middle of one, it ends on another branch
		return &gitChange{tree: dirties, anyRef: true, movesHead: len(operands) != 1 || command.Flag("root")}
	case "branch":
		return branchChange(command, operands)
	case "tag":
		return &gitChange{refs: refsNamed(command, tags, operands)}
	case "stash":
		return stashChange(at(operands, 0))
	case "remote":
		changes := !isOneOf(at(operands, 0), "show update prune")
		return &gitChange{fetches: true, prunes: true, tracks: changes, anyRef: changes && at(operands, 0) != "add"}
	case "worktree":
		if isOneOf(at(operands, 0), "remove prune") {
			return &gitChange{tree: discards, otherTrees: true}
		}
		return &gitChange{tree: dirties, otherTrees: true, anyRef: true}
	case "config":
		if strings.HasPrefix(at(operands, 0), "user.") && command.OptionCount() == 0 {
			return &gitChange{}
		}
	}
	return nil
}

// at returns an operand, or "" if there are too few.
func at(operands []string, i int) string {
	if i < len(operands) {
		return operands[i]
	}
	return ""
}

func pushChange(command *shell.Command) *gitChange {
	forces := slices.ContainsFunc(command.Operands, func(word string) bool { return strings.HasPrefix(word, "+") || strings.HasPrefix(word, ":") })
	return &gitChange{
		prunes: forces || command.Unknown || slices.ContainsFunc([]string{"force", "force-with-lease", "delete", "mirror", "prune"}, command.Flag),
		anyRef: at(command.Operands, 1) == ".",
		tracks: command.Flag("set-upstream"),
	}
}

func fetchChange(command *shell.Command) *gitChange {
	hasDestination := slices.ContainsFunc(command.Operands[min(2, len(command.Operands)):], func(word string) bool { return strings.Contains(word, ":") })
	g := &gitChange{fetches: true, prunes: command.Flag("prune")}
	g.anyRef = hasDestination || command.Flag("prune-tags") || command.Flag("force") || !isSpeltOut(command)
	if command.Subcommand() == "pull" {
		g.tree, g.advances, g.rewrites = dirties, true, command.Flag("rebase")
	}
	return g
}

func stashChange(subcommand string) *gitChange {
	switch subcommand {
	case "branch":
		return nil
	case "pop", "apply":
		return &gitChange{tree: dirties, stashes: true}
	}
	return &gitChange{tree: discards, stashes: true}
}

func branchChange(command *shell.Command, operands []string) *gitChange {
	switch {
	case command.Flag("move") && len(operands) == 1:
		return &gitChange{anyRef: true, tracks: true, movesHead: true, checksOut: plainName(operands[0])}
	case command.Flag("move"), command.Flag("copy"):
		return &gitChange{anyRef: true, tracks: true, movesHead: command.Flag("move")}
	case command.Flag("set-upstream-to"), command.Flag("unset-upstream"):
		return &gitChange{tracks: true}
	case command.Flag("remotes"):
		return &gitChange{refs: refsNamed(command, remotes, operands)}
	}
	anyRef := slices.ContainsFunc(operands, func(name string) bool { return plainName(name) == "" })
	return &gitChange{refs: refsNamed(command, heads, operands), anyRef: anyRef, tracks: !command.Flag("delete")}
}

// refsNamed returns the refs that git branch or git tag deletes, or the one that it sets.
func refsNamed(command *shell.Command, prefix string, operands []string) (refs []string) {
	if !command.Flag("delete") {
		operands = operands[:min(1, len(operands))]
	}
	for _, name := range operands {
		refs = append(refs, prefix+name)
	}
	return refs
}

// plainName returns name, or "" if git or the shell could read it as another.
func plainName(name string) string {
	if name == "-" || name == "@" || name == "HEAD" || strings.Contains(name, "@{") || strings.ContainsAny(name, "*?[~^: ") {
		return ""
	}
	return name
}

func overwriteChange(fromAnotherCommit bool) *gitChange {
	if fromAnotherCommit {
		return &gitChange{tree: dirties}
	}
	return &gitChange{tree: discards}
}

// A checkout is the arguments of git checkout or git switch.
type checkout struct {
	revision  string   // or "" for none
	pathspecs []string // if there are any, HEAD stays
	newBranch string
	mayBePath bool // the one operand is a pathspec unless it names a revision
}

func checkoutOf(command *shell.Command) (c checkout) {
	operands := command.Operands[1:]
	for _, option := range [...]string{"b", "B", "create", "force-create", "orphan"} {
		c.newBranch = cmp.Or(c.newBranch, command.Value(option))
	}
	dashes := command.OperandsBeforeDashes() - 1
	switch {
	case len(operands) == 0:
	case command.Subcommand() == "switch", c.newBranch != "", command.Flag("detach"), command.Flag("track"):
		c.revision = operands[0]
	case dashes >= 0:
		c.revision, c.pathspecs = at(operands[:dashes], 0), operands[dashes:]
	case strings.HasPrefix(operands[0], ".") || strings.HasPrefix(operands[0], ":") || strings.HasSuffix(operands[0], "/") || strings.ContainsAny(operands[0], "*?["):
		c.pathspecs = operands
	default:
		c.revision, c.pathspecs, c.mayBePath = operands[0], operands[1:], true
	}
	return c
}

func checkoutChange(command *shell.Command) *gitChange {
	c := checkoutOf(command)
	g := &gitChange{tree: replaces, movesHead: true}
	switch {
	case len(c.pathspecs) > 0 || command.Flag("patch") || command.Flag("pathspec-from-file"):
		return overwriteChange(c.revision != "" && c.revision != "HEAD" || command.Flag("merge"))
	case c.newBranch != "":
		g.checksOut, g.creates, g.refs = plainName(c.newBranch), true, []string{heads + c.newBranch}
	case command.Flag("detach"):
	case command.Flag("track"):
		g.anyRef = true
	case c.revision == "" || c.revision == "HEAD":
		return overwriteChange(false)
	default:
		g.checksOut, g.mayBePath = plainName(c.revision), command.Subcommand() == "checkout"
	}
	if command.Flag("merge") || command.Flag("orphan") {
		g.tree = dirties
	} else if c.revision == "" {
		g.tree = discards
	}
	return g
}
