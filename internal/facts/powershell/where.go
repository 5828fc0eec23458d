package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/celgate/celgate/internal/facts/powershell/syntax"
	"github.com/celgate/celgate/internal/facts/shell"
)

// whereObject returns what Where-Object lets through.
func (in *interpreter) whereObject(c *boundCall) []value {
	items, test := slices.Clone(c.given("InputObject")), c.get("FilterScript", "Property")
	if len(test) != 1 {
		return selection(items)
	}
	if test[0].kind == block {
		return in.named(items, namesInBlock(test[0].closure.syntax))
	}
	values := c.get("Value")
	if !c.fits || !test[0].isKnown() || slices.ContainsFunc(values, func(v value) bool { return !v.isKnown() }) {
		return selection(items)
	}
	for _, operator := range [...]string{"EQ", "CEQ", "Like", "CLike", "In", "CIn"} {
		if c.has(operator) {
			return in.named(items, namePatterns(test[0].text, "-"+strings.ToLower(operator), in.texts(values, 0)))
		}
	}
	return selection(items)
}

// whereMethod returns what .Where lets through. With a mode, such as Split, that includes items that fail the test.
func (in *interpreter) whereMethod(items, args []value) []value {
	if len(args) > 1 {
		return selection(items)
	}
	return in.named(items, namesInBlock(args[0].closure.syntax))
}

// named returns those of the items whose names match a pattern. Without patterns, it may be any of them.
func (in *interpreter) named(items []value, patterns []string) (out []value) {
	if len(patterns) == 0 {
		return selection(items)
	}
	for _, item := range items {
		dir, last := path.Split(item.text)
		if item.kind != file || last != shell.AnyName && last != shell.AnyPath && last != shell.SomeName {
			out = append(out, item)
			continue
		}
		if last == shell.AnyPath {
			dir += last + "/"
		}
		for _, pattern := range patterns {
			if in.shell.Spend(1, len(dir)+len(pattern)) {
				out = append(out, value{kind: file, text: dir + pattern})
			}
		}
	}
	return uncertain(out)
}

// namesInBlock returns patterns of which a file's name must match one to pass a filter, or nil if that cannot be told.
func namesInBlock(b *syntax.Block) []string {
	if len(b.Body) != 1 || b.Params != nil {
		return nil
	}
	return namesInTest(b.Body[0].Node)
}

func namesInTest(node syntax.Node) []string {
	test, ok := withoutParentheses(node).(*syntax.Binary)
	if !ok {
		return nil
	}
	patterns := namesInTest(test.First)
	for _, next := range test.Rest {
		switch more := namesInTest(next.Operand); {
		case next.Operator == "-and" && patterns != nil:
		case next.Operator == "-and":
			patterns = more
		case next.Operator == "-or" && patterns != nil && more != nil:
			patterns = append(patterns, more...)
		case len(test.Rest) == 1:
			patterns = namePatterns(propertyOfItem(test.First), next.Operator, literals(next.Operand))
		default:
			patterns = nil
		}
	}
	return patterns
}

func withoutParentheses(node syntax.Node) syntax.Node {
	switch n := node.(type) {
	case *syntax.Pipeline:
		if len(n.Stages) == 1 && n.Stages[0].Redirects == nil {
			return withoutParentheses(n.Stages[0].Node)
		}
	case *syntax.Group:
		if len(n.Body) == 1 {
			return withoutParentheses(n.Body[0].Node)
		}
	}
	return node
}

// propertyOfItem returns the Name of $_.Name, or "".
func propertyOfItem(node syntax.Node) string {
	m, ok := node.(*syntax.Member)
	if !ok || m.Call || m.Static {
		return ""
	}
	of, isVariable := m.Of.(*syntax.Variable)
	name, isText := m.Name.(*syntax.Text)
	if !isVariable || !isText || of.Name != "_" && !strings.EqualFold(of.Name, "PSItem") {
		return ""
	}
	return name.Value
}

// literals returns the texts of a string or of a list of them, or nil if there is anything else.
func literals(node syntax.Node) (texts []string) {
	items := []syntax.Node{withoutParentheses(node)}
	if array, ok := items[0].(*syntax.Array); ok {
		items = array.Items
	}
	for _, item := range items {
		text, ok := item.(*syntax.Text)
		if !ok {
			return nil
		}
		texts = append(texts, text.Value)
	}
	return texts
}

// namePatterns returns the patterns for the names of the files whose property compares so with the texts, or nil.
func namePatterns(property, operator string, texts []string) (patterns []string) {
	var start string
	switch strings.ToLower(property) {
	case "name":
	case "extension":
		start = shell.AnyName
	default:
		return nil
	}
	isLike := isListed(" -like -clike -ilike ", operator)
	if !isListed(" -in -cin -iin ", operator) && (len(texts) != 1 || !isLike && !isListed(" -eq -ceq -ieq ", operator)) {
		return nil
	}
	for _, text := range texts {
		if strings.Trim(text, ".*") == "" || strings.ContainsAny(text, "/\\`") || shell.HasMarks(text) {
			return nil
		}
		if isLike {
			text = shell.MarkWildcards(text)
		}
		patterns = append(patterns, start+text)
	}
	return patterns
}
