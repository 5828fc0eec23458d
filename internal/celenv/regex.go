package celenv

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
)

const (
	// usualRegexSize is how many instructions of a regex the price of one pass
	// over a text allows for. Few of them are in play at any one byte.
	usualRegexSize = 1000
	// maxRegexSize bounds the instructions of all the regexes in one expression.
	maxRegexSize = 2_000_000
)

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

// planRegex compiles every pattern that a call can be given. cel-go's regex
// extension would compile one on each call, so only its declarations are used.
func (p *planner) planRegex(call ast.CallExpr, b *Binding) callPlan {
	name := call.FunctionName()
	compiled := p.planPatterns(name, Operands(call)[1], b)
	// Outside loops, the first pass over the text is exempt, like a scan.
	freePasses := int64(0)
	if b == nil {
		freePasses = 1
	}
	return callPlan{run: func(s *Scope, args []ref.Val) ref.Val {
		text, ok := args[0].(types.String)
		if !ok {
			return types.NewErr("no such overload: %s on a %s", name, args[0].Type().TypeName())
		}
		re := compiled()[args[1].(types.String)]
		s.spend((re.passes-freePasses)*int64(len(text))/regexBytesPerUnit + textLength(args[1])/readBytesPerUnit)
		switch name {
		case "regex.extract":
			return extract(re.Regexp, string(text))
		case "regex.extractAll":
			return extractAll(s, re, string(text))
		case "regex.replace":
			return replace(s, re, string(text), args[2:])
		}
		return types.Bool(re.MatchString(string(text)))
	}}
}

// planPatterns puts off the regexes of a restored expression, since most calls are never reached.
func (p *planner) planPatterns(function string, operand ast.Expr, b *Binding) func() map[types.String]regex {
	if p.restored {
		later := &planner{Expr: p.Expr}
		return sync.OnceValue(func() map[types.String]regex { return later.compilePatterns(function, operand, b) })
	}
	compiled := p.compilePatterns(function, operand, b)
	return func() map[types.String]regex { return compiled }
}

// A regex is a compiled pattern.
type regex struct {
	*regexp.Regexp
	passes int64 // one search costs this many times the price of reading the text with a usual regex

	// resumed finds the pattern, as its first group, after one character of context.
	// Only the functions that look for every match have it.
	resumed *regexp.Regexp
}

func (p *planner) compilePatterns(function string, operand ast.Expr, b *Binding) map[types.String]regex {
	report := func(fault *Fault) {
		fault.Offset = p.Offset(operand)
		p.faults = append(p.faults, *fault)
	}
	patterns, ok := p.possibleValues(operand, b)
	if !ok {
		report(&Fault{
			Message: "a regex must be known when the policy loads",
			Hint:    "use a literal or a param; to look for text from the event, use contains",
		})
	}
	compiled := make(map[types.String]regex, len(patterns))
	for _, pattern := range patterns {
		if p.regexSize > maxRegexSize {
			break
		}
		re, fault := compileFor(function, pattern)
		if fault != nil {
			report(fault)
			continue
		}
		size := regexSize(re)
		if p.regexSize += size; p.regexSize > maxRegexSize {
			report(&Fault{
				Message: fmt.Sprintf("the regexes of this expression are over the limit of %d instructions", maxRegexSize),
				Hint:    "use smaller counts in {n,m}, or spread the patterns over several hooks",
			})
		}
		prepared := regex{Regexp: re, passes: 1 + int64(size)/usualRegexSize}
		if function == "regex.extractAll" || function == "regex.replace" {
			if prepared.resumed, fault = compileResumed(re); fault != nil {
				report(fault)
			}
		}
		compiled[pattern.(types.String)] = prepared
	}
	return compiled
}

// regexSize returns about how many instructions re has. Only a count in braces
// makes that more than its length, and only a large result has to be exact.
func regexSize(re *regexp.Regexp) int {
	size := len(re.String())
	for _, after := range strings.Split(re.String(), "{")[1:] {
		counts, _, _ := strings.Cut(after, "}")
		counts = strings.TrimSuffix(counts, ",")
		most, err := strconv.Atoi(counts[strings.IndexByte(counts, ',')+1:])
		if err != nil || most < 2 {
			continue
		}
		if size *= min(most, usualRegexSize); size >= usualRegexSize {
			exact, _ := types.RegexProgramSize(re.String()) // re has compiled once already
			return exact
		}
	}
	return size
}

func compileFor(function string, pattern ref.Val) (*regexp.Regexp, *Fault) {
	text, ok := pattern.(types.String)
	if !ok && measure(smallWeight, pattern).weight() > smallWeight {
		return nil, &Fault{Message: "a regex must be a string, not a " + pattern.Type().TypeName()}
	}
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
