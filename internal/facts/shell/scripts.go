package shell

import (
	"maps"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/scripts"
)

// maxReentries is how often a script is followed inside itself.
const maxReentries = 2

// scriptState is what the analysis remembers of the files that it has run.
type scriptState struct {
	allowed   map[string]bool   // the files whose size has been added to an allowance of work
	running   []Origin          // outermost first
	copies    map[string]string // the path that the call has copied or moved to each path
	notOnPath map[pathSearch]bool
}

// onDisk returns the file at an absolute path, as it was before the call.
func (a *Analyzer) onDisk(name string) scripts.File {
	if a.env.Scripts == nil || !a.spend(len(name)/4) {
		return scripts.File{}
	}
	file := a.env.Scripts.Script(name)
	if file.Text != "" && !a.allowed[file.Path] {
		if a.allowed == nil {
			a.allowed = map[string]bool{}
		}
		a.allowed[file.Path] = true
		a.allowances[a.place.author] = a.work
		a.allowances[placeIn(file, 0, "").author] += workPerByte * len(file.Text)
		a.work = a.allowances[a.place.author]
	}
	return file
}

// scriptsNamed returns the files on disk that c may run by a name: the file of that
// name, and those that the call has copied, linked or mounted there.
func (a *Analyzer) scriptsNamed(c *Command, name string, sc scope) (files []scripts.File) {
	if a.env.Scripts == nil || sc.remote || name == "-" || isStandardDevice(name) {
		return nil
	}
	if name = a.absolute(name); hasMarks(name) {
		c.Unknown = true
		return nil
	}
	if written, ok := a.written[a.env.Key(name)]; ok && !written.extendsFile {
		c.Unknown = c.Unknown || written.opaque
		if !written.opaque && !written.conditional {
			return nil
		}
	}
	var names []string
	if !sc.isolated {
		names = append(names, name)
	}
	for _, l := range slices.Concat(a.linksAlong(name), sc.mounts) {
		if target, ok := a.follow(l, name, Read); ok {
			names = append(names, target)
		}
	}
	for _, name := range append(names, a.originals(name)...) {
		if hasMarks(name) {
			c.Unknown = true
		} else if file := a.onDisk(name); file.State != scripts.Absent {
			files = append(files, asReadIn(sc, file))
		}
	}
	return files
}

// asReadIn returns a file as the shell of a scope reads it.
func asReadIn(sc scope, file scripts.File) scripts.File {
	text, isUTF16 := strings.CutPrefix(file.Text, scripts.UTF16Mark)
	if isUTF16 && !sc.readsUTF16 {
		return scripts.File{Path: file.Path, State: scripts.Unreadable}
	}
	file.Text = text
	return file
}

// recordCopy notes that what is at dest now comes from source.
func (a *Analyzer) recordCopy(source, dest string) {
	if a.env.Scripts == nil || !a.place.addsFacts() || !a.spend(wordWork+len(source)+len(dest)) {
		return
	}
	if a.copies == nil {
		a.copies = map[string]string{}
	}
	source = a.absolute(source)
	if earlier := a.originals(source); len(earlier) > 0 {
		source = earlier[0]
	}
	a.copies[a.key(dest)] = source
}

// originals returns the paths that the call has copied to name, by itself or with a directory above it.
func (a *Analyzer) originals(name string) (sources []string) {
	if a.copies == nil {
		return nil
	}
	name = a.env.Key(name)
	for end := len(name); end > 0 && a.spend(1+end/16); end = strings.LastIndexByte(name[:end], '/') {
		if source, ok := a.copies[name[:end]]; ok {
			sources = append(sources, source+name[end:])
		}
	}
	return sources
}

// followFile calls follow inside each readable file that c may run by a name. Any other is an unknown command.
func (a *Analyzer) followFile(c *Command, name string, sc scope, follow func(file scripts.File)) (found bool) {
	for _, file := range a.scriptsNamed(c, name, sc) {
		found = true
		switch file.State {
		case scripts.Unreadable:
			a.unknownScript(file, 1, sc)
		case scripts.Fresh, scripts.Committed:
			a.at(placeIn(file, 1, file.Text), sc, func() { follow(file) })
		}
	}
	return found
}

