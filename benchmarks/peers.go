package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"
	"github.com/cedar-policy/cedar-go"
	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/metrics"
	"github.com/open-policy-agent/opa/v1/rego"
	"github.com/open-policy-agent/opa/v1/topdown/cache"
)

// The peers other than cel-go run only the workloads that an index can help.
var errUntranslated = errors.New("the rule has no translation for this engine")

// prepareCELLoop runs one optimised program a rule, without a cost limit, up to the first match.
func prepareCELLoop(_ context.Context, rules []rule, calls []call) (decider, error) {
	env, err := cel.NewEnv(ext.Strings(),
		cel.Variable("tool", cel.StringType), cel.Variable("input", cel.MapType(cel.StringType, cel.DynType)))
	if err != nil {
		return nil, err
	}
	programs := make([]cel.Program, len(rules))
	for i, r := range rules {
		checked, issues := env.Compile(fmt.Sprintf("tool == %q && %s", r.tool, r.cel()))
		if issues.Err() != nil {
			return nil, issues.Err()
		}
		if programs[i], err = env.Program(checked, cel.EvalOptions(cel.OptOptimize)); err != nil {
			return nil, err
		}
	}
	inputs := make([]cel.Activation, len(calls))
	for i, c := range calls {
		if inputs[i], err = cel.NewActivation(map[string]any{"tool": types.String(c.tool), "input": c.input}); err != nil {
			return nil, err
		}
	}
	return func(i int) (bool, error) {
		for _, program := range programs {
			if out, _, err := program.Eval(inputs[i]); err != nil || out == types.True {
				return true, err
			}
		}
		return false, nil
	}, nil
}

// prepareExpr runs one typed program a rule on a reused VM, up to the first match.
func prepareExpr(_ context.Context, rules []rule, calls []call) (decider, error) {
	shape := expr.Env(map[string]any{"tool": "", "command": "", "environment": "", "file_path": "", "url": ""})
	programs := make([]*vm.Program, len(rules))
	for i, r := range rules {
		var test string
		switch r.test {
		case equals:
			test = fmt.Sprintf("== %q", r.values[0])
		case oneOf:
			test = fmt.Sprintf("in [%s]", r.list())
		case hasPrefix:
			test = fmt.Sprintf("startsWith %q", r.values[0])
		case contains:
			test = fmt.Sprintf("contains %q", r.values[0])
		case inOrder:
			test = fmt.Sprintf("matches %q", r.regex())
		default:
			return nil, errUntranslated
		}
		// Top-level variables of a map are expr's fastest way to read input.
		var err error
		programs[i], err = expr.Compile(fmt.Sprintf("tool == %q && %s %s", r.tool, r.field, test), shape, expr.AsBool())
		if err != nil {
			return nil, err
		}
	}
	inputs := make([]map[string]any, len(calls))
	for i, c := range calls {
		inputs[i] = c.flat()
	}
	var machine vm.VM
	return func(i int) (bool, error) {
		for _, program := range programs {
			if out, err := machine.Run(program, inputs[i]); err != nil || out == true {
				return true, err
			}
		}
		return false, nil
	}, nil
}

// prepareCedar puts the tool in each policy's scope. Cedar has no regular
// expressions, so those rules use the nearest `like` pattern, which is cheaper.
func prepareCedar(_ context.Context, rules []rule, calls []call) (decider, error) {
	text := []byte("permit (principal, action, resource);\n")
	for _, r := range rules {
		var test string
		switch field := "context." + r.field; r.test {
		case equals:
			test = fmt.Sprintf("%s == %q", field, r.values[0])
		case oneOf:
			test = fmt.Sprintf("[%s].contains(%s)", r.list(), field)
		case hasPrefix:
			test = fmt.Sprintf("%s like %q", field, r.values[0]+"*")
		case contains, inOrder:
			test = fmt.Sprintf("%s like %q", field, "*"+strings.Join(r.values, " *")+"*")
		default:
			return nil, errUntranslated
		}
		text = fmt.Appendf(text, "forbid (principal, action == Action::%q, resource) when { %s };\n", r.tool, test)
	}
	policies, err := cedar.NewPolicySetFromBytes("rules.cedar", text)
	if err != nil {
		return nil, err
	}
	requests := make([]cedar.Request, len(calls))
	for i, c := range calls {
		fields := cedar.RecordMap{}
		for key, value := range c.input {
			fields[cedar.String(key)] = cedar.String(fmt.Sprint(value))
		}
		requests[i] = cedar.Request{
			Principal: cedar.NewEntityUID("Agent", "agent"),
			Action:    cedar.NewEntityUID("Action", cedar.String(c.tool)),
			Resource:  cedar.NewEntityUID("Project", "app"),
			Context:   cedar.NewRecord(fields),
		}
	}
	entities := cedar.EntityMap{}
	return func(i int) (bool, error) {
		decision, diagnostic := cedar.Authorize(policies, entities, requests[i])
		if len(diagnostic.Errors) > 0 {
			return false, errors.New(diagnostic.Errors[0].Message)
		}
		return decision == cedar.Deny, nil
	}, nil
}

// prepareOPA writes rules in the forms that OPA indexes and exits early on. The
// query is prepared, its input parsed, metrics are off, and a value cache keeps
// every compiled regular expression (the default one holds only 100).
func prepareOPA(ctx context.Context, rules []rule, calls []call) (decider, error) {
	text := []byte("package guard\n\ndefault deny := false\n")
	for _, r := range rules {
		var test string
		switch field := "input." + r.field; r.test {
		case equals:
			test = fmt.Sprintf("%s == %q", field, r.values[0])
		case oneOf:
			test = fmt.Sprintf("%s in {%s}", field, r.list())
		case hasPrefix:
			test = fmt.Sprintf("startswith(%s, %q)", field, r.values[0])
		case contains:
			test = fmt.Sprintf("contains(%s, %q)", field, r.values[0])
		case inOrder:
			test = fmt.Sprintf("regex.match(%q, %s)", r.regex(), field)
		default:
			return nil, errUntranslated
		}
		text = fmt.Appendf(text, "deny if {\n\tinput.tool == %q\n\t%s\n}\n", r.tool, test)
	}
	query, err := rego.New(rego.Query("data.guard.deny"), rego.Module("rules.rego", string(text))).PrepareForEval(ctx)
	if err != nil {
		return nil, err
	}
	values := cache.NewInterQueryValueCache(ctx, &cache.Config{})
	options := make([][]rego.EvalOption, len(calls))
	for i, c := range calls {
		input, err := ast.InterfaceToValue(c.flat())
		if err != nil {
			return nil, err
		}
		options[i] = []rego.EvalOption{
			rego.EvalParsedInput(input), rego.EvalMetrics(metrics.NoOp()), rego.EvalInterQueryBuiltinValueCache(values),
		}
	}
	return func(i int) (bool, error) {
		// A context that cannot end spares OPA from watching it.
		results, err := query.Eval(context.Background(), options[i]...)
		return results.Allowed(), err // Allowed is "the answer is true"
	}, nil
}

// flat returns the input's fields next to the tool's name.
func (c call) flat() map[string]any {
	fields := maps.Clone(c.input)
	fields["tool"] = c.tool
	return fields
}
