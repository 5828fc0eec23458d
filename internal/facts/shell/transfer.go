package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/programs"
)

// transfer handles cp, mv and their kin, whose last operand may be a directory to fill.
func (a *Analyzer) transfer(c *Command, moving bool, sc scope) {
	operands := c.operandsAfterSubcommand()
	if dest := c.value("target-directory"); dest != "" {
		a.transferTo(c, operands, dest, true, moving, sc)
		return
	}
	makesDirectories := c.Name == "install" && c.Flag("directory")
	if len(operands)-len(c.doubtful) < 2 || makesDirectories {
		if a.applyOperands(c, sc); makesDirectories {
			return
		}
	}
	// If the last operand may be an option's value, the one before it may be the destination.
	for last := len(operands) - 1; last > 0 && a.spend(wordWork*last); last-- {
		sources, dest := operands[:last], operands[last]
		sureSources := last - (c.doubtsBelow(c.subcommandCount+last) - c.doubtsBelow(c.subcommandCount))
		intoDirectory := sureSources > 1 || a.isPlainlyDirectory(dest)
		a.transferTo(c, sources, dest, intoDirectory, moving, sc)
		if c.doubtsBelow(c.subcommandCount+last+1) == c.doubtsBelow(c.subcommandCount+last) {
			return
		}
	}
}

func (a *Analyzer) isPlainlyDirectory(name string) bool {
	name = a.env.Separators(name, a.style)
	return strings.HasSuffix(name, "/") || hasWord(". ..", path.Base(name))
}

func (a *Analyzer) transferTo(c *Command, sources []string, dest string, intoDirectory, moving bool, sc scope) {
	from, to := programs.Read, programs.Write
	if roles := c.program.Operands; roles.Repeated == programs.Source || slices.Contains(roles.Head, programs.Source) {
		from, to = programs.Source, programs.Destination
	}
	deep := c.isRecursive()
	_, away := remoteLocation(dest)
	if away = away && to == programs.Destination; away || !intoDirectory {
		a.applyRole(c, to, dest, deep, sc)
	}
	for _, source := range sources {
		if !a.spend(len(dest)) {
			return
		}
		if moving || c.has(programs.DeletesInput) {
			a.access(c, source, Access{Op: Delete, When: TreeIfNotFile}, sc)
		}
		if !moving {
			a.applyRole(c, from, source, deep, sc)
		}
		if away {
			continue
		}
		inside := Access{Op: Write, Recursive: deep}
		if !intoDirectory {
			inside.When = IfInDirectory
		}
		entry := strings.TrimSuffix(dest, "/") + "/" + path.Base(a.env.Separators(source, a.style))
		a.access(c, entry, inside, sc)
		if c.Flag("delete") { // rsync removes what the source lacks
			mirror := entry
			if strings.HasSuffix(source, "/") {
				mirror = dest
			}
			a.access(c, mirror, Access{Op: Delete, Recursive: true}, sc)
		}
		if c.Flag("symbolic") {
			a.symlink(source, dest, entry, intoDirectory)
		}
		if a.recordCopy(source, entry); !intoDirectory {
			a.recordCopy(source, dest)
		}
		if content := a.fileContent(source, sc); content.present {
			a.recordContent(dest, content, false)
			a.recordContent(entry, content, false)
		}
	}
}

// archive handles tar.
func (a *Analyzer) archive(c *Command, sc scope) {
	if !c.Flag("create") {
		a.access(c, c.value("file"), Access{Op: Read}, sc)
		if c.Flag("extract") {
			a.access(c, cmp.Or(c.value("directory"), ".")+someName, Access{Op: Write}, sc)
		}
		return
	}
	a.access(c, c.value("file"), Access{Op: Write}, sc)
	defer a.restore(a.save())
	if c.Flag("directory") {
		a.chdir(c.value("directory"))
	}
	for _, name := range c.operands {
		a.access(c, name, Access{Op: Read, Recursive: true}, sc)
		if c.Flag("remove-files") {
			a.access(c, name, Access{Op: Delete, Recursive: true}, sc)
		}
	}
}

// download notes which files hold what curl or wget fetched.
func (a *Analyzer) download(c *Command, sc scope) {
	content := stream{opaque: true, producers: []string{c.Name}}
	for _, o := range c.options {
		if o.named("output") && o.value != "-" && !isStandardDevice(o.value) {
			a.recordContent(o.value, content, false)
			if dir := c.value("output-dir"); dir != "" {
				a.access(c, dir+"/"+o.value, Access{Op: Write}, sc)
				a.recordContent(dir+"/"+o.value, content, false)
			}
		}
	}
	for _, name := range a.exports {
		if v := a.vars[name]; v.exported && v.text != "" && hasWord("http_proxy https_proxy all_proxy", strings.ToLower(name)) {
			a.target(WithScheme(v.text, "http"))
		}
	}
	if c.Flag("connect-to") || c.Flag("config") || c.Flag("input-file") {
		a.target(outputHole(nil))
	}
	// wget, which has no such flag, always uses the remote name.
	if c.Flag("remote-name") || !c.Flag("output") && c.program.Option("remote-name") == nil {
		for _, url := range c.operands {
			if a.err != nil {
				return
			}
			url, _, _ = strings.Cut(url, "?")
			name := cmp.Or(c.value("output-dir"), ".") + "/" + path.Base(strings.TrimSuffix(url, wildcard))
			a.access(c, name, Access{Op: Write}, sc)
			a.recordContent(name, content, false)
		}
	}
}
