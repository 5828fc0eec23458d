package machine_test

import (
	"syscall"
	"testing"

	"github.com/celgate/celgate/policy"
)

func TestProcessesStartOnlyForWhatIsRead(t *testing.T) {
	s := newSandbox(t, "origin")
	startsProcess := func(condition, command string) bool {
		before := childrensPageFaults(t)
		engineOf(t, policy.Hook{If: condition, Deny: "${{ commands }} ${{ files }}"}).Fire(t.Context(), s.event(command))
		return childrensPageFaults(t) > before
	}
	const readsClean = `commands.exists(c, c.is("git reset") && c.repo.clean)`
	if !startsProcess(readsClean, "git reset --hard") {
		t.Fatal("a process went unnoticed")
	}
	for _, tt := range [][2]string{
		{`commands.exists(c, c.is("git push")) && files.size() > 0 && commands[0] != commands[1]`, "rm a.txt; git reset --hard; git push"},
		{readsClean, "git status; rm a.txt"},
		{`commands.exists(c, c.is("git reset") && c.loses_nothing)`, "git branch -D x"},
		{`files.exists(f, f.op == "delete" && f.state == "uncommitted")`, "cat a.txt"},
		{`pushes.exists(p, p.branch == "main")`, "git status"},
		{`tool == "Other" && pushes.size() > 0`, "git push"},
		{`commands.exists(c, c.repo.branch == "main" && c.repo.root == project)`, "git commit"},
		{`machine.user != "" && commands.exists(c, c.target == "")`, "kubectl get pods"},
	} {
		if startsProcess(tt[0], tt[1]) {
			t.Errorf("%s on %s started a process", tt[0], tt[1])
		}
	}
}

// childrensPageFaults grows with every process that has ended.
func childrensPageFaults(t *testing.T) int64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage); err != nil {
		t.Fatal(err)
	}
	return usage.Minflt
}
