package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"

	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/facts/programs"
	"github.com/celgate/celgate/internal/text/suggest"
)

// A commandTest says that the command of a loop has one of some forms, such as "git push".
type commandTest struct {
	command *celenv.Binding
	forms   []string
}

// checkFlags compares the flags and subcommands that the condition names with the programs' entries.
func (h *hook) checkFlags() {
	if h.expr != nil {
		h.checkFlagsIn(scope{translation: &translation{file: h.File}, x: h.expr, origin: h.Hook.Origin.Field("if")}, h.expr.AST.Expr(), nil)
	}
}

// checkFlagsIn checks a part of a condition that matters only where the given tests hold.
func (h *hook) checkFlagsIn(s scope, part ast.Expr, given []commandTest) {
	celenv.Walk(part, s.loops, func(e ast.Expr, loops *celenv.Binding) bool {
		s.loops = loops
		inner, resolved := s.resolve(e)
		call := e.AsCall()
		switch name := call.FunctionName(); {
		case s.exhausted():
			return false
		case resolved != e:
			h.checkFlagsIn(inner, resolved, nil)
		case name == operators.LogicalAnd:
			tests := slices.Concat(given, s.commandTests(e))
			for _, side := range call.Args() {
				h.checkFlagsIn(s, side, tests)
			}
			return false
		case !call.IsMemberFunction() || len(call.Args()) != 1:
		case name == "is" || name == "by":
			for _, form := range s.texts(call.Args()[0]) {
				h.checkForm(form, s.place(call.Args()[0]))
			}
		case name == "flag" || name == "value":
			// The innermost test is taken for the narrowest.
			for _, test := range slices.Backward(given) {
				if test.command == loops.Find(call.Target().AsIdent()) {
					for _, flag := range s.texts(call.Args()[0]) {
						h.checkFlag(flag, test.forms, s.place(call.Args()[0]))
					}
					break
				}
			}
		}
		return true
	})
}

// texts returns a constant string or list of strings.
func (s scope) texts(e ast.Expr) []string {
	texts, _ := celenv.Strings(s.x.Constant(e, s.loops))
	return texts
}

// commandTests returns what e, if it is true, says about the forms of commands.
func (s scope) commandTests(e ast.Expr) []commandTest {
	var subject ast.Expr
	switch args := celenv.Operands(e.AsCall()); e.AsCall().FunctionName() {
	case operators.LogicalAnd:
		return append(s.commandTests(args[0]), s.commandTests(args[1])...)
	case operators.LogicalOr:
		left, right := s.commandTests(args[0]), s.commandTests(args[1])
		if len(left) == 1 && len(right) == 1 && left[0].command == right[0].command {
			return []commandTest{{left[0].command, slices.Concat(left[0].forms, right[0].forms)}}
		}
	case "is":
		subject = args[0]
	case operators.Equals, operators.In:
		if field := args[0].AsSelect(); field.FieldName() == "name" {
			subject = field.Operand()
		}
	}
	if subject == nil || s.loops.Find(subject.AsIdent()) == nil {
		return nil
	}
	if forms := s.texts(celenv.Operands(e.AsCall())[1]); len(forms) > 0 {
		return []commandTest{{s.loops.Find(subject.AsIdent()), forms}}
	}
	return nil
}

// entriesOf returns a program's entries, and whether they are all the policy's own.
// The policy's are taken to list each flag that its rules ask for. Built-in ones are far from complete.
func (h *hook) entriesOf(name string) (entries programs.Table, own bool) {
	builtin := programs.Builtin().Find(name)
	if config := h.File.Unit.View.Config; config != nil {
		entries = config.Programs.Find(name)
	}
	return slices.Concat(builtin, entries), len(builtin) == 0 && len(entries) > 0
}

// splitForm divides a form into its flags and its other words, the first of which is the program.
func splitForm(form string) (words, flags []string) {
	for word := range strings.FieldsSeq(form) {
		if len(word) > 1 && word[0] == '-' {
			flags = append(flags, word)
		} else {
			words = append(words, word)
		}
	}
	return words, flags
}

func (h *hook) checkForm(form string, at place) {
	words, flags := splitForm(form)
	if len(words) == 0 || !h.checkSubcommands(words, at) {
		return
	}
	for _, flag := range flags {
		flag, _, hasValue := strings.Cut(flag, "=")
		listed, _ := h.flagsOf(words)
		isCluster := !hasValue && !strings.HasPrefix(flag, "--") &&
			!strings.ContainsFunc(flag[1:], func(r rune) bool { return !slices.Contains(listed, string(r)) })
		if !isCluster {
			h.checkFlag(flag, []string{form}, at)
		}
	}
}

