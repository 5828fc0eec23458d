package bundle

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/celgate/celgate/internal/external/policydir"
	"github.com/celgate/celgate/internal/loadcode"
	"github.com/celgate/celgate/policy"
)

// checkReach finds where p, loaded from the bundle's files alone, would
// depend on something that the bundle does not bring to a machine.
func (b *Bundle) checkReach(p *policy.Policy) (faults, warnings policy.Diagnostics) {
	faults = slices.Clone(p.Faults)
	for _, d := range p.Warnings {
		if d.Code == loadcode.Empty { // the system layer would refuse every call
			faults = append(faults, d)
		}
	}
	for _, file := range p.Files {
		if log := file.Log.Path; log != "" && !filepath.IsAbs(log) && !isAbsoluteElsewhere(log) {
			faults = append(faults, diagnose(file.Origin.Field("log", "path"),
				"start the path with ~/", "the log would be inside the bundle, which users cannot write to"))
		}
	}
	for _, c := range commandsOf(p) {
		faults, warnings = append(faults, b.missingScripts(c)...), append(warnings, b.misnamedScripts(c)...)
	}
	return faults, warnings
}

// isAbsoluteElsewhere is true for a path of the fleet's system that the building system takes for a relative one.
func isAbsoluteElsewhere(name string) bool {
	return name[0] == '/' || name[0] == '\\' || strings.Index(name, ":") == 1
}

func diagnose(at policy.Origin, hint, format string, args ...any) policy.Diagnostic {
	d := at.Diagnostic(-1)
	d.Message, d.Hint = fmt.Sprintf(format, args...), hint
	return d
}

// A command is a process that a policy starts.
type command struct {
	policy.Command
	dir string // of its file, in the bundle
	at  policy.Origin
}

func commandsOf(p *policy.Policy) (commands []command) {
	for _, file := range p.Files {
		dir := path.Dir(file.Name)
		for _, hook := range file.Hooks {
			for _, c := range []*policy.Command{hook.Command, hook.Daemon} {
				if c != nil && !hook.Disabled {
					commands = append(commands, command{*c, dir, hook.Origin.Field(string(hook.Action()))})
				}
			}
		}
		for _, name := range slices.Sorted(maps.Keys(file.MCPServers)) {
			commands = append(commands, command{policydir.ServerCommand(file.MCPServers[name]), dir, file.Origin.Field("mcp_servers", name)})
		}
	}
	return commands
}

func (c command) text() string {
	return strings.TrimSpace(strings.Join(slices.Concat([]string{c.Shell}, c.Argv, slices.Sorted(maps.Values(c.Env))), "\n"))
}

// ownPath matches the policy's directory, and captures as much of a path after it as is plain.
var ownPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"?(?:\$\{?|%)` + policydir.Variable + `[}%]?"?([/\\][^\s"'` + "`" + `;:|&<>()$%*?{\[]*)`)
})

// ownPaths returns the paths in the bundle that a command names. Each may be only the start of one.
func (c command) ownPaths() (names []string) {
	for _, match := range ownPath().FindAllStringSubmatch(c.text(), -1) {
		names = append(names, path.Join(c.dir, strings.ReplaceAll(match[1], `\`, "/")))
	}
	return names
}

func (b *Bundle) missingScripts(c command) (faults policy.Diagnostics) {
	for i, name := range c.ownPaths() {
		isProgram := i == 0 && ownPath().FindStringIndex(c.text())[0] == 0
		switch {
		case !fs.ValidPath(name):
			faults = append(faults, diagnose(c.at, "move it into the policy's directory", "%s is outside the bundle", name))
		case name != "." && !slices.ContainsFunc(b.entries, func(e entry) bool { return strings.HasPrefix(e.name, name) }):
			faults = append(faults, diagnose(c.at, "", "%s is not in the bundle", name))
		case isProgram && slices.ContainsFunc(b.entries, func(e entry) bool { return e.name == name && isScript(e.data) && !e.executable }):
			faults = append(faults, diagnose(c.at, "chmod +x it", "%s is not executable", name))
		}
	}
	return faults
}

// misnamedScripts finds words that seem meant for a file of the bundle, but lead to the agent's project or a fixed place.
func (b *Bundle) misnamedScripts(c command) (warnings policy.Diagnostics) {
	for word := range strings.FieldsSeq(c.text()) {
		if word = strings.Trim(word, `"';`); strings.Contains(word, policydir.Variable) || !strings.ContainsAny(word, "./") {
			continue
		}
		for _, e := range b.entries {
			if name, below := strings.CutPrefix("./"+e.name, "./"+strings.TrimPrefix(c.dir+"/", "./")); below && !e.dir && strings.HasSuffix("/"+word, "/"+name) {
				hint := fmt.Sprintf("write %s/%s", policydir.Reference, name)
				warnings = append(warnings, diagnose(c.at, hint, "%s will not be the bundle's own %s", word, e.name))
			}
		}
	}
	return warnings
}
