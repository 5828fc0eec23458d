package facts

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/internal/facts/shell"
)

// An Origin is the place in a script that a fact comes from. It is zero for the call itself.
type Origin = shell.Origin

// Origins returns the places in scripts that the facts found so far come from, each once.
// Those of commands are first, in the order that they would run.
func (f *Facts) Origins() []Origin {
	var origins []Origin
	var seen map[Origin]bool
	for origin := range f.eachOrigin() {
		if origin.Script == "" || seen[origin] {
			continue
		}
		if seen == nil {
			seen = map[Origin]bool{}
		}
		seen[origin], origins = true, append(origins, origin)
	}
	return origins
}

func (f *Facts) eachOrigin() iter.Seq[Origin] {
	return func(yield func(Origin) bool) {
		for _, c := range f.effects.Commands {
			if !yield(c.Origin) {
				return
			}
		}
		for i := range f.effects.Accesses {
			if !yield(f.effects.Accesses[i].Origin) {
				return
			}
		}
		for i := range f.effects.Targets {
			if !yield(f.effects.Targets[i].Origin) {
				return
			}
		}
	}
}

// Restrict makes f hold those facts of all whose origin keep accepts. It analyses nothing again.
func (f *Facts) Restrict(all *Facts, keep func(Origin) bool) {
	f.Reset(all.config, all.call)
	f.analyzed, f.err = true, all.analyze()
	f.fileSystem = &fileSystem{Machine: all.fileSystem.Machine, context: all.fileSystem.context}
	f.effects = shell.Effects{
		Commands: filter(all.effects.Commands, func(c *Command) bool { return keep(c.Origin) }),
		Accesses: filter(all.effects.Accesses, func(a shell.Access) bool { return keep(a.Origin) }),
		Targets:  filter(all.effects.Targets, func(t shell.Target) bool { return keep(t.Origin) }),
	}
	if all.hasFiles {
		f.files, f.hasFiles = filter(all.files, func(file *File) bool { return keep(file.Origin) }), true
	}
}

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// maxShownPath bounds what a script's name, which the agent chooses, adds to a reason.
const maxShownPath = 200

// Describe words an origin among the facts for a person, as in "tidy.sh, line 3".
// The result is one line of printable text.
func (f *Facts) Describe(origin Origin) string {
	name := origin.Script
	if project := f.fileSystem.Project; project != "" {
		for _, dir := range [...]string{project, f.fileSystem.realDir(project)} {
			if relative, ok := strings.CutPrefix(origin.Script, dir+"/"); ok {
				name = relative
			}
		}
	}
	if len(name) > maxShownPath {
		name = "..." + strings.ToValidUTF8(name[len(name)-maxShownPath:], "")
	}
	if quoted := strconv.Quote(name); quoted[1:len(quoted)-1] != name {
		name = quoted
	}
	if origin.Line == 0 {
		return name
	}
	return name + ", line " + strconv.Itoa(origin.Line)
}

// SameWith reports whether the facts found so far would be the same with other scripts.
func (f *Facts) SameWith(source scripts.Source) bool {
	if !f.analyzed {
		return true
	}
	call := f.call
	call.Scripts = source
	var other Facts
	other.Reset(f.config, call)
	return (other.analyze() == nil) == (f.err == nil) &&
		slices.EqualFunc(f.effects.Commands, other.effects.Commands, sameCommand) &&
		slices.EqualFunc(f.effects.Accesses, other.effects.Accesses, sameAccess) &&
		slices.Equal(f.effects.Targets, other.effects.Targets)
}

func sameCommand(a, b *Command) bool {
	return a.Origin == b.Origin && a.Path == b.Path && a.Cwd == b.Cwd && a.Stdin == b.Stdin && a.Unknown == b.Unknown &&
		slices.Equal(a.Args, b.Args) && slices.Equal(a.PipedFrom, b.PipedFrom)
}

func sameAccess(a, b shell.Access) bool {
	a.Command, b.Command = nil, nil
	return a == b
}
