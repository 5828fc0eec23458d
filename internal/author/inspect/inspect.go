// Package inspect decides events slowly, and notes how: which hooks were asked,
// and what each clause of their conditions came to. It has no side effects
// unless it is told to run external actions.
package inspect

import (
	"context"
	"fmt"
	"slices"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/celenv"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/policy"
)

// An Inspector serves one goroutine at a time.
type Inspector struct {
	// Policy is the compiled policy, with probes in its conditions.
	Policy *compiled.Policy

	// Hooks holds the clauses of each rule's condition, by rule ID.
	Hooks [][]*Clause

	// Variables holds the clauses of each file's variables.
	Variables []Variable

	reads [][]*Variable // by rule ID
}

// A Variable is a named expression with its clauses.
type Variable struct {
	Name    string
	File    *compiled.File
	Clauses []*Clause
	expr    *celenv.Expr
}

// A Clause is an operand of && or ||, with what it came to in the latest run.
// Inside a loop it can come to several things.
type Clause struct {
	policy.Position
	Text  string `json:"text"`
	True  bool   `json:"true"`
	False bool   `json:"false"`
	Error string `json:"error,omitzero"`
}

// Evaluated reports whether the latest run reached the clause.
func (c *Clause) Evaluated() bool { return c.True || c.False || c.Error != "" }

// New prepares to inspect a policy.
func New(set *compile.Set) (*Inspector, error) {
	original := compiled.Open(set)
	in := &Inspector{Hooks: make([][]*Clause, len(original.Rules)), reads: make([][]*Variable, len(original.Rules))}
	files, probed := make([]compiled.File, len(original.Files)), map[*compiled.File]*compiled.File{}
	for i, file := range original.Files {
		files[i], probed[&original.Files[i]] = file, &files[i]
		if err := in.probeFile(&files[i]); err != nil {
			return nil, err
		}
	}
	in.Policy = original.Unindexed(func(r *compiled.Rule) {
		if r.File = probed[r.File]; r.If == nil {
			return
		}
		x := r.File.Unit.Inspect(r.Condition)
		in.Hooks[r.ID] = clausesOf(x, r.Hook.Origin.Field("if"))
		in.reads[r.ID] = in.addVariables(nil, x, r.File)
		r.If = x.Probe(observer(in.Hooks[r.ID]))
	})
	in.Policy.Files = files
	return in, nil
}

func (in *Inspector) probeFile(file *compiled.File) (err error) {
	if file.Unit, err = celenv.NewUnit(file.Unit.View, file.Params, file.Variables); err != nil {
		return err
	}
	for _, v := range file.Unit.Variables() {
		x := file.Unit.Inspect(v.Expr.Text)
		clauses := clausesOf(x, file.Origin.Field("variables", v.Name))
		v.Probe(x, observer(clauses))
		in.Variables = append(in.Variables, Variable{Name: v.Name, File: file, Clauses: clauses, expr: x})
	}
	return nil
}

// addVariables adds the variables that x reads, directly or not.
func (in *Inspector) addVariables(found []*Variable, x *celenv.Expr, file *compiled.File) []*Variable {
	for _, use := range x.Uses {
		for i := range in.Variables {
			if v := &in.Variables[i]; v.File == file && use.Name == "vars."+v.Name && !slices.Contains(found, v) {
				found = in.addVariables(append(found, v), v.expr, file)
			}
		}
	}
	return found
}

// VariablesOf returns the variables behind a rule's condition.
func (in *Inspector) VariablesOf(r *compiled.Rule) []*Variable { return in.reads[r.ID] }

func clausesOf(x *celenv.Expr, origin policy.Origin) []*Clause {
	var clauses []*Clause
	for _, e := range x.Clauses() {
		clauses = append(clauses, &Clause{Position: origin.Diagnostic(x.Start(e)).Position, Text: x.Source(e)})
	}
	return clauses
}

func observer(clauses []*Clause) celenv.Observer {
	return func(i int, holds bool, err error) {
		switch c := clauses[i]; {
		case err != nil:
			c.Error = err.Error()
		case holds:
			c.True = true
		default:
			c.False = true
		}
	}
}

func (in *Inspector) forget() {
	lists := slices.Clone(in.Hooks)
	for _, v := range in.Variables {
		lists = append(lists, v.Clauses)
	}
	for _, c := range slices.Concat(lists...) {
		c.True, c.False, c.Error = false, false, ""
	}
}

// Externals says what becomes of external actions, and of marks.
type Externals struct {
	// Answers stand in for the hooks of these names.
	Answers map[string]actions.Callback

	// Live runs the others for real, except callbacks, which only their own
	// program has. Otherwise they have no opinion.
	Live bool
	MCP  actions.MCPCaller

	// Store has the marks. Without one, each event starts with none.
	Store eval.Store
}

// Runs reports whether a rule's action is run or answered for.
func (x Externals) Runs(r *compiled.Rule) bool {
	return !r.Action.External() || x.Answers[r.Hook.Name] != nil || x.Live && r.Action != policy.ActionCallback
}

// standIn suits [eval.WithDryRun].
func (x Externals) standIn(hook policy.Hook, _ string) actions.Callback {
	switch answer := x.Answers[hook.Name]; {
	case answer != nil:
		return answer
	case x.Live && hook.Action() != policy.ActionCallback:
		return nil
	}
	return noOpinion
}

func noOpinion(context.Context, policy.Event) (actions.Answer, error) { return actions.Answer{}, nil }

// Fire decides an event as an engine would.
func (in *Inspector) Fire(ctx context.Context, event policy.Event, x Externals) (eval.Result, error) {
	engine, err := eval.New((*compile.Set)(compiled.Seal(in.Policy)), eval.WithMCP(x.MCP), eval.WithDryRun(x.standIn), eval.WithStore(x.Store))
	if err != nil {
		return eval.Result{}, err
	}
	in.forget()
	return engine.Fire(ctx, event), engine.Close()
}

// Matches reports whether one rule selects an event, whatever other hooks would do.
// A template that fails on the event is an error too.
func (in *Inspector) Matches(r *compiled.Rule, event policy.Event) (bool, error) {
	in.forget()
	c := in.Policy.Chains[event.Name]
	if c == nil {
		return false, fmt.Errorf("event %q is neither built in nor declared", event.Name)
	}
	listens := slices.ContainsFunc(r.Hook.Events, func(name string) bool { return in.Policy.Chains[name] == c })
	if link := (compiled.Link{Rule: r}); !listens || link.Dead(c.Event) {
		return false, nil
	}
	event.Name = c.Event.Name
	var scope celenv.Scope
	scope.Reset(&event)
	matched, err := r.Matches(&scope)
	if matched && r.Text != nil {
		_, err = r.Text.Text(&scope)
	} else if matched {
		_, err = celenv.Render(&scope, r.Tree, false)
	}
	return matched, err
}
