package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

// A location is a path of any provider.
type location struct {
	drive string // in lower case, such as "env" or "hklm"; empty for a file
	path  string // after the drive, with forward slashes
	role  programs.Role
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

func (in *interpreter) withoutTilde(name string) string {
	if rest, ok := strings.CutPrefix(name, "~"); ok && (rest == "" || rest[0] == '/' || rest[0] == '\\') {
		return in.asText(in.automaticVariable("home", "HOME")) + rest
	}
	return name
}

// locate tells which provider a path is of. A drive that is not known stands for an unknown directory.
func (in *interpreter) locate(name string) location {
	if provider, rest, ok := strings.Cut(name, "::"); ok {
		switch provider = strings.ToLower(provider[strings.LastIndexByte(provider, '\\')+1:]); provider {
		case "filesystem":
			return location{path: slashed(rest)}
		case "environment":
			return location{drive: "env", path: rest}
		case "registry", "certificate", "alias", "function", "variable", "wsman":
			return location{drive: provider, path: rest}
		}
	}
	drive, rest, ok := strings.Cut(slashed(name), ":")
	if !ok || len(drive) < 2 || strings.Contains(drive, "/") || shell.HasMarks(drive) {
		return location{path: slashed(in.withoutTilde(name))}
	}
	if strings.Contains(drive, ".") { // notes.txt:stream
		return location{path: drive}
	}
	switch drive, rest = strings.ToLower(drive), strings.TrimLeft(rest, "/"); drive {
	case "env", "hklm", "hkcu", "cert", "wsman", "alias", "function", "variable":
		return location{drive: drive, path: rest}
	case "temp":
		return location{path: in.shell.Env().Temp + "/" + rest}
	}
	return location{path: shell.Hole(drive) + "/" + rest}
}

// useAsShell follows a path that PowerShell itself uses, as for a redirection, and returns it if it is a file's.
func (in *interpreter) useAsShell(role programs.Role, name string) (string, bool) {
	at := in.locate(name)
	if at.drive != "" {
		in.unknown()
		return "", false
	}
	in.shell.Use(nil, role, shell.MarkWildcards(at.path), false)
	return at.path, true
}

func isPathRole(role programs.Role) bool {
	return role == programs.Path || role == programs.Read || role == programs.Write || role == programs.Edit || role == programs.Delete
}

// locatePaths turns the values of a call's path parameters into files, and returns those that are of other providers.
func (in *interpreter) locatePaths(c *boundCall) (elsewhere []location) {
	for i := range c.bindings {
		b := &c.bindings[i]
		if !isPathRole(b.role()) {
			continue
		}
		var files []value
		for _, v := range in.delayedValues(b.values, c.input.items) {
			if !in.shell.Spend(1, len(v.text)) || v.kind == null || v.kind == text && v.text == "" {
				continue
			}
			at := in.locate(v.String())
			switch at.role = b.role(); {
			case at.drive != "":
				elsewhere, v.kind = append(elsewhere, at), text
				files = append(files, v)
				continue
			case v.kind != file && b.is("Path") && !b.is("LiteralPath"):
				at.path = shell.MarkWildcards(at.path)
			}
			files = append(files, value{kind: file, text: at.path, uncertain: v.uncertain})
			// A method starts from the process's directory. Whether Set-Location has moved that depends on the host.
			if moved := in.shell.Abs(at.path); strings.HasPrefix(c.Name, "System.") && in.startedIn != in.shell.Cwd() && moved == in.shell.Cwd()+"/"+at.path {
				files = append(files, value{kind: file, text: in.startedIn + "/" + at.path, uncertain: true})
			}
		}
		b.values = files
	}
	return elsewhere
}

// delayedValues replaces each script block by what it yields for the input, as in Rename-Item -NewName { ... }.
func (in *interpreter) delayedValues(values, input []value) (plain []value) {
	for _, v := range values {
		if v.kind == block {
			plain = append(plain, in.runForEach(v.closure, input)...)
		} else {
			plain = append(plain, v)
		}
	}
	return plain
}

// files returns the paths that a parameter names in the file system.
func (c *boundCall) files(names ...string) (paths []string) {
	for _, v := range c.get(names...) {
		if v.kind == file {
			paths = append(paths, v.text)
		}
	}
	return paths
}

// useProvider follows a cmdlet's use of a path that is no file's, and returns what that shows.
func (in *interpreter) useProvider(c *boundCall, at location) flow {
	changes := at.role == programs.Write || at.role == programs.Delete
	switch {
	case c.command.DryRun:
	case at.drive == "env" && !changes && strings.HasPrefix(c.Name, "Get-"):
		return in.showEnvironment(c.Name, at.path)
	case !changes:
	case at.drive == "env" && at.path != "" && !strings.ContainsAny(at.path, "*?["):
		in.setVariable("env:"+at.path, in.gather(c.given("Value")))
	case at.drive == "variable":
		in.setVariable(at.path, in.derived(c.given("Value")...))
	case (at.drive == "function" || at.drive == "alias" || at.drive == "env") && c.Name != "Remove-Item":
		in.unknown(c.given("Value")...)
	}
	return flow{items: opaque([]string{c.Name}).items}
}

// showEnvironment lists a look at environment variables as printenv, so that one rule holds for both shells.
func (in *interpreter) showEnvironment(by, name string) flow {
	in.shell.NotPlain()
	argv := []string{"printenv"}
	if name != "" && name != "*" {
		if argv = append(argv, name); in.windows {
			argv[1] = strings.ToUpper(name)
		}
		if in.captured && by == "Get-Content" {
			return flow{items: []value{in.environmentVariable(name)}}
		}
	}
	return in.lines(in.shell.WrappedBy(by).WithInput(shell.Stream{}).Run(argv))
}

// locations names the variable that holds what Push-Location has saved, innermost last. No script can spell it.
const locations = "locations:"

func (in *interpreter) changeLocation(c *boundCall) {
	global := in.scopeNamed("global")
	saved, paths := global.variables[locations].text, c.files("Path")
	switch {
	case c.Name == "Pop-Location":
		dir := shell.UnknownDirectory
		if i := strings.LastIndexByte(saved, 0); i >= 0 && !c.has("StackName") {
			saved, dir = saved[:i], saved[i+1:]
		}
		in.store(global, locations, textValue(saved))
		in.shell.Chdir(dir)
		return
	case c.Name == "Push-Location" && in.shell.Spend(1, len(saved)):
		if c.has("StackName") {
			break
		}
		in.store(global, locations, textValue(saved+"\x00"+in.shell.Cwd()))
		if !c.has("Path") {
			return
		}
	}
	if len(paths) != 1 || shell.HasMarks(paths[0]) && !shell.HasHole(paths[0]) || slices.Contains([]string{"-", "+"}, paths[0]) {
		in.shell.NotPlain()
		paths = []string{shell.UnknownDirectory}
	}
	in.shell.Chdir(paths[0])
}
