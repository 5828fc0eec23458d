//go:build unix

package policy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// A running policy has been loaded from disk and compiled, and starts real scripts.
type running struct {
	*eval.Engine
	t   *testing.T
	dir string
}

// start writes files, in which @DIR stands for their directory, and loads one of them.
// A script leaves its marks by appending lines to @DIR/trail.
func start(t *testing.T, source string, files map[string]string, opts ...eval.Option) *running {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(strings.ReplaceAll(text, "@DIR", dir)), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	p, err := policy.Load(filepath.Join(dir, source))
	if err != nil {
		t.Fatal(err)
	}
	return startPolicy(t, p, dir, opts...)
}

func startFile(t *testing.T, name, text string, opts ...eval.Option) *running {
	t.Helper()
	return start(t, name, map[string]string{name: text}, opts...)
}

func startPolicy(t *testing.T, p *policy.Policy, dir string, opts ...eval.Option) *running {
	t.Helper()
	set, err := compile.Policy(p)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := eval.New(set, opts...)
	if err != nil {
		t.Fatal(err)
	}
	r := &running{engine, t, dir}
	t.Cleanup(r.drain)
	return r
}

// drain waits for background hooks. No external hook runs afterwards.
func (r *running) drain() {
	if err := r.Close(); err != nil {
		r.t.Error(err)
	}
}

func (r *running) fire(name, tool, payload string) eval.Result {
	r.t.Helper()
	return r.fireEvent(policy.Event{Name: name, Tool: tool}, payload)
}

func (r *running) fireEvent(event policy.Event, payload string) eval.Result {
	r.t.Helper()
	if err := jsonval.Unmarshal([]byte(strings.ReplaceAll(payload, "@DIR", r.dir)), &event.Payload); err != nil {
		r.t.Fatal(err)
	}
	event.Project, event.Home, event.SessionID = r.dir, "/home/u", "s1"
	return r.Fire(r.t.Context(), event)
}

// call fires pre_tool_use for a tool with a command, which is only ever text.
func (r *running) call(tool, command string) eval.Result {
	r.t.Helper()
	return r.fire(policy.PreToolUse, tool, `{"input":{"command":`+quote(command)+`}}`)
}

// wantTrail checks and clears the scripts' marks, given with spaces between lines.
func (r *running) wantTrail(want string) {
	r.t.Helper()
	name := filepath.Join(r.dir, "trail")
	data, _ := os.ReadFile(name) // absent if nothing ran
	if got := strings.Join(strings.Fields(string(data)), " "); got != strings.ReplaceAll(want, "@DIR", r.dir) {
		r.t.Errorf("the scripts left %q, want %q", got, want)
	}
	if err := os.RemoveAll(name); err != nil {
		r.t.Fatal(err)
	}
}

// want checks a result's summary.
func (r *running) want(result eval.Result, want string) {
	r.t.Helper()
	if got := summary(result); got != want {
		r.t.Errorf("got  %s\nwant %s\nerrors: %v", got, want, result.Errors)
	}
}

func (r *running) wantWarnings(parts ...string) {
	r.t.Helper()
	if len(r.Warnings()) != len(parts) {
		r.t.Errorf("want %d warnings, got:\n%v", len(parts), r.Warnings())
	}
	wantText(r.t, r.Warnings(), parts...)
}

// summary gives a result on one line: the decision, then whatever else it has.
func summary(result eval.Result) string {
	text := string(result.Decision)
	if result.Code != 0 {
		text += " " + jsonval.Text(result.Code)
	}
	if result.Reason != "" {
		reason, _, _ := strings.Cut(result.Reason, " failed: ")
		text += ": " + reason
	}
	if result.Delta != nil {
		text += " payload=" + jsonval.Text(result.Payload)
	}
	if len(result.Context) > 0 {
		text += " context=" + strings.Join(result.Context, "|")
	}
	for _, failure := range result.Errors {
		text += " failed=" + failure.Hook
	}
	return text
}

// quote returns a string as JSON, which TOML and YAML read too.
func quote(text string) string {
	data, _ := jsonval.Marshal(text) // a string always encodes
	return string(data)
}

func mark(word string) string { return "echo " + word + " >>@DIR/trail" }

func say(answer string) string { return "echo '" + answer + "'" }

// loadError returns what loading and compiling one file come to.
func loadError(name, text string) error {
	p, _ := policy.Parse(name, []byte(text)) // compiling reports its faults
	_, err := compile.Policy(p)
	return err
}
