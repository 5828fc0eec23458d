//go:build unix

package facts

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

func factsOfMCP(t *testing.T, name MCPName, input string) *Facts {
	t.Helper()
	call := Call{Tool: "mcp__s__" + name.Text, MCP: true, MCPName: name, Project: "/w", Home: "/h"}
	if err := jsonval.Unmarshal([]byte(input), &call.Input); err != nil {
		t.Fatal(err)
	}
	var f Facts
	f.Reset(nil, call)
	return &f
}

func TestWhatMCPToolsDo(t *testing.T) {
	for _, tt := range []struct{ tool, input, commands, touches string }{
		{"read_file", `{"path":"~/.ssh/id_rsa"}`, "", "read /h/.ssh/id_rsa"},
		{"read_multiple_files", `{"paths":["/a","/b"]}`, "", "read /a, read /b"},
		{"write_file", `{"path":"/w/a","content":""}`, "", "write /w/a"},
		{"move_file", `{"source":"~/a.txt","destination":"/w/b.txt"}`, "mv -T -- /h/a.txt /w/b.txt", "write /w/b.txt, delete /h/a.txt"},
		{"list_directory", `{"path":"~/.ssh"}`, "ls -- /h/.ssh", ""},
		{"fetch", `{"url":"https://a.example/b"}`, "", "https a.example"},
		{"delete_file", `{"path":"/w/a.txt"}`, "", "delete /w/a.txt"},

		// The server's directory may be another than the call's.
		{"read_file", `{"path":"a"}`, "", "read /w/a, read ${PWD}/a?"},
		{"git_status", `{}`, "git status; git status", ""},
		{"git_status", `{"repo_path":"/w"}`, "git status", ""},
		{"start_process", `{"command":"rm /a b","timeout_ms":1}`, "rm /a b; rm /a b", "delete /a, delete /w/b, delete /a, delete ${PWD}/b?"},

		{"git_reset", `{"repo_path":"/w"}`, "git reset --", ""},
		{"git_reset", `{"path":"/w","mode":"hard","target":"HEAD~1"}`, "git reset --hard HEAD~1 --", ""},
		{"git_add", `{"path":"/w","paths":["a","b c"],"force":true,"all":false}`, "git add --force -- a b c", "read /w/a, read /w/b c"},
		{"git_push", `{"path":"/w","branch":"main","force":true}`, "git push origin main --force", ""},
		{"git_push", `{"path":"/w","remote":"up","remoteBranch":"main"}`, "git push up HEAD:main", ""},
		{"git_push", `{"path":"/w","branch":"main","remoteBranch":""}`, "git push origin main", ""},
		{"delete_file", `{"owner":"o","repo":"r","branch":"main","path":".env"}`, "git push o/r HEAD:main", ""},
		{"merge_pull_request", `{"owner":"o","repo":"r","pullNumber":7}`, "gh pr merge 7 --repo=o/r", ""},
		{"run_sql_transaction", `{"sqlStatements":["a","b"]}`, "psql --command=a --command=b", ""},
		{"execute_sql_prod", `{"sql":"select 1"}`, "psql --command select 1", ""},
		{"delete-many", `{"database":"d","collection":"c","filter":{"a":1}}`, `mongosh --eval db.getSiblingDB('d').c.deleteMany({"a":1})`, ""},

		// An argument is text, whatever it holds.
		{"query", `{"sql":"'; rm /a; $(rm /b) ${sql}"}`, "psql --command '; rm /a; $(rm /b) ${sql}", ""},

		// Arguments that the tool ignores hide nothing.
		{"read_file", `{"path":"/a","owner":"o","repo":"r","":"/b"}`, "", "read /a"},
		{"delete_file", `{"path":"/a.txt","owner":"o","repo":"r","branch":"b"}`, "git push o/r HEAD:b", "delete /a.txt"},

		// Other servers' tools of the same names.
		{"read_file", `{"file_id":"1"}`, "", ""},
		{"fetch", `{"id":"doc-1"}`, "", ""},
		{"query", `{"query":"how to drop table users"}`, "", ""},
		{"search_files", `{"query":".env"}`, "", ""},
		{"create_issue", `{"project":"OPS"}`, "", ""},
		{"get_file_contents", `{"owner":"o","repo":"r","path":".env"}`, "", ""},
		{"s3_read_file", `{"path":"/a"}`, "", ""},
		{"read_file", `"text"`, "", ""},
	} {
		f := factsOfMCP(t, MCPName{Text: tt.tool}, tt.input)
		commands, err := f.Commands()
		if err != nil {
			t.Fatal(err)
		}
		var lines []string
		for _, c := range commands {
			lines = append(lines, c.Name+" "+strings.Join(c.Args, " "))
		}
		if got, touches := strings.Join(lines, "; "), touched(t, f); got != tt.commands || touches != tt.touches {
			t.Errorf("%s %s:\n got %q and %q\nwant %q and %q", tt.tool, tt.input, got, touches, tt.commands, tt.touches)
		}
	}
}

func TestMCPTableIsWellFormed(t *testing.T) {
	for _, tool := range mcpTools {
		if strings.Contains(tool.name, "-") {
			t.Errorf("%s can match no call: spell it with underscores", tool.name)
		}
		var used []string
		os.Expand(tool.runs, func(name string) string {
			used = append(used, name)
			return ""
		})
		listed := slices.Clone(tool.paths)
		for _, d := range tool.defaults {
			listed = append(listed, d.argument)
		}
		for _, name := range listed {
			if !slices.Contains(used, name) {
				t.Errorf("%s: its command does not use %s", tool.name, name)
			}
		}
	}
}
