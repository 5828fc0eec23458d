package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/celgate/celgate/internal/gate/layers"
	"github.com/celgate/celgate/internal/gate/statedir"
	"github.com/celgate/celgate/internal/host"
	"github.com/celgate/celgate/policy"
)

type layered struct {
	system, user, project string
	trusted               bool
}

// answer returns what Codex is told of a command under the layers.
func (l layered) answer(t *testing.T, command string) string {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	project := filepath.Join(dir, "app")
	places := layers.Places{System: filepath.Join(dir, "etc"), User: filepath.Join(dir, "user"), Home: dir, State: statedir.Dir(filepath.Join(dir, "state"))}
	for dir, text := range map[string]string{places.System: l.system, places.User: l.user, filepath.Join(project, layers.ProjectDir): l.project} {
		must(os.MkdirAll(dir, 0o700))
		must(os.WriteFile(filepath.Join(dir, "policy.yaml"), []byte("# a layer\n"+text), 0o600))
	}
	if l.trusted {
		p, err := policy.Load(filepath.Join(project, layers.ProjectDir))
		must(err)
		_, err = places.Stack(project).Trust(project, p)
		must(err)
	}
	codex, err := host.Named("codex")
	must(err)
	g := NewOneCall(Config{Source: Source{Places: places}, Project: project, Home: dir, Timeout: time.Minute}, Process{})
	message := `{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"` + command + `"}}`
	reply := g.Answer(t.Context(), codex, host.Options{}, strings.NewReader(message), nil)
	must(g.Close())
	return string(reply.Stdout)
}

const (
	ownAsk     = "hooks: [{name: own, event: pre_tool_use, ask: Sure.}]\n"
	askedByOwn = "ls"
	// The default layer asks about this.
	askedByDefault = "claude --bare"
)

func TestTheReachOfExceptions(t *testing.T) {
	const (
		waive    = "exceptions: [{hooks: [own], owner: o, reason: r, expires: 2999-01-01}]\n"
		waiveAll = "exceptions: [{hooks: [self/*], owner: o, reason: r, expires: 2999-01-01}]\n"
		bind     = "use: [builtin/recommended]\n"
	)
	for name, tt := range map[string]struct {
		layered
		command string
		waived  bool
	}{
		"system to default":            {layered{system: waiveAll}, askedByDefault, true},
		"user to default":              {layered{user: waiveAll}, askedByDefault, true},
		"project to default":           {layered{project: waiveAll, trusted: true}, askedByDefault, false},
		"system to its own pack":       {layered{system: bind + waiveAll}, askedByDefault, true},
		"user to the system's pack":    {layered{system: bind, user: waiveAll}, askedByDefault, false},
		"though it loads the pack too": {layered{system: bind, user: bind + waiveAll}, askedByDefault, false},
		"the default is switched off":  {layered{system: waiveAll, user: "recommended: false"}, askedByDefault, true},
		"user to system":               {layered{system: ownAsk, user: ownAsk + waive}, askedByOwn, false},
		"system to user":               {layered{system: ownAsk + waive, user: ownAsk}, askedByOwn, false},
		"project to user":              {layered{user: ownAsk, project: ownAsk + waive, trusted: true}, askedByOwn, false},
		"a trusted project to itself":  {layered{project: ownAsk + waive, trusted: true}, askedByOwn, true},
		"an untrusted one":             {layered{project: ownAsk + waive}, askedByOwn, false},
	} {
		if got := tt.answer(t, tt.command); (got == "") != tt.waived || got != "" && !strings.Contains(got, "needs a person's approval") {
			t.Errorf("%s: got %q, want waived: %t", name, got, tt.waived)
		}
	}
}

func TestALayerLoadsWhateverHooksTheOthersHave(t *testing.T) {
	const waive = "exceptions: [{hooks: [own], owner: o, reason: r, expires: 2999-01-01}]\n"
	for _, other := range []string{ownAsk, ""} {
		for _, l := range []layered{
			{user: waive, project: other, trusted: true}, {user: waive, system: other},
			{system: waive, user: other}, {project: waive, user: other, trusted: true},
		} {
			if got := l.answer(t, "ls"); !strings.Contains(got, `no hook is named \"own\" in this exception's layer`) {
				t.Errorf("%+v: got %q", l, got)
			}
		}
	}
	// The default layer's names hold, whoever has taken it over or turned it off.
	const waiveDefault = "hooks: [{name: mine, event: user_prompt_submit, deny: No.}]\n" +
		"exceptions: [{hooks: [mine, infra/terraform], if: 'size(commands) > 0', owner: o, reason: r, expires: 2999-01-01}]\n"
	for _, system := range []string{"", "use: [builtin/recommended]", "use: [builtin/infra]", "recommended: false"} {
		if got := (layered{system: system, user: waiveDefault}).answer(t, "ls"); got != "" {
			t.Errorf("under %q: got %q", system, got)
		}
	}
}

func TestWhichLayerSwitchesApprovalsOff(t *testing.T) {
	const off = "approvals: false\n"
	for name, tt := range map[string]struct {
		layered
		command string
		offered bool
	}{
		"none":                       {layered{}, askedByDefault, true},
		"system for default":         {layered{system: off, user: "approvals: true"}, askedByDefault, false},
		"user for default":           {layered{user: off}, askedByDefault, false},
		"project for default":        {layered{project: off, trusted: true}, askedByDefault, true},
		"system for itself":          {layered{system: ownAsk + off}, askedByOwn, false},
		"system for user":            {layered{system: off, user: ownAsk}, askedByOwn, true},
		"one of two layers that ask": {layered{system: ownAsk, user: ownAsk + off}, askedByOwn, false},
		"untrusted for itself":       {layered{project: ownAsk + off}, askedByOwn, false},
		"untrusted for system":       {layered{system: ownAsk + off, project: "approvals: true"}, askedByOwn, false},
	} {
		if got := tt.answer(t, tt.command); strings.Contains(got, "celgate approve") != tt.offered || !strings.Contains(got, "needs a person's approval") {
			t.Errorf("%s: got %q, want an offer: %t", name, got, tt.offered)
		}
	}
}
