package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/celgate/celgate/internal/gate/statedir"
)

// A client is an MCP client's settings file, and a user's state.
type client struct {
	testing.TB
	path  string
	state statedir.Dir
}

func newClient(t testing.TB, text string) client {
	dir := t.TempDir()
	c := client{t, filepath.Join(dir, "mcp.json"), statedir.Dir(filepath.Join(dir, "state"))}
	c.save(text)
	return c
}

func (c client) save(text string) {
	if err := os.WriteFile(c.path, []byte(text), 0o600); err != nil {
		c.Fatal(err)
	}
}

func (c client) text() string {
	data, err := os.ReadFile(c.path)
	if err != nil {
		c.Fatal(err)
	}
	return string(data)
}

func (c client) apply(change *MCPChange, err error) *MCPChange {
	c.Helper()
	if err == nil {
		err = change.Apply()
	}
	if err != nil {
		c.Fatal(err)
	}
	return change
}

func (c client) wrap(policies ...string) *MCPChange {
	c.Helper()
	return c.apply(WrapMCP(c.path, Options{Binary: "celgate", Policies: policies}, c.state))
}

func (c client) unwrap() { c.Helper(); c.apply(UnwrapMCP(c.path, "celgate", c.state)) }

func (c client) want(text string) {
	c.Helper()
	if diff := cmp.Diff(text, c.text()); diff != "" {
		c.Errorf("the file (-want +got):\n%s", diff)
	}
}

const (
	commented = `// Mine
{
	"inputs": [{"id": "key"}],
	"servers": {
		"files": {
			"command": "npx", // the runner
			"args": [
				"-y", // no questions
				"server"
			],
			"env": {"KEY": "hunter2"},
		},
		"wiki": {
			"type": "http",
			"url": "https://wiki.example/mcp",
			"headers": {
				// asked for once
				"Authorization": "Bearer ${input:key}"
			}
		},
		"bare": {"command": "srv"}
	}
}`
	commentedWrapped = `// Mine
{
	"inputs": [{"id": "key"}],
	"servers": {
		"files": {
			"command": "celgate", // the runner
			"args": [
				"mcp",
				"--name",
				"files",
				"--",
				"npx",
				"-y", // no questions
				"server"
			],
			"env": {"KEY": "hunter2"},
		},
		"wiki": {
			"type": "stdio",
			"command": "celgate",
			"env": {
				// asked for once
				"CELGATE_HEADER_AUTHORIZATION": "Bearer ${input:key}"
			},
			"args": ["mcp", "--name", "wiki", "--url", "https://wiki.example/mcp", "--header", "Authorization: ${CELGATE_HEADER_AUTHORIZATION}"]
		},
		"bare": {"command": "celgate","args":["mcp", "--name", "bare", "--", "srv"]}
	}
}`
)

func TestWrappingKeepsAFilesFormAndIsUndone(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			text, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return text
		}
	}
	for name, form := range map[string]func(string) string{
		"plain":    func(text string) string { return text },
		"CRLF":     func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":      func(text string) string { return "\ufeff" + text },
		"UTF-16LE": utf16(unicode.LittleEndian),
		"UTF-16BE": utf16(unicode.BigEndian),
	} {
		t.Run(name, func(t *testing.T) {
			c := newClient(t, form(commented))
			c.wrap()
			c.want(form(commentedWrapped))
			if c.wrap().Needed() {
				t.Error("a second install changes the file")
			}
			if record, err := c.state.Read(mcpRecordName(c.path)); err != nil || strings.Contains(string(record), "hunter2") {
				t.Errorf("the record is missing, or holds a server's env: %s, %v", record, err)
			}
			c.wrap("/a.yaml", "/b.yaml")
			c.wrap()
			c.want(form(commentedWrapped))
			c.unwrap()
			c.want(form(commented))
			if left := c.state.List(mcpRecords); left != nil {
				t.Errorf("records are left: %v", left)
			}
		})
	}
}

func TestUnwrappingKeepsLaterEdits(t *testing.T) {
	edit := strings.NewReplacer(`"server"`, `"server@2"`, "wiki.example", "docs.example", "input:key", "input:other",
		`"bare": {`, `"new": {"command": "x"}, "bare": {`, "// Mine", "// Ours").Replace
	c := newClient(t, commented)
	c.wrap()
	c.save(edit(c.text()))
	c.unwrap()
	c.want(edit(commented))
}

func TestUnwrappingNeedsNoRecord(t *testing.T) {
	c := newClient(t, commentedWrapped)
	if err := c.state.Write(mcpRecordName(c.path), []byte("{")); err != nil {
		t.Fatal(err)
	}
	c.unwrap()
	c.want(commented)
}

