// Package layers finds the policies that apply when none is named, and combines
// them so that each can only add to the others.
package layers

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/celgate/celgate/internal/gate/statedir"
	"github.com/celgate/celgate/policy"
)

// The kinds of layer, in load order.
const (
	Default = "default" // builtin/recommended
	System  = "system"
	User    = "user"
	Project = "project"
)

// ProjectDir is the directory of a project's policy, under its root.
const ProjectDir = ".celgate"

const recommended = "builtin/recommended"

// A Stack is the layers of one project.
type Stack struct {
	// Layers are the places to look. [Stack.Load] fills in what it finds there.
	Layers []Layer

	// Broken, if set, is why the layers did not load. Untrusted projects then
	// refuse their two events for that reason, and nothing of theirs is read,
	// so that a fault in one cannot stop the other layers' hooks and logs.
	Broken error

	project  string // where hooks run
	trustDir string
}

// A Layer is one owner's policy.
type Layer struct {
	Kind  string   `json:"kind"`
	Dir   string   `json:"dir,omitzero"`
	Found bool     `json:"found"`
	Files []string `json:"files,omitzero"`

	// Untrusted says why a project's layer is restricted. It is empty for a trusted one.
	Untrusted string `json:"untrusted,omitzero"`
}

// Find returns the places that may hold a policy for a project, which is the
// working directory if it is empty.
func Find(project string) (*Stack, error) {
	project, err := filepath.Abs(project)
	if err != nil {
		return nil, fmt.Errorf("find the project: %w", err)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return nil, fmt.Errorf("find the user's policy: %w", err)
	}
	stateDir, err := statedir.Dir()
	if err != nil {
		return nil, fmt.Errorf("find the user's trust records: %w", err)
	}
	return newStack(systemDir(), filepath.Join(config, "celgate"), stateDir, project), nil
}

func systemDir() string {
	if runtime.GOOS == "windows" {
		return `C:\ProgramData\celgate` // not from the environment, which a user controls
	}
	return "/etc/celgate"
}

func newStack(system, user, stateDir, project string) *Stack {
	s := &Stack{project: project, trustDir: filepath.Join(stateDir, "trust")}
	s.Layers = []Layer{{Kind: Default}, {Kind: System, Dir: system}, {Kind: User, Dir: user}}
	for _, root := range roots(project) {
		s.Layers = append(s.Layers, Layer{Kind: Project, Dir: filepath.Join(root, ProjectDir)})
	}
	return s
}

// roots returns the directories from the outermost repository around project
// down to project itself. An agent may be started in a subdirectory, and taking
// only the nearest policy would let a new one hide the repository's.
func roots(project string) []string {
	dirs, keep := []string{project}, 1
	for dir := project; filepath.Dir(dir) != dir; {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			keep = len(dirs)
		}
	}
	slices.Reverse(dirs[:keep])
	return dirs[:keep]
}

// Nearest returns the closest project policy to the working directory, relative to that.
func Nearest() (dir string, found bool) {
	here, _ := os.Getwd() // without one, only its own is tried
	for up := range len(roots(here)) {
		if dir = filepath.Join(strings.Repeat("../", up), ProjectDir); exists(dir) {
			return dir, true
		}
	}
	return "", false
}

// Load reads the layers into one policy. Its results are those of [policy.Load].
func (s *Stack) Load() (*policy.Policy, error) {
	all := &policy.Policy{}
	for i := range s.Layers {
		layer := &s.Layers[i]
		if layer.Found = layer.Dir != "" && exists(layer.Dir); !layer.Found {
			continue
		}
		var p *policy.Policy
		if layer.Kind == Project {
			if p = s.loadProject(layer); layer.Untrusted != "" {
				runLast(p, all)
			}
		} else {
			p, _ = policy.Load(layer.Dir) // the error is p.Faults
		}
		layer.add(all, p)
	}
	if p := s.defaultPolicy(all); p != nil {
		others := all.Files
		all.Files, s.Layers[0].Found = nil, true
		s.Layers[0].add(all, p)
		all.Files = append(all.Files, others...)
	}
	warnOfDefeatedDisables(all)
	if len(all.Faults) > 0 {
		return all, all.Faults
	}
	return all, nil
}

// exists is true for what is there but cannot be read, so that loading says why.
func exists(dir string) bool {
	_, err := os.Lstat(dir)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// add appends the layer's policy to all, with nothing in it that another layer could name.
func (l *Layer) add(all, p *policy.Policy) {
	name := l.Kind
	if l.Kind == Project {
		name += ":" + l.Dir
	}
	l.Files = nil
	for _, file := range p.Files {
		file.Layer, file.Untrusted = name, l.Untrusted != ""
		if file.Name != "" {
			l.Files = append(l.Files, file.Name)
		}
		all.Files = append(all.Files, scopeServers(file))
	}
	all.Warnings, all.Faults = append(all.Warnings, p.Warnings...), append(all.Faults, p.Faults...)
}

// scopeServers puts the layer into the names of MCP servers, so that a project
// cannot supply the server that a system hook calls.
func scopeServers(file policy.File) policy.File {
	scoped := func(server string) string { return server + " (" + file.Layer + ")" }
	if own := file.MCPServers; len(own) > 0 {
		file.MCPServers = make(map[string]policy.MCPServer, len(own))
		for name, server := range own {
			file.MCPServers[scoped(name)] = server
		}
	}
	if slices.ContainsFunc(file.Hooks, func(h policy.Hook) bool { return h.MCPTool != nil }) {
		file.Hooks = slices.Clone(file.Hooks)
		for i, hook := range file.Hooks {
			if call := hook.MCPTool; call != nil {
				file.Hooks[i].MCPTool = &policy.MCPTool{Server: scoped(call.Server), Tool: call.Tool, Args: call.Args}
			}
		}
	}
	return file
}

// defaultPolicy returns builtin/recommended, unless the system or the user has
// taken it over. It knows the tools and wrappers that those two declare.
func (s *Stack) defaultPolicy(others *policy.Policy) *policy.Policy {
	var known []policy.File
	for _, file := range others.Files {
		if file.Layer != System && file.Layer != User {
			continue
		}
		if file.NoRecommended || file.Name == recommended {
			return nil
		}
		if len(file.Tools)+len(file.Wrappers) > 0 {
			known = append(known, policy.File{Tools: file.Tools, Wrappers: file.Wrappers})
		}
	}
	p, _ := policy.Load(recommended)
	p.Files = append(p.Files, known...)
	return p
}

// warnOfDefeatedDisables finds hooks that one layer turns off while another runs them.
func warnOfDefeatedDisables(p *policy.Policy) {
	for _, file := range p.Files {
		for _, hook := range file.Hooks {
			if !hook.Disabled {
				continue
			}
			runsIt := func(other policy.File) bool {
				return other.Name == file.Name && other.Layer != file.Layer &&
					slices.ContainsFunc(other.Hooks, func(h policy.Hook) bool { return h.Name == hook.Name && !h.Disabled })
			}
			if i := slices.IndexFunc(p.Files, runsIt); i >= 0 {
				p.Warnings = append(p.Warnings, policy.Diagnostic{
					Position: policy.Position{File: file.Name},
					Message:  fmt.Sprintf("hook %q still runs: the %s layer disables it, but the %s layer loads it too", hook.Name, file.Layer, p.Files[i].Layer),
					Hint:     "to tune the default policy, use builtin/recommended in the system or user layer",
				})
			}
		}
	}
}
