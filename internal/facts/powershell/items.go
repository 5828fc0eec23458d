package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

// followRoles follows the files and the hosts that a call names.
func (in *interpreter) followRoles(c *boundCall) {
	switch {
	case c.Behavior == programs.Copies || c.Behavior == programs.Moves:
		in.transfer(c)
		return
	case c.Name == "New-Item":
		in.newItem(c)
		return
	}
	recursive := c.has("Recurse") || c.Is(programs.AlwaysRecursive)
	for _, b := range c.bindings {
		for _, v := range b.values {
			switch role := b.role(); {
			case role == programs.URL || role == programs.Host:
				in.shell.Use(c.command, role, v.String(), false)
			case v.kind != file || !isPathRole(role):
			case b.is("Path"):
				for _, name := range in.filtered(c, v.text) {
					in.shell.Use(c.command, role, name, recursive)
				}
				fallthrough
			default:
				in.wrote(c, b, v.text)
			}
		}
	}
}

// wrote follows a path other than the main one, and notes what a file now holds.
func (in *interpreter) wrote(c *boundCall, b binding, name string) {
	if b.is("DestinationPath") && c.Name != "Compress-Archive" && !c.Is(programs.AlwaysRecursive) {
		name += "/" + shell.SomeName // what an archive holds
	}
	if !b.is("Path") {
		in.shell.Use(c.command, b.role(), name, false)
	}
	if b.role() != programs.Write {
		return
	}
	content := opaque(shell.AddProducer(slices.Clip(c.command.PipedFrom), c.Name))
	switch {
	case c.Option("Value") != nil && !strings.HasSuffix(c.Name, "Property"):
		content = flow{present: true, items: c.given("Value"), producers: c.input.producers}
	case c.Name == "Out-File" || c.Name == "Tee-Object":
		content = flow{present: true, items: c.given("InputObject"), producers: c.input.producers}
	case !b.is("OutFile") && !strings.HasPrefix(c.Name, "Export-") && !strings.HasPrefix(c.Name, "System.IO."):
		return // it changes only the file's attributes
	}
	in.shell.Write(name, in.stream(content), c.has("Append") || c.Name == "Add-Content" || strings.Contains(c.Name, ".Append"))
}

// filtered returns the patterns for what -Include and -Filter leave of a path.
func (in *interpreter) filtered(c *boundCall, name string) []string {
	dir, last := path.Split(name)
	switch deep := c.has("Recurse"); {
	case !c.has("Include") && !c.has("Filter") && last == shell.AnyName && c.has("Exclude"):
		return []string{narrowed(name)}
	case !c.has("Include") && !c.has("Filter"):
	case last == shell.AnyName:
		return in.below(c, dir+".", deep)
	case deep && c.has("Include") && !shell.HasMarks(last):
		return in.below(c, name, deep)
	}
	return []string{name}
}

// below returns the patterns for the entries of a directory that a call picks.
func (in *interpreter) below(c *boundCall, dir string, deep bool) (patterns []string) {
	dir = strings.TrimSuffix(dir, "/") + "/"
	names := c.get("Include")
	if len(names) == 0 {
		names = c.get("Filter")
	}
	if len(names) == 0 {
		all := dir + shell.AnyName
		if deep {
			all = dir + shell.AnyPath
		}
		if c.has("Exclude") {
			all = narrowed(all)
		}
		return []string{all}
	}
	if deep {
		dir += shell.AnyPath + "/"
	}
	for _, name := range in.texts(names, len(dir)) {
		if name == "*.*" && in.windows {
			name = "*"
		}
		patterns = append(patterns, dir+shell.MarkWildcards(name))
	}
	return patterns
}

// narrowed turns a pattern for all of a directory into one for what a search picks from it, as find's would be.
func narrowed(pattern string) string {
	if dir, last := path.Split(pattern); last == shell.AnyName || last == shell.AnyPath {
		return dir + shell.AnyPath + "/" + shell.SomeName
	}
	return pattern
}

// selection turns items, in place, into some of them.
func selection(items []value) []value {
	for i, item := range items {
		if item.kind == file {
			items[i].text = narrowed(item.text)
		}
	}
	return uncertain(items)
}

// directoryOf is [path.Dir], except that an unknown name may be in any directory.
func directoryOf(name string) string {
	if dir := path.Dir(name); dir != "." || !shell.HasHole(name) {
		return dir
	}
	return shell.UnknownDirectory
}

func (in *interpreter) transfer(c *boundCall) {
	var sources []string
	for _, name := range c.files("Path") {
		sources = append(sources, in.filtered(c, name)...)
	}
	for _, name := range c.files("NewName") {
		for _, source := range sources {
			if dest := name; in.shell.Spend(1, len(source)) {
				if !strings.Contains(name, "/") {
					dest = directoryOf(source) + "/" + name
				}
				in.shell.Use(c.command, programs.Write, dest, false)
				in.shell.Transfer(c.command, []string{source}, dest, true)
			}
		}
	}
	destinations := c.files("Destination")
	if !c.has("Destination") && !c.has("NewName") {
		destinations = []string{"."}
	}
	for _, dest := range destinations {
		in.shell.Transfer(c.command, sources, dest, c.Behavior == programs.Moves)
	}
}

// newItemPaths returns what New-Item makes.
func (in *interpreter) newItemPaths(c *boundCall) []string {
	paths, name := c.files("Path"), slashed(in.join(c.get("Name"), ""))
	if !c.has("Path") {
		paths = []string{"."}
	}
	for i := range paths {
		if name != "" && in.shell.Spend(1, len(name)) {
			paths[i] += "/" + name
		}
	}
	return paths
}

func (in *interpreter) newItem(c *boundCall) {
	itemType := strings.ToLower(in.join(c.get("ItemType"), ""))
	for _, name := range in.newItemPaths(c) {
		in.shell.Use(c.command, programs.Write, name, false)
		switch {
		case itemType == "" || itemType[0] == 'f':
			in.shell.Write(name, in.stream(flow{present: true, items: c.given("Value"), producers: c.input.producers}), false)
		case c.has("Value"): // a link of some kind
			in.shell.Link(name, in.locate(in.join(c.get("Value"), "")).path)
		}
	}
}
