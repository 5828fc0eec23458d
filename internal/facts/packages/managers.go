package packages

import (
	"slices"
	"sync"

	"github.com/celgate/celgate/internal/facts/shell"
)

// A manager says what a program's subcommands and options mean. Options have the
// names that the table of programs gives them, and variables start with $.
type manager struct {
	programs  []string
	ecosystem *ecosystem
	actions   []action

	from    []string // names the package, so that the operand of a runner does not
	with    []string // names further packages
	files   []string // names a file that lists packages
	version []string

	registry          []string // replaces the default registry
	registryVariables []string // the same, unless an option does
	extra             []string // adds a registry
	settings          []string // gives settings that are not read, and may name a registry
	setting           []string // gives one setting as key=value

	// trim drops the arguments that keep the table from finding the subcommand.
	trim func(*shell.Command) *shell.Command
}

// An action is what some subcommands do. The program itself is the subcommand "".
type action struct {
	subcommands []string
	read        func(*request) bool // notes the packages of the operands, and reports whether a registry is used
	runs        bool                // it runs a program, to which later arguments belong
}

func on(read func(*request) bool, subcommands ...string) action {
	return action{subcommands: subcommands, read: read}
}

func onRun(read func(*request) bool, subcommands ...string) action {
	return action{subcommands: subcommands, read: read, runs: true}
}

