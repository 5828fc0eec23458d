package facts

import (
	"slices"
	"time"

	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A Push is one ref that a call would update on a remote.
type Push = machine.Push

// A callContext gives a call's commands and files their facts about the machine.
type callContext struct {
	machine.Call
	effects shell.Effects
	writes  map[*Command][]string // made when first needed
}

// newFileSystem makes a file system and its context in one allocation.
func newFileSystem(m paths.Machine) *fileSystem {
	both := &struct {
		fileSystem fileSystem
		context    callContext
	}{}
	both.fileSystem.Machine, both.fileSystem.context = m, &both.context
	return &both.fileSystem
}

// giveContext ties the effects to the machine, of which it reads nothing.
func (f *Facts) giveContext(cwd string) {
	context := f.fileSystem.context
	context.Call = machine.Call{Reader: f.call.Machine, Paths: &f.fileSystem.Machine, Cwd: cwd, Commands: f.effects.Commands, Files: context}
	context.effects = f.effects
	for _, c := range f.effects.Commands {
		c.Context = context
	}
}

// Written lists what the call writes or deletes.
func (c *callContext) Written() (written []machine.File) {
	accesses := filter(c.effects.Accesses, func(a shell.Access) bool { return a.Op != shell.Read })
	for _, f := range (&fileSystem{Machine: *c.Paths, context: c}).files(accesses) {
		f.doubtShortNames()
		written = append(written, f.forMachine())
	}
	return written
}

func (f *File) forMachine() machine.File {
	file := machine.File{Path: f.Path, Deleted: f.Op == shell.Delete, Unknown: f.Unknown, Moment: f.moment}
	if f.Command != &noCommand {
		file.Command = f.Command
	}
	if f.resolved.glob {
		file.Pattern = f.resolved.path
		if f.resolved.fold(f.Path) == f.resolved.path { // git spells names in their own case
			file.Pattern = f.Path
		}
	}
	return file
}

func (f *File) machineFacts() *machine.FileFacts {
	if f.onMachine == nil {
		f.onMachine = f.fileSystem.context.Of(f.forMachine())
	}
	return f.onMachine
}

// State says how far git has the file, or all of the tree, as one of [machine.States].
func (f *File) State() string { return f.machineFacts().State() }

// UnsavedFor returns the age of the oldest file here that no commit has, or zero.
func (f *File) UnsavedFor() time.Duration { return f.machineFacts().UnsavedFor() }

// LosesNothing reports whether a deletion is known to take nothing that was there before the call.
func (f *File) LosesNothing() bool { return f.machineFacts().LosesNothing() }

// Ignored lists the ignored files and directories here.
func (f *File) Ignored() []string { return f.machineFacts().Ignored() }

// Worktree says whether the file lies in a linked worktree of the project in which the call starts.
func (f *File) Worktree() string { return f.machineFacts().Worktree() }

// Pushes lists what the call would update on remotes. It asks git only if there is a push.
func (f *Facts) Pushes() ([]*Push, error) {
	if err := f.analyze(); err != nil {
		return nil, err
	}
	if !f.hasPushes {
		f.pushes, f.hasPushes = f.fileSystem.context.Pushes(f.effects.Commands), true
	}
	return f.pushes, nil
}

// MayPush reports, without asking git, whether [Facts.Pushes] could fail or list anything.
func (f *Facts) MayPush() bool {
	return f.analyze() != nil || slices.ContainsFunc(f.effects.Commands, machine.MayPush)
}
