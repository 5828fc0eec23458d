package machine

import (
	"cmp"
	"path"
	"slices"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/shell"
)

// Throwaway reports whether a command works on something that was made to be thrown away: a container
// with no way out, or a git working tree that is temporary or that the call has made. It starts no process.
func (c *Call) Throwaway(command *shell.Command) bool {
	return command.Sealed || c.remember("throwaway", command, func() (string, bool) {
		return yesOrNo(command.Name == "git" && c.inThrowawayTree(command)).text(), true
	}) == "yes"
}

func (c *Call) inThrowawayTree(command *shell.Command) bool {
	dir := c.treeOf(command)
	if dir == "" || slices.ContainsFunc(c.Commands, makesLink) {
		return false
	}
	// A linked worktree has its own files, but shares its refs, stashes and objects.
	onlyFiles := command.Is("git reset", "git checkout", "git switch", "git restore", "git rm", "git clean", "git worktree remove") &&
		!resetsNamedBranch(command)
	if maker := c.makerOf(dir, command); maker != nil && maker.Name == "git" {
		return !maker.Is("git worktree") || onlyFiles && !c.resetsSharedBranch(command, maker)
	}
	if root := c.Reader.ask(Root, dir).text(); root != "" {
		// A temporary worktree of a lasting repository is a place of real work.
		repository := c.Reader.ask(Repository, root).text()
		if !c.isTemporary(repository) || !onlyFiles && repository != root+"/.git" {
			return false
		}
		dir = root
	}
	addsWorktree := slices.ContainsFunc(c.Commands, func(other *shell.Command) bool { return other.Is("git worktree add") })
	// Where the project or the home directory is temporary too, its neighbours are real work.
	return c.isTemporary(dir) && !c.isTemporary(c.Paths.Project) && !c.isTemporary(c.Paths.Home) && (onlyFiles || !addsWorktree)
}

// resetsNamedBranch reports whether a checkout, a switch or a new worktree sets a branch that may exist already.
func resetsNamedBranch(command *shell.Command) bool {
	return command.Is("git checkout", "git switch", "git worktree add") && (command.Flag("B") || command.Flag("force-create"))
}

// resetsSharedBranch reports whether a command moves a branch that was there before a git worktree add checked it out.
func (c *Call) resetsSharedBranch(command, add *shell.Command) bool {
	if !command.Is("git reset") || cmp.Or(at(command.Operands, 1), "HEAD") == "HEAD" || add.Flag("detach") || add.Flag("b") {
		return false
	}
	root, branch := c.rootOf(add), cmp.Or(add.Value("B"), at(add.Operands, 3), path.Base(at(add.Operands, 2)))
	return root != "" && c.Reader.ask(NameKind, root, branch).text() == kindBranch
}

func makesLink(command *shell.Command) bool {
	return isOneOf(command.Name, "ln mklink mount") || command.Name == "New-Item" && (command.Flag("Value") || command.Flag("Target"))
}

// treeOf returns a directory of the working tree that a git command acts on, or "" if that is not certain.
func (c *Call) treeOf(command *shell.Command) string {
	if !c.runsHere(command) || isSteered(command) {
		return ""
	}
	if command.Is("git worktree remove") {
		return c.operandPath(command, 2)
	}
	if !c.surelyEntered(command) {
		return ""
	}
	return c.Paths.Clean(command.Cwd)
}

// surelyEntered rules out that a failed cd leaves the command where the call began.
func (c *Call) surelyEntered(command *shell.Command) bool {
	if command.Cwd == c.Cwd || paths.IsAbs(command.Value("C")) || c.Reader.ask(DirectoryExists, command.Cwd).yes() {
		return true
	}
	for i, earlier := range c.Commands[:min(len(c.Commands), maxChanges)] {
		if earlier.Step >= command.Step {
			break
		}
		guarded := command.Requires(earlier) || i+1 < len(c.Commands) && c.Commands[i+1].Name == "exit"
		if earlier.Entered() == command.Cwd && guarded || slices.Contains(c.directoriesMadeBy(earlier), command.Cwd) {
			return true
		}
	}
	return false
}

func (c *Call) isTemporary(dir string) bool {
	return dir != "" && slices.ContainsFunc([]string{"/tmp", "/var/tmp", "/dev/shm", c.Paths.Getenv("TMPDIR", dir)}, func(temp string) bool {
		return temp != "" && c.Paths.Within(path.Dir(dir), c.Paths.Clean(temp))
	})
}

// operandPath returns the path that an operand spells out, or "".
func (c *Call) operandPath(command *shell.Command, i int) string {
	if !command.IsKnownOperand(i) || !c.runsHere(command) {
		return ""
	}
	name, known := c.Paths.Abs(command.Cwd, command.Operands[i], paths.Bash)
	if !known {
		return ""
	}
	return c.Paths.Clean(name)
}

// directoriesMadeBy lists the directories that are there once a command has worked.
func (c *Call) directoriesMadeBy(command *shell.Command) (dirs []string) {
	switch {
	case command.DryRun:
	case command.Is("mkdir"):
		for i := range command.Operands {
			dirs = append(dirs, c.operandPath(command, i))
		}
	case command.TemporaryDirectory() != "":
		dirs = append(dirs, command.TemporaryDirectory())
	case command.Is("git init"):
		dirs = append(dirs, c.operandPath(command, 1))
	case command.Is("git clone", "git worktree add") && hasOnlyListedOptions(command):
		dirs = append(dirs, c.operandPath(command, 2))
	}
	return dirs
}

// makerOf returns the earlier command that made a new directory at or above name, or nil.
// A directory is new if it is not on the machine, or if the command would have failed otherwise.
func (c *Call) makerOf(name string, user *shell.Command) *shell.Command {
	for _, maker := range slices.Backward(c.Commands[:min(len(c.Commands), maxChanges)]) {
		if maker.Step >= user.Step {
			continue
		}
		for _, dir := range c.directoriesMadeBy(maker) {
			if dir == "" || !c.Paths.Within(name, dir) {
				continue
			}
			refusesOld := maker.Is("git clone", "git worktree add") || maker.Is("mkdir") && maker.OptionCount() == 0
			if user.Requires(maker) && (refusesOld || c.isMissing(dir)) {
				return maker
			}
		}
	}
	return nil
}

func (c *Call) isMissing(dir string) bool {
	return c.Reader.ask(DirectoryExists, c.Cwd).yes() && c.Reader.ask(DirectoryExists, dir).text() == "no"
}
