// Package suite runs the tests that policy authors write: hooks' examples, and
// suites in *_test.yaml files.
package suite

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/celgate/celgate/internal/author/inspect"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/facts/paths"
	"github.com/celgate/celgate/internal/text/suggest"
	"github.com/celgate/celgate/policy"
)

// version is the newest suite format that this release reads.
const version = 1

// A suite is a test file. Its fields are stored data: add to them, never change them.
type suite struct {
	Version string  `json:"version"`
	Policy  strList `json:"policy"`
	setting
	Tests []test `json:"tests"`
}

// A setting is what a suite gives all its tests, and a test may set again.
type setting struct {
	Project string    `json:"project"`
	Home    string    `json:"home"`
	Cwd     string    `json:"cwd"`
	Time    time.Time `json:"time"`
	Given   given     `json:"given"`

	Answers map[string]answer `json:"answers"`
}

// A test is one step, or has steps, which are written as tests are.
type test struct {
	Name string `json:"name"`
	setting
	step
	Steps []test `json:"steps"`

	at policy.Position

	// These are filled in by [suite.sequence].
	label  string  // starts the problems of a step
	givens []given // the suite's first
}

// A step is an event, and what should come of it.
type step struct {
	Command *string       `json:"command"`
	Event   *policy.Event `json:"event"`
	After   duration      `json:"after"` // the time since the step before

	Want    policy.Decision `json:"want"`
	Hook    string          `json:"hook"`
	Reason  string          `json:"reason"`
	Payload map[string]any  `json:"payload"`
	Context *strList        `json:"context"`
	Shadow  *strList        `json:"shadow"`
	Waived  *strList        `json:"waived"`
	Error   string          `json:"error"`
}

// An answer stands in for an external hook.
type answer struct {
	Decision policy.Decision `json:"decision"`
	Reason   string          `json:"reason"`
	Context  string          `json:"context"`
	Input    map[string]any  `json:"input"`
	Delta    map[string]any  `json:"delta"`
	Error    string          `json:"error"`
}

// A strList is written as a list of strings, or as just one.
type strList []string

func (l *strList) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '[' {
		return json.UnmarshalDecode(dec, (*[]string)(l))
	}
	*l = make(strList, 1)
	return json.UnmarshalDecode(dec, &(*l)[0])
}

var (
	decisions = []string{string(policy.Continue), string(policy.Allow), string(policy.Ask), string(policy.Deny)}
	knownKeys = strings.Fields(`version policy tests project home cwd time name command event answers want hook reason payload
		context shadow waived error decision input delta tool tool_use_id session_id agent mcp host mode server given steps after`)
)

// IsSuite reports whether a file's name makes it a suite.
func IsSuite(path string) bool {
	syntax, known := configtree.SyntaxOf(path)
	return known && syntax != configtree.FrontMatter && strings.HasSuffix(strings.TrimSuffix(path, filepath.Ext(path)), "_test")
}

// A reader collects the faults of one suite.
type reader struct{ faults policy.Diagnostics }

func (r *reader) fail(n *configtree.Node, hint, format string, args ...any) {
	at := n.Place(-1)
	r.faults = append(r.faults, policy.Diagnostic{
		Position: policy.Position{File: at.File, Line: at.Line, Col: at.Col},
		Message:  fmt.Sprintf(format, args...), Hint: hint, Text: at.Text,
	})
}

func read(path string) (*suite, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	parsed := configtree.Parse(path, data, jsonval.MaxBytes)
	if parsed.Size > jsonval.MaxBytes {
		return nil, fmt.Errorf("%s: %w", path, jsonval.ErrTooLarge)
	}
	r, s := &reader{}, &suite{}
	for _, fault := range parsed.Faults {
		r.fail(fault.At, fault.Hint, "%s", fault.Message)
	}
	if len(r.faults) == 0 && !parsed.Root.Is(configtree.Null) {
		r.decode(parsed.Root, s)
	}
	if len(r.faults) == 0 {
		r.check(parsed.Root, s)
	}
	if len(r.faults) > 0 {
		return nil, r.faults
	}
	s.locate(path)
	return s, nil
}

// decode goes by way of JSON, and traces a complaint back to its node.
func (r *reader) decode(root *configtree.Node, s *suite) {
	if n := root.Get("version"); n != nil && strings.TrimSuffix(n.Text, ".0") != strconv.Itoa(version) {
		r.fail(n, "upgrade celgate", "this is a version %s suite, and this celgate reads version %d", n.Text, version)
		return
	}
	data, err := jsonval.Marshal(r.value(root, false))
	if err == nil {
		err = jsonval.Unmarshal(data, s, json.RejectUnknownMembers(true))
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		if err != nil {
			r.fail(root, "", "%v", err)
		}
		return
	}
	n, parent, key := root, root, "a suite"
	for token := range wrong.JSONPointer.Tokens() {
		next := n.Get(token)
		if i, err := strconv.Atoi(token); err == nil && n.Is(configtree.List) {
			next = n.Items[i]
		} else {
			key = token
		}
		n, parent = cmp.Or(next, n), n
	}
	if errors.Is(wrong.Err, json.ErrUnknownName) {
		if i := slices.Index(parent.Items, n); i >= 0 && parent.Is(configtree.Map) {
			n = parent.Keys[i]
		}
		r.fail(n, suggest.Hint(key, slices.DeleteFunc(slices.Concat(knownKeys, givenKeys), func(k string) bool { return k == key })), "unknown key %q", key)
	} else if bad, ok := errors.AsType[valueError](wrong.Err); ok {
		r.fail(n, bad.hint, "%s cannot be %q", key, n.Text)
	} else {
		r.fail(n, "docs/testing.md describes the format; a time is written like 2026-01-31T09:00:00Z", "%s has the wrong type or form: it is %v", key, n.Kind)
	}
}

