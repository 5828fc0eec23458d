//go:build unix

package actions_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/policy"
)

const block = `echo '{"decision":"block"}'`

func TestCommandNeverWaitsOnItsPipes(t *testing.T) {
	for name, script := range map[string]string{
		"ignores stdin":            block,
		"closes stdin":             "exec <&-; " + block,
		"writes before it reads":   "head -c 1000000 /dev/zero | tr '\\0' ' '; cat >/dev/null; " + block,
		"floods stderr":            "head -c 20000000 /dev/zero >&2; " + block,
		"closes its output early":  block + "; exec >&- 2>&-; cat >/dev/null",
		"leaves a grandchild":      `exec 3<&0; sleep 600 <&3 & echo $! >"$PID"; ` + block,
		"leaves a noisy one":       `yes >&2 & echo $! >"$PID"; ` + block,
		"answers through a filter": block + " | cat",
	} {
		t.Run(name, func(t *testing.T) {
			leavesNothing(t)
			left := newNotebook(t)
			command := &policy.Command{Shell: script, Env: map[string]string{"PID": string(left)}}
			wantAnswer(t, mustRun(t, runnerFor(t, policy.Hook{Command: command}), bulky()), nil, "deny")
			if strings.Contains(script, "sleep") {
				// A hook that ends by itself may leave work in the background.
				if !running(t, left.lines()...) {
					t.Fatal("the background job was killed")
				}
				pid, _ := strconv.Atoi(left.lines()[0])
				if job, err := os.FindProcess(pid); err != nil || errors.Join(job.Kill(), job.Release()) != nil {
					t.Error("cannot end the background job")
				}
			}
			wantGone(t, left)
		})
	}
}

func TestCommandThatCannotStart(t *testing.T) {
	leavesNothing(t)
	for _, hook := range []policy.Hook{
		{Command: &policy.Command{Argv: []string{"/no/such/hook"}}},
		{Command: sh("/no/such/hook")},
		{Daemon: &policy.Command{Argv: []string{"/no/such/hook"}}},
		{Daemon: sh("/no/such/hook")},
	} {
		_, err := runnerFor(t, hook).Run(t.Context(), ls(), nil)
		wantError(t, err, "/no/such/hook")
	}
}

func TestCloseFailsRunsAndEndsTheirProcesses(t *testing.T) {
	for _, action := range []string{"command", "daemon"} {
		t.Run(action, func(t *testing.T) {
			leavesNothing(t)
			pids := newNotebook(t)
			hook := policy.Hook{Command: sh("trap '' TERM; sleep 600 & " + pids.add("$$ $!") + "; wait")}
			if action == "daemon" {
				hook.Daemon, hook.Command = hook.Command, nil
			}
			r := runnerFor(t, hook)
			var runs sync.WaitGroup
			for range 3 {
				runs.Go(func() {
					_, err := r.Run(t.Context(), bulky(), nil)
					wantError(t, err, "closed")
				})
			}
			eventually(t, "the hook to start", pids.written)
			mustClose(t, r)
			runs.Wait()
			wantGone(t, pids)
			_, err := r.Run(t.Context(), ls(), nil)
			wantError(t, err, "closed")
		})
	}
}

// echoing is the script of a daemon whose delta is the request itself.
const echoing = `printf '{"delta":%s}\n' "$line"`

func TestDaemonStartsOnceAndServesEveryCaller(t *testing.T) {
	leavesNothing(t)
	pids := newNotebook(t)
	r := runnerFor(t, policy.Hook{Daemon: sh(pids.add("$$") + "; " + eachLine(echoing).Shell)})
	if pids.written() {
		t.Error("it started before its first use")
	}
	var callers sync.WaitGroup
	for caller := range 8 {
		callers.Go(func() {
			for i := range 25 {
				id := fmt.Sprint(caller, "\n", i)
				answer, err := r.Run(t.Context(), policy.Event{Name: pre, SessionID: id}, nil)
				if err != nil || answer.Delta["session_id"] != id {
					t.Errorf("request %q got %v, %v", id, answer.Delta, err)
				}
			}
		})
	}
	callers.Wait()
	if got := pids.lines(); len(got) != 1 {
		t.Errorf("it ran as %v, want one process", got)
	}
}

