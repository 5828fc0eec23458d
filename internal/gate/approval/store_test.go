package approval

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

func request(command string) Request {
	return Request{Call{Event: "pre_tool_use", Payload: map[string]any{"input": map[string]any{"command": command}}}, []Ask{{Hook: "h", Reason: "Sure?"}}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func storeWith(t *testing.T, r Request) *Store {
	s := NewStore(filepath.Join(t.TempDir(), "approvals"))
	must(t, s.Offer(t.Context(), r))
	return s
}

func (s *Store) lets(t *testing.T, r Request) bool {
	t.Helper()
	given, _, err := s.Use(t.Context(), Claim{Request: r})
	must(t, err)
	return given != nil
}

func TestAGrantLastsTenMinutes(t *testing.T) {
	for after, want := range map[time.Duration]bool{10*time.Minute - time.Second: true, 10 * time.Minute: false, -time.Hour: false} {
		r, start := request("deploy"), time.Now()
		s := storeWith(t, r)
		start = start.Add(time.Minute)
		s.now = func() time.Time { return start }
		must(t, s.Grant(t.Context(), r, "ana"))
		if start = start.Add(after); s.lets(t, r) != want {
			t.Errorf("after %s: want %t", after, want)
		}
	}
}

func TestAChangedFileIsNeitherShownNorGranted(t *testing.T) {
	r := request("deploy")
	for _, edit := range [][3]string{
		{"deploy", "other", "has been changed"}, {"Sure?", "Harmless.", "has been changed"}, {`"h"`, `"g"`, "has been changed"},
		{`"version":1`, `"version":2`, "is version 2"}, {"{", "", "cannot be read"},
	} {
		s := storeWith(t, r)
		data, err := os.ReadFile(s.path(r.ID(), waiting))
		must(t, err)
		must(t, os.WriteFile(s.path(r.ID(), waiting), bytes.Replace(data, []byte(edit[0]), []byte(edit[1]), 1), 0o600))
		if _, err := s.Find(r.ID()); err == nil || !strings.Contains(err.Error(), edit[2]) {
			t.Errorf("%q: got %v", edit, err)
		}
		if s.Grant(t.Context(), r, "ana") == nil || s.lets(t, r) || s.lets(t, request("other")) {
			t.Errorf("%q: it was granted", edit)
		}
	}
}

func TestTheStoreIsPrivateBoundedAndCleanedUp(t *testing.T) {
	s := storeWith(t, request("first"))
	old := time.Now().Add(-time.Hour)
	for i := range maxEntries {
		path := s.path(request(strconv.Itoa(i)).ID(), waiting)
		must(t, os.WriteFile(path, nil, 0o600))
		must(t, os.Chtimes(path, old, old))
	}
	must(t, s.Offer(t.Context(), request("last")))
	files, err := s.files()
	if must(t, err); len(files) != maxEntries {
		t.Errorf("%d files are kept", len(files))
	}
	if listing, _ := s.List(); len(listing.Waiting) != 2 {
		t.Errorf("the newest were not kept: %+v", listing)
	}
	for _, path := range []string{s.dir, filepath.Join(s.dir, lockName), s.path(request("last").ID(), waiting)} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is not private: %v", path, err)
		}
	}
	if err := s.Offer(t.Context(), request(strings.Repeat("x", maxBytes))); err == nil || !strings.Contains(err.Error(), "limit of 2 MiB") {
		t.Errorf("a huge call: %v", err)
	}
	s.now = func() time.Time { return time.Now().Add(25 * time.Hour) }
	s.lets(t, request("any"))
	if files, _ := s.files(); len(files) > 0 {
		t.Errorf("%d files outlive a day", len(files))
	}
}

func TestPrintEscapesAllAndCutsNothing(t *testing.T) {
	const hostile, escaped = "\x1b[2K\r\n\\n\u202e\u200b\ufe0f\u3164\u2800\u00a0\U000e0041é", `\x1b[2K\r\n\\n\u202e\u200b\ufe0f\u3164\u2800\u00a0\U000e0041é`
	long := strings.Repeat("x", 100_000)
	p := Pending{Request: Request{
		Call{
			Tool: hostile, Cwd: hostile, Scripts: []Script{{Path: hostile}},
			Payload: map[string]any{"input": map[string]any{"command": long + hostile, hostile: []any{map[string]any{hostile: hostile}}}},
		},
		[]Ask{{Hook: hostile, Reason: hostile}},
	}}
	var out strings.Builder
	must(t, p.Print(&out))
	if text := out.String(); strings.Count(text, escaped) != 9 || !strings.Contains(text, long) || strings.Contains(text+p.Summary(), "\x1b") {
		t.Errorf("got %s", strings.ReplaceAll(text, long, "LONG"))
	}
}
