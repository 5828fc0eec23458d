package layers

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/celgate/celgate/policy"
)

// scripts returns the files under root that a policy's commands name, when they
// run in root or in dir. It errs towards too many: any word may be a path.
func scripts(p *policy.Policy, root, dir, home string) []string {
	var found []string
	add := func(shell string, argv []string, env map[string]string) {
		n := naming{root: root, home: home, dirs: slices.Compact([]string{root, dir}), env: map[string]string{}}
		maps.Copy(n.env, env)
		n.shell(shell, 0)
		n.words(argv, 0)
		n.words(slices.Sorted(maps.Values(env)), 0)
		found = append(found, n.files()...)
	}
	for _, file := range p.Files {
		for _, hook := range file.Hooks {
			for _, c := range []*policy.Command{hook.Command, hook.Daemon} {
				if c != nil {
					add(c.Shell, c.Argv, c.Env)
				}
			}
		}
		for _, server := range file.MCPServers {
			add("", append([]string{server.Command}, server.Args...), server.Env)
		}
	}
	return found
}

// A naming collects what one command could mean as a path.
type naming struct {
	root, home string
	dirs       []string // what a relative path may start from
	env        map[string]string
	names      []string
}

// unknown stands for a part of a word that only running the command would give.
const unknown = "\x01"

func (n *naming) shell(text string, depth int) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return
	}
	var written *syntax.Word
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			if strings.Contains(node.Op.String(), ">") {
				written = node.Word
			}
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil {
				n.env[node.Name.Value] = n.literal(node.Value)
			}
		case *syntax.CallExpr:
			var words []string
			for _, word := range node.Args {
				words = append(words, n.literal(word))
			}
			n.words(words, depth)
		case *syntax.Word:
			// A file that a hook writes would withdraw the trust each time it ran.
			if node != written {
				n.names = append(n.names, n.literal(node))
			}
		}
		return true
	})
}

func (n *naming) literal(word *syntax.Word) string {
	var text strings.Builder
	for _, part := range word.Parts {
		// With no way to substitute a command, expanding one fails and runs nothing.
		fields, err := expand.Fields(&expand.Config{Env: expand.FuncEnviron(n.variable)}, &syntax.Word{Parts: []syntax.WordPart{part}})
		if quoted, ok := part.(*syntax.DblQuoted); ok && err != nil {
			fields = []string{n.literal(&syntax.Word{Parts: quoted.Parts})}
		} else if err != nil {
			fields = []string{unknown}
		}
		text.WriteString(strings.Join(fields, " "))
	}
	return text.String()
}

func (n *naming) variable(name string) string {
	if value, ok := n.env[name]; ok {
		return value
	}
	switch name {
	case "HOME":
		return n.home
	case "IFS":
		return ""
	}
	return unknown
}

// words notes the words of one command, and the files that its program reads unasked.
func (n *naming) words(words []string, depth int) {
	const deepest = 4
	for i, word := range words {
		n.names = append(n.names, word)
		// Code in an argument, as for sh -c or python -c, and --config=FILE.
		n.names = append(n.names, strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`=,;:()[]<>|&", r) })...)
		if depth < deepest && strings.ContainsAny(word, " \t\n") {
			n.shell(word, depth+1)
		}
		next := ""
		if i+1 < len(words) {
			next = words[i+1]
		}
		if flag, value, joined := strings.Cut(word, "="); joined && strings.HasPrefix(word, "--") {
			word, next = flag, value
		} else if len(word) > 2 && word[0] == '-' && word[1] != '-' {
			word, next = word[:2], word[2:]
			n.names = append(n.names, next)
		}
		switch filepath.Base(word) {
		case "cd", "pushd", "-C", "--directory", "--prefix", "--cwd":
			n.dirs = append(n.dirs, n.paths(next)...)
		case "run-parts":
			n.names = append(n.names, next+"/*")
		case "make":
			n.names = append(n.names, "GNUmakefile", "makefile", "Makefile")
		case "just":
			n.names = append(n.names, "justfile", "Justfile")
		case "npm", "npx", "pnpm", "yarn", "bun":
			n.names = append(n.names, "package.json")
		case "-m":
			module := strings.ReplaceAll(next, ".", "/")
			n.names = append(n.names, module+".py", module+"/*.py")
		case "run", "node", "python", "python3":
			n.names = append(n.names, next+"/*.go", next+"/__main__.py", next+"/index.js", next+".js")
		}
	}
}

// paths returns what a name matches. An unknown start is most often the project's
// root, as in $CLAUDE_PROJECT_DIR/guard.sh, and an unknown elsewhere may be anything.
func (n *naming) paths(name string) []string {
	if rest, ok := strings.CutPrefix(name, unknown); ok {
		name = strings.TrimPrefix(rest, "/")
	}
	name = strings.ReplaceAll(name, unknown, "*")
	if strings.Trim(name, "*") == "" {
		return nil
	}
	var paths []string
	for _, dir := range n.dirs {
		path := absolute(dir, name)
		paths = append(paths, filepath.Clean(path))
		if strings.ContainsAny(name, "*?[") {
			matches, _ := filepath.Glob(path)
			paths = append(paths, matches...)
		}
	}
	return paths
}

func (n *naming) files() []string {
	for _, dir := range filepath.SplitList(n.env["PATH"]) {
		n.dirs = append(n.dirs, n.paths(dir)...)
	}
	slices.Sort(n.names)
	realRoot, _ := filepath.EvalSymlinks(n.root) // without it, the root as it was given serves
	var files []string
	for _, name := range slices.Compact(n.names) {
		for _, path := range n.paths(name) {
			if inside := relative(realRoot, path); !filepath.IsAbs(inside) {
				path = filepath.Join(n.root, inside)
			}
			if !filepath.IsAbs(relative(n.root, path)) && isFile(path) {
				files = append(files, path)
			}
		}
	}
	return files
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
