//go:build e2e

package e2e

var kimi = register(&client{
	name: "kimi", api: chatAPI,
	npm: npm{pkg: "@moonshot-ai/kimi-code@2.1.0", program: ".bin/kimi", node: 22},
	configure: func(s *session) {
		s.env = append(s.env, "KIMI_DISABLE_TELEMETRY=1", "KIMI_CODE_NO_AUTO_UPDATE=1", "KIMI_MODEL_NAME=scripted",
			"KIMI_MODEL_API_KEY=dummy", "KIMI_MODEL_PROVIDER_TYPE=openai", "KIMI_MODEL_BASE_URL="+s.model.url+"/v1")
		s.write(s.home, ".kimi-code/config.toml", "telemetry = false\n")
		s.write(s.home, ".kimi-code/mcp.json", jsonText(object{"mcpServers": s.mcpServers()}))
	},
	args:  []string{"-p", prompt},
	shell: func(command string) call { return call{tool: "Bash", input: object{"command": command}} },
	write: func(path, content string) call {
		return call{tool: "Write", input: object{"path": path, "content": content}}
	},
	read:  func(path string) call { return call{tool: "Read", input: object{"path": path}} },
	mcp:   func(tool string) call { return call{tool: "mcp__demo__" + tool, input: object{}} },
	slow:  true,
	lacks: []ability{rewriteCall, addContext, replaceOutput, projectScope, failClosedOnOutput},
})