// Ecosystems returns the names that a package's ecosystem may have. It is "" if unknown.
func Ecosystems() []string {
	names := []string{"jsr"} // which npm's managers install from too
	for _, m := range managers() {
		names = append(names, m.ecosystem.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func managerOf(program string) *manager {
	all := managers()
	if i := slices.IndexFunc(all, func(m manager) bool { return slices.Contains(m.programs, program) }); i >= 0 {
		return &all[i]
	}
	return nil
}

// managers is built on first use, so that a policy which does not read packages pays nothing at start.
var managers = sync.OnceValue(func() []manager {
	return slices.Concat(nodeManagers(), pythonManagers(), languageManagers(), systemManagers())
})

func nodeManagers() []manager {
	node := func(program string, variables []string, actions ...action) manager {
		return manager{
			programs: []string{program}, ecosystem: &npm, actions: actions, trim: trimWorkspace,
			from:              []string{"package"},
			files:             []string{"$npm_config_package"},
			registry:          []string{"registry", "config.registry"},
			registryVariables: append(variables, "$npm_config_registry"),
			settings:          []string{"userconfig", "globalconfig", "use-yarnrc", "$npm_config_userconfig", "$npm_config_globalconfig", "$YARN_RC_FILENAME"},
		}
	}
	bunVariables := []string{"$BUN_CONFIG_REGISTRY"}
	return []manager{
		node("npm", nil,
			on(installs, "install", "install-test", "update", "upgrade", "link"), on(installsProject, "ci", "install-ci-test"),
			onRun(npmExec, "exec"), onRun(creates, "init", "create"), on(storesRegistry, "config set", "set")),
		node("npx", nil, onRun(runs, "")),
		node("pnpm", []string{"$pnpm_config_registry"},
			on(installs, "install", "add", "update", "upgrade"), onRun(runs, "dlx"), onRun(creates, "create"), on(storesRegistry, "config set", "set")),
		node("yarn", []string{"$YARN_REGISTRY", "$YARN_NPM_REGISTRY_SERVER"},
			on(installs, "install", "add", "up", "upgrade", "global add", "global upgrade"), on(bareYarn, ""),
			onRun(runs, "dlx"), onRun(creates, "create"), on(storesRegistry, "config set")),
		node("bun", bunVariables, on(installs, "install", "add", "update"), onRun(runs, "x"), onRun(creates, "create")),
		node("bunx", bunVariables, onRun(runs, "")),
		node("deno", nil, onRun(deno, "", "run")),
	}
}

func pythonManagers() []manager {
	pipVariables := []string{"$PIP_INDEX_URL", "$PIP_PYPI_URL"}
	pipExtra := []string{"extra-index-url", "find-links", "$PIP_EXTRA_INDEX_URL", "$PIP_FIND_LINKS"}
	return []manager{
		{
			programs: []string{"pip"}, ecosystem: &pypi,
			actions:  []action{on(installs, "install", "download", "wheel"), on(storesRegistry, "config set")},
			with:     []string{"editable", "$PIP_EDITABLE"},
			files:    []string{"requirement", "requirements-from-script", "$PIP_REQUIREMENT"},
			registry: []string{"index-url", "pypi-url"}, registryVariables: pipVariables, extra: pipExtra,
			settings: []string{"constraint", "$PIP_CONSTRAINT", "$PIP_CONFIG_FILE"},
		},
		{
			programs: []string{"uv", "uvx"}, ecosystem: &pypi,
			actions: []action{
				on(installs, "add", "pip install", "tool upgrade"), on(installsTool, "tool install"), on(installsProject, "sync", "lock"),
				on(installsUnknown, "pip sync"), onRun(installsProject, "run"), onRun(runs, "tool run"), onRun(uvx, ""),
			},
			from:     []string{"from"},
			with:     []string{"with", "with-editable", "with-executables-from", "editable"},
			files:    []string{"requirements", "with-requirements"},
			registry: []string{"index-url", "default-index"}, registryVariables: []string{"$UV_INDEX_URL", "$UV_DEFAULT_INDEX"},
			extra:    []string{"index", "extra-index-url", "find-links", "$UV_INDEX", "$UV_EXTRA_INDEX_URL", "$UV_FIND_LINKS"},
			settings: []string{"config-file", "constraints", "overrides", "$UV_CONFIG_FILE", "$UV_CONSTRAINT", "$UV_OVERRIDE"},
		},
		{
			programs: []string{"pipx"}, ecosystem: &pypi,
			actions: []action{on(installs, "install", "upgrade"), on(injects, "inject"), onRun(runs, "run")},
			from:    []string{"spec"}, with: []string{"with", "preinstall"}, files: []string{"requirement"},
			registry: []string{"index-url"}, registryVariables: pipVariables, extra: pipExtra,
			settings: []string{"pip-args", "$PIP_CONFIG_FILE"},
		},
		{programs: []string{"poetry"}, ecosystem: &pypi, actions: []action{on(installs, "add", "self add")}, registry: []string{"source"}},
		{
			programs: []string{"pdm"}, ecosystem: &pypi, actions: []action{on(installs, "add"), on(installsProject, "install", "sync")},
			with: []string{"editable"}, registryVariables: []string{"$PDM_PYPI_URL"},
		},
		{
			programs: []string{"pipenv"}, ecosystem: &pypi, actions: []action{on(installs, "install", "update", "upgrade"), on(installsProject, "sync")},
			with: []string{"editable"}, files: []string{"requirements"}, settings: []string{"extra-pip-args"},
			registry: []string{"index", "pypi-mirror"}, registryVariables: append([]string{"$PIPENV_PYPI_MIRROR"}, pipVariables...), extra: pipExtra,
		},
		{programs: []string{"rye"}, ecosystem: &pypi, actions: []action{on(installsUnlessPath, "add", "install")}, registry: []string{"git", "url"}},
		{
			programs: []string{"conda"}, ecosystem: &conda,
			actions: []action{on(installs, "install", "create", "update", "upgrade"), on(installsUnknown, "env create", "env update")},
			files:   []string{"file", "f"}, registry: []string{"channel", "$CONDA_CHANNELS"}, settings: []string{"$CONDARC"},
		},
		{programs: []string{"pixi"}, ecosystem: &conda, actions: []action{on(pixiAdd, "add", "global install")}, with: []string{"with"}, registry: []string{"channel"}},
	}
}

func languageManagers() []manager {
	return []manager{
		{
			programs: []string{"go"}, ecosystem: &golang,
			actions: []action{
				on(installs, "get", "install", "mod download"), onRun(goRun, "run"),
				on(installsProject, "build", "test", "mod tidy"), on(goEnv, "env"),
			},
			registryVariables: []string{"$GOPROXY"},
		},
		{
			programs: []string{"cargo"}, ecosystem: &cargo, trim: trimToolchain,
			actions:  []action{on(installsUnlessPath, "add", "install", "binstall")},
			version:  []string{"branch", "tag", "rev", "version"},
			registry: []string{"git", "registry", "index", "pkg-url"}, registryVariables: []string{"$CARGO_REGISTRY_DEFAULT"},
			setting: []string{"config"},
		},
		{
			programs: []string{"gem"}, ecosystem: &gem, actions: []action{on(installsBeforeDashes, "install", "update"), onRun(runs, "exec")},
			from: []string{"gem"}, files: []string{"file"}, version: []string{"version"}, extra: []string{"source"}, settings: []string{"config-file", "$GEMRC"},
		},
		{
			programs: []string{"bundle"}, ecosystem: &gem, actions: []action{on(bundleAdd, "add")},
			version: []string{"branch", "ref", "version"}, registry: []string{"source", "git"},
		},
		{programs: []string{"mise"}, ecosystem: &mise, actions: []action{on(installs, "use", "install"), onRun(installsBeforeDashes, "exec", "x")}},
	}
}

func systemManagers() []manager {
	return []manager{
		{
			programs: []string{"apt"}, ecosystem: &apt,
			actions:  []action{on(installs, "install", "reinstall", "upgrade", "full-upgrade", "dist-upgrade"), on(installsUnknown, "satisfy", "build-dep")},
			settings: []string{"config-file", "with-source", "$APT_CONFIG"}, setting: []string{"option"},
		},
		{
			programs: []string{"dnf"}, ecosystem: &dnf,
			actions: []action{
				on(installs, "install", "reinstall", "localinstall", "upgrade", "update", "downgrade"), on(installsUnknown, "groupinstall", "group install"),
			},
			registry: []string{"repo"}, extra: []string{"enablerepo", "repofrompath"}, settings: []string{"config"}, setting: []string{"setopt"},
		},
		{programs: []string{"apk"}, ecosystem: &apk, actions: []action{on(installs, "add", "upgrade")}, extra: []string{"repository"}, settings: []string{"repositories-file"}},
		{programs: []string{"pacman"}, ecosystem: &pacman, actions: []action{on(pacmanSync, "")}, settings: []string{"config"}},
		{
			programs: []string{"zypper"}, ecosystem: &zypper, actions: []action{on(installs, "install", "update")},
			registry: []string{"repo", "from"}, extra: []string{"plus-repo"}, settings: []string{"config"},
		},
		{
			programs: []string{"brew"}, ecosystem: &brew, actions: []action{on(installs, "install", "reinstall", "upgrade"), on(brewTap, "tap")},
			extra: []string{"$HOMEBREW_BOTTLE_DOMAIN", "$HOMEBREW_ARTIFACT_DOMAIN", "$HOMEBREW_API_DOMAIN"},
		},
		{programs: []string{"snap"}, ecosystem: &snap, actions: []action{on(installs, "install", "refresh")}, version: []string{"channel", "revision"}},
		{
			programs: []string{"winget"}, ecosystem: &winget,
			actions: []action{on(installs, "install", "add", "upgrade", "update"), on(installsUnknown, "import")},
			with:    []string{"id", "name", "moniker", "query"}, files: []string{"manifest"}, version: []string{"version"}, registry: []string{"source"},
		},
		{programs: []string{"choco"}, ecosystem: &choco, actions: []action{on(installs, "install", "upgrade")}, version: []string{"version"}, registry: []string{"source"}},
	}
}
