//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"

	"github.com/gofrs/flock"
)

const geminiModel = "gemini-2.5-flash"

// A client is an agent from npm, and how to run it without a person or a network.
type client struct {
	name string // of the host, and of its program
	pkg  string
	bin  string // set by fetch

	// configure points the client at the model and at an MCP server named demo.
	configure func(s *session)

	// args run one prompt, with the client's own permissions out of the way.
	args []string

	shell func(command string) call
	write func(path, content string) call
	read  func(path string) call
	mcp   func(tool string) call
}

var clients = []*client{claude, codex, gemini}

var claude = &client{
	name: "claude", pkg: "@anthropic-ai/claude-code@2.1.358",
	configure: func(s *session) {
		s.env = append(s.env, "ANTHROPIC_BASE_URL="+s.model.url, "ANTHROPIC_API_KEY=dummy", "DISABLE_TELEMETRY=1",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1")
		s.write(s.home, ".claude.json", jsonText(object{"mcpServers": s.mcpServers()}))
	},
	args:  []string{"-p", prompt, "--permission-mode", "default", "--allowedTools", "Bash,Read,Write,mcp__demo"},
	shell: func(command string) call { return call{tool: "Bash", input: object{"command": command}} },
	write: func(path, content string) call {
		return call{tool: "Write", input: object{"file_path": path, "content": content}}
	},
	read: func(path string) call { return call{tool: "Read", input: object{"file_path": path}} },
	mcp:  func(tool string) call { return call{tool: "mcp__demo__" + tool, input: object{}} },
}

var codex = &client{
	name: "codex", pkg: "@openai/codex@0.177.3",
	configure: func(s *session) {
		s.env = append(s.env, "SCRIPTED_KEY=dummy")
		s.write(s.home, ".codex/config.toml", fmt.Sprintf(`model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = {plugins = false, apps = false}
model_providers.scripted = {name = "scripted", base_url = %q, wire_api = "responses", env_key = "SCRIPTED_KEY"}
projects.%q.trust_level = "trusted"
`, s.model.url+"/v1", s.project))
		if s.withMCP {
			s.append(s.home, ".codex/config.toml", fmt.Sprintf(
				"mcp_servers.demo = {command = %q, args = [%q], required = true, default_tools_approval_mode = \"approve\"}\n", self, serveMCP))
		}
	},
	// The last flag stands for the person who approves the hooks in /hooks.
	args:  []string{"exec", prompt, "--skip-git-repo-check", "-s", "danger-full-access", "--dangerously-bypass-hook-trust"},
	shell: func(command string) call { return call{tool: "exec_command", input: object{"cmd": command}} },
	write: func(path, content string) call {
		return call{tool: "apply_patch", input: "*** Begin Patch\n*** Add File: " + path + "\n+" + content + "\n*** End Patch\n"}
	},
	read: func(path string) call { return call{tool: "exec_command", input: object{"cmd": "cat '" + path + "'"}} },
	mcp:  func(tool string) call { return call{tool: tool, namespace: "mcp__demo", input: object{}} },
}

var gemini = &client{
	name: "gemini", pkg: "@google/gemini-cli@0.72.0",
	configure: func(s *session) {
		s.env = append(s.env, "GOOGLE_GEMINI_BASE_URL="+s.model.url, "GEMINI_API_KEY=dummy", "GEMINI_CLI_NO_RELAUNCH=true",
			"GEMINI_CLI_TRUST_WORKSPACE=true",
			"GEMINI_CLI_SYSTEM_SETTINGS_PATH="+filepath.Join(s.root, "etc/gemini-cli/settings.json"))
		s.write(s.home, ".gemini/settings.json", jsonText(object{
			"security":   object{"auth": object{"selectedType": "gemini-api-key"}},
			"privacy":    object{"usageStatisticsEnabled": false},
			"telemetry":  object{"enabled": false},
			"general":    object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
			"mcpServers": s.mcpServers(),
		}))
	},
	args:  []string{"-p", prompt, "-m", geminiModel, "--approval-mode", "yolo", "--skip-trust"},
	shell: func(command string) call { return call{tool: "run_shell_command", input: object{"command": command}} },
	write: func(path, content string) call {
		return call{tool: "write_file", input: object{"file_path": path, "content": content}}
	},
	read: func(path string) call { return call{tool: "read_file", input: object{"file_path": path}} },
	mcp:  func(tool string) call { return call{tool: "mcp_demo_" + tool, input: object{}} },
}

// fetch installs the client in a directory of the cache, unless an earlier run has.
func (c *client) fetch(cache string) error {
	dir := filepath.Join(cache, path.Base(c.pkg))
	c.bin = filepath.Join(dir, "node_modules", ".bin", c.name)
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close() //nolint:errcheck // the lock ends with the process anyway

	done := filepath.Join(dir, "complete")
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	if out, err := exec.Command("npm", "install", "--prefix", dir, "--no-audit", "--no-fund", c.pkg).CombinedOutput(); err != nil {
		return fmt.Errorf("npm install %s: %w\n%s", c.pkg, err, out)
	}
	return os.WriteFile(done, nil, 0o644)
}
