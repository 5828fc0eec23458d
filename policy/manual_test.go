package policy_test

import (
	"regexp"
	"testing"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/policy"
)

func TestTheManualsPoliciesCompile(t *testing.T) {
	for _, page := range []string{"../README.md", "policy.md", "formats.md", "actions.md", "facts.md", "packs.md", "memory.md", "decision-log.md"} {
		blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(string(read(t, "../docs/"+page)), -1)
		if len(blocks) == 0 {
			t.Errorf("%s has no policies", page)
		}
		for _, block := range blocks {
			p, _ := policy.LoadFS(tree(map[string]string{ // compiling reports its faults
				"p.yaml":                block[1],
				".hooks.json":           `{"hooks": {"a": {"event": "stop", "command": "true"}}}`,
				".claude/settings.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}`,
			}), "p.yaml")
			if set, err := compile.Policy(p); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if len(set.Warnings()) > 0 {
				t.Errorf("%s: %v", page, set.Warnings())
			}
		}
	}
}
