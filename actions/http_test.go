//go:build unix

package actions_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/celgate/celgate/actions"
	"github.com/celgate/celgate/policy"
)

// serve starts a loopback server, and returns its URL.
func serve(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestHTTPPostsTheEventOverOneConnection(t *testing.T) {
	t.Setenv("HOOK_TOKEN", "s3")
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, `{"reason":%q,"context":%q,"delta":%s}`, r.RemoteAddr,
			fmt.Sprint(r.Method, r.Header["Content-Type"], r.Header["X-Team"], r.Header["X-Key"], r.Header["Authorization"]), body)
	})
	r := runnerFor(t, policy.Hook{HTTP: &policy.HTTP{
		URL: url, Headers: map[string]string{"X-Team": "$HOOK_TOKEN"},
		HeaderEnv: map[string]string{"X-Key": "HOOK_TOKEN", "Authorization": "Bearer ${HOOK_TOKEN}"},
	}})
	first, second := mustRun(t, r, ls()), mustRun(t, r, ls())
	if want := "POST[application/json] [$HOOK_TOKEN] [s3] [Bearer s3]"; first.Context != want || first.Delta["tool_name"] != "Bash" {
		t.Errorf("the server got %s and %v, want %s and the event", first.Context, first.Delta, want)
	}
	if first.Reason != second.Reason {
		t.Errorf("two requests came from %s and %s", first.Reason, second.Reason)
	}
}

func TestHTTPAnswers(t *testing.T) {
	for _, tt := range []struct {
		status     int
		body, want string
	}{
		{200, `{"decision":"block","reason":"r"}`, "deny reason=r"},
		{201, `{"decision":"allow"}`, "allow"},
		{204, "", ""},
		{200, "OK", "fails:not a JSON object: OK"},
		{200, "null", "fails:not a JSON object"},
		{200, `{"decision":`, "fails:invalid JSON"},
		{302, "", "fails:302"},
		{307, "", "fails:307"},
		{403, `{"decision":"allow"}`, "fails:403 Forbidden"},
		{500, "", "fails:500"},
	} {
		t.Run(fmt.Sprint(tt.status, tt.body), func(t *testing.T) {
			url := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/" {
					t.Error("a redirect was followed")
					return
				}
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(tt.status)
				fmt.Fprint(w, tt.body)
			})
			answer, err := runnerFor(t, policy.Hook{HTTP: &policy.HTTP{URL: url}}).Run(t.Context(), policy.Event{Name: prompt}, nil)
			wantAnswer(t, answer, err, tt.want)
		})
	}
}

func TestHTTPSendsNothingWithoutSoundCredentials(t *testing.T) {
	t.Setenv("BROKEN_TOKEN", "s3cret\r\nX-Admin: 1")
	url := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	for variable, want := range map[string]string{"NO_SUCH_TOKEN": "NO_SUCH_TOKEN, which is not set", "BROKEN_TOKEN": "X-Key"} {
		_, err := runnerFor(t, policy.Hook{HTTP: &policy.HTTP{URL: url, HeaderEnv: map[string]string{"X-Key": variable}}}).Run(t.Context(), ls(), nil)
		if wantError(t, err, want); strings.Contains(fmt.Sprint(err), "s3cret") {
			t.Errorf("the error shows the value: %v", err)
		}
	}
}

func TestNewRefusesWhatItCannotRun(t *testing.T) {
	for want, hook := range map[string]policy.Hook{
		"http://":            {HTTP: &policy.HTTP{URL: "/hooks"}},
		`protocol "perl"`:    {Command: sh("true"), Protocol: "perl"},
		`callback named "c"`: {Callback: "c"},
		`MCP server "s"`:     {MCPTool: &policy.MCPTool{Server: "s", Tool: "t"}},
		"no external action": {Deny: "no"},
	} {
		_, err := actions.New(&hook, actions.Config{})
		wantError(t, err, want)
	}
}
