//go:build unix

package server_test

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/gate"
	"github.com/celgate/celgate/internal/server"
	"github.com/celgate/celgate/internal/server/access"
	"github.com/celgate/celgate/internal/telemetry"
	"github.com/celgate/celgate/policy"
)

// serveStuck runs a server in this process. Like slow conditions, its decisions
// ignore every deadline: they go on only once release is called.
func serveStuck(t *testing.T) (p *process, release func()) {
	p = prepare(t, "p.yaml", "hooks: [{event: pre_tool_use, async: true, command: 'true'}]")
	released := make(chan struct{})
	release = sync.OnceFunc(func() { close(released) })
	stick := eval.WithBackgroundRunner(func(context.Context, policy.Hook, policy.Event, map[string]any) { <-released })

	tel := telemetry.ForServer("test", func(error) {})
	g, err := gate.Start(gate.Config{
		Source: gate.Source{Paths: []string{p.path("p.yaml")}}, Project: p.dir, Home: p.dir, Log: p.path("log.jsonl"),
		Timeout: time.Millisecond, Telemetry: tel, EngineOptions: []eval.Option{stick},
	}, p.dir)
	must(t, err)
	s, err := server.New(server.Config{Gate: g, MaxConcurrent: 1, Telemetry: tel, Log: slog.New(slog.DiscardHandler)})
	must(t, err)
	listener, err := access.Listen("127.0.0.1:0", false)
	must(t, err)
	served := make(chan error, 1)
	go func() { served <- s.Serve(t.Context(), listener, nil) }()
	t.Cleanup(func() {
		release()
		must(t, <-served)
		must(t, g.Close())
		must(t, tel.Close())
	})
	p.url, p.client = "http://"+listener.Addr().String(), &http.Client{Transport: &http.Transport{}, Timeout: time.Minute}
	return p, release
}

func TestOverdueDecisionIsRefusedAndKeepsItsTurn(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		route, body, want string
		status            int
	}{
		{"/v1/eval", shellEvent("ls"), `"decision":"deny"`, 503},
		{"/v1/hook/claude", claudeEvent("PreToolUse", "ls"), claudeDeny, 200},
	} {
		t.Run(tt.route, func(t *testing.T) {
			t.Parallel()
			p, release := serveStuck(t)
			for _, fault := range []string{"timeout", "overloaded"} {
				if a := p.post(tt.route, tt.body); a.status != tt.status || a.fault != fault || !strings.Contains(a.body, tt.want) {
					t.Fatalf("got %+v, want a deny for %s", a, fault)
				}
			}
			release()
			p.await("the late decision's record", func() bool { return len(p.records("log.jsonl")) == 3 })
			if log := strings.Join(p.records("log.jsonl"), "\n"); !strings.Contains(log, "timeout ") || !strings.Contains(log, "was not used") {
				t.Errorf("the log has:\n%s", log)
			}
			log, err := os.ReadFile(p.path("log.jsonl"))
			must(t, err)
			if n := strings.Count(string(log), `"answer":{"late":true}`); n != 1 {
				t.Errorf("%d records are marked late in:\n%s", n, log)
			}
		})
	}
}
