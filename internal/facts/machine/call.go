package machine

import (
	"slices"
	"time"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A File is one use of a path.
type File struct {
	Path    string // absolute and clean, with links resolved
	Pattern string // the same as a glob, if it has wildcards
	Deleted bool
	Unknown bool
	Command *shell.Command // nil for a redirection or a file tool
	shell.Moment
}

// A Call gives the facts about the machine of one call's commands and files. State is as found
// before the call. Where an earlier part of the call may change it, the favourable answer is unknown.
//
// It implements [shell.Context]. Each fact is worked out when first read.
type Call struct {
	Reader   *Reader
	Paths    *paths.Machine
	Cwd      string
	Commands []*shell.Command
	Files    interface{ Written() []File } // lists what the call writes or deletes

	changes    []change
	hasChanges bool
	texts      map[factOf]fact
}

// A factOf names a fact of one command.
type factOf struct {
	name    string
	command *shell.Command
}

type fact struct {
	value string
	known bool
}

// remember makes every reading of a fact after the first cheap.
func (c *Call) remember(name string, command *shell.Command, find func() (value string, known bool)) string {
	found, ok := c.texts[factOf{name, command}]
	if !ok {
		if found.value, found.known = find(); !found.known {
			found.value = ""
		}
		if c.texts == nil {
			c.texts = map[factOf]fact{}
		}
		c.texts[factOf{name, command}] = found
	}
	c.Reader.note(found.known)
	return found.value
}

// Root returns the top of the working tree around the command's directory.
func (c *Call) Root(command *shell.Command) string {
	return c.remember("root", command, func() (string, bool) {
		root := c.rootOf(command)
		return root, root != "" && !c.before(command.Moment).anything
	})
}

// rootOf returns the root as it was before the call, or "".
func (c *Call) rootOf(command *shell.Command) string {
	if !c.runsHere(command) || isSteered(command) {
		return ""
	}
	return c.Reader.ask(Root, command.Cwd).text()
}

// Branch returns the branch that is checked out when the command runs.
func (c *Call) Branch(command *shell.Command) string {
	return c.remember("branch", command, func() (string, bool) {
		branch, known := c.headAt(command).branch()
		return branch, known && branch != ""
	})
}

// DefaultBranch returns the repository's main line.
func (c *Call) DefaultBranch(command *shell.Command) string {
	return c.remember("default_branch", command, func() (string, bool) {
		root := c.rootOf(command)
		if root == "" || c.before(command.Moment).anything {
			return "", false
		}
		answer := c.Reader.ask(DefaultBranch, root)
		return answer.text(), answer.known()
	})
}

// Clean reports whether the working tree is known to have no changed or untracked file when the command runs.
func (c *Call) Clean(command *shell.Command) bool {
	return c.remember("clean", command, func() (string, bool) {
		root := c.rootOf(command)
		if root == "" || c.treeChange(c.before(command.Moment), root) >= replaces {
			return "", false
		}
		answer := c.Reader.ask(Clean, root)
		return answer.text(), answer.known()
	}) == "yes"
}

// LosesNothing reports whether a git command that can throw work away is known not to.
func (c *Call) LosesNothing(command *shell.Command) bool {
	return c.remember("loses_nothing", command, func() (string, bool) {
		answer := c.losesNothing(command)
		return answer.text(), answer.known()
	}) == "yes"
}

// LosesCommits reports whether the machine shows that a git command takes the last ref of some commit.
func (c *Call) LosesCommits(command *shell.Command) bool {
	return c.remember("loses_commits", command, func() (string, bool) {
		answer := c.keepsCommits(command)
		return answer.text(), answer.known()
	}) == "no"
}

// IsRevision reports whether git is known to take a name for a branch or a commit, even if a directory has that name too.
func (c *Call) IsRevision(command *shell.Command, name string) bool {
	root := c.rootOf(command)
	return root != "" && isOneOf(c.Reader.ask(NameKind, root, name).text(), kindBranch+" "+kindTag+" "+kindRevision+" "+kindRemoteBranch)
}

// FileFacts holds the facts of one file, each worked out when first read.
type FileFacts struct {
	call  *Call
	file  File
	state string

	unsavedFor         time.Duration
	hasAge, ageIsKnown bool
}

// Of returns the facts of one of the call's files.
func (c *Call) Of(file File) *FileFacts { return &FileFacts{call: c, file: file} }

// State says how far git has the file, or all of the tree, as one of [States].
func (f *FileFacts) State() string {
	if f.state == "" {
		f.state = f.findState()
	}
	f.call.Reader.note(f.state != Unknown)
	return f.state
}

func (f *FileFacts) findState() string {
	c, cwd := f.call, f.call.Cwd
	if f.file.Command != nil && f.file.Command.Step > 0 && paths.IsAbs(f.file.Command.Cwd) {
		cwd = f.file.Command.Cwd
	}
	// Without its directory, the call is another machine's, or will run somewhere else.
	if f.file.Unknown || f.file.Remote || !c.Reader.ask(DirectoryExists, cwd).yes() {
		return Unknown
	}
	switch state := f.ask(State).text(); {
	case state == Uncommitted, state == Outside:
		return state
	case !slices.Contains(States(), state), state == Unknown, c.fileMayChange(f.file):
		return Unknown
	default:
		return state
	}
}

// UnsavedFor returns how long ago the oldest file that no commit has was written. It is zero if there is none, or that is unknown.
func (f *FileFacts) UnsavedFor() time.Duration {
	state := f.State()
	if !f.hasAge {
		f.unsavedFor, f.hasAge, f.ageIsKnown = f.call.unsavedElsewhere(f.file), true, state != Unknown
		if state == Uncommitted || state == Outside {
			age, err := time.ParseDuration(f.ask(UnsavedFor).text())
			f.unsavedFor, f.ageIsKnown = max(f.unsavedFor, age), err == nil && !f.call.fileMayChange(f.file)
		}
	}
	f.call.Reader.note(f.ageIsKnown)
	return f.unsavedFor
}

func (f *FileFacts) ask(topic Topic) Answer {
	q := Question{Topic: topic, Path: f.file.Path}
	if f.file.Deleted {
		q.Args = append(q.Args, argDelete)
	}
	if f.file.Pattern != "" {
		q.Path, q.Args = f.file.Pattern, append(q.Args, argGlob)
	}
	return f.call.Reader.Answer(q)
}
