//go:build unix

package facts

import (
	"testing"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

func TestKindsAndFactsOfHostsTools(t *testing.T) {
	for _, tt := range []struct {
		tool  string
		kind  Kind
		input string
		want  string
	}{
		{"Grep", Search, `{"file_path":"sub","glob":".env"}`, "read+ /w/sub, read+ /w/sub/**/.env"},
		{"List", Search, `{"file_path":"/etc"}`, "read+ /etc"},
		{"Fetch", Fetch, `{"url":"https://a.example"}`, "https a.example"},
		{"Fetch", Fetch, `{}`, "https ?"},
		{"FetchMcpResource", Fetch, `{"uri":"a:b","download_path":".git/config"}`, "write /w/.git/config"},
		{"FetchMcpResource", Fetch, `{"uri":"a:b"}`, ""},
		{"Artifact", Fetch, `{"file_path":".env","file_paths":["b"]}`, "read /w/.env, read /w/b"},
		{"invoke_agent", Agent, `{"prompt":"rm a"}`, ""},
		{"write_bash", Shell, `{"shellId":"0","input":"rm a\n"}`, "delete /w/a"},
		{"str_replace_editor", Write, `{"command":"view","path":"a"}`, "read /w/a"},
		{"Monitor", Shell, `{"ws":{"url":"wss://a.example"},"command":"cat a"}`, "read /w/a, wss a.example"},
		{"TodoWrite", Other, `{"path":"a"}`, ""},

		// A harmless url does not hide what Gemini CLI fetches. Claude Code's prompt is only a question.
		{"web_fetch", Fetch, `{"url":"https://a.example","prompt":"https://b.example"}`, "https a.example, https b.example"},
		{"WebFetch", Fetch, `{"url":"https://a.example","prompt":"https://b.example"}`, "https a.example"},
	} {
		var input any
		if err := jsonval.Unmarshal([]byte(tt.input), &input); err != nil {
			t.Fatal(err)
		}
		if kind, got := (*Config)(nil).Kind(tt.tool), touched(t, factsOf(nil, tt.tool, input, "/w")); kind != tt.kind || got != tt.want {
			t.Errorf("%s %s: got %s %q, want %s %q", tt.tool, tt.input, kind, got, tt.kind, tt.want)
		}
	}
}
