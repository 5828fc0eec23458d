// Package layers finds the policies that apply when none is named, and combines
// them so that each can only add to the others.
package layers

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/loadcode"
	"github.com/celgate/celgate/policy"
)

// The kinds of layer, in load order.
const (
	Default = compiled.DefaultLayer // builtin/recommended
	System  = compiled.SystemLayer
	User    = compiled.UserLayer
	Project = "project"
)

// ProjectDir is the directory of a project's policy, under its root.
const ProjectDir = ".celgate"

const (
	recommended = "builtin/recommended"
	infra       = "builtin/infra"
)

// A Stack is the layers of one project.
type Stack struct {
	// Layers are the places to look. [Stack.Load] fills in what it finds there.
	Layers []Layer

	places  Places
	project string // where hooks run
}

// A Layer is one owner's policy.
type Layer struct {
	Kind  string   `json:"kind"`
	Dir   string   `json:"dir,omitzero"`
	Found bool     `json:"found"`
	Files []string `json:"files,omitzero"`

	// Untrusted says why a project's layer is restricted. It is empty for a trusted one.
	Untrusted string `json:"untrusted,omitzero"`

	// Withdrawn means that the project was trusted, and its policy has changed or is gone.
	Withdrawn bool `json:"-"`
}

// Load reads the layers into one policy. Whatever is wrong is in its Faults.
func (s *Stack) Load() *policy.Policy { return s.load(loadUntrusted) }

// LoadWithoutUntrusted is for layers that did not load, for the given cause. It
// reads nothing of untrusted projects, and has them refuse their two events, so that
// a fault in one cannot stop the other layers' hooks and logs. It reports whether there was any.
func (s *Stack) LoadWithoutUntrusted(cause error) (p *policy.Policy, found bool) {
	p = s.load(func(root, _ string) *policy.Policy {
		found = true
		return refusing(filepath.Join(root, ProjectDir), cause)
	})
	return p, found
}

func (s *Stack) load(untrusted func(root, why string) *policy.Policy) *policy.Policy {
	switch {
	case s.places.User == "" || s.places.State == "":
		return faulty("", "the user's policy cannot be found, because there is no home directory")
	case !filepath.IsAbs(s.project):
		return faulty("", fmt.Sprintf("the project's policy cannot be found, because %q is not an absolute path", s.project))
	}
	all := &policy.Policy{}
	for i := range s.Layers {
		layer := &s.Layers[i]
		layer.Found = layer.Dir != "" && exists(layer.Dir)
		switch root := filepath.Dir(layer.Dir); {
		case layer.Kind == System, layer.Kind == User:
			layer.add(all, layer.loadOwned())
		case layer.Found:
			p, err := s.loadTrusted(root)
			if err != nil {
				layer.Untrusted, layer.Withdrawn = err.Error(), !errors.Is(err, errNeverTrusted)
				p = untrusted(root, layer.Untrusted)
				runLast(p, all)
			}
			layer.add(all, p)
		case layer.Kind == Project:
			_, err := s.readRecord(root)
			layer.Withdrawn = err == nil
		}
	}
	if p := s.defaultPolicy(all); p != nil {
		others := all.Files
		all.Files, s.Layers[0].Found = nil, true
		s.Layers[0].add(all, p)
		all.Files = append(all.Files, others...)
	}
	warnOfDefeatedDisables(all)
	return all
}

// loadOwned reads the system's or the user's layer. A company relies on the
// system layer, so a file that it has lost is a fault there, and not just a warning.
func (l *Layer) loadOwned() *policy.Policy {
	p := &policy.Policy{}
	if l.Found {
		p, _ = policy.Load(l.Dir) // the error is p.Faults
	} else if link := danglingLink(l.Dir); link != "" {
		p.Warnings = policy.Diagnostics{{
			Position: policy.Position{File: link}, Code: loadcode.Empty,
			Message: "this is a link to nothing, so the policy in " + l.Dir + " is not loaded", Hint: "mend the link, or remove it",
		}}
	}
	if l.Kind == System {
		p.Warnings = slices.DeleteFunc(p.Warnings, func(d policy.Diagnostic) bool {
			lost := d.Code == loadcode.Empty && d.File != l.Dir
			if lost {
				p.Faults = append(p.Faults, d)
			}
			return lost
		})
	}
	return p
}

// Name returns what the layer's files have as their Layer.
func (l *Layer) Name() string {
	if l.Kind == Project {
		return l.Kind + ":" + l.Dir
	}
	return l.Kind
}

// add appends the layer's policy to all, with nothing in it that another layer could name.
func (l *Layer) add(all, p *policy.Policy) {
	name := l.Name()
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
// taken it over. They can also take over builtin/infra alone. The default knows
// the tools, programs and secrets that those two declare.
func (s *Stack) defaultPolicy(others *policy.Policy) *policy.Policy {
	var known []policy.File
	ownInfra := false
	for _, file := range others.Files {
		if file.Layer != System && file.Layer != User {
			continue
		}
		if file.NoRecommended || file.Name == recommended {
			return nil
		}
		ownInfra = ownInfra || file.Name == infra
		if len(file.Tools)+len(file.Wrappers)+len(file.Programs)+len(file.Secrets) > 0 {
			known = append(known, policy.File{
				Tools: file.Tools, Wrappers: file.Wrappers, Programs: file.Programs, Secrets: file.Secrets, Origin: file.Origin,
			})
		}
	}
	p, _ := policy.Load(recommended)
	p.Files = slices.DeleteFunc(p.Files, func(file policy.File) bool { return ownInfra && file.Name == infra })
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