// value converts a node. Outside JSON data every scalar is text, and a null is
// a fault: it would turn an assertion off.
func (r *reader) value(n *configtree.Node, data bool) any {
	switch n.Kind {
	case configtree.Map:
		m := make(map[string]any, len(n.Keys))
		for i, key := range n.Keys {
			if item := n.Items[i]; key.Text == "time" && !data && (item.Is(configtree.String) || item.Is(configtree.Number)) {
				m[key.Text] = r.timestamp(item)
				continue
			}
			if (key.Text == "scripts" || key.Text == "files") && !data && n.Items[i].Is(configtree.Map) {
				m[key.Text] = r.byName(n.Items[i])
				continue
			}
			m[key.Text] = r.value(n.Items[i], data || slices.Contains([]string{"payload", "input", "delta"}, key.Text))
		}
		return m
	case configtree.List:
		list := make([]any, len(n.Items))
		for i, item := range n.Items {
			list[i] = r.value(item, data)
		}
		return list
	case configtree.Null:
		if !data {
			r.fail(n, "give it one, or remove the key", "a value is missing")
		}
		return nil
	case configtree.Bool:
		if data {
			return strings.EqualFold(n.Text, "true")
		}
	case configtree.Number:
		if !data {
			break
		}
		number, err := n.Number()
		if err != nil {
			r.fail(n, "", "%v", err)
			return nil
		}
		return number
	}
	return n.Text
}

// timestamp returns a time in the one spelling that the JSON decoder reads.
func (r *reader) timestamp(n *configtree.Node) string {
	t, err := n.Time()
	if err != nil {
		r.fail(n, configtree.TimeHint, "time %v", err)
	}
	return t.Format(time.RFC3339Nano)
}

func (r *reader) check(root *configtree.Node, s *suite) {
	if len(s.Tests) == 0 {
		r.fail(root, "list them under tests:", "the suite has no tests")
	}
	for i := range s.Tests {
		t, n := &s.Tests[i], root.Get("tests").Items[i]
		at := n.Place(-1)
		t.at = policy.Position{File: at.File, Line: at.Line, Col: at.Col}
		switch {
		case n.Get("steps") != nil:
			r.checkSteps(n, t)
		case n.Get("after") != nil:
			r.fail(n.Get("after"), "list the events under steps:", "only a step can have after")
		default:
			r.checkEvent(n, t)
		}
	}
	r.checkAnswers(root, s.Answers)
}

func (r *reader) checkEvent(n *configtree.Node, t *test) {
	if (t.Command == nil) == (t.Event == nil) {
		r.fail(n, "", "a test needs either a command or an event")
	}
	if e := t.Event; e != nil && e.Tool != "" && cmp.Or(e.Name, policy.PreToolUse) == policy.PreToolUse && len(e.Payload) > 0 && e.Payload["input"] == nil {
		r.fail(n.Get("event"), "write payload: {input: {...}}", "the call has no input, so no hook would see its arguments")
	}
	if !slices.Contains(decisions, string(t.Want)) {
		r.fail(cmp.Or(n.Get("want"), n), "continue is no opinion", "want must be one of %s", strings.Join(decisions, ", "))
	}
	r.checkAnswers(n, t.Answers)
}

func (r *reader) checkAnswers(n *configtree.Node, answers map[string]answer) {
	for name, a := range answers {
		if a.Decision != "" && !slices.Contains(decisions, string(a.Decision)) {
			r.fail(n.Get("answers").Get(name), "", "decision must be one of %s", strings.Join(decisions, ", "))
		}
	}
}

// locate makes the suite's paths relative to its file, and gives every test its steps.
func (s *suite) locate(path string) {
	dir := filepath.Dir(path)
	for i, source := range s.Policy {
		if !configtree.IsPack(source) && !filepath.IsAbs(source) {
			s.Policy[i] = filepath.Join(dir, source)
		}
	}
	absolute := func(place string) string {
		if place == "" || paths.IsAbsAnywhere(place) {
			return place
		}
		abs, _ := filepath.Abs(filepath.Join(dir, place)) // without a working directory, the paths under it are unknown
		return abs
	}
	for i := range s.Tests {
		t := &s.Tests[i]
		if t.Command != nil {
			t.Name = cmp.Or(t.Name, *t.Command)
		}
		t.Name, t.Steps = cmp.Or(t.Name, "test "+strconv.Itoa(i+1)), s.sequence(t)
		for _, step := range t.Steps {
			e := step.Event
			e.Project = absolute(cmp.Or(e.Project, step.Project, t.Project, s.Project, inspect.DefaultProject))
			e.Home = absolute(cmp.Or(e.Home, step.Home, t.Home, s.Home, inspect.DefaultHome))
			e.Cwd = absolute(cmp.Or(e.Cwd, step.Cwd, t.Cwd, s.Cwd))
		}
	}
}
