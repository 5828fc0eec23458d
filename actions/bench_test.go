//go:build unix

package actions_test

import (
	"bytes"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/celgate/celgate/policy"
)

// The program is cat, which starts as fast as anything does and works as a
// command and as a daemon. Its answer, the request itself, is read as JSON.
func cat() *policy.Command { return &policy.Command{Argv: []string{"cat"}} }

// firing returns a function that takes an event through an engine with one hook.
func firing(b *testing.B, hook policy.Hook) func() {
	engine, event := engineFor(b, hooks(hook)), ls()
	return func() {
		if res := engine.Fire(b.Context(), event); len(res.Steps) != 1 || len(res.Errors) > 0 {
			b.Fatalf("got %+v", res)
		}
	}
}

// compare runs two functions by turns, so that the machine's load falls on
// both alike, and reports their median times and the first over the second.
func compare(b *testing.B, names [2]string, runs [2]func()) {
	const turn = 20 // calls
	var times [2][]time.Duration
	for b.Loop() {
		for i, run := range runs {
			for range turn {
				start := time.Now()
				run()
				times[i] = append(times[i], time.Since(start))
			}
		}
	}
	var medians [2]float64
	for i := range times {
		slices.Sort(times[i])
		medians[i] = float64(times[i][len(times[i])/2])
		b.ReportMetric(medians[i]/1e3, names[i]+"-µs")
	}
	b.ReportMetric(medians[0]/medians[1], names[0]+"/"+names[1])
	b.ReportMetric(0, "ns/op") // a sum of both, so left out
}

func BenchmarkCommandAgainstExec(b *testing.B) {
	request := []byte(`{"cwd":"/w/app","hook_event_name":"PreToolUse","session_id":"","tool_input":{"command":"ls"},"tool_name":"Bash"}` + "\n")
	compare(b, [2]string{"command", "exec"}, [2]func(){firing(b, policy.Hook{Command: cat()}), func() {
		cmd := exec.Command("cat")
		cmd.Stdin = bytes.NewReader(request)
		if out, err := cmd.Output(); err != nil || !bytes.Equal(out, request) {
			b.Fatalf("got %q, %v", out, err)
		}
	}})
}

func BenchmarkDaemonAgainstCommand(b *testing.B) {
	compare(b, [2]string{"command", "daemon"}, [2]func(){firing(b, policy.Hook{Command: cat()}), firing(b, policy.Hook{Daemon: cat()})})
}
