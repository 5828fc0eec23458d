package policydir

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/celgate/celgate/policy"
)

func TestTheVariableIsTheDirectoryOfThePolicyFile(t *testing.T) {
	dir := t.TempDir()
	p, err := policy.Parse(filepath.Join(dir, "policy.yaml"), []byte(`
mcp_servers: {wiki: {command: "${CELGATE_POLICY_DIR}/wiki", env: {RULES: "${CELGATE_POLICY_DIR}/rules"}}}
hooks:
  - {event: stop, daemon: [scan, "${CELGATE_POLICY_DIR}/db"]}
  - {event: stop, command: "$CELGATE_POLICY_DIR/scan"}
  - {event: stop, command: scan}`))
	if err != nil {
		t.Fatal(err)
	}
	file, env := p.Files[0], map[string]string{Variable: dir}
	got := []policy.Command{
		ServerCommand(Server(file.MCPServers["wiki"], file.Origin)),
		Command(*file.Hooks[0].Daemon, file.Hooks[0].Origin),
		Command(*file.Hooks[1].Command, file.Hooks[1].Origin),
		Command(*file.Hooks[2].Command, file.Hooks[2].Origin),
	}
	want := []policy.Command{
		{Argv: []string{dir + "/wiki"}, Env: map[string]string{Variable: dir, "RULES": dir + "/rules"}},
		{Argv: []string{"scan", dir + "/db"}, Env: env},
		{Shell: "$CELGATE_POLICY_DIR/scan", Env: env}, // a path in a shell's text would be code
		*file.Hooks[2].Command,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if kept := file.Hooks[0].Daemon.Argv[1]; kept != Reference+"/db" {
		t.Errorf("the policy now says %s, so its digest depends on its place", kept)
	}
}
