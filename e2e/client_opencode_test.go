//go:build e2e

package e2e

import (
	"path/filepath"
	"runtime"
	"strings"
)

// The package opencode-ai only links to this one, by a script that npm may decline to run.
var opencodePackage = "opencode-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)

var opencode = register(&client{
	name: "opencode", api: chatAPI,
	npm: npm{pkg: opencodePackage + "@1.19.5", program: opencodePackage + "/bin/opencode"},
	configure: func(s *session) {
		s.env = append(s.env, "npm_config_offline=true", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1",
			"OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1",
			"OPENCODE_TEST_MANAGED_CONFIG_DIR="+filepath.Join(s.root, "etc/opencode"))
		servers := object{}
		if s.withMCP {
			servers["demo"] = object{"type": "local", "command": []string{self, serveMCP}}
		}
		s.write(s.home, ".config/opencode/opencode.json", jsonText(object{
			"autoupdate": false, "share": "disabled", "snapshot": false, "model": "local/scripted", "mcp": servers,
			"provider": object{"local": object{
				"npm":     "@ai-sdk/openai-compatible",
				"options": object{"baseURL": s.model.url + "/v1", "apiKey": "dummy"},
				"models":  object{"scripted": object{"tool_call": true}},
			}},
		}))
	},
	args:  []string{"run", "--auto", "--title", "test", prompt},
	shell: func(command string) call { return call{tool: "bash", input: object{"command": command}} },
	write: func(path, content string) call {
		return call{tool: "write", input: object{"filePath": path, "content": content}}
	},
	read: func(path string) call { return call{tool: "read", input: object{"filePath": path}} },
	mcp:  func(tool string) call { return call{tool: "demo_" + tool, input: object{}} },
	switchHooksOff: func(s *session) {
		s.write(s.project, ".opencode/opencode.json", `{"plugin": []}`)
		s.env = append(s.env, "OPENCODE_TEST_MANAGED_CONFIG_DIR=/etc/opencode")
	},
	offerEveryTool: []string{"OPENCODE_EXPERIMENTAL=1", "OPENCODE_ENABLE_EXA=1"},
	slow:           true,
	lacks:          []ability{denyStop},
})
