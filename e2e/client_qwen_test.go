//go:build e2e

package e2e

import "path/filepath"

var qwen = register(&client{
	name: "qwen", api: chatAPI,
	npm: npm{pkg: "@qwen-code/qwen-code@0.24.4", program: ".bin/qwen", node: 22},
	configure: func(s *session) {
		s.env = append(s.env, "OPENAI_BASE_URL="+s.model.url+"/v1", "OPENAI_API_KEY=dummy", "OPENAI_MODEL=scripted",
			"NODE_COMPILE_CACHE="+filepath.Join(filepath.Dir(built), "qwen-cache"), // saves a quarter of each run
			"QWEN_CODE_NO_RELAUNCH=true", "QWEN_CODE_SYSTEM_SETTINGS_PATH="+filepath.Join(s.root, "etc/qwen-code/settings.json"))
		s.write(s.home, ".qwen/settings.json", jsonText(object{
			"security":   object{"auth": object{"selectedType": "openai"}},
			"privacy":    object{"usageStatisticsEnabled": false},
			"general":    object{"enableAutoUpdate": false},
			"memory":     object{"enableManagedAutoMemory": false}, // which would take turns of the script
			"mcpServers": s.mcpServers(),
		}))
	},
	args:  []string{"--yolo", "-p", prompt},
	shell: func(command string) call { return call{tool: "run_shell_command", input: object{"command": command}} },
	write: func(path, content string) call {
		return call{tool: "write_file", input: object{"file_path": path, "content": content}}
	},
	read: func(path string) call { return call{tool: "read_file", input: object{"file_path": path}} },
	mcp:  func(tool string) call { return call{tool: "mcp__demo__" + tool, input: object{}} },
	switchHooksOff: func(s *session) {
		s.write(s.project, ".qwen/settings.json", `{"disableAllHooks": true}`)
		s.env = append(s.env, "QWEN_CODE_SYSTEM_SETTINGS_PATH=/etc/qwen-code/settings.json")
	},
	slow:  true,
	lacks: []ability{rewriteCall},
})
