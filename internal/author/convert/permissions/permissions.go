// Package permissions turns the allow, ask and deny lists of Claude Code's settings into a native policy.
//
// The policy tests facts and not a tool's name or text, so it holds on every host
// and for compound commands. Where a rule cannot be matched exactly, a deny or
// an ask takes in more calls, and an allow fewer.
package permissions

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/celgate/celgate/internal/clauderule"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/policy"
)

// maxBytes is many times the largest lists that people keep.
const maxBytes = 1 << 20

// A rule is one entry of a list.
type rule struct {
	clauderule.Rule
	list policy.Decision
	node *configtree.Node
}

func (r rule) approves() bool { return r.list == policy.Allow }

// A converter collects the policy.
type converter struct {
	settingsDir string // where a path that starts with one slash leads, as a glob's start

	hooks           []hook
	allowedShell    shellAllows
	guardsCommands  bool
	guardedPrograms []string // those with a rule about one of their subcommands

	omitted  []string // what is not carried over, and why
	warnings policy.Diagnostics
}

// Convert returns native YAML for the permission lists of the named settings file. The
// warnings name each rule that is not carried over.
func Convert(name string) (text []byte, warnings policy.Diagnostics, err error) {
	permissions, err := read(name)
	if err != nil {
		return nil, nil, err
	}
	c := converter{settingsDir: settingsDir(name)}
	lists := []policy.Decision{policy.Deny, policy.Ask, policy.Allow}
	for _, list := range lists {
		if err := c.addList(list, permissions.Get(string(list))); err != nil {
			return nil, c.warnings, err
		}
	}
	for _, key := range permissions.Keys {
		if !slices.Contains(lists, policy.Decision(key.Text)) {
			c.omit(key, "permissions."+key.Text, errors.New("it is not one of the lists allow, ask and deny"))
		}
	}
	text, err = c.write(permissions)
	return text, c.warnings, err
}

// read returns the permissions object of a settings file.
func read(name string) (*configtree.Node, error) {
	switch info, err := os.Stat(name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", name)
	case info.Size() > maxBytes:
		return nil, fmt.Errorf("%s is larger than the limit of 1 MiB", name)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	document := configtree.Parse(name, data, maxBytes)
	var faults policy.Diagnostics
	for _, fault := range document.Faults {
		faults = append(faults, diagnose(fault.At, fault.Message, fault.Hint))
	}
	permissions := document.Root.Get("permissions")
	switch {
	case len(faults) > 0:
		return nil, faults
	case permissions == nil:
		return nil, fmt.Errorf(`%s has no "permissions" key, so there is nothing to convert`, name)
	case !permissions.Is(configtree.Map):
		return nil, policy.Diagnostics{diagnose(permissions, "permissions must be a map of the lists allow, ask and deny", "")}
	}
	return permissions, nil
}

// settingsDir is ~/.claude for the user's own settings. Others apply to a project.
func settingsDir(name string) string {
	home, _ := os.UserHomeDir() // without one, no file is the user's
	if dir, err := filepath.Abs(filepath.Dir(name)); err == nil && dir == filepath.Join(home, ".claude") {
		return "~/.claude/"
	}
	return "./"
}

func (c *converter) addList(list policy.Decision, entries *configtree.Node) error {
	if entries == nil || entries.Is(configtree.Null) {
		return nil
	}
	if !entries.Is(configtree.List) {
		return policy.Diagnostics{diagnose(entries, fmt.Sprintf("permissions.%s must be a list of rules", list), "")}
	}
	seen := map[string]bool{}
	for _, entry := range entries.Items {
		if !entry.Is(configtree.String) {
			return policy.Diagnostics{diagnose(entry, fmt.Sprintf("a rule must be a string, not %s", entry.Kind), "")}
		}
		if seen[entry.Text] {
			continue
		}
		seen[entry.Text] = true
		err := errors.New("it is not of the form Tool or Tool(specifier)")
		if parsed, ok := clauderule.Parse(entry.Text); ok {
			err = c.add(rule{parsed, list, entry})
		}
		if err != nil {
			c.omit(entry, fmt.Sprintf("the %s rule %q", list, entry.Text), err)
		}
	}
	return nil
}

// add carries a rule over, or says why it cannot.
func (c *converter) add(r rule) error {
	var condition string
	var err error
	switch {
	case !r.isAboutCommand():
		condition, err = c.toolCondition(r)
	case r.approves():
		return c.allowedShell.add(r)
	default:
		condition = c.commandGuard(r)
	}
	if err == nil {
		c.hooks = append(c.hooks, hookFor(r, condition))
	}
	return err
}

func (c *converter) omit(at *configtree.Node, what string, why error) {
	c.omitted = append(c.omitted, fmt.Sprintf("%s: %v", what, why))
	c.warnings = append(c.warnings, diagnose(at, fmt.Sprintf("%s is not carried over: %v", what, why), ""))
}

func diagnose(at *configtree.Node, message, hint string) policy.Diagnostic {
	place := at.Place(-1)
	return policy.Diagnostic{Position: policy.Position{File: place.File, Line: place.Line, Col: place.Col}, Message: message, Hint: hint, Text: place.Text}
}
