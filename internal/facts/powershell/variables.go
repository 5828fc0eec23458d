package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A scope holds the variables of a function, a script or the whole session, by their names in lower case.
type scope struct {
	variables      map[string]value
	parent, script *scope
	ended          bool
}

// A change is an assignment, as a branch needs it to forget the assignment again.
type change struct {
	scope  *scope
	name   string
	old    value
	wasSet bool
}

func (in *interpreter) store(s *scope, name string, v value) {
	in.shell.Spend(1, len(name))
	old, wasSet := s.variables[name]
	in.undoLog = append(in.undoLog, change{s, name, old, wasSet})
	s.variables[name] = v
}

// scopeNamed returns the scope that a prefix such as "global" stands for, or nil if it names a drive.
func (in *interpreter) scopeNamed(prefix string) *scope {
	s := in.scope
	switch prefix {
	case "", "local", "private", "variable", "using":
		return s
	case "script":
		return s.script
	case "global":
		for s.parent != nil {
			s = s.parent
		}
		return s
	}
	return nil
}

// splitVariable returns a variable's scope or drive in lower case, and the rest of its name.
func splitVariable(written string) (prefix, name string) {
	prefix, name, found := strings.Cut(written, ":")
	if !found {
		return "", written
	}
	return strings.ToLower(prefix), name
}

func (in *interpreter) variable(written string) value {
	prefix, name := splitVariable(written)
	s := in.scopeNamed(prefix)
	switch {
	case prefix == "env":
		return in.environmentVariable(name)
	case prefix == "function" || prefix == "alias":
		in.shell.NotPlain()
		return in.derived()
	case s == nil: // ${C:\notes.txt} is that file's content
		in.useAsShell(programs.Read, written)
		return in.derived()
	}
	key := strings.ToLower(name)
	if in.shell.Spend(0, len(in.distrusted)) && slices.Contains(in.distrusted, key) {
		return textValue(shell.Hole(name))
	}
	for ; s != nil; s = s.parent {
		if v, ok := s.variables[key]; ok {
			return v
		}
	}
	return in.automaticVariable(key, name)
}

func (in *interpreter) environmentVariable(name string) value {
	v := textValue(in.shell.Getenv(name))
	if shell.HasHole(v.text) {
		in.shell.NotPlain() // it may be a secret
	}
	return v
}

// automaticVariable returns the value of a variable that the script has not set.
func (in *interpreter) automaticVariable(key, name string) value {
	home := in.shell.Env().Home
	switch {
	case key == "null":
		return value{}
	case key == "true" || key == "false":
		return booleanValue(key == "true")
	case key == "pwd":
		return value{kind: file, text: in.shell.Cwd()}
	case key == "pid" || key == "lastexitcode":
		return unknownNumber()
	case key == "psitem":
		return in.variable("_")
	case key == "home" && home != "":
		return textValue(home)
	case key == "profile" && home != "":
		return textValue(in.profile())
	case key == "psscriptroot" && in.file != "":
		return textValue(path.Dir(in.file))
	case key == "pscommandpath" && in.file != "":
		return textValue(in.file)
	case key == "myinvocation" && in.file != "":
		command := &collection{keys: []string{"path", "definition"}, items: []value{textValue(in.file), textValue(in.file)}}
		return value{kind: table, collection: &collection{keys: []string{"mycommand"}, items: []value{{kind: table, collection: command}}}}
	}
	in.shell.NotPlain()
	return textValue(shell.Hole(name))
}

func (in *interpreter) setVariable(written string, v value) {
	prefix, name := splitVariable(written)
	s, key := in.scopeNamed(prefix), strings.ToLower(name)
	switch {
	case prefix == "env":
		in.shell.Setenv(name, in.asText(v))
	case prefix == "function" || prefix == "alias" || shell.HasMarks(name) || s != nil && (key == "psdefaultparametervalues" || key == "ofs"):
		in.unknown(v) // it changes what later commands or strings mean
	case s == nil:
		in.useAsShell(programs.Write, written)
		in.shell.Write(written, in.stream(flow{items: in.items(v), present: true}), false)
	case key != "null" && key != "true" && key != "false" && key != "home": // those are constants
		if strings.HasPrefix(key, "ps") || strings.HasSuffix(key, "preference") && key != "erroractionpreference" && key != "progresspreference" {
			in.shell.NotPlain()
		}
		in.store(s, key, v)
	}
}

// distrust makes a variable unknown from here on, whatever is assigned to it.
func (in *interpreter) distrust(written string) {
	_, name := splitVariable(strings.ToLower(written))
	if in.shell.Spend(0, len(in.distrusted)) && !slices.Contains(in.distrusted, name) && name != "null" {
		in.distrusted = append(in.distrusted, name)
	}
}

// conditionally interprets code that may or may not run, and then makes unknown whatever
// that changed. It reports whether something that was known before is lost.
func (in *interpreter) conditionally(follow func()) (lost bool) {
	first, outer, mutations := len(in.undoLog), in.branch, in.mutations
	in.lastBranch++
	in.branch = in.lastBranch
	lost = in.shell.Branch(follow)
	in.branch = outer
	for _, c := range in.undoLog[first:] {
		now := c.scope.variables[c.name]
		if !in.shell.Spend(0, 1+len(c.name)) || c.scope.ended || c.wasSet && now == c.old {
			continue
		}
		// A variable that was not set may have shown that of an outer scope.
		lost = lost || c.wasSet && !shell.HasHole(c.old.text) || !c.wasSet && c.scope.parent.has(c.name)
		if c.scope.variables[c.name] = in.derived(c.old, now); now.kind == number && c.old.kind == number {
			c.scope.variables[c.name] = unknownNumber()
		} else if c.scope.variables[c.name] == outputOf(nil) {
			c.scope.variables[c.name] = textValue(shell.Hole(c.name))
		}
	}
	return lost || in.mutations != mutations
}

func (s *scope) has(name string) bool {
	for ; s != nil; s = s.parent {
		if _, ok := s.variables[name]; ok {
			return true
		}
	}
	return false
}

// withItem calls follow with $_ set.
func (in *interpreter) withItem(item value, follow func()) {
	s := in.scope
	outer, wasSet := s.variables["_"]
	item.uncertain = false
	s.variables["_"] = item
	follow()
	if s.variables["_"] = outer; !wasSet {
		delete(s.variables, "_")
	}
}
