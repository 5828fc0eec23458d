//go:build unix

package server_test

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/internal/memory/boltstore"
	"github.com/celgate/celgate/internal/memory/redistest"
	"github.com/celgate/celgate/policy"
)

const limitOf20 = `
hooks:
  - {event: pre_tool_use, if: 'input.command == "work" && memory.count("calls") >= 20', deny: enough}
  - {event: pre_tool_use, if: 'input.command == "work"', remember: calls}
`

const workEvent = `{"event":"pre_tool_use","session_id":"s","tool":"Bash","payload":{"input":{"command":"work"}}}`

// tallyOf makes n calls at once, and counts their answers.
func tallyOf(n int, call func(i int) string) map[string]int {
	var mu sync.Mutex
	var calls sync.WaitGroup
	tally := map[string]int{}
	for i := range n {
		calls.Go(func() {
			answer := call(i)
			mu.Lock()
			defer mu.Unlock()
			tally[answer]++
		})
	}
	calls.Wait()
	return tally
}

func (p *process) work() string { return p.post("/v1/eval", workEvent).result().Reason }

func (p *process) hook(command string, args ...string) *exec.Cmd {
	return p.celgate(claudeEvent("PreToolUse", command), append([]string{"hook", "--host", "claude", "--policy", "policy.yaml", "--timeout", "5m"}, args...)...)
}

func TestParallelHookProcessesAdmitExactlyTheLimit(t *testing.T) {
	for _, store := range []string{"file", "redis"} {
		t.Run(store, func(t *testing.T) {
			p, processes := prepare(t, "policy.yaml", limitOf20), 200
			var args []string
			if store == "redis" {
				args, processes = []string{"--store", redistest.Start(t).URL()}, 50
			}
			tally := tallyOf(processes, func(int) string {
				out, err := p.hook("work", args...).CombinedOutput()
				if strings.Contains(string(out), `"enough`) {
					return "enough"
				}
				return fmt.Sprint(string(out), err)
			})
			if tally["<nil>"] != 20 || tally["enough"] != processes-20 {
				t.Errorf("got %v", tally)
			}
		})
	}
}

func TestKilledHookProcessesLoseNothingAndJamNothing(t *testing.T) {
	t.Parallel()
	// Each call stores many marks, which widens the moment in which a kill could tear them apart.
	const marksPerCall, workers, rounds = 50, 4, 30
	p := prepare(t, "policy.yaml", "hooks:\n"+strings.Repeat("  - {event: pre_tool_use, remember: {name: n, key: '${{ input.command }}'}}\n", marksPerCall))
	start := time.Now()
	must(t, p.hook("first").Run())
	life := time.Since(start)

	var mu sync.Mutex
	answered, killed := []string{"first", "last"}, 0
	tallyOf(workers, func(worker int) string {
		random, within := rand.New(rand.NewPCG(1, uint64(worker))), 2*life
		for round := range rounds {
			command := fmt.Sprint(worker, "-", round)
			cmd := p.hook(command)
			if err := cmd.Start(); err != nil {
				t.Error(err)
				break
			}
			timer := time.AfterFunc(time.Duration(random.Int64N(int64(within))), func() { _ = cmd.Process.Kill() })
			err := cmd.Wait()
			timer.Stop()
			mu.Lock()
			// The delay follows the machine's speed, so that about half of the processes are killed.
			switch {
			case err == nil:
				answered, within = append(answered, command), within*3/4
			case cmd.ProcessState.Sys().(syscall.WaitStatus).Signaled():
				killed, within = killed+1, within*4/3
			default:
				t.Error(err)
			}
			mu.Unlock()
		}
		return ""
	})

	if out, err := p.hook("last").CombinedOutput(); err != nil || len(out) > 0 {
		t.Fatalf("afterwards: %s %v", out, err)
	}
	marks, err := boltstore.New(p.path(".local/state/celgate/memory.db")).Marks(t.Context(), time.Now())
	must(t, err)
	byCall := map[string]int{}
	for _, m := range marks {
		byCall[m.Key]++
	}
	for _, command := range answered {
		if byCall[memory.HashKey(command)] == 0 {
			t.Errorf("the marks of %s are lost", command)
		}
	}
	if len(marks) != marksPerCall*len(byCall) || killed == 0 || len(answered) == 2 {
		t.Errorf("%d marks of %d calls, of which %d were answered and %d killed", len(marks), len(byCall), len(answered), killed)
	}
}

