package machine_test

import (
	"fmt"
	"os/exec"
	"testing"
	"time"

	"github.com/celgate/celgate/policy"
)

// BenchmarkLargeRepository reports each decision as a ratio to git status, in a clean repository of 100,000 files.
func BenchmarkLargeRepository(b *testing.B) {
	s := newSandbox(b)
	for i := range 100_000 {
		s.write(fmt.Sprintf("p/d%d/f%d.txt", i/100, i%100), fmt.Sprintln(i%100))
	}
	s.run("git config gc.auto 0; commit; origin; git branch merged; sleep 1; git status")
	for _, tt := range []struct{ name, command, condition string }{
		{"none", "git reset --hard", `commands.exists(c, c.is("git reset"))`},
		{"branch", "git commit", `commands.exists(c, c.repo.branch == "main")`},
		{"pushes", "git push", `pushes.exists(p, p.branch == "main" && !p.unknown)`},
		{"state", "rm -rf d7", `files.exists(f, f.state == "committed")`},
		{"delete_branch", "git branch -D merged", `commands.exists(c, c.loses_nothing)`},
		{"reset", "git reset --hard", `commands.exists(c, c.loses_nothing)`},
		{"clean", "ls", `commands.exists(c, c.repo.clean)`},
	} {
		b.Run(tt.name, func(b *testing.B) {
			engine := engineOf(b, policy.Hook{If: tt.condition, Deny: "Known."})
			var ours, git time.Duration
			for b.Loop() {
				start := time.Now()
				if result := engine.Fire(b.Context(), s.event(tt.command)); result.Reason != "Known." {
					b.Fatalf("the fact is not known: %+v", result)
				}
				middle := time.Now()
				if err := exec.Command("git", "-C", s.dir+"/p", "status").Run(); err != nil {
					b.Fatal(err)
				}
				ours, git = ours+middle.Sub(start), git+time.Since(middle)
			}
			b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(git.Milliseconds())/float64(b.N), "git-status-ms")
			b.ReportMetric(ours.Seconds()/git.Seconds(), "x-git-status")
		})
	}
}
