//go:build unix

package server_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/celgate/celgate/policy"
)

func TestReloadOnChange(t *testing.T) {
	before, after := denyAll("before"), denyAll("after")
	for _, tt := range []struct {
		name, source string
		files        []string
		change       func(*process)
	}{
		{"written in place", "p.yaml", []string{"p.yaml", before}, func(p *process) { p.write("p.yaml", after) }},
		{"renamed over", "p.yaml", []string{"p.yaml", before}, func(p *process) { p.replace("p.yaml", after) }},
		{"moved aside and written anew", "p.yaml", []string{"p.yaml", before}, func(p *process) {
			must(p.t, os.Rename(p.path("p.yaml"), p.path("p.yaml~")))
			p.awaitLog("reload failed", 1)
			p.write("p.yaml", after)
		}},
		{"a used file", "p.yaml", []string{"p.yaml", "use: [lib/a.yaml]", "lib/a.yaml", before}, func(p *process) { p.replace("lib/a.yaml", after) }},
		{"a used file that comes late", "p.yaml", []string{"p.yaml", before}, func(p *process) {
			p.replace("p.yaml", "use: [new/a.yaml]")
			p.awaitLog("reload failed", 1)
			p.write("new/a.yaml", after)
		}},
		{"added to a used directory", "p.yaml", []string{"p.yaml", "use: [d]\n" + before, "d/README", ""}, func(p *process) { p.write("d/a.yaml", after) }},
		{"removed from a directory", "d", []string{"d/a.yaml", before, "d/b.yaml", after}, func(p *process) { must(p.t, os.Remove(p.path("d/a.yaml"))) }},
		{"a link swapped, as in a ConfigMap", "data/p.yaml", []string{"v1/p.yaml", before, "v2/p.yaml", after}, func(p *process) {
			must(p.t, os.Symlink("v2", p.path("next")))
			must(p.t, os.Rename(p.path("next"), p.path("data")))
		}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			p := prepare(t, tt.files...)
			must(t, os.Symlink("v1", p.path("data")))
			p.start("-p", tt.source).awaitReason("before")
			tt.change(p)
			p.awaitReason("after")
		})
	}
}

func TestLastGoodPolicyStays(t *testing.T) {
	t.Parallel()
	p := serve(t, denyAll("good"))
	for i, tt := range []struct{ content, cause string }{
		{"hooks: [", "policy.yaml:1"},
		{"hooks: [{event: pre_tool_use, if: inptu.x, deny: bad}]", "inptu"},
		{"", "is now empty"},
	} {
		p.replace("policy.yaml", tt.content)
		p.awaitLog("reload failed", i+1)
		if got := p.reason(); got != "good" {
			t.Errorf("with %q the reason is %q, want the last good policy's", tt.content, got)
		}
		if a := p.get("/healthz"); a.status != 200 || !strings.Contains(a.body, `"stale"`) || !strings.Contains(a.body, tt.cause) {
			t.Errorf("with %q health = %+v, want stale because of %s", tt.content, a, tt.cause)
		}
	}
	p.wantMetrics("celgate_policy_stale 1", `celgate_policy_reloads_total{celgate_outcome="failed"} 3`)

	must(t, p.cmd.Process.Signal(syscall.SIGHUP)) // the empty file is meant
	p.awaitReason("")
	p.wantMetrics("celgate_policy_stale 0")
}

func TestRequestOutlivesItsPolicy(t *testing.T) {
	t.Parallel()
	g := newSlowHook(t)
	p := serve(t, g.policy, "--timeout", "5m")
	held := g.hold(p)
	p.replace("policy.yaml", denyAll("new"))
	p.awaitReason("new")
	g.open()
	if a := <-held; a.result().Decision != policy.Allow {
		t.Errorf("the request in progress = %+v, want the old policy's allow", a)
	}
}

