package machine

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/facts/shell"
)

// LosesNothing reports whether a deletion is known to take nothing that was there before the call.
func (f *FileFacts) LosesNothing() bool {
	c, file := f.call, f.file
	switch {
	case !file.Deleted || file.Command == nil:
		return false
	case removesOnlyEmpty(file.Command):
		return true
	case file.Unknown || !c.runsHere(file.Command) || c.mayBringIn(file):
		return false
	}
	return c.makerOf(fixedPart(file.Path), file.Command) != nil || c.Reader.ask(DirectoryExists, c.Cwd).yes() && f.ask(State).text() == Absent
}

// mayBringIn reports whether the call may put older files at a path before it deletes that, or the path may be another machine's.
func (c *Call) mayBringIn(file File) bool {
	if slices.ContainsFunc(file.Command.Wrappers, func(name string) bool { return !isOneOf(name, plainWrappers+" find xargs "+shells) }) {
		return true
	}
	p := c.before(file.Moment)
	return len(p.changes) >= maxChanges || slices.ContainsFunc(p.changes, func(ch change) bool {
		switch {
		case ch.by == nil:
			return false
		case ch.entered != "":
			return ch.anything && !file.Command.Requires(ch.by) // the cd may fail
		}
		return makesLink(ch.by) || isMove(ch.by) && (ch.anything || ch.written == "" || c.overlap(ch.written, path.Clean(fixedPart(file.Path))))
	})
}

// removesOnlyEmpty reports whether a command can remove nothing but empty directories.
func removesOnlyEmpty(command *shell.Command) bool {
	if command.Name != "find" {
		return command.Name == "rmdir" && !command.Flag("s") && !command.HasUnknownOption()
	}
	args, tested := command.Args, false
	for i, arg := range args {
		switch {
		case isOneOf(arg, "-o -or , (") || isUnknownText(arg) && i > 0:
			return false
		case arg == "-delete" && !tested:
			return false
		case i > 0 && isOneOf(args[i-1], "! -not -name -iname -path"):
		case arg == "-type" && at(args, i+1) == "d":
			tested = true
		}
	}
	return tested
}

func isMove(command *shell.Command) bool {
	return isOneOf(command.Name, "mv move ren rename Move-Item Rename-Item") || command.Is("git mv", "git worktree move")
}

// unsavedElsewhere is the age of the unsaved work that a deletion may take under another name than its own.
// Only what lies in the project or the call's directory counts.
func (c *Call) unsavedElsewhere(file File) (oldest time.Duration) {
	if !file.Deleted || file.Unknown || file.Command == nil || !c.runsHere(file.Command) {
		return 0
	}
	for _, other := range append(c.movedInto(file), c.afterFailedCd(file)...) {
		if (c.Paths.Within(other.Path, c.Paths.Project) || c.Paths.Within(other.Path, c.Cwd)) && c.Reader.ask(DirectoryExists, c.Cwd).yes() {
			age, _ := time.ParseDuration(c.Of(other).ask(UnsavedFor).text()) // zero if it is unknown
			oldest = max(oldest, age)
		}
	}
	return oldest
}

// movedInto lists what the call may have moved to a file's path before, in one step or several.
func (c *Call) movedInto(file File) (sources []File) {
	changes := c.before(file.Moment).changes
	places := []string{fixedPart(file.Path)}
	followed := map[*shell.Command]bool{}
	for _, to := range slices.Backward(changes) {
		if to.written == "" || to.file.Deleted || to.by == nil || followed[to.by] || !isMove(to.by) ||
			!slices.ContainsFunc(places, func(place string) bool { return c.overlap(to.written, place) }) {
			continue
		}
		followed[to.by] = true
		for _, from := range changes {
			if from.by == to.by && from.file.Deleted && !from.file.Unknown {
				sources, places = append(sources, from.file), append(places, from.written)
			}
		}
	}
	return sources
}

// afterFailedCd lists what a file's name means if a cd to a missing directory leaves its command where it was.
func (c *Call) afterFailedCd(file File) (others []File) {
	for _, ch := range c.before(file.Moment).changes {
		if ch.entered == "" || !ch.anything || file.Command.Requires(ch.by) || !c.runsHere(ch.by) || c.surelyEntered(file.Command) {
			continue
		}
		if name, within := c.Paths.Cut(file.Path, c.Paths.Directory(file.Command.Cwd)); within {
			other := File{Path: path.Join(c.Paths.Directory(ch.by.Cwd), name), Deleted: true}
			if file.Pattern != "" && strings.ContainsAny(name, "*?[") {
				other.Pattern = other.Path
			}
			others = append(others, other)
		}
	}
	return others
}

// Ignored lists the ignored files and directories among a file, a tree or a glob, by their paths from the top of
// their working tree. A directory ends in a slash. If they are not known, the list is "*".
func (f *FileFacts) Ignored() []string {
	var names Answer
	if f.State() != Unknown {
		names = f.ask(IgnoredFiles)
	}
	if f.call.Reader.note(names.known()); !names.known() {
		return []string{"*"}
	}
	return names
}