func TestAPersonsOwnFlagsStay(t *testing.T) {
	const flags = `"--lock", "mcp.lock", "--url=https://a.example", "--header", "X-Key: ${KEY}"`
	c := newClient(t, `{"servers": {"a": {"command": "/old/celgate", "args": ["mcp", "-p", "/old.yaml", "--name=b", `+flags+`], "env": {"KEY": "1"}}}}`)
	c.wrap("/new.yaml")
	c.want(`{"servers": {"a": {"command": "celgate", "args": ["mcp", "--name", "b", "--policy", "/new.yaml", ` + flags + `], "env": {"KEY": "1"}}}}`)
	c.unwrap()
	c.want(`{"servers": {"a": {"url": "https://a.example", "env": {"KEY": "1"},"headers":{"X-Key":"${KEY}"}}}}`)
}

var mcpEntryOutcomes = map[string]string{
	`{"command": "a", "args": []}`:                                             "a: wrapped",
	`{"command": "a", "args": null, "url": ""}`:                                "a: wrapped",
	`{"command": "\u0061", "args": [ "--", "b", ]}`:                            "a: wrapped",
	`{"command": "C:\\Program Files\\a.exe"}`:                                  "a: wrapped",
	`{"url": "http://127.0.0.1:1/mcp", "command": null}`:                       "a: wrapped",
	`{"type": "streamable-http", "url": "https://a.example", "headers": {}}`:   "a: wrapped",
	`{"url": "${URL}", "headers": {"a-b": "1", "A_B": "2"}, "env": {"C": ""}}`: "a: wrapped",
	`{"type": "sse", "url": "https://a.example", "headers": {}}`:               "HTTP+SSE",
	`{"url": "https://a.example/sse?key=1"}`:                                   "HTTP+SSE",
	`{"type": "http", "url": "https://a.example"}`:                             "may log in with OAuth",
	`{"url": "https://a.example", "headers": {}, "oauth": {}}`:                 "logs in with OAuth",
	`{"url": "https://a.example", "headersHelper": "x"}`:                       "from a helper",
	`{"url": "https://a.example", "headers": {"a": 1}}`:                        "not a string",
	`{"type": "ws", "url": "wss://a.example"}`:                                 `its type, "ws"`,
	`{"command": "npx -y a"}`:                                                  "move them to args",
	`{"command": "a", "args": [1]}`:                                            "not a list of strings",
	`{"command": "a", "url": "https://a.example"}`:                             "both",
	`null`: "neither",
}

func TestWhichServersAreWrapped(t *testing.T) {
	for entry, want := range mcpEntryOutcomes {
		text := `{"mcpServers": {"a": ` + entry + `}}`
		c := newClient(t, text)
		change := c.wrap()
		if wrapped := want == "a: wrapped"; !strings.Contains(change.Notes[0], want) || change.Needed() != wrapped || (change.Wrapped == 1) != wrapped {
			t.Errorf("%s: got %q and %s, want %q", entry, change.Notes, c.text(), want)
		}
		c.unwrap()
		c.want(text)
	}
}

func TestServersAreFoundInEveryClientsPlace(t *testing.T) {
	const servers = `{"a": {"command": "a"}}`
	c := newClient(t, `{"mcpServers": `+servers+`, "mcp": {"servers": `+servers+`}, "projects": {"/w": {"mcpServers": `+servers+`}, "/x": 1}}`)
	if got := c.wrap().Wrapped; got != 3 {
		t.Errorf("%d servers are wrapped, want 3: %s", got, c.text())
	}
}

// Whatever an entry holds, wrapping it is stable, and is undone byte for byte. Without the record, the proxy still goes.
func FuzzWrapMCP(f *testing.F) {
	for entry := range mcpEntryOutcomes {
		f.Add(entry)
	}
	f.Fuzz(func(t *testing.T, entry string) {
		text := `{"servers": {"a": ` + entry + `}}`
		c := newClient(t, text)
		change, err := WrapMCP(c.path, Options{Binary: "celgate"}, c.state)
		if err != nil || strings.Contains(strings.ToLower(entry), "celgate") {
			return
		}
		c.apply(change, nil)
		wrapped := c.text()
		c.wrap()
		c.want(wrapped)
		c.unwrap()
		c.want(text)

		c.save(wrapped)
		c.unwrap()
		if _, err := decodeJSON(c.text()); err != nil || strings.Contains(c.text(), "celgate") {
			t.Errorf("without a record, %s became %s: %v", wrapped, c.text(), err)
		}
	})
}
