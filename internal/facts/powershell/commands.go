package powershell

import (
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/powershell/syntax"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/facts/shell"
)

// An invocation is a command with its arguments worked out.
type invocation struct {
	name   string
	args   []argument
	input  flow
	dotted bool // it runs in the caller's scope
}

// An argument is a value, a parameter's name, or both as in -Name:value.
type argument struct {
	parameter string // with its dash
	attached  bool   // a parameter has the value
	value     value

	bare     bool // the value is not quoted, so a program gets its wildcards and tilde expanded
	tight    bool // it is a list that a program gets as one word
	anything bool // it is splatted from what is unknown, and so may be any arguments
}

// name returns a parameter's name, or "" for a plain value.
func (a argument) name() string { return strings.TrimLeft(a.parameter, "-–—―") }

func (in *interpreter) command(c *syntax.Command, input flow) flow {
	target := in.value(c.Name)
	call := invocation{name: in.asText(target), input: input, dotted: c.Operator == "."}
	for _, node := range c.Args {
		call.args = append(call.args, in.arguments(node)...)
	}
	in.shell.ReachLine(in.text, c.Line)
	if target.kind == block {
		return flow{items: in.invoke(target.closure, call), producers: input.producers}
	}
	return in.run(call)
}

func (in *interpreter) arguments(node syntax.Node) []argument {
	switch node := node.(type) {
	case *syntax.Parameter:
		return []argument{{parameter: node.Dash + node.Name, attached: node.Value != nil, value: in.value(node.Value)}}
	case *syntax.Splat:
		return in.splat(in.variable(node.Name))
	case *syntax.Verbatim:
		return plainArguments(in.splitCommandLine(in.expandPercents(node.Text)))
	case *syntax.Text:
		return []argument{{value: textValue(node.Value), bare: node.Bare}}
	case *syntax.Array:
		return []argument{{value: in.value(node), tight: node.Tight}}
	case *syntax.Template:
		return []argument{{value: in.value(node), bare: node.Bare}}
	}
	return []argument{{value: in.value(node)}}
}

func plainArguments(words []string) []argument {
	args := make([]argument, len(words))
	for i, word := range words {
		args[i].value = textValue(word)
	}
	return args
}

func (in *interpreter) splat(v value) (args []argument) {
	if v.kind == table && in.shell.Spend(len(v.collection.keys), 0) {
		for i, key := range v.collection.keys {
			if item := v.collection.items[i]; shell.HasMarks(key) {
				args = append(args, argument{value: in.derived(item), anything: true})
			} else {
				args = append(args, argument{parameter: "-" + key, attached: true, value: item})
			}
		}
		return args
	}
	for _, item := range in.items(v) {
		if item.kind == parameterName {
			args = append(args, argument{parameter: item.text})
		} else {
			args = append(args, argument{value: item, anything: item.kind == table || shell.HasHole(item.text)})
		}
	}
	return args
}

// run follows a command by its name. Whether an alias or a function is in force is not
// certain, so the cmdlet or the program of that name counts as well.
func (in *interpreter) run(call invocation) flow {
	defer in.shell.Leave()
	if !in.shell.Enter() || !in.shell.Spend(len(call.args), len(call.name)) {
		return flow{}
	}
	key := strings.ToLower(call.name)
	out := in.runDirectly(call)
	if definitions := in.functions[key]; definitions != nil {
		out.items = nil
		for _, f := range definitions {
			out.items = append(out.items, in.invoke(f, call)...)
		}
		if len(definitions) > 1 {
			uncertain(out.items)
		}
	}
	if targets := in.aliases[key]; targets != nil {
		delete(in.aliases, key) // an alias does not stand for itself
		for _, call.name = range targets {
			aliased := in.run(call)
			out = flow{items: append(out.items, aliased.items...), producers: aliased.producers}
		}
		in.aliases[key] = targets
	}
	return out
}

func (in *interpreter) runDirectly(call invocation) flow {
	if call.name == "" || shell.HasMarks(call.name[strings.LastIndexAny(call.name, `/\`)+1:]) {
		return in.lines(in.shell.WithInput(in.stream(call.input)).Unknown(append([]string{call.name}, in.words(call.args)...)...))
	}
	name := call.name
	if module, rest, qualified := strings.Cut(name, `\`); qualified && isCmdletName(rest) && strings.Trim(module, ".") != "" {
		name = rest // Microsoft.PowerShell.Management\Remove-Item
	}
	cmdlet, edition := programs.FindCmdlet(name)
	switch {
	case cmdlet == nil && (isCmdletName(name) || slices.ContainsFunc(in.declarations(name), declaresCmdlet)):
		return in.runUnlistedCmdlet(name, call)
	case cmdlet == nil || edition != programs.Everywhere && !in.windows:
		return in.runProgram(call)
	}
	// Agents also write rm -rf on Windows, and curl is a program in one version and an alias in the other.
	c := in.bind(cmdlet, call)
	asCmdlet := edition != programs.InVersion5 || c.fits
	asProgram := edition != programs.Everywhere && (!c.fits || edition == programs.InVersion5 && !slices.ContainsFunc(call.args, isLongParameter))
	var out flow
	if asProgram {
		out = in.runProgram(call)
	}
	if asCmdlet {
		out = in.runCmdlet(c)
	}
	return out
}

// isLongParameter tells -Uri from the -o of a program. One that a cmdlet has is unlikely to be a cluster of options.
func isLongParameter(a argument) bool { return len(a.name()) >= len("Uri") }

// verbs are those of PowerShell's approved verbs that cmdlets commonly start with.
const verbs = " add backup clear compress connect convert convertfrom convertto copy disable disconnect dismount enable expand export find format get grant " +
	"import initialize install invoke measure mount move new out publish read receive register remove rename repair reset resize restart restore " +
	"revoke save select send set show start stop suspend test uninstall unregister update wait write "

// isCmdletName reports whether a name has the form Verb-Noun. A program such as update-alternatives is all in lower case.
func isCmdletName(name string) bool {
	verb, noun, _ := strings.Cut(name, "-")
	if cmdlet, _ := programs.FindCmdlet(name); cmdlet != nil {
		return noun != ""
	}
	return noun != "" && !strings.ContainsAny(noun, `./\-`) && strings.Contains(verbs, " "+strings.ToLower(verb)+" ") && name != strings.ToLower(name)
}

func declaresCmdlet(entry *programs.Entry) bool { return isCmdletName(entry.Name) }
