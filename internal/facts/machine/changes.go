package machine

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/shell"
)

// maxChanges bounds the changes that are told apart. Whatever follows them may change anything.
const maxChanges = 256

// A change is what one command or redirection may do to the machine.
type change struct {
	shell.Moment
	by *shell.Command // nil for a redirection

	anything bool       // nothing rules any change out
	written  string     // a file or tree that it writes or deletes
	file     File       // the use of that path
	entered  string     // a directory that later paths are taken to start from
	git      *gitChange // if it is a git command that is understood
}

// allChanges lists the call's changes in order.
func (c *Call) allChanges() []change {
	if c.hasChanges {
		return c.changes
	}
	c.hasChanges = true
	understood := map[*shell.Command]bool{}
	for _, command := range c.Commands {
		if ch, changes := changeBy(command); changes {
			c.changes = append(c.changes, ch)
			understood[command] = ch.git != nil && ch.git.tree != untouched
		}
	}
	for _, file := range c.Files.Written() {
		if !understood[file.Command] {
			c.changes = append(c.changes, c.changeTo(file))
		}
	}
	slices.SortStableFunc(c.changes, func(a, b change) int { return cmp.Compare(a.Step, b.Step) })
	if len(c.changes) > maxChanges {
		// The rest may share its step with the first of them, so that one must count for itself too.
		rest := change{Moment: c.changes[maxChanges].Moment, anything: true}
		rest.Repeats = rest.Repeats || c.changes[len(c.changes)-1].Step != rest.Step
		c.changes = append(c.changes[:maxChanges], rest)
	}
	return c.changes
}

func (c *Call) changeTo(file File) change {
	ch := change{Moment: file.Moment, by: file.Command, written: file.Path, file: file}
	if file.Pattern != "" {
		ch.written = fixedPart(file.Path)
	}
	name := strings.ToLower(file.Path) + "/"
	steersGit := strings.Contains(name, "/.git/") || strings.Contains(name, "gitconfig") || strings.Contains(name, "/.config/git/") ||
		strings.Contains(name, "gitignore") || strings.HasSuffix(name, "/.gitattributes/")
	ch.anything = file.Unknown || steersGit
	return ch
}

// fixedPart returns the directory above the first wildcard of a pattern.
func fixedPart(pattern string) string {
	if at := strings.IndexAny(pattern, "*?["); at >= 0 {
		return path.Dir(pattern[:at+1])
	}
	return pattern
}

func isOneOf(name, words string) bool { return slices.Contains(strings.Fields(words), name) }

const (
	// inert programs change no file, whatever their arguments are.
	inert = "echo printf true false : sleep test [ pwd cat ls head tail wc grep export local declare readonly read set shift exit return wait"

	// fileTools change only the files that the call lists for them.
	fileTools = "rm rmdir unlink mkdir mktemp touch cp mv tee chmod truncate sed"

	// plainWrappers run a command once and at once, as the same user and with the same variables.
	plainWrappers = "time timeout nice stdbuf command builtin eval exec env"
	shells        = "sh bash dash zsh"
)

// changeBy returns what a command may change besides the files that it is known to write.
func changeBy(command *shell.Command) (_ change, changes bool) {
	ch := change{Moment: command.Moment, by: command}
	switch name := command.Name; {
	case command.Step == 0, !isInstalled(command):
	case name == "cd", name == "pushd", name == "popd":
		ch.entered = command.Entered()
		return ch, ch.entered != ""
	case name == "unset" || name == "export" && command.Flag("n"):
		ch.anything = command.Unknown || slices.ContainsFunc(command.Operands, func(name string) bool { return strings.ToUpper(name) == name })
		return ch, ch.anything
	case isOneOf(name, inert), isOneOf(name, fileTools) && !command.Flag("file"):
		return ch, false
	case name == "env":
		if command.OptionCount() == 0 && !slices.Contains(command.Args, "-") {
			return ch, false
		}
	case isOneOf(name, plainWrappers), isOneOf(name, shells) && command.Flag("c") && command.Env["BASH_ENV"] == "", command.ChangesNothing():
		return ch, false
	case name == "git":
		ch.git = gitChangeBy(command)
	}
	ch.anything = ch.git == nil
	return ch, true
}

// isInstalled reports whether a command's name means the program that it usually does.
func isInstalled(command *shell.Command) bool {
	_, hasPath := command.Env["PATH"]
	return command.Name != "" && (command.Path == command.Name && !hasPath ||
		isOneOf(path.Dir(command.Path), "/bin /usr/bin /usr/local/bin /opt/homebrew/bin"))
}

// runsHere reports whether a command runs on this machine, in a known directory and at a known point of the call.
func (c *Call) runsHere(command *shell.Command) bool {
	return command.Step > 0 && !command.Remote && paths.IsAbs(command.Cwd) && !isUnknownText(command.Cwd) && !strings.ContainsAny(command.Cwd, "*?")
}

// isUnknownText reports whether a text of a command has a part that could not be worked out.
func isUnknownText(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "$(")
}

// A past is the changes that may come before some moment, in order.
type past struct {
	changes  []change
	anything bool
}

func (c *Call) before(moment shell.Moment) (p past) {
	for _, ch := range c.allChanges() {
		if !moment.MayFollow(ch.Moment) && (ch.Step != moment.Step || !ch.Repeats) {
			continue
		}
		// After a cd that fails, the rest runs where it was.
		ch.anything = ch.anything || ch.entered != "" && !c.Reader.ask(DirectoryExists, ch.entered).yes()
		p.changes, p.anything = append(p.changes, ch), p.anything || ch.anything
	}
	return p
}

// has reports whether a git command came before for which test holds.
func (p past) has(test func(*gitChange) bool) bool {
	return slices.ContainsFunc(p.changes, func(ch change) bool { return ch.git != nil && test(ch.git) })
}

func (c *Call) overlap(a, b string) bool { return c.Paths.Within(a, b) || c.Paths.Within(b, a) }

// treeChange returns the most that may have happened to the files at and below a path.
func (c *Call) treeChange(p past, name string) (most treeChange) {
	if p.anything {
		return dirties
	}
	for _, ch := range p.changes {
		switch {
		case ch.written != "" && c.overlap(ch.written, name):
			return dirties
		case ch.git != nil && ch.git.tree > most:
			if root := c.rootOf(ch.by); root == "" || ch.git.otherTrees || c.overlap(root, name) {
				most = ch.git.tree
			}
		}
	}
	return most
}

func (c *Call) fileMayChange(file File) bool {
	name := file.Path
	if file.Pattern != "" {
		name = fixedPart(name)
	}
	return c.treeChange(c.before(file.Moment), name) != untouched
}
