package machine

import (
	"slices"

	"github.com/celgate/celgate/internal/facts/shell"
)

// stashBefore returns the git stash that has put away every change to tracked files before a command, or nil.
// The command must depend on its success, or surely run between it and a git stash pop.
func (c *Call) stashBefore(command *shell.Command) (stash *shell.Command) {
	if command.Step == 0 || command.Repeats || isSteered(command) {
		return nil
	}
	for _, ch := range c.before(command.Moment).changes {
		switch {
		case ch.by != nil && stashesAll(ch.by) && sameTree(ch.by, command) && ch.Until <= command.Step:
			stash = ch.by
		case ch.by != nil && ch.by.Is("git checkout", "git restore") && !ch.by.Flag("merge"): // what these write is in a commit
		case ch.written != "" && c.overlap(ch.written, c.Paths.Project), ch.written != "" && c.overlap(ch.written, command.Cwd),
			ch.git != nil && ch.git.tree == dirties, ch.anything && (ch.by == nil || ch.by.Name == "git" || ch.by.Name == ""):
			stash = nil
		}
	}
	if stash == nil || command.Requires(stash) && !c.hasUnknownChangeBetween(stash, command) {
		return stash
	}
	if (command.Requires(stash) || !stash.Optional && !command.Optional) && slices.ContainsFunc(c.Commands, func(later *shell.Command) bool {
		surelyRuns := !later.Optional || later.Requires(command)
		return later.Step > command.Step && surelyRuns && later.Is("git stash pop", "git stash apply") && sameTree(later, command)
	}) {
		return stash
	}
	return nil
}

func (c *Call) hasUnknownChangeBetween(first, last *shell.Command) bool {
	return slices.ContainsFunc(c.before(last.Moment).changes, func(ch change) bool { return ch.anything && ch.Step > first.Step })
}

func sameTree(a, b *shell.Command) bool {
	return a.Cwd == b.Cwd && a.Remote == b.Remote && !isUnknownText(a.Cwd) && !isSteered(a)
}

func stashesAll(command *shell.Command) bool {
	if !command.Is("git stash") || command.DryRun || !isSpeltOut(command) ||
		slices.ContainsFunc([]string{"keep-index", "patch", "staged", "pathspec-from-file"}, command.Flag) {
		return false
	}
	return len(command.Operands) == 1 || command.Is("git stash save") || command.Is("git stash push") && len(command.Operands) == 2
}

// restsOnStash reports whether a stash is enough to clear the command, where the repository cannot say more.
func (l *lossCheck) restsOnStash(stash *shell.Command) bool {
	switch {
	case !takesOnlyStashed(l.command, stash):
		return false
	case hasOtherSource(l.command): // its files may land on untracked ones, which only the repository can rule out
		return l.root == "" && !l.past.anything && l.runsHere(l.command)
	}
	return l.root == "" || l.past.anything || l.command.Is("git clean")
}

// hasOtherSource reports whether a checkout or a restore may take its files from another revision than HEAD.
func hasOtherSource(command *shell.Command) bool {
	source := command.Value("source")
	if command.Is("git checkout") {
		source = checkoutOf(command).revision
	}
	return source != "" && source != "HEAD"
}

// takesOnlyStashed reports whether a command moves no ref, and reaches only files that a stash has.
func takesOnlyStashed(command, stash *shell.Command) bool {
	switch {
	case command.Is("git reset"):
		return len(command.Operands) == 1 || len(command.Operands) == 2 && command.Operands[1] == "HEAD"
	case command.Is("git checkout"):
		return len(checkoutOf(command).pathspecs) > 0
	case command.Is("git clean"):
		return stash.Flag("all") || stash.Flag("include-untracked") && !command.Flag("x") && !command.Flag("X") && !command.Flag("exclude")
	}
	return command.Is("git restore")
}

// dropsApplied reports whether a command drops the stash that was applied just before, as git stash pop does.
func (c *Call) dropsApplied(command *shell.Command) bool {
	changes := c.before(command.Moment).changes
	if !command.Is("git stash drop") || len(changes) == 0 || command.Repeats || isSteered(command) {
		return false
	}
	last := changes[len(changes)-1].by
	return last != nil && last.Is("git stash apply") && command.Requires(last) && sameTree(last, command) &&
		slices.Equal(last.Operands[2:], command.Operands[2:])
}
