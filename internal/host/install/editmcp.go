package install

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// headerVariable starts the names of the variables that carry headers' values to the proxy.
// They go through env, where the client expands its own variables and no list of processes shows them.
const headerVariable = "CELGATE_HEADER_"

// A renaming gives a member another name.
type renaming struct{ from, to string }

// wrap makes an entry that has no [mcpEntry.obstacle] start the proxy.
func (e mcpEntry) wrap(line *proxyLine) {
	o, t := e.object()
	words := line.start()
	if program, _ := e.fields()["command"].(string); program != "" {
		command := member(o, "command")
		server := command.Value
		command.Value = hujson.String(line.program)
		prepend(t.ensure(o, e.depth, "args", []string{}), append(literals(append(words, "--")), server))
		return
	}
	address := member(o, "url").Value
	args := append(literals(append(words, "--url")), address)
	var variables []renaming
	if headers := objectIn(o, "headers"); headers != nil {
		for _, m := range headers.Members {
			variable := headerVariable + strings.Map(inVariableName, strings.ToUpper(nameOf(m)))
			for slices.ContainsFunc(variables, func(r renaming) bool { return r.to == variable }) {
				variable += "_"
			}
			variables = append(variables, renaming{nameOf(m), variable})
			args = append(args, literals([]string{"--header", nameOf(m) + ": ${" + variable + "}"})...)
		}
		e.moveMembers("headers", "env", variables)
	}
	e.replaceMember("url", "command", line.program)
	e.setType("stdio")
	prepend(t.ensure(o, e.depth, "args", []string{}), args)
}

// rewrap changes the program and the policy of an entry that starts the proxy, and keeps its other flags.
func (e mcpEntry) rewrap(old, line *proxyLine) {
	o, _ := e.object()
	member(o, "command").Value = hujson.String(line.program)
	args := member(o, "args")
	for _, i := range slices.Backward(old.startsAt) {
		deleteElement(args.Value.(*hujson.Array), i)
	}
	prepend(args, literals(line.start()))
}

func inVariableName(r rune) rune {
	if 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
		return r
	}
	return '_'
}

// unwrap makes an entry that starts the proxy name its server again.
func (e mcpEntry) unwrap(line *proxyLine) error {
	o, t := e.object()
	switch {
	case len(line.server) > 0:
		args := member(o, "args").Value.(*hujson.Array)
		kept := len(line.server) - 1
		member(o, "command").Value = args.Elements[len(args.Elements)-len(line.server)].Value
		for len(args.Elements) > kept {
			deleteElement(args, 0)
		}
		if kept == 0 {
			deleteMember(o, "args")
		} else if first := &args.Elements[0]; string(first.BeforeExtra) == " " {
			first.BeforeExtra = nil
		}
		return nil
	case line.url == "":
		return errors.New("its command line names no server")
	}
	var moved []renaming
	var written [][2]string
	for _, header := range line.headers {
		name, value, _ := strings.Cut(header, ":")
		value = strings.TrimSpace(value)
		variable := strings.TrimSuffix(strings.TrimPrefix(value, "${"), "}")
		if env := objectIn(o, "env"); env != nil && strings.HasPrefix(variable, headerVariable) && member(env, variable) != nil &&
			!slices.ContainsFunc(moved, func(r renaming) bool { return r.from == variable || r.to == name }) {
			moved = append(moved, renaming{variable, name})
		} else {
			written = append(written, [2]string{name, value})
		}
	}
	deleteMember(o, "args")
	e.replaceMember("command", "url", line.url)
	e.setType("http")
	if moved != nil {
		e.moveMembers("env", "headers", moved)
	}
	for _, header := range written {
		t.ensure(e.ensureObject("headers"), e.depth+1, header[0], header[1])
	}
	return nil
}

// setType changes the entry's type, if it has one. A client that needs none for a URL needs none for a command.
func (e mcpEntry) setType(name string) {
	o, _ := e.object()
	if v := member(o, "type"); v != nil {
		v.Value = hujson.String(name)
	}
}

// replaceMember puts a new member in an old one's place.
func (e mcpEntry) replaceMember(old, name, value string) {
	o, _ := e.object()
	if member(o, name) != nil {
		deleteMember(o, name)
	}
	m := &o.Members[memberIndex(o, old)]
	m.Name.Value, m.Value.Value = hujson.String(name), hujson.String(value)
}

// ensureObject returns the entry's member of that name, which it first makes an object if it is none.
func (e mcpEntry) ensureObject(name string) *hujson.Object {
	o, t := e.object()
	if objectIn(o, name) == nil {
		t.ensure(o, e.depth, name, struct{}{}).Value = &hujson.Object{}
	}
	return objectIn(o, name)
}

// moveMembers moves members from one of the entry's objects to another, and removes the first if that empties it.
func (e mcpEntry) moveMembers(from, to string, names []renaming) {
	o, t := e.object()
	source := objectIn(o, from)
	if member(o, to) == nil && len(names) == len(source.Members) { // renamed in place, they keep their comments
		o.Members[memberIndex(o, from)].Name.Value = hujson.String(to)
		places := make([]int, len(names))
		for i, name := range names {
			places[i] = memberIndex(source, name.from)
		}
		for i, name := range names {
			source.Members[places[i]].Name.Value = hujson.String(name.to)
		}
		return
	}
	for _, name := range names {
		t.ensure(e.ensureObject(to), e.depth+1, name.to, "").Value = member(source, name.from).Value
		deleteMember(source, name.from)
	}
	if len(source.Members) == 0 {
		deleteMember(o, from)
	}
}

func literals(words []string) (values []hujson.ValueTrimmed) {
	for _, word := range words {
		values = append(values, hujson.String(word))
	}
	return values
}

// prepend puts values at the start of a list, each on a line of its own if the first element is.
func prepend(list *hujson.Value, values []hujson.ValueTrimmed) {
	a := list.Value.(*hujson.Array)
	first, separator := hujson.Extra(nil), hujson.Extra(" ")
	if len(a.Elements) > 0 {
		before := a.Elements[0].BeforeExtra
		if space := before[len(commentsOf(before)):]; bytes.Contains(space, []byte("\n")) {
			first, separator = space, space
		} else if len(before) == 0 {
			a.Elements[0].BeforeExtra = separator
		}
	}
	elements := make([]hujson.Value, len(values))
	for i, value := range values {
		elements[i] = hujson.Value{BeforeExtra: slices.Clone(separator), Value: value}
	}
	elements[0].BeforeExtra = slices.Clone(first)
	a.Elements = append(elements, a.Elements...)
}
