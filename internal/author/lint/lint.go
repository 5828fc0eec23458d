// Package lint finds what is wrong with a policy that compiles: hooks that
// cannot do what their authors meant.
//
// A finding rests on a proof or on a table of known tools. Where neither
// decides, lint says nothing.
package lint

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/author/inspect"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/loadcode"
	"github.com/celgate/celgate/policy"
)

// The codes of findings, besides those in package compiled. Users depend on them: never rename one.
const (
	codeInvalid           = "invalid"
	codeLoadWarning       = "load-warning"
	codeMissedExample     = "missed-example"
	codeNeverFires        = "never-fires"
	codeDeadClause        = "dead-clause"
	codeAlwaysTrue        = "always-true"
	codeHiddenByDeny      = "hidden-by-deny"
	codeUnguardedInput    = "unguarded-input"
	codeUnknownTool       = "unknown-tool"
	codeUndeclaredTool    = "undeclared-tool"
	codeUnknownField      = "unknown-field"
	codeUnknownFlag       = "unknown-flag"
	codeUnknownSubcommand = "unknown-subcommand"
	codeLooseAllow        = "loose-allow"
	codeLooseException    = "loose-exception"
	codeUnknownOutcome    = "unknown-outcome"
	codeUnusedParam       = "unused-param"
	codeUnusedVariable    = "unused-variable"
	codeLateModifier      = "modifier-after-guard"
	codeUnreadMark        = "unread-mark"
	codeUnsetMark         = "unset-mark"
)

var summaries = map[string]string{
	codeInvalid:               "The policy does not load",
	codeLoadWarning:           "Part of a file is ignored, or may not be read as meant",
	codeMissedExample:         "A hook does not do what its example says",
	codeNeverFires:            "No event meets the hook's matcher and condition",
	codeDeadClause:            "A test compares with a value that cannot occur",
	codeAlwaysTrue:            "The condition holds on every event",
	codeHiddenByDeny:          "A deny takes every event that the hook selects",
	codeUnguardedInput:        "The hook fails on calls that lack an input field",
	codeUnknownTool:           "A tool's name looks misspelt",
	codeUndeclaredTool:        "A tool is neither known nor declared, so it has no facts",
	codeUnknownField:          "The tool has no such input field",
	codeUnknownFlag:           "A flag is not in the program's declaration, or looks misspelt",
	codeUnknownSubcommand:     "A subcommand of a declared program looks misspelt, or is an alias",
	codeLooseAllow:            "An allow approves more than it appears to",
	codeLooseException:        "An exception waives more than it appears to",
	codeUnknownOutcome:        "The hook rests on an outcome that some host does not give",
	codeUnusedParam:           "Nothing reads a param",
	codeUnusedVariable:        "Nothing reads a variable",
	codeLateModifier:          "A rewrite comes after an external guard has judged the call",
	codeUnreadMark:            "Nothing reads a mark that a hook remembers",
	codeUnsetMark:             "A hook reads or forgets a mark that it can never find",
	compiled.CodeDeadGuard:    "A deny, ask, modify or remember hook has a filter that is always false",
	compiled.CodeFalseFilter:  "A hook has a filter that is always false",
	compiled.CodeNotCarried:   "Only some of the hook's events carry what it reads",
	compiled.CodeMatchesAll:   "A matcher selects every tool, apparently by accident",
	compiled.CodeIgnoredField: "The hook's action has no use for a field",

	compiled.CodeIdleException:     "An exception names a hook that it cannot waive",
	compiled.CodeExceptionExpired:  "An exception has expired",
	compiled.CodeExceptionExpiring: "An exception expires within 14 days",
}

// A Severity says whether a finding fails a check that is not strict.
type Severity string

// The severities, named as in SARIF.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A Finding is one thing that is wrong. It always has a code.
type Finding struct {
	policy.Diagnostic
	Severity Severity `json:"severity"`
	Hook     string   `json:"hook,omitzero"`
}

