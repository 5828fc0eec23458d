//go:build e2e

package e2e

import "path/filepath"

var copilot = register(&client{
	name: "copilot", api: chatAPI,
	npm: npm{pkg: "@github/copilot@1.0.102", program: ".bin/copilot"},
	configure: func(s *session) {
		s.env = append(s.env, "COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+s.model.url+"/v1", "COPILOT_MODEL=scripted",
			"COPILOT_PKG_CACHE_HOME="+filepath.Join(filepath.Dir(s.bin), "..", "..", "unpacked")) // or it unpacks 240 MB in every home
		s.write(s.home, ".copilot/mcp-config.json", jsonText(object{"mcpServers": s.mcpServers()}))
	},
	args: []string{"-p", prompt, "--allow-all-tools", "--trust-folder"},
	shell: func(command string) call {
		return call{tool: "bash", input: object{"command": command, "description": "a step"}}
	},
	write: func(path, content string) call {
		return call{tool: "create", input: object{"path": path, "file_text": content}}
	},
	read: func(path string) call { return call{tool: "view", input: object{"path": path}} },
	mcp:  func(tool string) call { return call{tool: "demo-" + tool, input: object{}} },
	switchHooksOff: func(s *session) {
		s.write(s.home, ".copilot/settings.json", `{"disableAllHooks": true}`)
	},
})
