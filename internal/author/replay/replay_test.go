package replay

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/encoding/jsonlines"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/policy"
)

const noForce = `
- {name: force, event: pre_tool_use, matcher: Bash, if: 'input.command.contains("-f")', deny: 'No: ${{ input.command }}'}`

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t testing.TB, hooks string) *compile.Set {
	t.Helper()
	p, err := policy.Parse("p.yaml", []byte("hooks:"+hooks))
	must(t, err)
	set, err := compile.Policy(p)
	must(t, err)
	return set
}

func run(t *testing.T, opts Options) *Report {
	t.Helper()
	r, err := Run(t.Context(), opts)
	must(t, err)
	t.Cleanup(func() { must(t, r.Close()) })
	return r
}

func replay(t *testing.T, hooks string, lines ...string) *Report {
	t.Helper()
	return run(t, Options{Policy: parse(t, hooks), Paths: []string{"-"}, Stdin: strings.NewReader(strings.Join(lines, "\n"))})
}

func bash(command string) string {
	return jsonval.Text(policy.Event{
		Name: policy.PreToolUse, Tool: "Bash", Payload: map[string]any{"input": map[string]any{"command": command}},
	})
}

func record(event, result string) string {
	return `{"version":1,"time":"2020-01-01T00:00:00Z","event":` + event + `,"result":` + result + `}`
}

