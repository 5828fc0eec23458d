package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/celgate/celgate/eval"
	"github.com/celgate/celgate/internal/memory"
	"github.com/celgate/celgate/internal/memory/boltstore"
)

// BenchmarkMemory reports how much longer a hook process takes if it reads a count and stores a keyed
// mark. Its peer runs the same number of hooks without memory, and the two take turns.
//
//	go test ./cmd/celgate -run - -bench Memory -benchtime 500x
func BenchmarkMemory(b *testing.B) {
	program := filepath.Join(b.TempDir(), "celgate")
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	const (
		with = `hooks:
  - {event: pre_tool_use, if: 'memory.count("calls") > 1000000', deny: Enough.}
  - {event: pre_tool_use, remember: {name: calls, key: "${{ input.command }}"}}`
		without = `hooks:
  - {event: pre_tool_use, if: 'size(input.command) > 1000000', deny: Enough.}
  - {event: pre_tool_use, context: "${{ input.command.substring(0, 0) }}"}`
	)
	for _, marks := range []int{0, 90_000} {
		b.Run(fmt.Sprint(marks, " marks"), func(b *testing.B) {
			homes := []string{homeWith(b, with), homeWith(b, without)}
			fill(b, homes[0], marks)
			var times, cpuTimes [2][]time.Duration
			for call := 0; b.Loop(); call++ {
				for i, home := range homes {
					cmd := exec.Command(program, "hook", "--host", "claude")
					cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home}
					cmd.Stdin = strings.NewReader(fmt.Sprintf(
						`{"hook_event_name":"PreToolUse","session_id":"s","tool_use_id":"%d","tool_name":"Bash","tool_input":{"command":"go test ./p%[1]d"}}`, call))
					start := time.Now()
					if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
						b.Fatalf("%v\n%s", err, out)
					}
					times[i] = append(times[i], time.Since(start))
					cpuTimes[i] = append(cpuTimes[i], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
				}
			}
			if stored, err := storeIn(homes[0]).Marks(b.Context(), time.Now()); len(stored) != marks+b.N {
				b.Fatalf("%d marks were stored; %v", len(stored), err)
			}
			median := func(all []time.Duration) float64 { return slices.Sorted(slices.Values(all))[len(all)/2].Seconds() }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*median(times[1]), "ms-without")
			b.ReportMetric(100*(median(times[0])/median(times[1])-1), "%-added")
			b.ReportMetric(1000*median(cpuTimes[1]), "cpu-ms-without")
			b.ReportMetric(100*(median(cpuTimes[0])/median(cpuTimes[1])-1), "cpu-%-added")
		})
	}
}

func homeWith(b *testing.B, policy string) string {
	home := b.TempDir()
	if err := os.Mkdir(filepath.Join(home, "celgate"), 0o700); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, "celgate", "policy.yaml"), []byte(policy), 0o600); err != nil {
		b.Fatal(err)
	}
	return home
}

func storeIn(home string) *boltstore.Store {
	return boltstore.New(filepath.Join(home, ".local", "state", "celgate", "memory.db"))
}

// fill gives the session marks such as the policy leaves.
func fill(b *testing.B, home string, marks int) {
	scope := memory.Scope{Kind: memory.Session, Owner: "s", Layer: "user"}.String()
	for batch := range slices.Chunk(make([]eval.Mark, marks), 100) {
		for i := range batch {
			marks--
			key := memory.HashKey(marks)
			batch[i] = eval.Mark{Scope: scope, Name: "calls", Key: key, Call: key[:12], Amount: 1, Expires: time.Now().Add(time.Hour)}
		}
		tx, err := storeIn(home).Begin(b.Context(), time.Now(), []string{scope})
		if err == nil {
			err = tx.Commit(nil, batch)
			tx.Close()
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
