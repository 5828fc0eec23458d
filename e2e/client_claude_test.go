//go:build e2e

package e2e

var claude = register(&client{
	name: "claude", api: anthropicAPI,
	npm: npm{pkg: "@anthropic-ai/claude-code@2.1.358", program: ".bin/claude"},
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
	read:           func(path string) call { return call{tool: "Read", input: object{"file_path": path}} },
	mcp:            func(tool string) call { return call{tool: "mcp__demo__" + tool, input: object{}} },
	offerEveryTool: []string{"ENABLE_TOOL_SEARCH=false"},
	switchHooksOff: func(s *session) {
		s.write(s.home, ".claude/settings.json", `{"disableAllHooks": true}`)
	},
})
