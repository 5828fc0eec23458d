package machine_test

import (
	"strings"
	"testing"
)

func TestATemporaryWorktreeOfALastingRepositoryIsNotThrowaway(t *testing.T) {
	s := newSandbox(t, "git clone -q . ../clone; git -C ../clone worktree add -q ../of-clone; git worktree add -q ../of-project")
	if !strings.HasPrefix(s.dir, "/tmp/") {
		t.Skip("needs its temporary files in /tmp")
	}
	// The sandbox is temporary, so the worktree is told that its repository is a directory that is not.
	s.write("p/.git/worktrees/of-project/commondir", "/usr\n")
	for command, want := range map[string]string{
		"git -C " + s.dir + "/clone reset --hard":         "true",
		"git -C " + s.dir + "/of-clone reset --hard":      "true",
		"git -C " + s.dir + "/of-clone stash clear":       "false",
		"git -C " + s.dir + "/of-project reset --hard":    "false",
		"git worktree remove -f " + s.dir + "/of-project": "false",
		`cd "$(mktemp -d)"; git reset --hard`:             "true",
		`cd "$(mktemp -du)"; git reset --hard`:            "false",
		"cd /tmp/tmp.XXXXXXXXXX; git reset --hard":        "false",
	} {
		event := s.event(command)
		event.Project, event.Home, event.Cwd = "/work/shop", "/home/dev", "/"
		if got := s.valueOn(event, last+".throwaway"); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}
