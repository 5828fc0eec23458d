package celenv

import (
	"slices"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/celgate/celgate/internal/facts"
	"github.com/celgate/celgate/policy"
)

var commandType = recordType[facts.Command]{
	cel: types.NewObjectType("celgate.Command"),
	fields: []recordField[facts.Command]{
		{name: "name", text: func(c *facts.Command) string { return c.Name }},
		{name: "path", text: func(c *facts.Command) string { return c.Path }},
		{name: "args", texts: func(c *facts.Command) []string { return c.Args }},
		{name: "operands", texts: func(c *facts.Command) []string { return c.Operands }},
		{name: "env", dict: func(c *facts.Command) map[string]string { return c.Env }},
		{name: "cwd", text: func(c *facts.Command) string { return c.Cwd }},
		{name: "wrappers", texts: func(c *facts.Command) []string { return c.Wrappers }},
		{name: "piped_from", texts: func(c *facts.Command) []string { return c.PipedFrom }},
		{name: "stdin", text: func(c *facts.Command) string { return c.Stdin }},
		{name: "dry_run", flag: func(c *facts.Command) bool { return c.DryRun }},
		{name: "read_only", flag: (*facts.Command).ReadOnly},
		{name: "shows_environment", text: (*facts.Command).ShowsEnvironment},
		{name: "in_project", flag: (*facts.Command).InProject},
		{name: "script", text: func(c *facts.Command) string { return c.Script }},
		{name: "unknown", flag: func(c *facts.Command) bool { return c.Unknown }},
		{name: "unnamed_because", text: func(c *facts.Command) string { return c.UnnamedBecause }},
		{name: "repo", onMachine: true, record: &repoType},
		{name: "loses_nothing", onMachine: true, flag: func(c *facts.Command) bool { return c.Context.LosesNothing(c) }},
		{name: "loses_commits", onMachine: true, flag: func(c *facts.Command) bool { return c.Context.LosesCommits(c) }},
		{name: "throwaway", onMachine: true, flag: func(c *facts.Command) bool { return c.Context.Throwaway(c) }},
		{name: "target", onMachine: true, text: func(c *facts.Command) string { return c.Context.Target(c) }},
	},
}

var fileType = recordType[facts.File]{
	cel: types.NewObjectType("celgate.File"),
	fields: []recordField[facts.File]{
		{name: "path", text: func(f *facts.File) string { return f.Path }},
		{name: "op", text: func(f *facts.File) string { return f.Op }},
		{name: "recursive", flag: func(f *facts.File) bool { return f.Recursive }},
		{name: "replaces", flag: func(f *facts.File) bool { return f.Replaces }},
		{name: "shows_no_secrets", flag: (*facts.File).ShowsNoSecrets},
		{name: "script", text: func(f *facts.File) string { return f.Script }},
		{name: "unknown", flag: func(f *facts.File) bool { return f.Unknown }},
		{name: "state", onMachine: true, text: (*facts.File).State},
		{name: "loses_nothing", onMachine: true, flag: (*facts.File).LosesNothing},
		{name: "ignored_paths", onMachine: true, texts: (*facts.File).Ignored},
		{name: "worktree", onMachine: true, text: (*facts.File).Worktree},
		{name: "unsaved_for", onMachine: true, duration: (*facts.File).UnsavedFor},
	},
}

var urlType = recordType[facts.URL]{
	cel: types.NewObjectType("celgate.URL"),
	fields: []recordField[facts.URL]{
		{name: "scheme", text: func(u *facts.URL) string { return u.Scheme }},
		{name: "host", text: func(u *facts.URL) string { return u.Host }},
		{name: "path", text: func(u *facts.URL) string { return u.Path }},
		{name: "script", text: func(u *facts.URL) string { return u.Script }},
		{name: "unknown", flag: func(u *facts.URL) bool { return u.Unknown }},
	},
}

var packageType = recordType[facts.Package]{
	cel: types.NewObjectType("celgate.Package"),
	fields: []recordField[facts.Package]{
		{name: "ecosystem", text: func(p *facts.Package) string { return p.Ecosystem }},
		{name: "name", text: func(p *facts.Package) string { return p.Name }},
		{name: "version", text: func(p *facts.Package) string { return p.Version }},
		{name: "source", text: func(p *facts.Package) string { return p.Source }},
		{name: "script", text: func(p *facts.Package) string { return p.Script }},
		{name: "unknown", flag: func(p *facts.Package) bool { return p.Unknown }},
	},
}

