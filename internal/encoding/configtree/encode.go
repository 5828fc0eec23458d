package configtree

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
)

// EncodeYAML returns YAML that [Parse] reads as the same values, in the same order.
func EncodeYAML(root *Node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(yamlNode(root)); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return out.Bytes(), err
}

func yamlNode(n *Node) *yaml.Node {
	out := &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
	switch n.Kind {
	case Null:
		// An empty value differs from a written null only where it is a fault.
		out.Value = "null"
	case String:
		out.Tag, out.Style = "!!str", stringStyle(n)
	case List:
		out.Kind = yaml.SequenceNode
	case Map:
		out.Kind = yaml.MappingNode
	}
	for i, item := range n.Items {
		if n.Kind == Map {
			out.Content = append(out.Content, yamlNode(n.Keys[i]))
		}
		out.Content = append(out.Content, yamlNode(item))
	}
	isLong := func(item *Node) bool {
		return item.Text == "" || len(item.Text) > 40 || strings.ContainsAny(item.Text, " \n")
	}
	if (n.Kind == List || n.Kind == Map && len(n.Keys) == 1) && len(n.Items) <= 8 && !slices.ContainsFunc(n.Items, isLong) {
		out.Style = yaml.FlowStyle
	}
	return out
}

// stringStyle leaves the choice to the library, except where it would change the value.
func stringStyle(n *Node) yaml.Style {
	text := n.Text
	switch {
	case n.Bare() && isName(text):
		return 0 // as it was, since a bare yes can be a boolean
	case slices.Contains([]string{"yes", "no", "on", "off", "true", "false", "<<"}, strings.ToLower(text)),
		strings.Contains(text, "\n") && unicode.IsSpace(rune(text[0])),
		strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }):
		return yaml.DoubleQuotedStyle
	}
	return 0
}

func isName(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}
