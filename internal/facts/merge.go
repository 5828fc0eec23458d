package facts

import (
	"maps"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/powershell"
	"github.com/celgate/celgate/internal/facts/shell"
)

type commandKey struct{ name, args, cwd string }

// merge adds what another shell would do with a text, besides what is listed already. A doubted
// reading leaves out its unknowns, and the paths that come of misreading a text in the dialect meant.
func (r *inputReader) merge(effects shell.Effects, other reading, meant Dialect) {
	commands, accesses, targets := map[commandKey]*Command{}, map[shell.Access]bool{}, map[shell.Target]bool{}
	for _, c := range r.effects.Commands {
		commands[commandKey{c.Name, shell.Quote(c.Args...), c.Cwd}] = c
	}
	for _, access := range r.effects.Accesses {
		access.Moment, access.DotGlob = shell.Moment{Remote: access.Remote}, false
		accesses[access] = true
	}
	for _, target := range r.effects.Targets {
		targets[target] = true
	}
	respelled := func(string) string { return "" }
	var uses map[pathUse]bool
	if other.doubted && meant == Bash {
		respelled, uses = r.asGitBashMeans, r.pathUses()
	}

	twins := map[*Command]*Command{}
	for _, c := range effects.Commands {
		key := commandKey{c.Name, shell.Quote(c.Args...), c.Cwd}
		if commands[key] == nil {
			key.cwd = respelled(c.Cwd)
		}
		if twin := commands[key]; twin != nil && twin.Stdin == c.Stdin && twin.ReadOnly() == c.ReadOnly() && maps.Equal(twin.Env, c.Env) {
			twins[c] = twin
		} else if !isMisread(c, other, meant) {
			c.Moment = shell.Moment{Remote: c.Remote} // its steps are those of another reading
			r.effects.Commands = append(r.effects.Commands, c)
		}
	}
	for _, access := range effects.Accesses {
		if other.doubted && (access.Unknown || uses[pathUse{respelled(access.Path), access.Op, access.Recursive}] ||
			meant == Cmd && access.Command != nil && r.isSwitch(access)) {
			continue
		}
		access.Moment = shell.Moment{Remote: access.Remote}
		if twin := twins[access.Command]; twin != nil {
			access.Command = twin
		}
		if !accesses[access] {
			r.effects.Accesses = append(r.effects.Accesses, access)
		}
	}
	r.effects.Targets = append(r.effects.Targets, slices.DeleteFunc(effects.Targets, func(t shell.Target) bool {
		return targets[t] || other.doubted && t.Known < len(t.URL)
	})...)
}

// isMisread reports whether a shell can make nothing of a command that is written for another.
func isMisread(c *Command, by reading, meant Dialect) bool {
	if c.Unknown {
		return by.doubted
	}
	mayBeProgram := !by.doubted && !strings.Contains(c.Name, "-") // as an alias may, unlike Verb-Noun
	return meant == PowerShell && !mayBeProgram && c.Declaration() == "" && powershell.IsCmdlet(c.Name)
}

// isSwitch reports whether the path of an access is one of its command's arguments of the form /s.
func (r *inputReader) isSwitch(access shell.Access) bool {
	return !access.Recursive && slices.ContainsFunc(access.Command.Args, func(arg string) bool {
		return shell.IsCmdSwitch(arg) && slices.ContainsFunc([]paths.Style{paths.Bash, paths.Native}, func(style paths.Style) bool {
			name, _ := r.env.Abs(access.Command.Cwd, arg, style)
			return r.env.Key(name) == r.env.Key(access.Path)
		})
	})
}

type pathUse struct {
	path, op  string
	recursive bool
}

// pathUses returns the uses that are listed already. One that is recursive covers one that is not.
func (r *inputReader) pathUses() map[pathUse]bool {
	uses := map[pathUse]bool{}
	for _, access := range r.effects.Accesses {
		if name := r.env.Clean(access.Path); !access.Unknown {
			uses[pathUse{name, access.Op, access.Recursive}], uses[pathUse{name, access.Op, false}] = true, true
		}
	}
	return uses
}

// asGitBashMeans returns what Git Bash means by the word that Windows takes for a path: C:/a for C:/c/a.
// It returns "" if the two agree.
func (r *inputReader) asGitBashMeans(native string) string {
	volume := r.env.Volume(native)
	if volume == "" || len(volume) >= len(native) {
		return ""
	}
	name, known := r.env.Abs(r.env.Cwd, native[len(volume):], paths.Bash)
	if name = r.env.Clean(name); !known || name == r.env.Clean(native) || r.env.Volume(name) == "" {
		return ""
	}
	return name
}
