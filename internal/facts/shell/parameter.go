package shell

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxTrimmed is the longest value from which ${name%pattern} and its kin are worked out.
const maxTrimmed = 512

// parameter expands $name and ${name...}.
func (a *Analyzer) parameter(s *splitter, p *syntax.ParamExp, mode quoting, sc scope) {
	a.notPlain = a.notPlain || !isPlainExpansion(p)
	if p.Param == nil { // only in zsh
		syntax.Walk(p, func(node syntax.Node) bool {
			if node != nil && node != p {
				a.scanForEffects(node, sc)
			}
			return node == p
		})
		s.write(variableHole("_"))
		return
	}
	a.noteExpansion(p)
	values, separate := a.values(p, sc)
	if p.Length && len(values) > 1 { // counting an array need not read it
		values = []string{variableHole(p.Param.Value)}
	} else if hasOperator(p) {
		text, ok := a.applyOperator(p, strings.Join(values, " "), sc)
		if !ok || len(values) > 1 {
			text = variableHole(p.Param.Value)
		}
		values = []string{text}
	}
	if !separate && mode != bare && len(values) != 1 {
		separators := a.lookup("IFS").text
		if hasHole(separators) {
			values = []string{separators}
		}
		values = []string{strings.Join(values, separators[:min(1, len(separators))])}
	}
	for i, text := range values {
		if i > 0 {
			s.end()
		}
		if !a.spend(wordWork) {
			return
		}
		a.writeExpansion(s, text, mode)
	}
}

func hasOperator(p *syntax.ParamExp) bool {
	return p.Exp != nil || p.Repl != nil || p.Slice != nil || p.Length || p.Excl
}

// values returns what a parameter holds, and whether double quotes keep its elements apart.
func (a *Analyzer) values(p *syntax.ParamExp, sc scope) (values []string, separate bool) {
	name := p.Param.Value
	if name == "@" || name == "*" {
		return a.positional(), name == "@"
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 0 {
		switch {
		case !a.argsKnown || n == 0 && len(a.args) == 0:
			return []string{variableHole(name)}, false
		case n < len(a.args):
			return a.args[n : n+1], false
		case len(a.args) > 0 && hasMarks(a.args[len(a.args)-1]): // it may be several
			return a.args[len(a.args)-1:], false
		}
		return []string{""}, false
	}
	v := a.lookup(name)
	if p.Index == nil {
		return []string{v.text}, false
	}
	if v.list == nil {
		v.list = []string{v.text}
	}
	if word, ok := p.Index.(*syntax.Word); ok {
		index := word.Lit()
		if index == "@" || index == "*" {
			return v.list, index == "@"
		}
		if n, err := strconv.Atoi(index); err == nil && n >= 0 && n < len(v.list) {
			return v.list[n : n+1], false
		}
	}
	a.scanForEffects(p.Index, sc)
	return []string{variableHole(name)}, false
}

func (a *Analyzer) positional() []string {
	if !a.argsKnown {
		return []string{variableHole("_")}
	}
	return a.args[min(1, len(a.args)):]
}

// applyOperator applies a parameter's operator to its value, if the result can be known.
func (a *Analyzer) applyOperator(p *syntax.ParamExp, value string, sc scope) (string, bool) {
	operand := func(word *syntax.Word, mode quoting) string {
		if word == nil {
			return ""
		}
		return a.join(word.Parts, mode, sc)
	}
	if !p.Length {
		a.spend(len(value))
	}
	switch {
	case p.Repl != nil:
		old, with := operand(p.Repl.Orig, bare), operand(p.Repl.With, assigned)
		if p.Excl || hasMarks(value+old) || old == "" || strings.ContainsAny(old[:1], "#%") || strings.Contains(with, "&") {
			return "", false
		}
		count := 1
		if p.Repl.All {
			count = strings.Count(value, old)
		}
		if !a.spend(count * len(with)) {
			return "", false
		}
		return strings.Replace(value, old, with, count), true
	case p.Slice != nil:
		for _, x := range []syntax.ArithmExpr{p.Slice.Offset, p.Slice.Length} {
			if x != nil {
				a.scanForEffects(x, sc)
			}
		}
		return "", false
	case p.Length:
		return numberHole("_"), true
	case p.Exp == nil:
		return "", false
	}
	switch op := p.Exp.Op; op {
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		pattern := operand(p.Exp.Word, bare)
		if p.Excl || hasMarks(value) || hasHole(pattern) || len(value) > maxTrimmed || !a.spend(len(value)*len(pattern)) {
			return "", false
		}
		return trim(value, globPattern(pattern), op)
	}
	word := operand(p.Exp.Word, assigned)
	if p.Excl {
		return "", false
	}
	switch p.Exp.Op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return value, true
	case syntax.DefaultUnsetOrNull, syntax.AssignUnsetOrNull:
		if value != "" {
			return value, true
		}
		if p.Exp.Op == syntax.AssignUnsetOrNull {
			a.assign(p.Param.Value, word)
		}
		return word, true
	case syntax.DefaultUnset, syntax.AssignUnset:
		if value == "" && p.Exp.Op == syntax.AssignUnset {
			a.assign(p.Param.Value, variableHole(p.Param.Value))
		}
		return value, value != "" // unset and empty are not told apart
	case syntax.AlternateUnsetOrNull:
		if value == "" {
			return "", true
		}
		if hasHole(value) {
			return variableHole("_"), true // the value itself is no part of it
		}
		return word, true
	case syntax.UpperAll:
		return strings.ToUpper(value), word == "" && !hasMarks(value)
	case syntax.LowerAll:
		return strings.ToLower(value), word == "" && !hasMarks(value)
	case syntax.OtherParamOps:
		if word == "P" { // expands the value as a prompt, which runs the commands in it
			a.unknownCommand(nil, sc)
		}
	}
	return "", false
}

func trim(value, pattern string, op syntax.ParExpOperator) (string, bool) {
	// Here a wildcard matches a slash too.
	hide := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	subject, pattern := hide(value), strings.ReplaceAll(hide(pattern), "[!", "[^")
	for n := range len(value) + 1 {
		if op == syntax.RemLargePrefix || op == syntax.RemLargeSuffix {
			n = len(value) - n
		}
		part, rest := subject[:n], value[n:]
		if op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix {
			part, rest = subject[len(value)-n:], value[:len(value)-n]
		}
		if ok, err := path.Match(pattern, part); ok || err != nil {
			return rest, err == nil
		}
	}
	return value, true
}