func check[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func hits(r *Report) map[string]int {
	counts := map[string]int{}
	for _, h := range r.Hooks {
		counts[h.Hook] = h.Hits
	}
	return counts
}

func groups(r *Report) (described []string) {
	for _, g := range r.Changes {
		described = append(described, fmt.Sprint(g.Hook, " ", g.From, ">", g.To, " ", g.Count))
	}
	return described
}

// The sample is from Claude Code 2.1.358, with its paths renamed and without
// the lines that hold the client's own prompts. The conditions state what the
// client gave its hooks in the same run.
func TestTranscript(t *testing.T) {
	sample, err := os.ReadFile("testdata/transcript.jsonl")
	must(t, err)
	const hooks = `
- {name: prompt, event: user_prompt_submit, if: 'prompt == "go"', context: x}
- {name: call, event: pre_tool_use, if: 'project == "/home/dev/project" && agent.mode == "default"', context: x}
- {name: moved, event: pre_tool_use, if: 'cwd == project + "/src"', context: x}
- {name: output, event: post_tool_use, matcher: Bash, if: 'input.command == "echo done" && output.stdout == "done"', context: x}
- {name: failure, event: post_tool_use_failure, if: 'payload.error.startsWith("Exit code 1")', context: x}
- {name: env, event: pre_tool_use, matcher: Write, if: 'input.file_path.endsWith(".env")', ask: x}`
	// Lines without an event move each call and its result into different batches.
	for _, gap := range []int{1, jsonlines.BatchLines} {
		r := replay(t, hooks, strings.ReplaceAll(string(sample), "\n", "\n"+strings.Repeat(`{"type":"summary"}`+"\n\n", gap)))
		check(t, hits(r), map[string]int{"prompt": 1, "call": 6, "moved": 3, "output": 1, "failure": 1, "env": 1})
		check(t, groups(r), []string{"env continue>ask 1"})
		check(t, [2]int{r.Judged, r.Unjudged.total()}, [2]int{13, 0})
	}
}

func TestVersion1Log(t *testing.T) {
	r := run(t, Options{Policy: parse(t, noForce), Paths: []string{"../../audit/testdata"}})
	check(t, r.Unjudged, unjudged{Redacted: 1, Cut: 1})
	check(t, groups(r), []string{"scanner deny>continue 1"})
}

func TestRecordsReplayInTheirOwnTimeAndPlace(t *testing.T) {
	r := replay(t, `
- {name: then, event: session_start, if: 'now < timestamp("2021-01-01T00:00:00Z") && project == "/p" && home == "/h"', deny: x}`,
		record(`{"event":"session_start","project":"/p","home":"/h"}`, `{"decision":"continue"}`),
		record(`{"event":"session_start","project":"/p","home":"/h","time":"2022-01-01T00:00:00Z"}`, `{"decision":"continue"}`))
	check(t, groups(r), []string{"then continue>deny 1"})
}

func TestExternalHooksAreNotRunAndHideNoChange(t *testing.T) {
	marker := filepath.Join(t.TempDir(), "ran")
	r := replay(t, noForce+fmt.Sprintf(`
- {name: scanner, event: pre_tool_use, priority: 1, command: [touch, %[1]q]}
- {name: daemon, event: pre_tool_use, priority: 1, daemon: [touch, %[1]q]}
- {name: later, event: pre_tool_use, priority: 1, async: true, command: [touch, %[1]q]}
- {name: go, event: pre_tool_use, priority: 1, callback: unregistered}`, marker),
		record(bash("a"), `{"decision":"deny","hook":"scanner"}`),
		record(bash("b"), `{"decision":"deny","hook":"removed"}`),
		record(bash("c -f"), `{"decision":"ask","hook":"scanner"}`))
	if _, err := os.Stat(marker); err == nil {
		t.Error("an external hook ran")
	}
	check(t, groups(r), []string{"removed deny>continue 1", "force ask>deny 1"})
	check(t, hits(r), map[string]int{"scanner": 3, "daemon": 3, "later": 3, "go": 3, "force": 1})
	check(t, [3]int{r.Unjudged.External, r.Externals, r.Assumed}, [3]int{1, 4, 1})
}

func TestHooksAreCountedOnceAnEvent(t *testing.T) {
	r := replay(t, `
- {name: ask, event: pre_tool_use, ask: x}
- {name: rewrite, event: pre_tool_use, modify: {input: {timeout: 1}}}
- {name: fails, event: pre_tool_use, if: input.absent == 1, context: x}
- {event: pre_tool_use, context: unnamed, priority: 1}
- {name: disabled, event: pre_tool_use, enabled: false, deny: x}`, bash("a"), bash("b"))
	check(t, hits(r), map[string]int{"ask": 2, "rewrite": 2, "fails": 0, "hook-4": 2})
	check(t, r.Hooks[2].Errors, 2)
}

func TestBadLinesAreCountedAndTheRestGoOn(t *testing.T) {
	for line, want := range map[string]string{
		`{"version":1,"ti`:          "invalid JSON",
		`[1]`:                       "not a JSON object",
		`{"tool":"Bash"}`:           "neither an event",
		`{"event":""}`:              "no name",
		`{"event":"a","event":"b"}`: "duplicate",
		`{"version":2,"event":{}}`:  "version 2",
		record(bash("a"), `{"decision":"perhaps"}`): "no valid decision",
		record(bash("a"), `{"decision":"deny"}`):    "refused before any hook",
		strings.Repeat("x", jsonval.MaxBytes+3):     "32 MiB",
	} {
		r := replay(t, noForce, bash("a -f"), line, bash("b -f"))
		if r.Changed != 2 || r.Unjudged.Unreadable != 1 || r.Problems[0].Line != 2 || !strings.Contains(r.Problems[0].Error, want) {
			t.Errorf("%.40s: %d changed, problems %v, want %q", line, r.Changed, r.Problems, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	text := bash("é -f") + "\r\n\r\n  " + bash("ls") + "\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	must(t, err)
	for _, saved := range []string{text, "\ufeff" + text, "\n\ufeff" + text, utf16} {
		r := replay(t, noForce, saved)
		check(t, [3]int{r.Judged, r.Changed, r.Unjudged.total()}, [3]int{2, 1, 0})
	}
}

func TestDirectoriesAreSearchedAndNoFileIsReadTwice(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "sub"), 0o700))
	for _, name := range []string{"a.jsonl", "a.jsonl.1", "sub/b.jsonl", "notes.txt"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(bash("ls")), 0o600))
	}
	var done, total int64
	r := run(t, Options{
		Policy: parse(t, noForce), Paths: []string{dir, filepath.Join(dir, "a.jsonl")},
		Progress: func(d, all int64, _ int) { done, total = d, all },
	})
	size := int64(3 * len(bash("ls")))
	check(t, [3]int64{int64(r.Judged), done, total}, [3]int64{3, size, size})
}

