package gate

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/celgate/celgate/policy"
)

func TestAnOverdueCallStoresNoMark(t *testing.T) {
	path := filepath.Join(t.TempDir(), "p.yaml")
	const text = `hooks: [{event: notification, remember: n}, {event: notification, if: memory.has("n"), ask: Seen.}]`
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	g, err := Start(Config{Source: Source{Paths: []string{path}}}, "/")
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []policy.Decision{policy.Deny, policy.Continue, policy.Ask} {
		this := &attempt{}
		this.overdue.Store(i == 0)
		if got, _ := g.decide(context.WithValue(t.Context(), attemptKey{}, this), policy.Event{Name: policy.Notification, SessionID: "s"}, asItIs); got.Decision != want {
			t.Errorf("call %d: got %+v, want %s", i, got, want)
		}
	}
	if err := g.Close(); err != nil {
		t.Error(err)
	}
}