// Every version of the policy calls a daemon, which fails once its engine is
// closed, and says its number twice, which differ if two versions were mixed.
func TestNoRequestIsLostAcrossReloads(t *testing.T) {
	const reloads, clients = 20, 8
	version := func(n int) string {
		return fmt.Sprintf(`
hooks:
  - {event: pre_tool_use, context: v%d}
  - {event: pre_tool_use, timeout: 5m, daemon: 'echo $$ >>pids; while read -r line; do echo {}; done'}
  - {event: pre_tool_use, allow: v%[1]d}`, n)
	}
	p := serve(t, version(0), "--timeout", "5m", "--log", "log.jsonl")

	var answered atomic.Int64
	var stopping atomic.Bool
	var running sync.WaitGroup
	stop := func() { stopping.Store(true); running.Wait() }
	defer stop()
	ask := func() string {
		a := p.post("/v1/eval", shellEvent("ls"))
		r := a.result()
		if answered.Add(1); r.Decision != policy.Allow || len(r.Errors) > 0 || len(r.Context) != 1 || r.Context[0] != r.Reason {
			t.Errorf("got %+v", a)
			stopping.Store(true)
		}
		return r.Reason
	}
	for range clients {
		running.Go(func() {
			for !stopping.Load() {
				ask()
			}
		})
	}
	for n := 1; n <= reloads && !t.Failed(); n++ {
		p.replace("policy.yaml", version(n))
		if n%10 != 0 {
			must(t, p.cmd.Process.Signal(syscall.SIGHUP))
		}
		p.await("the next version", func() bool { return ask() == fmt.Sprint("v", n) || t.Failed() })
	}
	stop()
	p.stop()

	log, err := os.ReadFile(p.path("log.jsonl"))
	must(t, err)
	if records := int64(strings.Count(string(log), "\n")); records != answered.Load() {
		t.Errorf("%d requests left %d log records", answered.Load(), records)
	}
	t.Logf("%d requests across %d reloads", answered.Load(), reloads)

	pids, err := os.ReadFile(p.path("pids"))
	must(t, err)
	for field := range strings.FieldsSeq(string(pids)) {
		var pid int
		if _, err := fmt.Sscan(field, &pid); err != nil || syscall.Kill(pid, 0) == nil {
			t.Errorf("daemon %s outlived the server", field)
		}
	}
}

func TestPolicyThatVanishesStays(t *testing.T) {
	p := prepare(t, "policies/a.yaml", denyAll("first")).start("--policy", "policies")
	must(t, os.Remove(p.path("policies/a.yaml")))
	p.awaitLog("files are gone", 1)
	if got := p.reason(); got != "first" {
		t.Errorf("got %q", got)
	}
	must(t, p.cmd.Process.Signal(syscall.SIGHUP))
	p.awaitReason("")
}

func TestLayerThatVanishesStays(t *testing.T) {
	const user, project, other = ".config/celgate/p.yaml", ".celgate/p.yaml", "hooks: [{event: pre_tool_use, if: 'false', deny: other}]"
	remove := func(name string) func(*process) {
		return func(p *process) { must(p.t, os.Rename(p.path(name), p.path("aside"))) }
	}
	for _, tt := range []struct {
		name        string
		files, args []string
		change      func(*process)
	}{
		{"behind a dangling link", []string{user, denyAll("kept"), project, other}, nil, func(p *process) {
			remove(".config")(p)
			must(p.t, os.Symlink("nowhere", p.path(".config")))
		}},
		{"the user's last file", []string{user, denyAll("kept"), project, other}, nil, remove(user)},
		{"beside a broken untrusted project", []string{user, denyAll("kept"), project, "hoks: []"}, nil, remove(".config")},
		{"the project's directory", []string{user, other, project, denyAll("kept")}, nil, remove(".celgate")},
		{"one of two named directories", []string{"a/p.yaml", denyAll("kept"), "b/p.yaml", other}, []string{"-p", "a", "-p", "b"}, remove("a/p.yaml")},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			p := prepare(t, tt.files...).start(tt.args...)
			tt.change(p)
			p.awaitLog("files are gone", 1)
			if reason, health := p.reason(), p.get("/healthz").body; reason != "kept" || !strings.Contains(health, `"stale"`) {
				t.Errorf("the reason is %q, and the health %s", reason, health)
			}
			must(t, p.cmd.Process.Signal(syscall.SIGHUP))
			p.await("the loss to be confirmed", func() bool { return p.reason() != "kept" })
			p.wantMetrics("celgate_policy_stale 0")
		})
	}
}
