package celenv

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

// maxReplaced bounds the result of regex.replace, which cannot be priced in advance.
const maxReplaced = 64 << 20

// CompileRegex compiles an RE2 pattern. Its fault has no offset yet.
func CompileRegex(pattern string) (*regexp.Regexp, *Fault) {
	re, err := regexp.Compile(pattern)
	if err == nil {
		return re, nil
	}
	f := &Fault{Offset: -1, Message: "invalid regex: " + strings.TrimPrefix(err.Error(), "error parsing regexp: ")}
	bad, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		return nil, f
	}
	startsWith := func(prefixes ...string) bool {
		for _, prefix := range prefixes {
			if strings.HasPrefix(bad.Expr, prefix) {
				return true
			}
		}
		return false
	}
	switch {
	case startsWith("(?=", "(?!", "(?<=", "(?<!"):
		f.Message = "lookaround is not supported: regexes are RE2, which always runs in linear time"
		f.Hint = "say it in the condition: a.matches(x) && !a.matches(y)"
	case bad.Code == syntax.ErrInvalidEscape && strings.ContainsAny(bad.Expr[:min(2, len(bad.Expr))], "123456789kg"), startsWith("(?P="):
		f.Message = "backreferences are not supported: regexes are RE2, which always runs in linear time"
		f.Hint = "compare what regex.extract finds in the condition"
	case bad.Code == syntax.ErrMissingRepeatArgument:
		f.Hint = "this is a regex, not a glob: any text is .*"
	}
	return nil, f
}

func isRegexFunction(name string) bool {
	return name == overloads.Matches || strings.HasPrefix(name, "regex.")
}

// regexCall compiles every pattern that a call can be given. cel-go's regex
// extension would compile one on each call, so only its declarations are used.
func (p *planner) regexCall(call ast.CallExpr, b *Binding) func([]ref.Val) ref.Val {
	name, operand := call.FunctionName(), Operands(call)[1]
	patterns, ok := p.choices(operand, b)
	if !ok {
		p.faults = append(p.faults, Fault{
			Offset:  p.Offset(operand),
			Message: "a regex must be known when the policy loads",
			Hint:    "use a literal or a param; to look for text from the event, use contains",
		})
	}
	compiled := make(map[types.String]*regexp.Regexp, len(patterns))
	for _, pattern := range patterns {
		re, fault := compileFor(name, pattern)
		if fault != nil {
			fault.Offset = p.Offset(operand)
			p.faults = append(p.faults, *fault)
			continue
		}
		compiled[pattern.(types.String)] = re
	}
	return func(args []ref.Val) ref.Val {
		text, ok := args[0].(types.String)
		if !ok {
			return types.NewErr("no such overload: %s on a %s", name, args[0].Type().TypeName())
		}
		re := compiled[args[1].(types.String)]
		switch name {
		case "regex.extract":
			return extract(re, string(text))
		case "regex.extractAll":
			return extractAll(re, string(text))
		case "regex.replace":
			return replace(re, string(text), args[2:])
		}
		return types.Bool(re.MatchString(string(text)))
	}
}

func compileFor(function string, pattern ref.Val) (*regexp.Regexp, *Fault) {
	text, ok := pattern.(types.String)
	if !ok {
		return nil, &Fault{Message: fmt.Sprintf("a regex must be a string, not %v", pattern)}
	}
	re, fault := CompileRegex(string(text))
	switch {
	case fault != nil:
		return nil, fault
	case strings.Contains(string(text), "\b"):
		return nil, &Fault{Message: `in this string \b is a backspace, not a word boundary`, Hint: `write the regex raw: r"\bword\b"`}
	case strings.HasPrefix(function, "regex.extract") && re.NumSubexp() > 1:
		return nil, &Fault{Message: function + " allows one capturing group at most", Hint: "write the others as (?:...)"}
	}
	return re, nil
}

// extract returns the first match, or its group if the regex has one.
func extract(re *regexp.Regexp, text string) ref.Val {
	match := re.FindStringSubmatch(text)
	if match == nil || len(match) > 1 && match[1] == "" {
		return types.OptionalNone
	}
	return types.OptionalOf(types.String(match[len(match)-1]))
}

func extractAll(re *regexp.Regexp, text string) ref.Val {
	var found []string
	for _, match := range re.FindAllStringSubmatch(text, -1) {
		if len(match) == 1 || match[1] != "" {
			found = append(found, match[len(match)-1])
		}
	}
	return types.NewStringList(types.DefaultTypeAdapter, found)
}

// replace takes a replacement, in which \N is a group, and an optional count.
func replace(re *regexp.Regexp, text string, args []ref.Val) ref.Val {
	replacement, ok := args[0].(types.String)
	count := types.IntNegOne
	if ok && len(args) > 1 {
		count, ok = args[1].(types.Int)
	}
	if !ok {
		return types.NewErr("no such overload: regex.replace")
	}
	template, err := expandTemplate(string(replacement), re.NumSubexp())
	if err != nil {
		return types.WrapErr(err)
	}
	var out []byte
	done := 0
	for _, match := range re.FindAllStringSubmatchIndex(text, int(count)) {
		out = re.ExpandString(append(out, text[done:match[0]]...), template, text, match)
		if done = match[1]; len(out) > maxReplaced {
			return types.NewErr("the result of regex.replace is larger than %d MiB", maxReplaced>>20)
		}
	}
	return types.String(append(out, text[done:]...))
}

// expandTemplate turns CEL's replacement syntax into that of [regexp.Regexp.Expand].
func expandTemplate(replacement string, groups int) (string, error) {
	var out strings.Builder
	for i := 0; i < len(replacement); i++ {
		switch c, rest := replacement[i], replacement[i+1:]; {
		case c == '$':
			out.WriteString("$$")
		case c != '\\':
			out.WriteByte(c)
		case strings.HasPrefix(rest, `\`):
			out.WriteByte(c)
			i++
		case rest != "" && rest[0] >= '0' && int(rest[0]-'0') <= min(groups, 9):
			out.WriteString("${" + rest[:1] + "}")
			i++
		default:
			return "", errors.New(`in a replacement, \ must be followed by \ or the number of a group`)
		}
	}
	return out.String(), nil
}
