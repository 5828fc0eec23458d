// Package facts says what a tool call would do: the commands that it runs, the
// files that it touches, the hosts that it contacts and the packages that it installs.
//
// The facts mean the same for every host and tool. What cannot be resolved
// without running the call is marked unknown, never dropped.
package facts

import (
	"github.com/celgate/celgate/internal/facts/machine"
	"github.com/celgate/celgate/internal/facts/packages"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/scripts"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A Command is one program that a call would run.
type Command = shell.Command

// A Package is one package that a call would install or run.
type Package = packages.Package

// A Call is one use of a tool.
type Call struct {
	Tool               string
	Host               string // the agent, if it is known
	MCP                bool   // the tool is an MCP server's, whatever its name
	MCPName            MCPName
	Input              any    // a JSON value
	Cwd, Project, Home string // Cwd defaults to Project

	Scripts scripts.Source  // if nil, no script is read
	Machine *machine.Reader // if nil, the facts about the machine are unknown
}

// Facts holds the facts of one call, each worked out when first asked for.
// It may be reused, by one goroutine at a time.
type Facts struct {
	analyzer shell.Analyzer
	config   *Config
	call     Call
	findings
}

// findings is what [Facts.Reset] forgets.
type findings struct {
	analyzed, hasFiles, hasURLs, hasPackages, hasPushes bool

	fileSystem *fileSystem
	effects    shell.Effects
	err        error
	files      []*File
	urls       []*URL
	packages   []*Package
	pushes     []*Push
}

// Reset makes f describe call. Lists that f returned earlier stay valid.
func (f *Facts) Reset(c *Config, call Call) { f.config, f.call, f.findings = c, call, findings{} }

// Commands lists the commands that the call would run. Like the other lists,
// it fails only for input past a limit.
func (f *Facts) Commands() ([]*Command, error) {
	if err := f.analyze(); err != nil {
		return nil, err
	}
	return f.effects.Commands, nil
}

// Files lists the paths that the call would touch. It reads the file system to follow links and globs.
func (f *Facts) Files() ([]*File, error) {
	if err := f.analyze(); err != nil {
		return nil, err
	}
	if !f.hasFiles && len(f.effects.Accesses) > 0 {
		f.files, f.hasFiles = f.fileSystem.files(f.effects.Accesses), true
		for _, file := range f.files {
			file.doubtShortNames()
		}
	}
	return f.files, nil
}

// URLs lists the network destinations that the call would contact.
func (f *Facts) URLs() ([]*URL, error) {
	if err := f.analyze(); err != nil {
		return nil, err
	}
	if !f.hasURLs {
		for _, target := range f.effects.Targets {
			f.urls = append(f.urls, parseURL(target))
		}
		f.hasURLs = true
	}
	return f.urls, nil
}

// Packages lists what the call would install or run from a registry.
func (f *Facts) Packages() ([]*Package, error) {
	if err := f.analyze(); err != nil {
		return nil, err
	}
	if !f.hasPackages {
		f.packages, f.hasPackages = packages.List(f.effects.Commands), true
	}
	return f.packages, nil
}

func (f *Facts) analyze() error {
	if !f.analyzed {
		f.analyzed = true
		f.fileSystem = newFileSystem(paths.MachineOf(f.call.Project, f.call.Home, f.call.Cwd))
		r := inputReader{Facts: f, env: shell.Env{Machine: f.fileSystem.Machine, FileSystem: f.fileSystem, Scripts: f.call.Scripts}}
		if f.config != nil {
			r.env.Wrappers, r.env.Programs = f.config.Wrappers, f.config.Programs
		}
		r.env.Cwd = r.env.WorkingDirectory(f.call.Cwd)
		cwd := r.env.Cwd
		r.read()
		f.giveContext(cwd)
	}
	return f.err
}
