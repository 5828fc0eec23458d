// Package packages says what commands install or run from a registry.
//
// Package programs knows which arguments of a package manager are options. This
// package knows what they mean: managers.go says which subcommands install,
// specs.go reads a package's name and version, and sources.go finds its registry.
package packages

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// A Package is one package from one of the places that it may come from.
// One that has no name and is not unknown stands for a project's own dependencies.
type Package struct {
	Ecosystem string
	Name      string // empty if it is not given or cannot be known
	Version   string // a version, range, tag or revision; empty if none is given
	Source    string // a registry or URL; empty for the default
	Unknown   bool   // its name, version or source cannot be known
	shell.Origin
}

// maxPackages is how many packages of one call are listed. One unknown package stands for the rest.
const maxPackages = 10_000

// List returns the packages of commands, in order and each once.
func List(commands []*shell.Command) []*Package {
	var l list
	// The readings of one command line share their arguments, and each would yield all the readings again.
	seen := map[*string]bool{}
	for _, c := range commands {
		if c.Name == "" && slices.ContainsFunc(c.Args, func(arg string) bool { return arg == "install" || arg == "add" }) {
			l.add(Package{Unknown: true, Origin: c.Origin})
		}
		m := managerOf(c.Program())
		if m == nil || l.full() || len(c.Args) > 0 && seen[&c.Args[0]] {
			continue
		}
		if len(c.Args) > 0 {
			seen[&c.Args[0]] = true
		}
		l.addCommand(m, c)
	}
	return l.packages
}

// A list collects packages.
type list struct {
	packages []*Package
	has      map[Package]bool
}

func (l *list) full() bool { return len(l.packages) > maxPackages }

func (l *list) add(p Package) {
	if l.has[p] || l.full() {
		return
	}
	if len(l.packages) == maxPackages {
		p = Package{Unknown: true}
	}
	if l.has == nil {
		l.has = map[Package]bool{}
	}
	l.has[p], l.packages = true, append(l.packages, &p)
}

func (l *list) addCommand(m *manager, c *shell.Command) {
	if m.trim != nil {
		c = m.trim(c)
	}
	readings, complete := c.Readings()
	for _, args := range readings {
		r := request{Arguments: args, manager: m, ecosystem: m.ecosystem, command: c, list: l}
		r.read()
	}
	if !complete {
		l.add(Package{Ecosystem: m.ecosystem.name, Unknown: true, Origin: c.Origin})
	}
}

// computed reports whether some part of text cannot be known. Where a script only
// spells out such a part, the package manager may well expand it.
func computed(text string) bool { return strings.Contains(text, "${") || strings.Contains(text, "$(") }
