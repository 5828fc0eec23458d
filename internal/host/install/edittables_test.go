package install

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/celgate/celgate/internal/host/settings"
)

const theirTable = "[[hooks]]\nevent = \"Stop\"\ncommand = \"say done\" # mine\n"

func TestHookTablesLeaveTheRestAlone(t *testing.T) {
	for name, text := range map[string]string{
		"settings":          "# top\ntelemetry = false\n\n[providers.a]\napi_key = 'k'\n",
		"no last newline":   "a = 1 # one",
		"blank lines":       "a = nan\n\n\n",
		"only a comment":    "# nothing yet\n",
		"CRLF":              "a = 1\r\n[b]\r\nc = 2\r\n",
		"their hooks":       theirTable + "\n[b]\n",
		"an empty list":     "hooks = [] # none\n[b]\n",
		"a table in a text": "a = '''\n[[hooks]]\ncommand = \"celgate hook\"\n'''\n",
	} {
		t.Run(name, func(t *testing.T) {
			installed := newSite(t, "kimi", settings.User).roundTrip(text)
			if strings.Contains(text, "\r\n") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
				t.Errorf("mixed line endings: %q", installed)
			}
		})
	}
}

// Kimi Code writes its settings anew when a person logs in.
func TestHookTablesAreFoundInARewrittenFile(t *testing.T) {
	s := newSite(t, "kimi", settings.User)
	s.write(theirTable)
	values, err := decodeTOML(s.install() + "[later]\nz = 1\n")
	s.must(err)
	rewritten, err := toml.Marshal(values)
	s.must(err)
	s.write(string(rewritten))
	if got := s.install(); got != string(rewritten) {
		t.Errorf("an install changed hooks that were right:\n%s", got)
	}
	if got := s.uninstall(); strings.Contains(got, "celgate") || !strings.Contains(got, "say done") || !strings.Contains(got, "z = 1") {
		t.Errorf("an uninstall left:\n%s", got)
	}
}

func TestHookTablesReplaceOneWrittenByHand(t *testing.T) {
	s := newSite(t, "kimi", settings.User)
	s.write("[[ hooks ]]\nevent = 'PreToolUse'\ncommand = '''\ncelgate hook --host claude'''\n\n" + theirTable)
	if got := s.install(); strings.Contains(got, "claude") || len(s.hooks()) != len(s.host.Events) {
		t.Errorf("an install left:\n%s", got)
	}
	if got := s.uninstall(); got != theirTable {
		t.Errorf("an uninstall left:\n%s", got)
	}
}

func TestHooksThatAreNotTablesAreLeftAlone(t *testing.T) {
	for _, text := range []string{"hooks = [{event = 'Stop', command = 'x'}]\n", "[hooks]\na = 1\n", "hooks = 7\n", "a = \n"} {
		s := newSite(t, "kimi", settings.User)
		s.write(text)
		if _, err := s.machine.Install(s.host, s.options); err == nil || !strings.Contains(err.Error(), "is left alone") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
