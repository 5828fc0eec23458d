package suite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/author/explain"
	"github.com/celgate/celgate/internal/author/inspect"
	"github.com/celgate/celgate/internal/bundle/installed"
	"github.com/celgate/celgate/internal/compiled"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// A Runner finds tests and runs them.
type Runner struct {
	// Open loads and compiles a policy. The caller is for its MCP servers.
	Open func(sources []string) (*compile.Set, actions.MCPCaller, error)

	// Policy, if set, is tested in place of the one that each suite names.
	Policy []string

	Filter   *regexp.Regexp // selects tests by name; nil selects all
	Live     bool           // run the external hooks that a test has no answer for
	Outcomes []Outcome
	Coverage Coverage

	subjects map[string]*subject
	tried    map[string]bool // suites and examples, which many paths can lead to
}

// An Outcome is the result of one test, or a file that could not be read.
type Outcome struct {
	Name     string
	At       policy.Position
	Duration time.Duration
	Problems []string        // none if it passed
	Report   *explain.Report // what happened instead
	Err      error           // why the file's tests could not run
}

// Failed reports whether the outcome is anything but a pass.
func (o Outcome) Failed() bool { return o.Err != nil || len(o.Problems) > 0 }

// A subject is a policy under test. It has no inspector if it is broken.
type subject struct {
	*inspect.Inspector
	mcp actions.MCPCaller
}

// Run runs the tests at the paths: a suite, the examples of a policy file or
// pack, or those of a directory's policy with every suite below it.
func (r *Runner) Run(ctx context.Context, paths []string) {
	r.subjects, r.tried = map[string]*subject{}, map[string]bool{}
	if len(r.Policy) > 0 {
		r.subject(r.Policy)
	}
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir():
			r.runDir(ctx, filepath.Clean(path))
		case IsSuite(path):
			r.runSuite(ctx, filepath.Clean(path))
		case err != nil: // a pack, or a path that loading will complain of
			r.subject([]string{path})
		default:
			path = filepath.Clean(path)
			r.subject([]string{path})
			for _, suite := range siblings(strings.TrimSuffix(path, filepath.Ext(path)) + "_test") {
				r.runSuite(ctx, suite)
			}
		}
	}
}

// siblings returns the files that have this path, in any syntax.
func siblings(stem string) []string {
	return slices.DeleteFunc([]string{stem + ".yaml", stem + ".yml", stem + ".toml", stem + ".json"}, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

func (r *Runner) broken(path string, err error) {
	r.Outcomes = append(r.Outcomes, Outcome{Name: "could not be tested", At: policy.Position{File: path}, Err: err})
}

func (r *Runner) runDir(ctx context.Context, dir string) {
	if len(r.Policy) == 0 {
		r.subject([]string{dir})
	}
	// The separator makes WalkDir follow a root that is a link.
	root := dir + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (entry.Name() == "node_modules" || entry.Name()[0] == '.' && entry.Name() != ".celgate"):
			return fs.SkipDir
		case entry.IsDir() && installed.IsOutOfForce(path):
			return fs.SkipDir
		case !entry.IsDir() && IsSuite(path):
			r.runSuite(ctx, path)
		}
		return nil
	})
	if err != nil {
		r.broken(dir, err)
	}
}

// subject opens a policy, and the first time, runs its examples.
func (r *Runner) subject(sources []string) *subject {
	key := strings.Join(sources, " ")
	if s, ok := r.subjects[key]; ok {
		return s
	}
	s := &subject{}
	r.subjects[key] = s
	set, mcp, err := r.Open(sources)
	if err == nil {
		s.mcp = mcp
		s.Inspector, err = inspect.New(set)
	}
	if err != nil {
		r.broken(key, err)
		return s
	}
	r.Coverage.declare(s.Inspector)
	for _, example := range s.Examples() {
		r.runExample(s, example)
	}
	return s
}

func (r *Runner) selects(name string) bool { return r.Filter == nil || r.Filter.MatchString(name) }

func (r *Runner) runExample(s *subject, e inspect.Example) {
	verb, what := "matches", jsonval.Text(e.Event.Payload)
	if !e.Match {
		verb = "does not match"
	}
	if input, _ := e.Event.Payload["input"].(map[string]any); len(input) == 1 && input["command"] != nil {
		what = jsonval.Text(input["command"])
	}
	o := Outcome{Name: fmt.Sprintf("%s %s %s", e.Rule.Hook.Name, verb, what), At: e.Origin.Diagnostic(-1).Position}
	key := o.At.String() + o.Name
	if r.tried[key] || !r.selects(o.Name) {
		return
	}
	r.tried[key] = true
	start := time.Now()
	err := s.Try(e)
	r.Coverage.record(s.Inspector, func(rule *compiled.Rule) bool { return rule == e.Rule && e.Match && err == nil })
	if err != nil {
		o.Problems, o.Report = []string{"the hook " + err.Error()}, explain.Example(s.Inspector, e)
	}
	o.Duration = time.Since(start)
	r.Outcomes = append(r.Outcomes, o)
}