// Faults returns the findings for an error from loading or compiling.
func Faults(err error) []Finding {
	faults, ok := errors.AsType[policy.Diagnostics](err)
	if !ok {
		faults = policy.Diagnostics{{Message: err.Error()}}
	}
	findings := make([]Finding, len(faults))
	for i, d := range faults {
		d.Code = cmp.Or(d.Code, codeInvalid)
		findings[i] = Finding{Diagnostic: d, Severity: Error}
	}
	return findings
}

// Check returns a policy's missed examples and lint, together with the warnings
// that it has had so far, in order of position. It runs no external action.
func Check(set *compile.Set, warnings policy.Diagnostics) []Finding {
	in, err := inspect.New(set)
	if err != nil {
		return Faults(err)
	}
	l := newLinter(compiled.Open(set))
	for _, d := range warnings {
		if d.Code == "" || d.Code == loadcode.Empty {
			d.Code = codeLoadWarning
		}
		l.add(Finding{Diagnostic: d})
	}
	for _, example := range in.Examples() {
		if err := in.Try(example); err != nil {
			l.hooks[example.Rule.ID].report(codeMissedExample, wholeValue(example.Origin),
				"`celgate test` shows what each clause came to", "hook %q %v", example.Rule.Hook.Name, err)
		}
	}
	for _, h := range l.hooks {
		if l.policy.Own(h.File) && !h.Hook.Disabled && h.analysable {
			h.checkLogic()
			h.checkToolNames()
			h.checkInput()
			h.checkFlags()
			h.checkAllow()
			h.checkOutcome()
		}
	}
	l.checkUndeclaredTools()
	l.checkChains()
	l.checkUnused()
	l.checkMarks()
	l.checkExceptions()

	slices.SortStableFunc(l.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col))
	})
	return l.findings
}

type linter struct {
	policy     *compiled.Policy
	hooks      []*hook  // by rule ID
	exceptions []*hook  // their conditions
	events     []string // canonical names, sorted
	findings   []Finding
	seen       map[findingKey]bool

	misspeltTools map[string]bool // names that have been reported as slips
}

// A findingKey makes one finding of those that a file used twice, or a variable read twice, would give.
type findingKey struct {
	policy.Position
	code, message string
}

func newLinter(p *compiled.Policy) *linter {
	l := &linter{policy: p, seen: map[findingKey]bool{}, misspeltTools: map[string]bool{}}
	for name, c := range p.Chains {
		if name == c.Event.Name {
			l.events = append(l.events, name)
		}
	}
	slices.Sort(l.events)
	for _, rule := range p.Rules {
		l.hooks = append(l.hooks, l.newHook(rule))
	}
	for _, e := range p.Exceptions {
		l.exceptions = append(l.exceptions, l.newHook(e.Test.Rule))
	}
	return l
}

func (l *linter) add(f Finding) {
	f.Severity = Warning
	if f.Code == compiled.CodeDeadGuard || f.Code == codeMissedExample {
		f.Severity = Error
	}
	key := findingKey{f.Position, f.Code, f.Message}
	if !l.seen[key] && (f.Severity == Error || !ignores(f.Text, f.Code)) {
		l.seen[key], l.findings = true, append(l.findings, f)
	}
}

// ignores reports whether text has a comment such as "celgate:ignore loose-allow, unknown-tool".
func ignores(text, code string) bool {
	for line := range strings.Lines(text) {
		_, codes, _ := strings.Cut(line, "celgate:ignore ")
		if slices.Contains(strings.Fields(strings.ReplaceAll(codes, ",", " ")), code) {
			return true
		}
	}
	return false
}

// A place is a character in a value of a policy file.
type place struct {
	origin policy.Origin
	offset int
}

func wholeValue(origin policy.Origin) place { return place{origin, -1} }

func (p place) describe(file *compiled.File, code, hint, format string, args ...any) policy.Diagnostic {
	d := p.origin.Diagnostic(p.offset)
	d.File, d.Code, d.Hint, d.Message = cmp.Or(d.File, file.Name), code, hint, fmt.Sprintf(format, args...)
	return d
}
