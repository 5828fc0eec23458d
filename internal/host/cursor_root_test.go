package host_test

import (
	"testing"

	"github.com/celgate/celgate/internal/host"
)

// The project's policy is looked for there, so Windows must be able to open it.
func TestCursorsRootOnWindows(t *testing.T) {
	const message = `{"hook_event_name":"beforeShellExecution","command":"ls","cwd":"/c:/shop/src","workspace_roots":["/c:/shop"]}`
	if e := read(t, "cursor", message, host.Options{}).Event; e.Project != "c:/shop" || e.Cwd != "c:/shop/src" {
		t.Errorf("got the project %q and the directory %q", e.Project, e.Cwd)
	}
}
