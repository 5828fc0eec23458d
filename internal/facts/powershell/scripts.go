package powershell

import (
	"path"
	"strings"

	"github.com/celgate/celgate/internal/facts/shell"
)

// runScript follows a .ps1 file that the command c runs. A bare name is looked for on a PATH that the call has set.
func (in *interpreter) runScript(c *shell.Command, name string, call invocation) flow {
	defer in.restore(in.context)
	if in.shell.NotPlain(); c.Name != "" {
		in.shell = in.shell.WrappedBy(c.Name)
	}
	at := in.locate(name)
	if at.drive != "" || shell.HasHole(path.Base(at.path)) {
		return flow{items: []value{in.unknown(textValue(name))}}
	}
	names := []string{at.path}
	if separator := ":"; !strings.Contains(at.path, "/") {
		if in.windows {
			separator = ";"
		}
		names = append(names, in.shell.SearchPath(at.path, separator)...)
	}
	for _, name := range names {
		in.file = in.fileNamed(name).text
		in.shell.RunFile(c, name, func(script shell.Script) {
			in.shell.Deeper(script.Text, func() { in.runFileText(script, call) })
		})
	}
	return opaque(shell.AddProducer(call.input.producers, c.Name))
}

func (in *interpreter) runFileText(script shell.Script, call invocation) {
	defer in.restore(in.context)
	in.text = script.Text
	body := in.parse(script.Text)
	if !script.Committed {
		in.runBody(body, call, true)
		return
	}
	call.dotted = false
	in.shell.Subprocess(func() { in.runBody(body, call, true) })
}
