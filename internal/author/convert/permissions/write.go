package permissions

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/author/lint"
	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/text/term"
	"github.com/celgate/celgate/policy"
)

type hook struct {
	Name        string `yaml:"name"`
	Description string `yaml:"description,omitempty"`
	Event       string `yaml:"event"`
	If          string `yaml:"if"`
	Deny        string `yaml:"deny,omitempty"`
	Ask         string `yaml:"ask,omitempty"`
	Allow       string `yaml:"allow,omitempty"`

	rule *configtree.Node // that it stands for, if it is just one
}

func hookFor(r rule, condition string) hook {
	h := hook{Name: string(r.list) + "/" + term.Safe(r.node.Text), If: condition, rule: r.node}
	quoted := strings.ReplaceAll(r.node.Text, "${{", "${{ '${{' }}")
	switch r.list {
	case policy.Deny:
		h.Deny = "The permission rule " + quoted + " denies this."
	case policy.Ask:
		h.Ask = "The permission rule " + quoted + " asks for approval."
	default:
		h.Allow = "The permission rule " + quoted + " allows this."
	}
	return h
}

// write returns the policy. What lint finds in a hook is a trait of its
// rule, such as an allow that a deny hides: it becomes a warning about that rule.
func (c *converter) write(permissions *configtree.Node) ([]byte, error) {
	if c.guardsCommands {
		c.hooks = append(c.hooks, c.unknownCommandHook())
	}
	c.hooks = append(c.hooks, c.allowedShell.hooks()...)
	if len(c.hooks) == 0 {
		return nil, policy.Diagnostics{diagnose(permissions, "there is no rule to carry over", "")}
	}
	for i := range c.hooks {
		c.hooks[i].Event = policy.PreToolUse
	}
	text, err := c.encode(nil)
	if err != nil {
		return nil, err
	}
	p, _ := policy.Parse("converted.yaml", text) // compiling reports its faults
	set, err := compile.Policy(p)
	if err != nil {
		return nil, fmt.Errorf("the converted policy does not load: %w", err)
	}
	accepted := map[string][]string{}
	for _, finding := range lint.Check(set, set.Warnings()) {
		i := slices.IndexFunc(c.hooks, func(h hook) bool { return h.Name == finding.Hook })
		if i < 0 {
			return nil, fmt.Errorf("the converted policy has a fault: %w", finding.Diagnostic)
		}
		accepted[finding.Hook] = appendNew(accepted[finding.Hook], finding.Code)
		c.warnings = append(c.warnings, diagnose(cmp.Or(c.hooks[i].rule, permissions), finding.Message, ""))
	}
	return c.encode(accepted)
}

// encode writes the YAML, with the codes of the accepted findings by the name of their hook.
func (c *converter) encode(accepted map[string][]string) ([]byte, error) {
	var root yaml.Node
	err := root.Encode(struct {
		Version   int               `yaml:"version"`
		Params    shellAllows       `yaml:"params,omitempty"`
		Variables map[string]string `yaml:"variables,omitempty"`
		Hooks     []hook            `yaml:"hooks"`
	}{1, c.allowedShell, c.allowedShell.variables(), c.hooks})
	if err != nil {
		return nil, err
	}
	for i, node := range root.Content[len(root.Content)-1].Content {
		if codes := accepted[c.hooks[i].Name]; len(codes) > 0 {
			node.Content[1].LineComment = "celgate:ignore " + strings.Join(codes, ", ")
		}
	}
	var out bytes.Buffer
	out.WriteString("# Converted from the permissions in Claude Code's settings.\n")
	if len(c.omitted) > 0 {
		out.WriteString("#\n# Not carried over:\n")
	}
	for _, line := range c.omitted {
		fmt.Fprintf(&out, "# - %s\n", term.Safe(line))
	}
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(&root); err != nil {
		return nil, err
	}
	err = encoder.Close()
	return out.Bytes(), err
}
