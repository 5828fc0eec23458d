//go:build unix

package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/celgate/celgate/internal/host/settings"
)

func TestOnlyOurOwnPluginIsTouched(t *testing.T) {
	const theirs = "export default () => {}\n"
	s := newSite(t, "pi", settings.User)
	s.write(theirs)
	if _, err := s.machine.Install(s.host, s.options); err == nil || s.uninstall() != theirs {
		t.Errorf("an install gave %v, and the file is now %q", err, s.read())
	}

	s.must(os.Rename(s.path, s.path+".mine"))
	s.write(s.install() + "// edited\n")
	s.uninstall()
	if left, _ := os.ReadDir(filepath.Dir(s.path)); len(left) != 1 || left[0].Name() != "celgate.js.mine" {
		t.Errorf("an uninstall left %v", left)
	}
}

func TestAnAlteredPluginIsNoticed(t *testing.T) {
	s := newSite(t, "opencode", settings.Project)
	fresh := s.install()
	for name, tt := range map[string]struct {
		text    string
		noticed bool
	}{
		"as written":      {fresh, false},
		"CRLF":            {strings.ReplaceAll(fresh, "\n", "\r\n"), false},
		"edited":          {strings.Replace(fresh, "throw new Error(reason)", "", 1), true},
		"cut short":       {fresh[:len(fresh)/2], true},
		"another format":  {strings.Replace(fresh, "format 1", "format 0", 1), true},
		"code as data":    {strings.Replace(fresh, `"timeout":60`, `"timeout":f()`, 1), true},
		"code after data": {strings.Replace(fresh, "};\n", "}; f();\n", 1), true},
	} {
		s.write(tt.text)
		if file := s.machine.Inspect(s.host, s.options.Binary)[0]; (file.Altered || file.Err != nil) != tt.noticed {
			t.Errorf("%s: altered is %t, and the error %v", name, file.Altered, file.Err)
		}
		if got := s.install(); tt.noticed && got != fresh {
			t.Errorf("%s: an install did not mend it", name)
		}
	}
}

func TestAManagedPluginIsListed(t *testing.T) {
	for _, original := range []string{"", "{\n  // ours\n  \"share\": \"disabled\"\n}\n", `{"plugin":["theirs"]}`} {
		s := newSite(t, "opencode", settings.Managed)
		config := *s
		config.path = filepath.Join(filepath.Dir(s.path), "opencode.json")
		config.write(original)
		s.install()
		files := s.machine.Inspect(s.host, s.options.Binary)
		if why := Unlisted(s.host, files, files[0]); why != "" || Unlisted(s.host, files[:1], files[0]) == "" {
			t.Errorf("after an install, %q in:\n%s", why, config.read())
		}
		if s.uninstall(); config.read() != original {
			t.Errorf("an uninstall left %q, want %q", config.read(), original)
		}
	}
}

// pluginDriver has a plugin's shared part check a call and its output.
const pluginDriver = `
const call = { cwd: ".", tool_name: "bash", tool_input: { command: "x".repeat(1 << 20) } };
console.log(await refusalOf(call, {}) ?? "runs");
console.log((await review(call, "the output", false))?.text ?? "the output");
`

func TestPluginBlocksOnAnyFailure(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("no Node.js")
	}
	// Nothing in the program's path or in its arguments may be read as code.
	const odd = "it's \"; throw 1; ` ${x} $(x) \\ */ \u2028"
	const pass = `echo '{"decision":"continue"}'`
	for name, tt := range map[string]struct{ script, cause string }{
		"working":           {`[ "$1" = "$ODD" ] && ` + pass, ""},
		"missing":           {"", "ENOENT"},
		"panic":             {"echo panic >&2; exit 2", "exit status 2"},
		"killed":            {"kill -KILL $$", "SIGKILL"},
		"frozen":            {"trap '' TERM; exec sleep 60", "in time"},
		"silent":            {"exit 0", "not understood"},
		"not JSON":          {"echo continue", "not understood"},
		"null":              {"echo null", "not understood"},
		"unknown decision":  {`echo '{"decision":"maybe"}'`, "not understood"},
		"passes, and fails": {pass + "; exit 1", "exit status 1"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			handler := settings.Handler{Command: filepath.Join(dir, strings.ReplaceAll(odd, "/", "")), Args: []string{odd}, Timeout: 60}
			if name == "frozen" {
				handler.Timeout = 0.1
			}
			module := filepath.Join(dir, "plugin.mjs")
			err := os.WriteFile(module, []byte(renderPlugin(pluginDriver, handler)), 0o644)
			if err == nil && tt.script != "" {
				err = os.WriteFile(handler.Command, []byte("#!/bin/sh\n"+tt.script), 0o755)
			}
			if err != nil {
				t.Fatal(err)
			}
			node := exec.Command("node", module)
			node.Env = append(node.Environ(), "ODD="+odd)
			out, err := node.CombinedOutput()
			passed := string(out) == "runs\nthe output\n"
			if err != nil || passed != (tt.cause == "") || !passed && strings.Count(string(out), tt.cause) != 2 {
				t.Errorf("got %v, and:\n%s", err, out)
			}
		})
	}
}
