//go:build unix

package actions_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

// With this argument, the test binary is an MCP server on standard input and output.
const serveMCP = "serve-mcp"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == serveMCP {
		serveMCPOnStdio()
		return
	}
	goleak.VerifyTestMain(m)
}

// patience is for what must happen, however slow the machine. No test waits it out.
const patience = time.Minute

func sh(script string) *policy.Command { return &policy.Command{Shell: script} }

// eachLine is a daemon that runs a script for every request, which is in $line.
func eachLine(script string) *policy.Command {
	return sh("while IFS= read -r line; do " + script + "; done")
}

func object(t testing.TB, text string) (m map[string]any) {
	t.Helper()
	if err := jsonval.Unmarshal([]byte(text), &m); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return m
}

func toolCall(input map[string]any) policy.Event {
	return policy.Event{Name: policy.PreToolUse, Tool: "Bash", Payload: map[string]any{"input": input}}
}

func ls() policy.Event { return toolCall(map[string]any{"command": "ls"}) }

// bulky is an event that no pipe can hold.
func bulky() policy.Event { return toolCall(map[string]any{"content": strings.Repeat("x", 2<<20)}) }

func runnerFor(t testing.TB, hook policy.Hook) *actions.Runner {
	t.Helper()
	r, err := actions.New(&hook, actions.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { mustClose(t, r) })
	return r
}

func mustRun(t testing.TB, r *actions.Runner, event policy.Event) actions.Answer {
	t.Helper()
	answer, err := r.Run(t.Context(), event, nil)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// engineFor makes an engine of one file, whose hooks are on pre_tool_use unless they say otherwise.
func engineFor(t testing.TB, file policy.File, opts ...eval.Option) *eval.Engine {
	t.Helper()
	for i := range file.Hooks {
		if file.Hooks[i].Events == nil {
			file.Hooks[i].Events = []string{policy.PreToolUse}
		}
	}
	set, err := compile.Policy(&policy.Policy{Files: []policy.File{file}})
	if err != nil {
		t.Fatal(err)
	}
	engine, err := eval.New(set, opts...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { mustClose(t, engine) })
	return engine
}

func hooks(list ...policy.Hook) policy.File { return policy.File{Hooks: list} }

func mustClose(t testing.TB, c interface{ Close() error }) {
	t.Helper()
	if err := c.Close(); err != nil {
		t.Error(err)
	}
}

func wantError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %.300v, want one with %q", err, text)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Errorf("still waiting for %s", what)
			return
		}
	}
}

// A notebook is a file to which processes add lines.
type notebook string

func newNotebook(t testing.TB) notebook { return notebook(filepath.Join(t.TempDir(), "notes")) }

// add returns the shell command that adds a line.
func (n notebook) add(line string) string { return fmt.Sprintf(`echo "%s" >>'%s'`, line, n) }

func (n notebook) write(line string) {
	file, err := os.OpenFile(string(n), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		fmt.Fprintln(file, line)
		_ = file.Close() // whoever waits for the line will report its absence
	}
}

func (n notebook) written() bool { return len(n.lines()) > 0 }

func (n notebook) lines() []string {
	data, _ := os.ReadFile(string(n)) // absent is empty
	return strings.Fields(string(data))
}

// cancelWhen returns a context that is cancelled once a condition holds.
func cancelWhen(t testing.TB, holds func() bool) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for !holds() && ctx.Err() == nil {
			time.Sleep(time.Millisecond)
		}
	}()
	return ctx
}

// running reports whether any of the processes is alive. A zombie is not: an
// orphan stays one until init gets round to it.
func running(t testing.TB, pids ...string) bool {
	t.Helper()
	if len(pids) == 0 {
		return false
	}
	out, err := exec.Command("ps", "-o", "stat=", "-p", strings.Join(append(pids, fmt.Sprint(os.Getpid())), ",")).Output()
	if err != nil {
		t.Fatal(err)
	}
	states := "\n" + strings.Join(strings.Fields(string(out)), "\n")
	return strings.Count(states, "\n")-strings.Count(states, "\nZ") > 1
}

func wantGone(t testing.TB, pids notebook) {
	t.Helper()
	eventually(t, "the end of the processes", func() bool { return !running(t, pids.lines()...) })
}

// leavesNothing fails a test that ends with more goroutines or descriptors than
// it began with. Such a test cannot be parallel.
func leavesNothing(t *testing.T) {
	t.Helper()
	descriptors := func() int {
		open, err := os.ReadDir("/dev/fd")
		if err != nil {
			t.Fatal(err)
		}
		return len(open)
	}
	descriptors() // the runtime opens its poller on first use
	before, goroutines := descriptors(), goleak.IgnoreCurrent()
	// A finalizer would close a leaked file, and hide the leak.
	percent := debug.SetGCPercent(-1)
	t.Cleanup(func() {
		defer debug.SetGCPercent(percent)
		if eventually(t, "goroutines to end", func() bool { return goleak.Find(goroutines) == nil }); t.Failed() {
			goleak.VerifyNone(t, goroutines)
		}
		eventually(t, "descriptors to close", func() bool { return descriptors() <= before })
	})
}