// unknownScript records that a file runs something that cannot be worked out.
func (a *Analyzer) unknownScript(file scripts.File, line int, sc scope) {
	sc.stdin = stream{}
	a.at(placeIn(file, line, ""), sc, func() { a.unknownCommand(nil, sc) })
}

// runShellFile interprets the file of that name in a new shell, whose $0, $1 ... are args.
func (a *Analyzer) runShellFile(c *Command, name string, args []string, sc scope) {
	a.followFile(c, name, sc, func(file scripts.File) {
		a.inNewShell(c, args, func() {
			a.assign("BASH_SOURCE", name)
			a.runInSameShell(file.Text, sc)
		})
	})
}

// sourceShellFile interprets the file of that name in the current shell. A committed one leaves that as it is.
func (a *Analyzer) sourceShellFile(c *Command, name string, sc scope) {
	a.followFile(c, name, sc, func(file scripts.File) {
		source := func() {
			outer := a.lookup("BASH_SOURCE").text
			a.assign("BASH_SOURCE", name)
			a.runInSameShell(file.Text, sc)
			a.assign("BASH_SOURCE", outer)
		}
		if file.State == scripts.Committed {
			a.isolate(func() { a.unlessRecursing(c, source) })
		} else {
			a.unlessRecursing(c, source)
		}
	})
}

// inNewShell calls follow in a shell that a script's interpreter has started.
func (a *Analyzer) inNewShell(c *Command, args []string, follow func()) {
	a.isolate(func() {
		a.shellDepth++
		a.args, a.argsKnown = args, true
		a.unlessRecursing(c, follow)
		a.shellDepth--
	})
}

// isolate calls follow, and then undoes what that did to the shell.
func (a *Analyzer) isolate(follow func()) {
	saved, outer := a.save(), a.state
	a.functions, a.declared, a.aliases = nil, nil, maps.Clone(a.aliases)
	a.spend(wordWork * len(a.aliases))
	first := len(a.out.Commands)
	if follow(); a.place.addsFacts() && len(a.declared) > 0 {
		// Its functions end with the shell, so only a name that it ran can reach one, as a trap's may.
		named := map[string]bool{"": true, "command_not_found_handle": true}
		for _, c := range a.out.Commands[first:] {
			named[c.Path] = true
		}
		a.spend(len(a.out.Commands) - first)
		a.uncalledFunctions(func(f *function) bool { return named[f.name] })
	}
	a.restore(saved)
	a.functions, a.declared, a.aliases, a.hasNameRefs = outer.functions, outer.declared, outer.aliases, outer.hasNameRefs
	if len(a.exports) > len(outer.exports) {
		a.exports, a.shown = outer.exports, shownState{}
	}
}

// unlessRecursing calls follow, unless the current place has started itself too often.
func (a *Analyzer) unlessRecursing(c *Command, follow func()) {
	entries := 0
	for _, origin := range a.running {
		if origin == a.place.Origin {
			entries++
		}
	}
	if entries >= maxReentries {
		c.Unknown = true
		return
	}
	a.running = append(a.running, a.place.Origin)
	follow()
	a.running = a.running[:len(a.running)-1]
}

// runCodeFile searches a file in an interpreter's language, which may have any of the names.
func (a *Analyzer) runCodeFile(c *Command, sc scope, names ...string) {
	for _, name := range names {
		for _, file := range a.scriptsNamed(c, name, sc) {
			switch file.State {
			case scripts.Fresh:
				a.at(placeIn(file, 1, file.Text), sc, func() {
					a.isolate(func() { a.unlessRecursing(c, func() { a.code(c, file.Text, sc) }) })
				})
			case scripts.Unreadable: // most often a bundle that a build has made
				c.Unknown = true
			}
		}
	}
}
