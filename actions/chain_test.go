//go:build unix

package actions_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

func TestEveryActionGetsItsSpansTraceContext(t *testing.T) {
	spans := tracetest.NewSpanRecorder()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))
	engine := engineFor(t, hooks(
		policy.Hook{Command: sh(`echo "{\"context\":\"$TRACEPARENT\"}"`)},
		policy.Hook{Daemon: eachLine(`printf '%s\n' "$line" | sed 's/"traceparent"/"context"/'`)},
		policy.Hook{HTTP: &policy.HTTP{URL: serve(t, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"context":%q}`, r.Header.Get("Traceparent"))
		})}},
		callOf("meta", nil),
	), eval.WithTracerProvider(provider), eval.WithMCP(clientFor(t, stdioServer(t))))
	res := engine.Fire(t.Context(), ls())
	if len(res.Context) != 4 || len(spans.Ended()) != 5 {
		t.Fatalf("got %s and %d spans", jsonval.Text(res), len(spans.Ended()))
	}
	for i, got := range res.Context {
		span := spans.Ended()[i].SpanContext()
		if want := fmt.Sprintf("00-%s-%s-01", span.TraceID(), span.SpanID()); got != want {
			t.Errorf("%s got %q, want %q", res.Steps[i].Action, got, want)
		}
	}
}

func TestEachProcessSeesEarlierRewrites(t *testing.T) {
	engine := engineFor(t, hooks(
		policy.Hook{Command: sh(`echo '` + specific(`"updatedInput":{"command":"one"}`) + `'`)},
		policy.Hook{Protocol: "atomcode", Command: sh(`case $ATOMCODE_HOOK_CONTEXT in *'"one"'*) echo '{"action":"modify","args":{"command":"two"}}';; esac`)},
		policy.Hook{Daemon: eachLine(`case $line in *'"two"'*) echo '{"delta":{"input":{"seen":true}}}';; *) echo;; esac`)},
	))
	res := engine.Fire(t.Context(), toolCall(map[string]any{"command": "zero", "dropped": true}))
	if got, want := jsonval.Text(res.Payload), `{"input":{"command":"two","seen":true}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSpentDeadlineKillsOneHookAndStartsNoMore(t *testing.T) {
	for closed, wantCode := range []int{503, 504, 0} { // which of the hooks fails closed
		t.Run(fmt.Sprint(wantCode), func(t *testing.T) {
			leavesNothing(t)
			pids, late := newNotebook(t), newNotebook(t)
			file := hooks(
				policy.Hook{Command: sh("sleep 600 & " + pids.add("$$ $!") + "; wait"), Protocol: "ai-memory"},
				policy.Hook{Daemon: sh(late.add("started")), Protocol: "ai-memory"},
				policy.Hook{Deny: "still judged"},
			)
			file.Events = map[string]policy.EventSpec{"pre_store": {Deadline: 200 * time.Millisecond}}
			for i := range file.Hooks {
				if file.Hooks[i].Events = []string{"pre_store"}; i != closed {
					file.Hooks[i].OnError = policy.OnErrorContinue
				}
			}
			res := engineFor(t, file).Fire(t.Context(), policy.Event{Name: "pre_store"})
			if res.Decision != policy.Deny || res.Code != wantCode || len(res.Errors) != min(closed+1, 2) || late.written() {
				t.Errorf("got %s", jsonval.Text(res))
			}
			for _, failure := range res.Errors {
				if !strings.Contains(failure.Error, "deadline is spent (200ms)") {
					t.Errorf("got failure %q", failure.Error)
				}
			}
			wantGone(t, pids)
		})
	}
}

func TestAsyncCommandHasNoSayAndCloseWaitsForIt(t *testing.T) {
	leavesNothing(t)
	goOn, done := newNotebook(t), newNotebook(t)
	failures := make(chan eval.Failure, 2)
	wait := fmt.Sprintf("until [ -e '%s' ]; do sleep 0.01; done; ", goOn)
	engine := engineFor(t, hooks(
		policy.Hook{Async: true, Command: sh(wait + "grep -q Bash && " + done.add("ran") + "; exit 2")},
		policy.Hook{Async: true, Command: sh(wait + "exit 1"), Name: "broken"},
	), eval.WithBackgroundFailures(func(f eval.Failure) { failures <- f }))

	ctx, cancel := context.WithCancel(t.Context())
	if res := engine.Fire(ctx, ls()); res.Decision != policy.Continue || len(res.Errors) > 0 {
		t.Errorf("got %s", jsonval.Text(res))
	}
	cancel()
	goOn.write("go")
	mustClose(t, engine)
	if !done.written() || len(failures) != 1 || (<-failures).Hook != "broken" {
		t.Error("by the end of Close, one hook must have run and the other been reported")
	}
}

func TestFullQueueIsReportedAndLosesNoAcceptedEvent(t *testing.T) {
	leavesNothing(t)
	goOn, done := newNotebook(t), newNotebook(t)
	engine := engineFor(t, hooks(policy.Hook{Async: true, Timeout: patience,
		Daemon: sh(fmt.Sprintf("until [ -e '%s' ]; do sleep 0.01; done; %s", goOn, eachLine(done.add("x")+"; echo").Shell))}))
	accepted, res := 0, engine.Fire(t.Context(), ls())
	for ; len(res.Errors) == 0 && accepted < 10_000; accepted++ {
		res = engine.Fire(t.Context(), ls())
	}
	if res.Decision != policy.Continue || !strings.Contains(jsonval.Text(res), "queue is full") {
		t.Errorf("got %s", jsonval.Text(res))
	}
	goOn.write("go")
	if mustClose(t, engine); len(done.lines()) != accepted {
		t.Errorf("%d events were accepted and %d delivered", accepted, len(done.lines()))
	}
}

func TestFiresThatRaceWithCloseNeverPass(t *testing.T) {
	leavesNothing(t)
	pids := newNotebook(t)
	client := clientFor(t, stdioServer(t))
	engine := engineFor(t, hooks(
		policy.Hook{Daemon: sh(pids.add("$$") + "; " + eachLine("echo").Shell)},
		callOf("say", nil),
		policy.Hook{Command: sh(pids.add("$$") + "; exit 2")},
	), eval.WithMCP(client))
	var workers sync.WaitGroup
	for worker := range 4 {
		workers.Go(func() {
			for i := range 20 {
				if res := engine.Fire(t.Context(), ls()); res.Decision != policy.Deny {
					t.Errorf("got %s", jsonval.Text(res))
				}
				if i == 10+worker {
					mustClose(t, client)
					mustClose(t, engine)
				}
			}
		})
	}
	workers.Wait()
	if running(t, pids.lines()...) {
		t.Error("a process outlived Close")
	}
}
