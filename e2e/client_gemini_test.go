//go:build e2e

package e2e

import "path/filepath"

var _ = register(&client{
	name: "gemini", api: geminiAPI,
	npm: npm{pkg: "@google/gemini-cli@0.72.0", program: ".bin/gemini"},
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
	switchHooksOff: func(s *session) {
		s.write(s.project, ".gemini/settings.json", `{"hooksConfig": {"enabled": false}}`)
		s.env = append(s.env, "GEMINI_CLI_SYSTEM_SETTINGS_PATH=/etc/gemini-cli/settings.json")
	},
})
