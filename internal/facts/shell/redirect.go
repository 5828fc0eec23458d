package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A destination is the file that receives a statement's standard output.
type destination struct {
	file      string
	appending bool
}

func (a *Analyzer) redirect(r *syntax.Redirect, sc *scope, dest *destination) {
	descriptor := ""
	if r.N != nil {
		descriptor = r.N.Value
		a.notPlain = a.notPlain || !isNumber(descriptor) // {name}>file sets a variable
	}
	var input stream
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		input = knownStream(a.hereDocument(r, *sc))
	case syntax.WordHdoc:
		input = knownStream(a.join(r.Word.Parts, assigned, *sc) + "\n")
	default:
		for _, name := range a.fields([]*syntax.Word{r.Word}, *sc) {
			if (r.Op == syntax.DplIn || r.Op == syntax.DplOut) && strings.Trim(name, "0123456789-") == "" {
				if r.Op == syntax.DplIn {
					input = a.fileContent("/dev/fd/"+name, *sc)
				}
				continue
			}
			if r.Op == syntax.RdrIn || r.Op == syntax.RdrInOut {
				a.access(nil, name, Access{Op: Read}, *sc)
				if input = a.fileContent(name, *sc); !input.present {
					input = stream{opaque: true} // a file on disk
				}
				input.file = a.absolute(name)
			}
			if r.Op != syntax.RdrIn {
				a.access(nil, name, Access{Op: Write, Replaces: r.Op != syntax.AppOut && r.Op != syntax.AppAll && r.Op != syntax.RdrInOut}, *sc)
				if r.Op != syntax.RdrInOut && (descriptor == "" || descriptor == "1") && !isStandardDevice(name) {
					*dest = destination{a.absolute(name), r.Op == syntax.AppOut || r.Op == syntax.AppAll}
				}
			}
		}
	}
	switch {
	case !input.present && !input.opaque:
	case descriptor == "" || descriptor == "0":
		sc.stdin = input
	case input.present:
		a.recordContent("/dev/fd/"+descriptor, input, false)
	}
}

func (a *Analyzer) hereDocument(r *syntax.Redirect, sc scope) string {
	if r.Hdoc == nil {
		return ""
	}
	mode := document
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		mode = verbatim
	}
	text := a.join(r.Hdoc.Parts, mode, sc)
	if r.Op != syntax.DashHdoc {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimLeft(line, "\t"))
	}
	return out.String()
}
