package packages

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// installs is for a subcommand whose operands are all packages.
func installs(r *request) bool {
	r.addAll(r.Operands)
	return true
}

// installsProject is for a subcommand that fetches what the project's own files list.
func installsProject(*request) bool { return true }

// installsUnknown is for a subcommand whose operands stand for packages without naming them.
func installsUnknown(r *request) bool {
	r.addUnknown()
	return true
}

// installsUnlessPath is for a subcommand that --path makes local, and that --git lets do without a name.
func installsUnlessPath(r *request) bool {
	switch {
	case r.surelyHas("path"):
	case len(r.Operands) == 0 && len(r.values("git")) > 0:
		r.addUnknown()
	default:
		r.addAll(r.Operands)
	}
	return true
}

// installsTool is installs, unless an option names the package and the operand only its program.
func installsTool(r *request) bool { return r.addFrom() || installs(r) }

// addFrom adds the packages that a runner is told to take its program from, and reports whether there surely is one.
func (r *request) addFrom() bool {
	for _, spec := range r.values(r.manager.from...) {
		r.add(spec)
	}
	return r.surelyHas(r.manager.from...)
}

// runs is for a runner, whose first operand names both a package and its program.
func runs(r *request) bool {
	if r.surelyHas("no-install", "no") && len(r.values("yes")) == 0 {
		return false
	}
	if !r.addFrom() {
		r.addAll(r.firstOperands())
	}
	return true
}

// uvx is runs for that program. The bare uv shares its manager, and runs nothing.
func uvx(r *request) bool { return r.Command == "uvx" && runs(r) }

// npmExec is runs for a runner that, unlike npx, takes its own options from anywhere before "--".
func npmExec(r *request) bool {
	for i, o := range r.Operands {
		if i >= r.BeforeDashes || o.Text == "--" {
			break
		}
		if text, ok := strings.CutPrefix(o.Text, "--"); ok {
			name, value, attached := strings.Cut(text, "=")
			if !attached && i+1 < len(r.Operands) {
				value = r.Operands[i+1].Text
			}
			r.Options = append(r.Options, shell.Option{Name: name, Value: value})
		}
	}
	return runs(r)
}

// creates is for "npm create vite", which runs the package create-vite.
func creates(r *request) bool {
	for _, o := range r.firstOperands() {
		r.add(initializer(o.Text))
	}
	return len(r.Operands) > 0
}

// bareYarn is for yarn without a listed subcommand: it installs if it is given no script to run.
func bareYarn(r *request) bool { return len(r.Operands) == 0 }

// deno lists the npm: and jsr: operands. To add and install, a bare name is npm's too.
func deno(r *request) bool {
	adds := r.Command == "deno" && len(r.Operands) > 0 && slices.Contains([]string{"add", "install", "i"}, r.Operands[0].Text)
	if adds && r.DryRun || len(r.Operands) > 0 && slices.Contains([]string{"remove", "uninstall", "info", "doc"}, r.Operands[0].Text) {
		return false
	}
	for i, o := range r.Operands {
		isName := adds && i > 0 && !o.Doubtful && !isFile(o.Text, ".ts", ".tsx", ".js", ".mjs")
		if isName || hasAnyPrefix(o.Text, "npm:", "jsr:") {
			r.add(o.Text)
		}
	}
	return adds || len(r.found) > 0
}

// injects is for "pipx inject ENVIRONMENT PACKAGE...".
func injects(r *request) bool {
	r.addAll(r.Operands[min(1, len(r.Operands)):])
	return true
}

func pixiAdd(r *request) bool {
	if r.surelyHas("pypi") {
		r.ecosystem = &pypi
	}
	return installs(r)
}

// goRun lists a package only with a version. Without one, it is the project's own or one that go.mod pins.
func goRun(r *request) bool {
	for _, o := range r.firstOperands() {
		if strings.Contains(o.Text, "@") || computed(o.Text) && !strings.HasSuffix(o.Text, ".go") {
			r.add(o.Text)
		}
	}
	// The rest are the program's arguments, among which a URL is no registry.
	r.Options = nil
	return true
}

// installsBeforeDashes leaves out what follows "--", which goes to another program.
func installsBeforeDashes(r *request) bool {
	r.addAll(r.Operands[:r.BeforeDashes])
	return true
}

func bundleAdd(r *request) bool {
	for _, repository := range r.values("github") {
		r.Options = append(r.Options, shell.Option{Name: "git", Value: "https://github.com/" + repository, Listed: true})
	}
	return installsUnlessPath(r)
}

// pacmanSync is for -S, unless it only searches or cleans, and for -U.
func pacmanSync(r *request) bool {
	syncs := len(r.values("sync")) > 0 && !r.surelyHas("s", "search", "i", "info", "l", "list", "g", "groups", "c", "clean")
	return (syncs || len(r.values("upgrade")) > 0 || r.UnknownOption) && !r.surelyHas("help") && installs(r)
}

// storesRegistry is for "config set KEY VALUE" and "config set KEY=VALUE", which redirect later installs.
func storesRegistry(r *request) bool {
	for i, o := range r.Operands {
		key, value, attached := strings.Cut(o.Text, "=")
		if !attached && i+1 < len(r.Operands) {
			value = r.Operands[i+1].Text
		}
		key = strings.ReplaceAll(strings.ToLower(key), "_", "-")
		if computed(key) && i == 0 || !isURL(key) && hasAnySuffix(key, "registry", "registryserver", "index-url", "find-links") {
			r.told = append(r.told, r.ecosystem.splitSources(value)...)
		}
	}
	return len(r.told) > 0
}

// goEnv is storesRegistry for "go env -w GOPROXY=URL".
func goEnv(r *request) bool {
	for _, o := range r.Operands {
		if value, ok := strings.CutPrefix(o.Text, "GOPROXY="); ok {
			r.told = append(r.told, r.ecosystem.splitSources(value)...)
		}
	}
	return len(r.told) > 0
}

// brewTap is storesRegistry for "brew tap USER/REPO [URL]".
func brewTap(r *request) bool {
	if len(r.Operands) > 0 {
		r.told = append(r.told, r.Operands[len(r.Operands)-1].Text)
	}
	return len(r.told) > 0
}

// trimToolchain drops the toolchain from "cargo +nightly install".
func trimToolchain(c *shell.Command) *shell.Command {
	if len(c.Args) > 0 && strings.HasPrefix(c.Args[0], "+") {
		return c.Without(0, 1)
	}
	return c
}

// trimWorkspace drops what picks the workspaces from "yarn workspace web add" and "pnpm recursive add".
func trimWorkspace(c *shell.Command) *shell.Command {
	word := c.Subcommand()
	first := slices.Index(c.Args, word)
	switch program := c.Program(); {
	case first < 0:
	case program == "yarn" && word == "workspace":
		return c.Without(first, min(first+2, len(c.Args)))
	case program == "yarn" && word == "workspaces":
		if n := slices.IndexFunc(c.Args[first:], func(arg string) bool { return slices.Contains([]string{"add", "up", "dlx", "run", "exec"}, arg) }); n > 0 {
			return c.Without(first, first+n)
		}
	case program == "pnpm" && slices.Contains([]string{"recursive", "multi", "m"}, word):
		return c.Without(first, first+1)
	}
	return c
}
