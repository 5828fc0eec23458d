package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

// forEachObject runs blocks for each input, or takes a member of each.
func (in *interpreter) forEachObject(c *boundCall) (out []value) {
	items, code := c.given("InputObject"), c.get("MemberName", "Begin", "Process", "Parallel", "RemainingScripts", "End")
	if len(code) > 0 && code[0].kind == text && code[0].isKnown() {
		name, args := strings.ToLower(code[0].text), slices.Concat(code[1:], c.get("ArgumentList"))
		if in.shell.NotPlain(); len(args) > 0 || mayChangeThings(name) {
			return in.items(in.callMethod(in.listOf(items), name, args))
		}
		return in.items(in.property(in.listOf(items), name))
	}
	for _, v := range code {
		switch v.kind {
		case null:
		case block:
			out = append(out, in.runForEach(v.closure, items)...)
		default:
			out = append(out, in.unknown(v))
		}
	}
	return out
}

func (in *interpreter) invokeCommand(c *boundCall) {
	defer in.restore(in.context)
	in.shell = in.shell.WrappedBy(c.Name)
	call := invocation{input: c.input}
	for _, v := range c.get("ArgumentList") {
		call.args = append(call.args, argument{value: v})
	}
	follow := func(s shell.Bridge) {
		in.shell = s
		in.chdirTo(c)
		for _, v := range c.get("InitializationScript", "ScriptBlock", "Expression") {
			if call.dotted = c.Name == "Measure-Command" || c.has("NoNewScope"); v.kind == block {
				in.invoke(v.closure, call)
			} else if !c.has("FilePath") {
				in.unknown(v)
			}
		}
	}
	for _, name := range c.get("FilePath", "LiteralPath") { // the file is this machine's
		in.runScript(c.command, name.String(), call)
	}
	switch {
	case c.Name == "Invoke-Command" && in.goesElsewhere(c):
		in.shell.Remotely(follow)
	case c.Name == "Start-Job" || c.Name == "Start-ThreadJob":
		in.detached(func() { follow(in.shell) })
	default:
		follow(in.shell)
	}
}

// detached interprets what runs in another process, which the script may not wait for.
func (in *interpreter) detached(follow func()) {
	in.shell.Unordered(shell.InBackground, func() { in.shell.Subprocess(follow) })
}

// goesElsewhere reports whether Invoke-Command is given another machine, which may also be an operand before the block.
func (in *interpreter) goesElsewhere(c *boundCall) bool {
	if len(c.operands) == 2 || len(c.operands) == 1 && len(c.get("ScriptBlock")) == 1 && c.get("ScriptBlock")[0] != c.operands[0].value {
		in.shell.Use(c.command, programs.Host, in.asText(c.operands[0].value), false)
		return true
	}
	return slices.ContainsFunc([]string{"ComputerName", "HostName", "Session", "ConnectionUri", "VMName", "VMId", "ContainerId"}, c.has)
}

func (in *interpreter) chdirTo(c *boundCall) {
	if c.has("WorkingDirectory") {
		in.shell.Chdir(in.locate(in.join(c.get("WorkingDirectory"), "")).path)
	}
}

func (in *interpreter) invokeExpression(c *boundCall) (out []value) {
	defer in.restore(in.context)
	in.shell = in.shell.WrappedBy(c.Name)
	for _, v := range c.given("Command") {
		if v.uncertain {
			in.conditionally(func() { out = append(out, uncertain(in.evaluate(v.String()))...) })
		} else {
			out = append(out, in.evaluate(v.String())...)
		}
	}
	return out
}

// startProcess follows a program that gets its arguments as one line, or a document or a URL that is opened.
func (in *interpreter) startProcess(c *boundCall) {
	defer in.restore(in.context)
	in.shell = in.shell.WrappedBy(c.Name)
	in.detached(func() {
		in.chdirTo(c)
		for _, v := range c.get("Environment") {
			for _, arg := range in.splat(v) {
				in.setVariable("env:"+arg.name(), arg.value)
			}
		}
		var input flow
		for _, name := range c.files("RedirectStandardInput") {
			input = in.lines(in.shell.Written(name))
		}
		args := plainArguments(in.splitCommandLine(in.join(c.get("ArgumentList"), " ")))
		for _, v := range c.get("FilePath", "Path") {
			name := v.String()
			switch {
			case strings.Contains(name, "://"):
				in.shell.Use(c.command, programs.URL, name, false)
				continue
			case !strings.ContainsAny(name, `/\`) && (in.shell.Written(name).Present || isScript(name)):
				name = "./" + name
			}
			if call := (invocation{name: name, args: args, input: input}); shell.HasMarks(path.Base(slashed(name))) {
				in.unknown(v)
			} else {
				in.runProgram(call)
			}
		}
	})
}

// importModule follows a module that is given as a file. One that is given by name is installed software.
func (in *interpreter) importModule(c *boundCall) {
	for _, v := range c.get("Name") {
		name := v.String()
		switch extension := strings.ToLower(path.Ext(slashed(name))); {
		case isScript(name):
			in.runScript(c.command, name, invocation{dotted: true})
		case extension == ".dll":
			in.unknown(v)
		case extension == ".psd1": // its module usually has the same name
			in.runScript(c.command, name[:len(name)-len(extension)]+".psm1", invocation{dotted: true})
		case strings.ContainsAny(name, `/\`):
			in.runScript(c.command, name+"/"+path.Base(slashed(name))+".psm1", invocation{dotted: true})
		}
	}
}

func (in *interpreter) setAlias(c *boundCall) {
	name := strings.ToLower(in.join(c.get("Name"), ""))
	if shell.HasMarks(name) || name == "" {
		in.unknown()
		return
	}
	if in.aliases == nil {
		in.aliases = map[string][]string{}
	}
	in.aliases[name] = append(in.aliases[name], in.join(c.get("Value"), ""))
}

// changeVariable follows Set-Variable and its kin.
func (in *interpreter) changeVariable(c *boundCall) {
	for _, v := range c.get("Name") {
		name, changed := v.String(), in.gather(slices.Clone(c.given("Value")))
		switch {
		case strings.ContainsAny(name, "*?["):
			in.unknown()
		case c.has("Scope") || c.has("Option") || c.Name == "Remove-Variable": // it may be another scope's, or a constant
			in.setVariable(name, changed)
			in.distrust(name)
		default:
			in.setVariable(name, changed)
		}
	}
}