func (r *Runner) runSuite(ctx context.Context, path string) {
	if r.tried[path] {
		return
	}
	r.tried[path] = true
	file, err := read(path)
	if err != nil {
		r.broken(path, err)
		return
	}
	sources := r.Policy
	if len(sources) == 0 {
		sources = file.Policy
	}
	if len(sources) == 0 {
		ext := filepath.Ext(path)
		stem := strings.TrimSuffix(path, "_test"+ext)
		sources = append(siblings(stem), stem+ext)[:1]
	}
	s := r.subject(sources)
	for i := range file.Tests {
		if t := &file.Tests[i]; s.Inspector != nil && r.selects(t.Name) {
			r.Outcomes = append(r.Outcomes, r.runTest(ctx, s, t))
		}
	}
}

// runTest stops at the first step that fails, since those after it would start from the wrong marks.
func (r *Runner) runTest(ctx context.Context, s *subject, t *test) Outcome {
	o, start, store := Outcome{Name: t.Name, At: t.at}, time.Now(), eval.NewStore()
	for i := 0; i < len(t.Steps) && !o.Failed(); i++ {
		step := &t.Steps[i]
		r.runStep(givenContext(ctx, step.Event, step.givens...), s, step, store, &o)
		for j, problem := range o.Problems {
			o.Problems[j] = step.label + problem
		}
	}
	o.Duration = time.Since(start)
	return o
}

func (r *Runner) runStep(ctx context.Context, s *subject, t *test, store eval.Store, o *Outcome) {
	t.Event.SessionID = inspect.SessionFor(s.Policy, t.Event.SessionID)
	x := inspect.Externals{Answers: map[string]actions.Callback{}, Live: r.Live, MCP: s.mcp, Store: store}
	for name, a := range t.Answers {
		x.Answers[name] = a.give
		if !slices.ContainsFunc(s.Policy.Rules, func(r *compiled.Rule) bool { return r.Hook.Name == name && r.Action.External() }) {
			o.Problems = append(o.Problems, fmt.Sprintf("answers: the policy has no external hook named %q", name))
		}
	}
	report, err := explain.Event(ctx, s.Inspector, *t.Event, x)
	if err != nil {
		o.Err = err
		return
	}
	steps := slices.Concat(report.Result.Steps, report.Result.Shadow)
	r.Coverage.record(s.Inspector, func(rule *compiled.Rule) bool {
		return slices.ContainsFunc(steps, func(s eval.Step) bool {
			return s.Hook == rule.Hook.Name && s.Source == rule.File.Name && s.Error == ""
		})
	})
	if o.Problems = append(o.Problems, t.judge(&report.Result)...); len(o.Problems) > 0 {
		o.Report = report
	}
}

func (a answer) give(context.Context, policy.Event) (actions.Answer, error) {
	if a.Error != "" {
		return actions.Answer{}, errors.New(a.Error)
	}
	return actions.Answer{Decision: a.Decision, Reason: a.Reason, Context: a.Context, Input: a.Input, Delta: a.Delta}, nil
}

// judge returns the ways in which a result is not what the test wants.
func (t *test) judge(res *eval.Result) (problems []string) {
	expect := func(ok bool, what, want, got string) {
		if !ok {
			problems = append(problems, fmt.Sprintf("%s: want %s, got %s", what, want, got))
		}
	}
	quote := func(texts ...string) string { return strings.Trim(fmt.Sprintf("%q", texts), "[]") }
	list := func(texts []string) string { return "[" + quote(texts...) + "]" }

	expect(res.Decision == t.Want, "decision", string(t.Want), string(res.Decision))
	// Without a deciding hook, any that matched will do: a modifier, say.
	acted := res.Hook == "" && slices.ContainsFunc(res.Steps, func(s eval.Step) bool { return s.Hook == t.Hook })
	expect(t.Hook == "" || res.Hook == t.Hook || acted, "hook", quote(t.Hook), quote(res.Hook))
	expect(strings.Contains(res.Reason, t.Reason), "reason", "one containing "+quote(t.Reason), quote(res.Reason))
	expect(t.Payload == nil || jsonval.Equal(t.Payload, res.Payload), "payload", jsonval.Text(t.Payload), jsonval.Text(res.Payload))
	if t.Context != nil {
		expect(slices.EqualFunc(res.Context, *t.Context, strings.Contains), "context", list(*t.Context), list(res.Context))
	}
	if t.Shadow != nil {
		var names []string
		for _, step := range res.Shadow {
			names = append(names, step.Hook)
		}
		expect(slices.Equal(names, *t.Shadow), "shadow", list(*t.Shadow), list(names))
	}
	if t.Waived != nil {
		var names []string
		for _, waiver := range res.Waived {
			names = append(names, waiver.Hook)
		}
		expect(slices.Equal(names, *t.Waived), "waived", list(*t.Waived), list(names))
	}

	// A broken guard denies too, so a failure passes only where the test expects it.
	var failures []string
	for _, f := range res.Errors {
		failures = append(failures, f.Error)
	}
	if t.Error == "" {
		expect(len(failures) == 0, "error", "none", list(failures))
	} else {
		expect(strings.Contains(strings.Join(failures, "\n"), t.Error), "error", "one containing "+quote(t.Error), list(failures))
	}
	return problems
}
