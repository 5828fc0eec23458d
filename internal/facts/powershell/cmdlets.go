package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

// runCmdlet records a call, follows what it does, and returns its output.
func (in *interpreter) runCmdlet(c *boundCall) flow {
	elsewhere := in.locatePaths(c)
	c.command = in.record(c, &programs.Entry{Name: c.Name, Program: &c.Program, Source: "builtin table of cmdlets"}, len(elsewhere) > 0 || slices.ContainsFunc(c.get("Filter"), leavesDirectory))
	in.runAsDeclared(c.Name, c.invocation)
	producers := c.input.producers
	if len(c.command.PipedFrom) > len(producers) {
		producers = c.command.PipedFrom
	}
	if c.Name != "Out-String" { // it only joins lines, and Invoke-Expression often needs it to
		producers = shell.AddProducer(producers, c.Name)
	}
	out := flow{present: true, producers: producers}
	if !c.command.DryRun {
		in.followRoles(c)
	}
	items, known := in.followCmdlet(c)
	for _, at := range elsewhere {
		shown := in.useProvider(c, at)
		items, known, out.producers = append(items, shown.items...), true, append(slices.Clip(out.producers), shown.producers...)
	}
	switch {
	case known:
		out.items = items
	case c.PassesInput:
		out.items = selection(slices.Clone(c.given("InputObject")))
	case !c.Is(programs.NoOutput):
		out = opaque(producers)
	}
	in.setNamedVariables(c, out)
	return out
}

func leavesDirectory(filter value) bool { return strings.ContainsAny(filter.text, `/\`) }

// followCmdlet follows what the roles of a cmdlet's parameters do not show. It returns the output, if that can be worked out.
func (in *interpreter) followCmdlet(c *boundCall) (out []value, known bool) {
	switch c.Name {
	case "ForEach-Object":
		return in.forEachObject(c), true
	case "Invoke-Command", "Start-Job", "Start-ThreadJob", "Measure-Command":
		in.invokeCommand(c)
		return nil, false
	}
	for _, b := range c.bindings {
		in.runBlocksIn(in.listOf(b.values), c.input.items)
	}
	if c.command.DryRun {
		return nil, false
	}
	switch c.Name {
	case "Invoke-Expression":
		return in.invokeExpression(c), true
	case "Start-Process", "System.Diagnostics.Process.Start", "Invoke-Item":
		in.startProcess(c)
	case "Import-Module":
		in.importModule(c)
	case "Set-Alias", "New-Alias":
		in.setAlias(c)
	case "Set-Variable", "New-Variable", "Clear-Variable", "Remove-Variable":
		in.changeVariable(c)
	case "System.Environment.SetEnvironmentVariable":
		in.setVariable("env:"+in.join(c.get("Name"), ""), in.gather(c.get("Value")))
	case "Set-Location", "Push-Location", "Pop-Location":
		in.changeLocation(c)
		return nil, !c.has("PassThru")
	case "New-Object":
		return in.newObject(c), true
	default:
		if c.Behavior == programs.Unreadable && !loadsOnlyFramework(c) {
			in.shell.WrappedBy(c.Name).WithInput(shell.Stream{Producers: c.command.PipedFrom}).Unknown()
		}
		return in.output(c)
	}
	return nil, false
}

// loadsOnlyFramework reports whether a call is an Add-Type that names assemblies of .NET itself, and so compiles nothing.
func loadsOnlyFramework(c *boundCall) bool {
	names := c.get("AssemblyName")
	return c.Name == "Add-Type" && c.fits && len(names) > 0 && len(c.operands) == 0 && !c.input.present &&
		!slices.ContainsFunc(c.bindings, func(b binding) bool { return !b.is("AssemblyName") && !b.is("ErrorAction") }) &&
		!slices.ContainsFunc(names, func(v value) bool {
			name := strings.ToLower(v.text)
			return !v.isKnown() || strings.ContainsAny(name, `/\:*?[`) || strings.Contains(name, ".dll") || paths.IsExe(name) ||
				!strings.HasPrefix(name, "system.") && !isListed(" microsoft.visualbasic presentationcore presentationframework system windowsbase ", name)
		})
}

// output returns what a cmdlet yields, if that can be worked out.
func (in *interpreter) output(c *boundCall) (out []value, known bool) {
	switch c.Name {
	case "Write-Output", "Tee-Object":
		return slices.Clone(c.given("InputObject")), true
	case "Out-String":
		return in.items(textValue(in.join(c.given("InputObject"), "\n"))), true
	case "Where-Object":
		return in.whereObject(c), true
	case "Sort-Object":
		return uncertain(slices.Clone(c.given("InputObject"))), true
	case "Select-Object":
		if names := c.get("ExpandProperty"); len(names) == 1 {
			return in.items(in.property(in.listOf(selection(slices.Clone(c.given("InputObject")))), strings.ToLower(names[0].text))), true
		}
		return opaque(shell.AddProducer(slices.Clip(c.command.PipedFrom), c.Name)).items, c.has("Property")
	case "Get-Command":
		if names := c.get("Name"); len(names) == 1 && names[0].isKnown() && !strings.ContainsAny(names[0].text, "*?[") {
			return []value{{kind: program, text: names[0].text}}, true
		}
	case "New-Guid":
		return []value{textValue(shell.RandomName)}, true
	case "Get-Random":
		return []value{unknownNumber()}, !c.input.present && !c.has("InputObject") && !slices.ContainsFunc(c.get("Maximum"), isNoNumber)
	case "Get-Date":
		format := in.join(c.get("Format"), "")
		return []value{unknownNumber()}, strings.HasPrefix(format, "yy") && strings.Trim(format, "yMdHhmsfT_-") == ""
	}
	return in.pathOutput(c)
}

func isNoNumber(v value) bool { return strings.Trim(v.text, "0123456789") != "" }

// setNamedVariables follows -OutVariable and its kin.
func (in *interpreter) setNamedVariables(c *boundCall, out flow) {
	for _, name := range c.get("Variable") {
		in.setVariable(strings.TrimPrefix(name.String(), "+"), outputOf(out.producers))
	}
}

// runUnlistedCmdlet records a cmdlet that the built-in table lacks. Like such a program, it has no files or URLs unless a policy declares it.
func (in *interpreter) runUnlistedCmdlet(name string, call invocation) flow {
	cmdlet := &programs.Cmdlet{Program: programs.Program{Name: name}}
	c := in.bind(cmdlet, call)
	trusted := in.runAsDeclared(name, call)
	if !trusted {
		in.record(c, nil, false)
	}
	for _, arg := range call.args {
		in.runBlocksIn(arg.value, call.input.items)
	}
	out := opaque(shell.AddProducer(shell.Producers(call.input.producers, strings.Join(in.words(call.args), "")), name))
	in.setNamedVariables(c, out)
	return out
}

// declarations returns the entries that policies have for a name, in any case.
func (in *interpreter) declarations(name string) (entries []*programs.Entry) {
	declared := in.shell.Env().Programs
	for i := range declared {
		if strings.EqualFold(declared[i].Name, name) {
			entries = append(entries, &declared[i])
		}
	}
	return entries
}

// runAsDeclared follows a cmdlet by each declaration of it, and reports whether one of them is trusted.
func (in *interpreter) runAsDeclared(name string, call invocation) (trusted bool) {
	for _, entry := range in.declarations(name) {
		c := in.bind(&programs.Cmdlet{Program: *entry.Program}, call)
		c.Name, trusted = entry.Name, trusted || !entry.Untrusted
		in.shell.UseByEntry(in.record(c, entry, false))
	}
	return trusted
}
