package layers

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/celgate/celgate/internal/external/policydir"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/internal/facts/shell"
	"github.com/celgate/celgate/policy"
)

// namedFiles returns the files under root that a policy's commands name, when they
// run in root or in the project. It errs towards too many: any argument may be a path.
func (s *Stack) namedFiles(p *policy.Policy, root string) []string {
	n := naming{root: root, home: s.places.Home, dirs: slices.Compact([]string{root, s.project})}
	for _, file := range p.Files {
		for _, hook := range file.Hooks {
			for _, c := range []*policy.Command{hook.Command, hook.Daemon} {
				if c != nil {
					c := policydir.Command(*c, hook.Origin)
					n.command(c.Shell+shell.Quote(c.Argv...), c.Env)
				}
			}
		}
		for _, server := range file.MCPServers {
			server = policydir.Server(server, file.Origin)
			n.command(shell.Quote(server.Command)+shell.Quote(server.Args...), server.Env)
		}
	}
	return n.files()
}

// A naming collects the paths that commands could mean.
type naming struct {
	root, home string
	dirs       []string // where a command may start
	paths      []string
}

// Script notes a file that a command would run, and keeps the analysis out of it.
func (n *naming) Script(path string) scripts.File {
	n.paths = append(n.paths, filepath.Clean(path))
	return scripts.File{}
}

func (n *naming) command(text string, env map[string]string) {
	var script strings.Builder
	for _, name := range slices.Sorted(maps.Keys(env)) {
		script.WriteString("export" + shell.Quote(name+"="+env[name]) + "\n")
	}
	script.WriteString(text)
	for _, dir := range n.dirs {
		var effects shell.Effects
		machine := paths.MachineOf(dir, n.home, "")
		start := shell.Env{Machine: machine, Cwd: machine.Project, Scripts: n}
		_ = new(shell.Analyzer).Run(script.String(), start, &effects) // past a limit, what was found so far counts
		for _, access := range effects.Accesses {
			if access.Op == shell.Read { // a file that a hook writes would withdraw the trust each time it ran
				n.add(dir, access.Path)
			}
		}
		for _, c := range effects.Commands {
			for _, name := range namesIn(c) {
				n.add(c.Cwd, name)
			}
		}
	}
}

// namesIn returns the words of a command that may be paths, and the files that its program runs unasked.
func namesIn(c *shell.Command) []string {
	names := []string{c.Path}
	for _, word := range slices.Concat(c.Args, slices.Collect(maps.Values(c.Env))) {
		// A word may hold code, a list of paths, or an option with its value.
		pieces := strings.FieldsFunc(unknownPart().ReplaceAllString(word, "$${_}"), func(r rune) bool {
			return strings.ContainsRune(" \t\n\"'`=,;:()[]<>|&", r)
		})
		if names = append(append(names, word), pieces...); len(word) > 2 && word[0] == '-' && word[1] != '-' {
			names = append(names, word[2:])
		}
	}
	for _, operand := range c.Operands {
		switch {
		case c.Is("run-parts"):
			names = append(names, operand+"/*")
		case c.Is("go run"):
			names = append(names, operand+"/*.go")
		}
	}
	if strings.HasPrefix(c.Name, "python") && c.Flag("m") {
		names = append(names, strings.ReplaceAll(c.Value("m"), ".", "/")+"/*.py")
	}
	if c.Is("npm", "npx", "pnpm", "yarn", "bun") {
		names = append(names, "package.json")
	}
	return names
}

// unknownPart matches a part of a word that only running the command would give.
var unknownPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[{(][^})]*[})]`) })

// add notes what a name matches. An unknown start is most often the project's root,
// as in $(git rev-parse --show-toplevel)/guard.sh, and an unknown elsewhere may be anything.
func (n *naming) add(dir, name string) {
	if !filepath.IsAbs(name) && !strings.HasPrefix(name, "$") {
		name = dir + "/" + name
	}
	starts := []string{""}
	if at := unknownPart().FindStringIndex(name); at != nil && at[0] == 0 {
		starts, name = n.dirs, "/"+name[at[1]:]
	}
	if name = unknownPart().ReplaceAllString(name, "*"); strings.Trim(name, "/*") == "" {
		return
	}
	for _, start := range starts {
		matches, _ := filepath.Glob(start + name) // a name that is no pattern stands for itself
		n.paths = append(append(n.paths, start+name), matches...)
	}
}

func (n *naming) files() (files []string) {
	realRoot, _ := filepath.EvalSymlinks(n.root) // without it, the root as it was given serves
	slices.Sort(n.paths)
	for _, path := range slices.Compact(n.paths) {
		path = filepath.Clean(path)
		if inside := relative(realRoot, path); !filepath.IsAbs(inside) {
			path = filepath.Join(n.root, inside)
		}
		if !filepath.IsAbs(relative(n.root, path)) && isFile(path) {
			files = append(files, path)
		}
	}
	return files
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
