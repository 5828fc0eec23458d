package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

// A decider reports whether the i-th of the calls it was prepared for is denied.
type decider func(i int) (denied bool, err error)

// An engine compiles rules, and converts calls to its own input type, ahead of
// any timing. What it starts lasts until ctx ends.
type engine struct {
	name    string
	prepare func(ctx context.Context, rules []rule, calls []call) (decider, error)
}

var (
	untraced = engine{"celgate", prepareCelgate}
	traced   = engine{"celgate, traced", prepareTraced}
	celLoop  = engine{"cel-go loop", prepareCELLoop}
	peers    = []engine{{"cedar-go", prepareCedar}, {"expr", prepareExpr}, celLoop, {"OPA", prepareOPA}}
)

// ready prepares an engine and checks its decision on every call.
func (e engine) ready(ctx context.Context, rules []rule, calls []call) (decider, error) {
	decide, err := e.prepare(ctx, rules, calls)
	if err == nil {
		err = agrees(decide, calls)
	}
	if err != nil {
		return nil, fmt.Errorf("%s with %d rules: %w", e.name, len(rules), err)
	}
	return decide, nil
}

func agrees(decide decider, calls []call) error {
	for i, c := range calls {
		denied, err := decide(i)
		if err != nil {
			return fmt.Errorf("%s %v: %w", c.tool, c.input, err)
		}
		if denied != c.denied {
			return fmt.Errorf("%s %v: denied is %t, want %t", c.tool, c.input, denied, c.denied)
		}
	}
	return nil
}

func prepareCelgate(ctx context.Context, rules []rule, calls []call) (decider, error) {
	return enforceRules(ctx, rules, calls)
}

func prepareTraced(ctx context.Context, rules []rule, calls []call) (decider, error) {
	return enforceRules(ctx, rules, calls, tracing(ctx))
}

// tracing samples every span with the real SDK, and exports to nowhere.
func tracing(ctx context.Context) eval.Option {
	provider := trace.NewTracerProvider(trace.WithBatcher(tracetest.NewNoopExporter()))
	context.AfterFunc(ctx, func() { _ = provider.Shutdown(context.Background()) })
	return eval.WithTracerProvider(provider)
}

func enforceRules(ctx context.Context, rules []rule, calls []call, options ...eval.Option) (decider, error) {
	gate, err := parseGate(policyFile(rules), options...)
	if err != nil {
		return nil, err
	}
	return enforce(ctx, gate, eventsOf(calls, site{})), nil
}

func enforce(ctx context.Context, gate *eval.Engine, events []policy.Event) decider {
	context.AfterFunc(ctx, func() { _ = gate.Close() })
	return firing(ctx, gate, events)
}

func parseGate(file []byte, options ...eval.Option) (*eval.Engine, error) {
	p, err := policy.Parse("rules.yaml", file)
	if err != nil {
		return nil, err
	}
	return newGate(p, options...)
}

func newGate(p *policy.Policy, options ...eval.Option) (*eval.Engine, error) {
	set, err := compile.Policy(p)
	if err != nil {
		return nil, err
	}
	return eval.New(set, options...)
}

func eventsOf(calls []call, at site) []policy.Event {
	events := make([]policy.Event, len(calls))
	for i, c := range calls {
		events[i] = policy.Event{
			Name: policy.PreToolUse, Tool: c.tool, Payload: map[string]any{"input": c.input},
			Cwd: at.project, Project: at.project, Home: at.home,
		}
	}
	return events
}

func firing(ctx context.Context, gate *eval.Engine, events []policy.Event) decider {
	return func(i int) (bool, error) {
		result := gate.Fire(ctx, events[i])
		if len(result.Errors) > 0 {
			return false, errors.New(result.Errors[0].Error)
		}
		return !result.Proceed(), nil
	}
}

// policyFile writes the rules as a person would.
func policyFile(rules []rule) []byte {
	file := []byte("hooks:\n")
	for i, r := range rules {
		file = fmt.Appendf(file, "  - name: rule-%d\n    event: pre_tool_use\n    matcher: %s\n    if: '%s'\n    deny: Not allowed here.\n",
			i, r.tool, r.cel())
	}
	return file
}

// cel returns the rule's test of its field, without that of the tool.
func (r rule) cel() string {
	field := "input." + r.field
	switch r.test {
	case equals:
		return fmt.Sprintf("%s == %q", field, r.values[0])
	case oneOf:
		return fmt.Sprintf("%s in [%s]", field, r.list())
	case hasPrefix:
		return fmt.Sprintf("%s.startsWith(%q)", field, r.values[0])
	case contains:
		return fmt.Sprintf("%s.contains(%q)", field, r.values[0])
	case inOrder:
		return fmt.Sprintf("%s.matches(%q)", field, r.regex())
	case sizeIs:
		return fmt.Sprintf("size(%s) %% 100000 == %d", field, r.size)
	}
	return fmt.Sprintf(`%s.split(" ").exists(w, size(w) == %d)`, field, r.size)
}

func (r rule) list() string {
	quoted := make([]string, len(r.values))
	for i, value := range r.values {
		quoted[i] = strconv.Quote(value)
	}
	return strings.Join(quoted, ", ")
}

func (r rule) regex() string {
	return regexp.QuoteMeta(r.values[0]) + `\s.*` + regexp.QuoteMeta(r.values[1])
}
