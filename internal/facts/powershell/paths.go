package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// pathOutput returns the output of the cmdlets that list files, read them or compute paths.
func (in *interpreter) pathOutput(c *boundCall) (out []value, known bool) {
	switch c.Name {
	case "Get-Location":
		return []value{in.fileNamed(".")}, true
	case "New-TemporaryFile":
		return []value{in.temporaryFile()}, true
	case "Get-Item", "Resolve-Path", "Convert-Path":
		for _, name := range c.files("Path") {
			out = append(out, in.filesMatching(in.filtered(c, name)...)...)
		}
	case "New-Item":
		out = in.filesMatching(in.newItemPaths(c)...)
	case "Get-ChildItem":
		out = in.children(c)
	case "Get-Content", "System.IO.File.ReadAllText":
		return in.content(c)
	case "Join-Path":
		for _, parent := range c.get("Path") {
			parts := slices.Concat([]value{parent}, c.get("ChildPath", "AdditionalChildPath"))
			parts[0].uncertain = false
			out = append(out, value{kind: text, text: in.joinPath(parts), uncertain: parent.uncertain})
		}
	case "Split-Path":
		for _, v := range c.get("Path") {
			out = append(out, in.splitPath(c, v))
		}
	default:
		return nil, false
	}
	return out, true
}

func (in *interpreter) fileNamed(name string) value {
	if name = in.shell.Abs(name); !shell.HasHole(name) {
		name = in.shell.Env().Clean(name)
	}
	return value{kind: file, text: name}
}

func (in *interpreter) filesMatching(patterns ...string) (files []value) {
	for _, pattern := range patterns {
		f := in.fileNamed(pattern)
		f.uncertain = shell.HasMarks(pattern)
		files = append(files, f)
	}
	return files
}

func (in *interpreter) temporaryFile() value {
	return in.fileNamed(in.shell.Env().Temp + "/tmp" + shell.RandomName + ".tmp")
}

// children returns what Get-ChildItem lists. Given a file or a pattern, it lists that itself.
func (in *interpreter) children(c *boundCall) (out []value) {
	roots, deep := c.files("Path"), c.has("Recurse") || c.has("Depth")
	if !c.has("Path") {
		roots = []string{"."}
	}
	for _, root := range roots {
		dir, last := path.Split(root)
		var patterns []string
		switch {
		case last == shell.AnyName:
			patterns = in.below(c, dir+".", deep)
		case shell.HasMarks(last) && !shell.HasHole(last) && deep:
			patterns = []string{dir + shell.AnyPath + "/" + last}
		case shell.HasMarks(last) && !shell.HasHole(last):
			patterns = []string{root}
		case strings.Contains(strings.TrimRight(last, "."), ".") && !c.has("Include") && !c.has("Filter"): // it may well be a file
			patterns = append(in.below(c, root, deep), root)
		default:
			patterns = in.below(c, root, deep)
		}
		out = append(out, uncertain(in.filesMatching(patterns...))...)
	}
	if c.has("Name") {
		return uncertain([]value{outputOf([]string{c.Name})}) // relative to a directory that is then lost
	}
	return out
}

// content returns what a cmdlet reads from a file that the call has written.
func (in *interpreter) content(c *boundCall) (out []value, known bool) {
	files := c.files("Path")
	if len(files) != 1 {
		return nil, c.has("Path") && len(files) == 0
	}
	written := in.shell.Written(files[0])
	if written.Opaque || !written.Present {
		return opaque(shell.AddProducer(written.Producers, c.Name)).items, written.Present
	}
	if c.has("Raw") || c.Name != "Get-Content" {
		return []value{textValue(written.Text)}, true
	}
	return uncertain(in.lines(written).items), true
}

func (in *interpreter) joinPath(parts []value) string {
	for i, part := range parts {
		name := in.join([]value{part}, "")
		if i > 0 {
			name = strings.TrimLeft(name, `/\`)
		}
		if i < len(parts)-1 {
			name = strings.TrimRight(name, `/\`)
		}
		parts[i] = textValue(name)
	}
	return in.join(parts, "/")
}

func (in *interpreter) splitPath(c *boundCall, v value) (part value) {
	switch {
	case c.has("Leaf"):
		part = in.leaf(v)
	case slices.ContainsFunc(c.bindings, func(b binding) bool { return b.isSwitch() && !b.is("Parent") }):
		part = in.derived(v)
	default:
		part = in.parent(v)
	}
	part.uncertain = v.uncertain
	return part
}

func (in *interpreter) leaf(v value) value {
	last := path.Base(slashed(v.String()))
	if last == shell.AnyPath {
		last = shell.SomeName
	}
	if shell.HasHole(last) || !in.shell.Spend(0, len(v.text)) {
		return in.derived(v)
	}
	return textValue(last)
}

// parent drops the last name of a path, even if that is "..".
func (in *interpreter) parent(v value) value {
	dir, last := path.Split(strings.TrimRight(slashed(v.String()), "/"))
	if shell.HasMarks(last) || strings.Trim(last, ".") == "" || !in.shell.Spend(0, len(v.text)) {
		return in.derived(v)
	}
	if trimmed := strings.TrimSuffix(dir, "/"); trimmed != "" && !strings.HasSuffix(trimmed, ":") {
		dir = trimmed
	}
	return textValue(dir)
}

func (in *interpreter) fileProperty(f value, name string) value {
	switch name {
	case "fullname", "path", "providerpath", "pspath":
		return textValue(f.text)
	case "name":
		return in.leaf(f)
	case "directoryname":
		return in.parent(f)
	case "directory", "parent":
		return in.fileNamed(in.parent(f).text)
	case "basename":
		if last := in.leaf(f); last.isKnown() && !strings.Contains(last.text, ".") {
			return last
		}
		return textValue(shell.SomeName)
	}
	return in.derived(f)
}