func TestEveryChangeIsListedInOrder(t *testing.T) {
	lines := make([]string, 20*jsonlines.BatchLines)
	for i := range lines {
		lines[i] = bash(fmt.Sprint([]string{"-f ", "-g "}[i%2], i+1))
	}
	r := replay(t, noForce+`
- {name: rest, event: pre_tool_use, ask: x}`, lines...)
	var out bytes.Buffer
	must(t, r.WriteJSON(&out))
	var got struct {
		Changes []struct {
			Events []change `json:"events"`
		} `json:"changes"`
	}
	must(t, jsonval.Unmarshal(out.Bytes(), &got))
	check(t, len(got.Changes), 2)
	for g, group := range got.Changes {
		check(t, len(group.Events), len(lines)/2)
		for i, c := range group.Events {
			if want := 2*i + g + 1; c.Line != want || c.Excerpt[3:] != fmt.Sprint(want) {
				t.Fatalf("change %d of group %d = %+v", i, g, c)
			}
		}
	}
	for show, want := range map[int]int{3: 6, 0: len(lines)} {
		out.Reset()
		must(t, r.WriteText(&out, show))
		check(t, strings.Count(out.String(), "  Bash  "), want)
	}
}

func TestEventTextStaysText(t *testing.T) {
	secret := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	const markup = `"><script>alert(1)</script>%s`
	r := replay(t, noForce, bash("-f \x1b[2J\u202e "+markup+" "+secret),
		record(bash("ls"), jsonval.Text(map[string]any{"decision": "deny", "hook": "\x1b" + markup, "source": markup})))
	var text, page, data bytes.Buffer
	must(t, r.WriteText(&text, 0))
	must(t, r.WriteHTML(&page, 0))
	must(t, r.WriteJSON(&data))
	for _, out := range []string{text.String(), page.String(), data.String()} {
		if strings.Contains(out, secret) || strings.Contains(out, "\x1b") || !strings.Contains(out, "alert(1)") {
			t.Errorf("unsafe or incomplete:\n%s", out)
		}
	}
	if html := page.String(); strings.Contains(html, "<script") || strings.Contains(html, "\u202e") || strings.Contains(html, "%!") {
		t.Errorf("unsafe page:\n%s", html)
	}
}

// Every line is accounted for, and every report can be written, whatever the input.
func FuzzReplay(f *testing.F) {
	for _, name := range []string{"testdata/transcript.jsonl", "../../audit/testdata/v1.jsonl"} {
		sample, err := os.ReadFile(name)
		must(f, err)
		for line := range bytes.Lines(sample) {
			f.Add(line)
		}
	}
	f.Add([]byte(bash("a -f <script>") + "\r\n{"))
	f.Add([]byte("\xff\xfe{\x00}\x00\n"))
	f.Add([]byte(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"-f"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","is_error":true}]}}`))
	set := parse(f, noForce)
	f.Fuzz(func(t *testing.T, input []byte) {
		// Whatever comes first must not swallow the line after it.
		isUTF16 := bytes.HasPrefix(input, []byte("\xff\xfe")) || bytes.HasPrefix(input, []byte("\xfe\xff"))
		r := run(t, Options{Policy: set, Paths: []string{"-"}, Stdin: strings.NewReader(string(input) + "\n" + bash("last -f"))})
		if r.Changed == 0 && !isUTF16 {
			t.Error("the last line was lost")
		}
		for _, d := range []decisions{r.Before, r.After} {
			check(t, d.Continue+d.Allow+d.Ask+d.Deny, r.Judged)
		}
		var text, page, data bytes.Buffer
		must(t, errors.Join(r.WriteText(&text, 0), r.WriteHTML(&page, 0), r.WriteJSON(&data)))
		must(t, jsonval.Unmarshal(data.Bytes(), new(any)))
		if strings.ContainsAny(text.String(), "\x1b\r\a") || strings.Contains(page.String(), "<script") {
			t.Errorf("event text did not stay text:\n%s\n%s", &text, &page)
		}
	})
}

func BenchmarkReplay(b *testing.B) {
	set := parse(b, " []\nuse: [builtin/recommended]")
	commands := []string{"git status && git diff --stat", "go test ./... 2>&1 | tail -30", "grep -rn TODO src", "npm run lint"}
	var log []byte
	for i := range 10_000 {
		log = fmt.Appendln(log, record(bash(commands[i%len(commands)]), `{"decision":"continue"}`))
	}
	b.ReportAllocs()
	for b.Loop() {
		r, err := Run(b.Context(), Options{Policy: set, Paths: []string{"-"}, Stdin: bytes.NewReader(log)})
		must(b, err)
		must(b, r.Close())
	}
}
