package shell

import (
	"cmp"
	"path"
	"strings"
)

// transfer handles cp, mv and their kin, whose last operand may be a directory to fill.
func (a *Analyzer) transfer(c *Command, moving bool, sc scope) {
	sources, dest, intoDirectory := c.operandsAfterSubcommand(), c.value("target-directory"), true
	if dest == "" {
		if len(sources) < 2 {
			a.applyOperands(c, sources, sc)
			return
		}
		sources, dest = sources[:len(sources)-1], sources[len(sources)-1]
		intoDirectory = len(sources) > 1 || strings.HasSuffix(dest, "/") || hasWord(". ..", path.Base(dest))
	}
	from, to := readRole, writeRole
	if strings.HasPrefix(c.program.operands, string(sourceRole)) {
		from, to = sourceRole, sinkRole
	}
	deep := c.Flag("recursive")
	_, away := remoteLocation(dest)
	if away = away && to == sinkRole; away || !intoDirectory {
		a.applyRole(c, to, dest, deep, sc)
	}
	for _, source := range sources {
		if !a.spend(len(dest)) {
			return
		}
		if moving || c.Flag("remove-source-files") {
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
		entry := strings.TrimSuffix(dest, "/") + "/" + path.Base(source)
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
	if c.Flag("remote-name") || !c.Flag("output") && c.program.table()["remote-name"] == nil {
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
