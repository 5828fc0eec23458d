//go:build e2e

package e2e

var pi = register(&client{
	name: "pi", api: chatAPI,
	npm: npm{pkg: "@earendil-works/pi-coding-agent@1.10.0", program: ".bin/pi", node: 22},
	configure: func(s *session) {
		s.env = append(s.env, "PI_OFFLINE=1", "PI_TELEMETRY=0")
		s.write(s.home, ".pi/agent/models.json", jsonText(object{"providers": object{"local": object{
			"baseUrl": s.model.url + "/v1", "api": "openai-completions", "apiKey": "dummy", "models": []object{{"id": "scripted"}},
		}}}))
		s.write(s.home, ".pi/agent/settings.json", jsonText(object{
			"defaultProvider": "local", "defaultModel": "scripted",
			"defaultTools": []string{"+grep", "+find", "+ls", "+codemode", "+tool_search"},
		}))
		servers := s.mcpServers()
		for _, server := range servers {
			server.(object)["exposure"] = "direct"
		}
		s.write(s.home, ".pi/agent/mcp.json", jsonText(object{"mcpServers": servers}))
	},
	args:  []string{"--approve", "-p", prompt},
	shell: func(command string) call { return call{tool: "bash", input: object{"command": command}} },
	write: func(path, content string) call {
		return call{tool: "write", input: object{"path": path, "content": content}}
	},
	read: func(path string) call { return call{tool: "read", input: object{"path": path}} },
	mcp:  func(tool string) call { return call{tool: "mcp__demo__" + tool, input: object{}} },
})
