package shell

import (
	"strings"

	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/facts/scripts"
)

// runnerFile returns the file at an absolute path that a task runner reads, as the call has left it.
func (a *Analyzer) runnerFile(c *Command, name string, sc scope) scripts.File {
	written, isWritten := a.written[a.env.Key(name)]
	file := scripts.File{}
	if files := a.scriptsNamed(c, name, sc); len(files) > 0 {
		file = files[len(files)-1] // a copy replaces what was there
	}
	switch {
	case !isWritten || written.opaque && !isForeign(written.stream):
		return file
	case written.opaque || hasHole(written.text) || written.extendsFile && file.State != scripts.Absent && file.Text == "":
		return scripts.File{Path: display(name), State: scripts.Unreadable}
	case !written.extendsFile:
		file.Text = ""
	}
	return scripts.File{Path: display(a.env.Clean(name)), State: scripts.Fresh, Text: file.Text + display(written.text)}
}

// nearestRunnerFile looks for a file with one of the names in dir, and then in the directories above it.
func (a *Analyzer) nearestRunnerFile(c *Command, dir string, sc scope, names ...string) (file scripts.File, foundIn string) {
	for ; a.err == nil; dir = a.env.Dir(dir) {
		for _, name := range names {
			if file = a.runnerFile(c, a.env.Clean(strings.TrimSuffix(dir, "/")+"/"+name), sc); file.State != scripts.Absent {
				return file, dir
			}
		}
		if dir == a.env.Project || !paths.IsAbs(dir) || dir == a.env.Dir(dir) {
			break
		}
	}
	return scripts.File{}, ""
}