func TestReplicasShareOneLimit(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t, "--requirepass", "hunter2", "--appendonly", "yes", "--appendfsync", "always")
	withURL := serve(t, limitOf20, "--store", "redis://:hunter2@"+server.Address, "--log", "log.jsonl")
	withVariable := prepare(t, "policy.yaml", limitOf20)
	withVariable.env = []string{"CELGATE_STORE_PASSWORD=hunter2"}
	replicas := []*process{withURL, withVariable.start("--policy", "policy.yaml", "--store", server.URL())}
	if tally := tallyOf(200, func(i int) string { return replicas[i%2].work() }); tally[""] != 20 || tally["enough"] != 180 {
		t.Errorf("got %v", tally)
	}

	memoryCommand := func(args ...string) string {
		out, _ := withURL.celgate("", append([]string{"memory", "--store", "redis://:hunter2@" + server.Address}, args...)...).CombinedOutput()
		return strings.Join(strings.Fields(string(out)), " ")
	}
	if listed := memoryCommand(); !strings.Contains(listed, "calls 20 20 ") {
		t.Errorf("celgate memory printed %q", listed)
	}
	// The log has only this replica's calls, in the order that they ended.
	if out, err := withURL.celgate("", "replay", "--policy", "policy.yaml", "--fail-on-change", "log.jsonl").CombinedOutput(); err != nil {
		t.Errorf("replay: %v\n%s", err, out)
	}

	// The server stops in the middle of a second session's calls.
	event := strings.Replace(workEvent, `"s"`, `"second"`, 1)
	var passed atomic.Int64
	call := func(i int) string {
		r := replicas[i%2].post("/v1/eval", event).result()
		if r.Decision == policy.Continue {
			if passed.Add(1) == 5 {
				server.Kill()
			}
		} else if r.Decision != policy.Deny || r.Reason != "enough" && !strings.Contains(r.Reason, "failed: memory: redis://"+server.Address) {
			t.Errorf("got %+v", r)
		}
		return r.Reason
	}
	tallyOf(100, call)
	if reason := call(0); !strings.Contains(reason, "failed: memory") {
		t.Errorf("without the server: %q", reason)
	}
	if r := withURL.post("/v1/eval", shellEvent("ls")).result(); r.Decision != policy.Continue {
		t.Errorf("a call that needs no marks: %+v", r)
	}
	server.Restart()
	withURL.await("the store to be back", func() bool { return withURL.work() == "enough" })
	// A call whose commit was cut off may have been counted, though it was denied.
	if tallyOf(40, call); passed.Load() > 20 || passed.Load() < 19 {
		t.Errorf("%d calls passed in all", passed.Load())
	}
	if out, err := withURL.celgate("", "replay", "--policy", "policy.yaml", "--fail-on-change", "log.jsonl").CombinedOutput(); err != nil {
		t.Errorf("replay with the store's failures: %v\n%s", err, out)
	}
	if cleared := memoryCommand("clear", "--session", "s"); cleared != "Marks cleared: 20." || withURL.work() != "" {
		t.Errorf("celgate memory clear printed %q", cleared)
	}
	if all := withURL.log.String() + strings.Join(withURL.records("log.jsonl"), ""); strings.Contains(all, "hunter2") {
		t.Errorf("the password is in a log:\n%s", all)
	}
}

func TestMarksSurviveAReload(t *testing.T) {
	t.Parallel()
	p := serve(t, limitOf20)
	if tally := tallyOf(200, func(int) string { return p.work() }); tally[""] != 20 || tally["enough"] != 180 {
		t.Errorf("got %v", tally)
	}
	p.replace("policy.yaml", strings.Replace(limitOf20, "deny: enough", "deny: still enough", 1))
	p.awaitLog("policy loaded", 2)
	if reason := p.work(); reason != "still enough" {
		t.Errorf("got %q", reason)
	}
}

func TestAHookStopsWaitingForTheStoreAtItsTimeout(t *testing.T) {
	t.Parallel()
	p := prepare(t, "policy.yaml", limitOf20)
	holder, err := boltstore.New(p.path(".local/state/celgate/memory.db")).Begin(t.Context(), time.Now(), nil)
	must(t, err)
	defer holder.Close()
	if out, _ := p.hook("work", "--timeout", "1s").CombinedOutput(); !strings.Contains(string(out), `"deny"`) || !strings.Contains(string(out), "memory: waiting for") {
		t.Errorf("got %s", out)
	}
}