// A View is one layer's knowledge of tools and wrappers. Views are numbered
// from 0 within a policy; a scope works out the facts once for each.
type View struct {
	Number int
	Config *facts.Config
}

// viewState holds the facts of the current payload under one view.
type viewState struct {
	ready                                   bool
	facts                                   facts.Facts
	commands, files, urls, packages, pushes ref.Val
}

func (s *Scope) view(v *View) *viewState {
	for len(s.views) <= v.Number {
		s.views = append(s.views, new(viewState))
	}
	state := s.views[v.Number]
	if !state.ready {
		state.ready, s.dirty = true, true
		state.facts.Reset(v.Config, facts.Call{
			Tool:    s.event.Tool,
			Host:    s.event.Agent.Host,
			MCP:     s.event.MCP != (policy.MCP{}),
			MCPName: s.mcpName(),
			Input:   s.event.Payload["input"],
			Cwd:     s.event.Cwd,
			Project: s.event.Project,
			Home:    s.event.Home,
			Scripts: &s.scripts,
			Machine: &s.found,
		})
	}
	return state
}

func (v *viewState) reset() {
	if v.ready {
		v.ready, v.commands, v.files, v.urls, v.packages, v.pushes = false, nil, nil, nil, nil, nil
		v.facts.Reset(nil, facts.Call{})
	}
}

// Facts returns the facts of the current payload under a view.
func (s *Scope) Facts(v *View) *facts.Facts { return &s.view(v).facts }

func (s *Scope) fact(v *View, name Names) ref.Val {
	state := s.view(v)
	switch name {
	case NameCommands:
		return cachedList(&state.commands, &commandType, state.facts.Commands)
	case NameFiles:
		return cachedList(&state.files, &fileType, state.facts.Files)
	case NamePackages:
		return cachedList(&state.packages, &packageType, state.facts.Packages)
	case NamePushes:
		return cachedList(&state.pushes, &pushType, state.facts.Pushes)
	}
	return cachedList(&state.urls, &urlType, state.facts.URLs)
}

func cachedList[T any](cache *ref.Val, t *recordType[T], find func() ([]*T, error)) ref.Val {
	if *cache == nil {
		items, err := find()
		if err != nil {
			return types.WrapErr(err)
		}
		*cache = t.list(items)
	}
	return *cache
}

// appendFactValues is [Field.AppendValues] for a field of a fact's elements.
func (s *Scope) appendFactValues(dst []string, f *Field) ([]string, bool) {
	all := s.Facts(f.View)
	switch f.Root {
	case NameCommands:
		commands, err := all.Commands()
		return elementValues(dst, f, &commandType, commands, err)
	case NamePushes: // the index never asks the machine, so they resolve only if there are none
		return dst, !all.MayPush()
	case NameFiles:
		files, err := all.Files()
		return f.appendFileValues(dst, files, err)
	case NamePackages:
		packages, err := all.Packages()
		return elementValues(dst, f, &packageType, packages, err)
	}
	urls, err := all.URLs()
	return elementValues(dst, f, &urlType, urls, err)
}

func elementValues[T any](dst []string, f *Field, t *recordType[T], items []*T, err error) ([]string, bool) {
	switch {
	case err != nil:
		return dst, false
	case !f.Presence:
		return t.appendValues(dst, items, f.Path[0])
	case len(items) > 0:
		dst = append(dst, True)
	}
	return dst, true
}

// Vouches reports whether the named facts are firm enough to approve a call on:
// none holds an unknown, and they are not all empty. Neither may any command be
// unknown, since it could touch files and hosts that no list shows. What is
// presumed from the name of an MCP tool is never firm.
func (s *Scope) Vouches(v *View, read Names) bool {
	if read&FactNames == 0 {
		return true
	}
	all, count := s.Facts(v), 0
	if all.Presumed() {
		return false
	}
	commandsKnown := known(&count, all.Commands, &commandType)
	if read&NameCommands == 0 {
		count = 0
	}
	return commandsKnown &&
		(read&NameFiles == 0 || known(&count, all.Files, &fileType)) &&
		(read&NameURLs == 0 || known(&count, all.URLs, &urlType)) &&
		(read&NamePackages == 0 || known(&count, all.Packages, &packageType)) &&
		(read&NamePushes == 0 || known(&count, all.Pushes, &pushType)) &&
		count > 0
}

func known[T any](count *int, find func() ([]*T, error), t *recordType[T]) bool {
	items, err := find()
	*count += len(items)
	return err == nil && !slices.ContainsFunc(items, t.field("unknown").flag)
}
