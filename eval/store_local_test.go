package eval

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// addLocally adds n marks that last an hour, unless Size refuses.
func addLocally(t *testing.T, s Store, scope string, now time.Time, n int) error {
	tx, err := s.Begin(t.Context(), now, []string{scope})
	if err != nil {
		t.Fatal(err)
	}
	defer tx.Close()
	if _, err := tx.Size(scope); err != nil {
		return err
	}
	return tx.Commit(nil, slices.Repeat([]Mark{{Scope: scope, Name: "n", Amount: 1, Expires: now.Add(time.Hour)}}, n))
}

func TestTheLocalStoreIsBoundedForEachLayer(t *testing.T) {
	s, now := &localStore{}, time.Now()
	for i := range 10 {
		if err := addLocally(t, s, fmt.Sprintf("session/%d/project", i), now, maxLayerMarks/10); err != nil {
			t.Fatal(err)
		}
	}
	if addLocally(t, s, "session/new/project", now, 1) == nil {
		t.Error("a full layer took a mark")
	}
	if err := addLocally(t, s, "session/new/user", now, 1); err != nil {
		t.Errorf("another layer: %v", err)
	}
	if err := addLocally(t, s, "session/new/project", now.Add(time.Hour), 1); err != nil || len(s.scopes) != 2 {
		t.Errorf("once the marks have expired: %v, with %d scopes", err, len(s.scopes))
	}
}

func TestTheLocalStoreRemovesOldSessions(t *testing.T) {
	s, now := &localStore{}, time.Now()
	for _, scope := range []string{"old", "recent", "new"} {
		if scope == "new" {
			s.scopes["old"].keepUntil, s.swept = now.Add(-time.Second), now.Add(-2*sweepInterval)
		}
		if err := addLocally(t, s, scope, now, 1); err != nil {
			t.Fatal(err)
		}
	}
	if s.scopes["old"] != nil || len(s.scopes) != 2 {
		t.Errorf("the scopes are %v", s.scopes)
	}
}