func TestDaemonLateAnswerIsNeverTheNextOnes(t *testing.T) {
	seen := newNotebook(t)
	// It answers a slow request only once the next has come.
	r := runnerFor(t, policy.Hook{Daemon: eachLine(`case $line in *slow*) ` + seen.add("slow") + `; read -r next; echo '{"decision":"allow"}';; *) ` + block + `;; esac`)})
	_, err := r.Run(cancelWhen(t, seen.written), policy.Event{Name: pre, Tool: "slow"}, nil)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
	wantAnswer(t, mustRun(t, r, ls()), nil, "deny")
}

func TestDaemonSpareLineIsNeverAnAnswer(t *testing.T) {
	t.Run("with the answer", func(t *testing.T) {
		_, err := runnerFor(t, policy.Hook{Daemon: eachLine(`printf '{}\n{"decision":"block"}\n'`)}).Run(t.Context(), ls(), nil)
		wantError(t, err, "more than one line")
	})
	for name, stray := range map[string]string{"after it": `echo '{"decision":"allow"}'`, "half a line": "printf '{'", "an exit": "exec >&-"} {
		t.Run(name, func(t *testing.T) {
			goOn, done := newNotebook(t), newNotebook(t)
			r := runnerFor(t, policy.Hook{Daemon: eachLine(fmt.Sprintf("%s; until [ -e '%s' ]; do sleep 0.01; done; [ -e '%s' ] || { %s; %s; }", block, goOn, done, stray, done.add("x")))})
			wantAnswer(t, mustRun(t, r, ls()), nil, "deny")
			goOn.write("go")
			eventually(t, "the stray output", done.written)
			wantAnswer(t, mustRun(t, r, ls()), nil, "deny")
		})
	}
}

func TestDaemonRestartsWithBackoff(t *testing.T) {
	lives := newNotebook(t)
	r := runnerFor(t, policy.Hook{Daemon: sh(fmt.Sprintf(`%s; [ $(wc -l <'%s') -gt 4 ] || { echo not yet >&2; exit 1; }; %s`, lives.add("$$"), lives, eachLine(block).Shell))})
	start := time.Now()
	for range 4 {
		_, err := r.Run(t.Context(), ls(), nil)
		wantError(t, err, "exited without answering: not yet")
	}
	wantAnswer(t, mustRun(t, r, ls()), nil, "deny")
	// A slow machine can only make this longer.
	if waited := time.Since(start); waited < (50+100+200)*time.Millisecond || len(lives.lines()) != 5 {
		t.Errorf("%d starts in %s, want 5 with growing pauses", len(lives.lines()), waited)
	}
}

func TestWarmDaemonIsTheOneThatAnswersAndEndsWithTheEngine(t *testing.T) {
	leavesNothing(t)
	pids := newNotebook(t)
	// It outlives the end of its input, and so does its child.
	daemon := sh("trap '' TERM; sleep 600 & " + pids.add("$$ $!") + "; " + eachLine(block).Shell + "; wait")
	engine := engineFor(t, hooks(policy.Hook{Daemon: daemon}), eval.WithWarmDaemons())
	eventually(t, "the daemon to start", func() bool { return len(pids.lines()) == 2 })
	if res := engine.Fire(t.Context(), ls()); res.Decision != policy.Deny || len(res.Errors) > 0 || len(pids.lines()) != 2 {
		t.Errorf("got %+v from %v", res, pids.lines())
	}
	mustClose(t, engine)
	if running(t, pids.lines()[0]) {
		t.Error("the daemon outlived Close")
	}
	wantGone(t, pids)
}

func TestDaemonMayWriteWhileItReads(t *testing.T) {
	// cat fills its output long before it has the whole request.
	r := runnerFor(t, policy.Hook{Daemon: &policy.Command{Argv: []string{"cat"}}})
	for range 2 {
		wantAnswer(t, mustRun(t, r, bulky()), nil, "")
	}
}
