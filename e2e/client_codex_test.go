//go:build e2e

package e2e

import "fmt"

var codex = register(&client{
	name: "codex", api: responsesAPI,
	npm: npm{pkg: "@openai/codex@0.177.3", program: ".bin/codex"},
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
	switchHooksOff: func(s *session) {
		s.args = []string{"exec", prompt, "--skip-git-repo-check", "-s", "danger-full-access", "-c", "features.hooks=false"}
	},
})