// checkSubcommands reports a word that is close to a declared subcommand, or an alias of one. Any other
// word may be a subcommand that the declaration had no reason to list. It returns whether all is well.
func (h *hook) checkSubcommands(words []string, at place) bool {
	entries, own := h.entriesOf(words[0])
	if !own {
		return true
	}
	var level []*programs.Program
	for _, e := range entries {
		level = append(level, e.Program)
	}
	for i, word := range words[1:] {
		var below []*programs.Program
		var names []string
		for _, p := range level {
			if command := p.Command(word); command != nil {
				below = append(below, command)
			}
			for _, command := range p.Commands {
				names = append(names, command.Name)
			}
		}
		takesOperands := slices.ContainsFunc(level, func(p *programs.Program) bool { return !p.Operands.Empty() })
		switch parent, meant := strings.Join(words[:i+1], " "), nearMiss(word, names); {
		case len(below) > 0 && !slices.Contains(names, word):
			h.report(codeUnknownSubcommand, at, fmt.Sprintf("write %q, which also matches its aliases", below[0].Name),
				"%q is an alias in the declaration of %s, and a rule sees only the subcommand's name", word, parent)
			return false
		case len(below) == 0 && meant != "" && !takesOperands:
			h.report(codeUnknownSubcommand, at, fmt.Sprintf("did you mean %q?", meant), "the declaration of %s has no subcommand %q", parent, word)
			return false
		}
		level = below
	}
	return true
}

// checkFlag reports a flag that none of the forms' programs lists.
func (h *hook) checkFlag(flag string, forms []string, at place) {
	name, complete := strings.TrimLeft(flag, "-"), true
	var listed, commands []string
	for _, form := range forms {
		words, _ := splitForm(form)
		if len(words) == 0 {
			return
		}
		names, own := h.flagsOf(words)
		if names == nil { // nothing is known of the program
			return
		}
		listed, complete, commands = append(listed, names...), complete && own, append(commands, strings.Join(words, " "))
	}
	if slices.Contains(listed, name) || slices.Contains(listed, strings.TrimPrefix(name, "no-")) {
		return
	}
	subject := strings.Join(slices.Compact(commands), " or ")
	if complete {
		hint := "add it to the options under programs:"
		if len(name) > 1 { // any letter is close to any other
			hint = cmp.Or(suggest.Hint(name, listed), hint)
		}
		h.report(codeUnknownFlag, at, hint, "the declaration of %s has no option %q", subject, name)
	} else if meant := nearMiss(name, listed); meant != "" {
		h.report(codeUnknownFlag, at, fmt.Sprintf("did you mean %q?", meant), "no option %q is known for %s", name, subject)
	}
}

// flagsOf returns the names of the options that a command may have if it starts with these
// words, or nil if no table has the program. It also says whether the list can be taken as complete.
func (h *hook) flagsOf(words []string) (names []string, complete bool) {
	entries, complete := h.entriesOf(words[0])
	var add func(p *programs.Program, rest []string)
	add = func(p *programs.Program, rest []string) {
		for _, o := range p.Options {
			names = append(append(names, o.Names...), o.Implies...)
		}
		// A built-in option that is listed for another subcommand is likelier a gap than a slip.
		if len(rest) > 0 && complete && p.Commands != nil {
			if command := p.Command(rest[0]); command != nil {
				add(command, rest[1:])
				return
			}
			complete = !p.Operands.Empty() // or else it is a subcommand that is not listed, with options of its own
		}
		for i := range p.Commands {
			add(&p.Commands[i], nil)
		}
	}
	for _, e := range entries {
		add(e.Program, words[1:])
		names = append(names, "help", "version")
	}
	return names, complete
}

// nearMiss returns the name from which word differs by one slip of the hand, or "". Short words,
// plurals and numbered words are left out, since those are often names in their own right.
func nearMiss(word string, names []string) string {
	const shortest, endings = 4, "s0123456789"
	for _, name := range names {
		if len(word) < shortest || len(name) <= shortest || strings.TrimRight(word, endings) == strings.TrimRight(name, endings) {
			continue
		}
		a, b := word, name
		for a != "" && b != "" && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		if len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0] {
			return name
		}
	}
	return ""
}
