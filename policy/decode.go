package policy

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/celgate/celgate/internal/encoding/configtree"
	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/text/suggest"
)

// maxFaults bounds the memory that a file of nothing but faults can take.
const maxFaults = 10_000

// A decoder turns nodes into Go values. Its methods record a fault and return
// a zero value rather than stop, and read an absent (nil) node as a zero value.
type decoder struct {
	faults, warnings Diagnostics
	failures         int // also counts values whose fault the parser reported
}

func diagnose(n *configtree.Node, hint, format string, args ...any) Diagnostic {
	d := Origin{node: n}.Diagnostic(-1)
	d.Message, d.Hint = fmt.Sprintf(format, args...), hint
	return d
}

func (d *decoder) fail(n *configtree.Node, hint, format string, args ...any) {
	d.failures++
	if !n.Is(configtree.Invalid) && len(d.faults) < maxFaults {
		d.faults = append(d.faults, diagnose(n, hint, format, args...))
	}
}

func (d *decoder) warn(n *configtree.Node, hint, format string, args ...any) {
	if len(d.warnings) < maxFaults {
		d.warnings = append(d.warnings, diagnose(n, hint, format, args...))
	}
}

func (d *decoder) mistyped(n *configtree.Node, what, want, hint string) {
	if n.Kind == configtree.Null {
		d.fail(n, hint, "%s has no value: it must be %s", what, want)
		return
	}
	d.fail(n, hint, "%s must be %s, not %v", what, want, n.Kind)
}

// entries yields the keys and values of a map. An empty value is an empty map.
func (d *decoder) entries(n *configtree.Node, what string) iter.Seq2[*configtree.Node, *configtree.Node] {
	return func(yield func(key, value *configtree.Node) bool) {
		if n == nil || n.Kind == configtree.Null {
			return
		}
		if n.Kind != configtree.Map {
			d.mistyped(n, what, "a map", "")
		}
		for i, key := range n.Keys {
			if !yield(key, n.Items[i]) {
				return
			}
		}
	}
}

// object checks that n is a map with none but the known keys.
func (d *decoder) object(n *configtree.Node, what string, known ...string) {
	for key, value := range d.entries(n, what) {
		if !slices.Contains(known, key.Text) {
			d.fail(key, keyHint(key, value, known), "unknown key %q in %s", key.Text, what)
		}
	}
}

func keyHint(key, value *configtree.Node, known []string) string {
	hint := cmp.Or(suggest.Hint(key.Text, known), synonymHint(key.Text, known))
	if hint == "" && value.Kind == configtree.Null && value.Text == "" {
		return "inside { }, quote a value that holds a comma"
	}
	return cmp.Or(hint, "the keys are "+strings.Join(known, ", "))
}

// synonymHint knows the words that other systems use for our keys.
func synonymHint(key string, known []string) string {
	var ours string
	switch key {
	case "when", "condition", "expr", "expression":
		ours = "if"
	case "on", "true":
		ours = "event"
	case "tool", "tools":
		ours = "matcher"
	case "block", "reason", "message":
		ours = "deny"
	case "run", "script":
		ours = "command"
	case "id":
		ours = "name"
	case "disabled":
		ours = "enabled"
	case "rules":
		ours = "hooks"
	case "include", "import", "imports", "extends":
		ours = "use"
	case "subcommands":
		ours = "commands"
	case "args", "arguments":
		ours = "operands"
	case "vars":
		ours = "variables"
	case "input", "output", "prompt":
		ours = "payload"
	}
	if !slices.Contains(known, ours) {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", ours)
}

// need returns the value of a key that must be present.
func (d *decoder) need(n *configtree.Node, what, key string) *configtree.Node {
	value := n.Get(key)
	if value == nil && (n.Is(configtree.Map) || n.Is(configtree.Null)) {
		d.fail(n, "", "%s needs the key %q", what, key)
	}
	return value
}

// list returns the items of a list. An empty value is an empty list.
func (d *decoder) list(n *configtree.Node, what string) []*configtree.Node {
	if n.Is(configtree.List) {
		return n.Items
	}
	if n != nil && n.Kind != configtree.Null {
		hint := "start each item with a dash in YAML, or a [[double]] header in TOML"
		if syntax, _ := configtree.SyntaxOf(n.Place(-1).File); syntax == configtree.JSON {
			hint = "put the items between [ and ]"
		}
		d.mistyped(n, what, "a list", hint)
	}
	return nil
}

// oneOrMore returns the items of a list, or else n alone.
func oneOrMore(n *configtree.Node) []*configtree.Node {
	switch {
	case n == nil || n.Kind == configtree.Null:
		return nil
	case n.Kind == configtree.List:
		return n.Items
	}
	return []*configtree.Node{n}
}

// text returns a scalar as it was written.
func (d *decoder) text(n *configtree.Node, what string) string {
	switch {
	case n == nil:
	case n.Kind == configtree.String || n.Kind == configtree.Number || n.Kind == configtree.Bool:
		d.checkCutByComment(n)
		return n.Text
	case n.Kind == configtree.Null:
		d.mistyped(n, what, "a string", "")
	default:
		d.mistyped(n, what, "a string", "if it is meant as text, "+configtree.QuoteHint)
	}
	return ""
}

// checkCutByComment reports a YAML comment that looks like the rest of the value.
func (d *decoder) checkCutByComment(n *configtree.Node) {
	const message = `YAML reads " #" as the start of a comment, which cuts this value short`
	comment := n.Comment()
	if comment == "" {
		return
	}
	if open := openQuote(n.Text); open != "" && strings.Contains(comment, open) {
		d.fail(n, configtree.QuoteHint, message)
	} else if len(comment) > 1 && !strings.ContainsRune(" \t#", rune(comment[1])) && strings.Contains(n.Text, " ") {
		d.warn(n, "quote the value, or put a space after the #", message)
	}
}

// openQuote returns the quote that text leaves open, if any. An apostrophe
// inside a word opens nothing, except after CEL's prefix for a raw string.
func openQuote(text string) string {
	var open byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == open:
			open = 0
		case open == 0 && (c == '"' || c == '\'' && !endsInWord(strings.TrimSuffix(text[:i], "r"))):
			open = c
		}
	}
	if open == 0 {
		return ""
	}
	return string(open)
}

func endsInWord(text string) bool {
	return text != "" && 'a' <= text[len(text)-1]|0x20 && text[len(text)-1]|0x20 <= 'z'
}

// line is text without the line break that ends a block scalar.
func (d *decoder) line(n *configtree.Node, what string) string {
	return strings.TrimRight(d.text(n, what), "\n")
}

// filled is a line that may be absent, but not blank.
func (d *decoder) filled(n *configtree.Node, what string) string {
	text := d.line(n, what)
	if n.Is(configtree.String) && strings.TrimSpace(text) == "" {
		d.fail(n, "", "%s is empty", what)
	}
	return text
}

// choice returns one of a fixed set of words.
func (d *decoder) choice(n *configtree.Node, what string, words ...string) string {
	before := d.failures
	word := d.line(n, what)
	if n != nil && d.failures == before && !slices.Contains(words, word) {
		d.fail(n, suggest.Hint(word, words), "%s must be one of %s, not %q", what, strings.Join(words, ", "), word)
	}
	return word
}

// texts returns a list of strings, or one string as a list.
func (d *decoder) texts(n *configtree.Node, what string) []string {
	var texts []string
	for _, item := range oneOrMore(n) {
		texts = append(texts, d.text(item, what))
	}
	return texts
}

// arguments returns a list of strings, where one string might be mistaken for several.
func (d *decoder) arguments(n *configtree.Node, what string) []string {
	if len(d.list(n, what)) == 0 {
		return nil
	}
	return d.texts(n, "an item of "+what)
}

// mapOf decodes each value of a map. It returns nil for an empty one.
func mapOf[T any](d *decoder, n *configtree.Node, what string, decode func(n *configtree.Node, key string) T) map[string]T {
	var m map[string]T
	for key, value := range d.entries(n, what) {
		if m == nil {
			m = make(map[string]T, len(n.Keys))
		}
		m[key.Text] = decode(value, key.Text)
	}
	return m
}

func (d *decoder) textMap(n *configtree.Node, what string) map[string]string {
	return mapOf(d, n, what, d.text)
}

// parseBool reads a boolean, also in the words of YAML 1.1.
func parseBool(n *configtree.Node) (value, ok bool) {
	if n.Kind == configtree.Bool || n.Kind == configtree.String && n.Bare() {
		switch strings.ToLower(n.Text) {
		case "true", "yes", "on":
			return true, true
		case "false", "no", "off":
			return false, true
		}
	}
	return false, false
}

func (d *decoder) boolean(n *configtree.Node, what string, absent bool) bool {
	if n == nil {
		return absent
	}
	value, ok := parseBool(n)
	if !ok {
		d.mistyped(n, what, "true or false", "")
	}
	return value
}

func (d *decoder) number(n *configtree.Node) jsonval.Number {
	number, err := n.Number()
	if err != nil {
		d.fail(n, "write it in plain decimal, or quote it to make it a string", "%v", err)
		return "0"
	}
	return number
}

func (d *decoder) integer(n *configtree.Node, what string) int {
	if n == nil {
		return 0
	}
	if n.Kind != configtree.Number {
		d.mistyped(n, what, "a whole number", "")
		return 0
	}
	i, err := strconv.ParseInt(strings.TrimSuffix(string(d.number(n)), ".0"), 10, 32)
	if err != nil {
		d.fail(n, "", "%s must be a whole number that fits in 32 bits, not %s", what, n.Text)
	}
	return int(i)
}

func (d *decoder) duration(n *configtree.Node, what string) time.Duration {
	const hint = "write it like 500ms, 30s or 2m"
	if n == nil {
		return 0
	}
	if n.Kind != configtree.String {
		d.mistyped(n, what, "a duration with a unit", hint)
		return 0
	}
	duration, err := time.ParseDuration(strings.TrimSpace(n.Text))
	if err != nil || duration <= 0 {
		d.fail(n, hint, "%s must be a duration above zero, not %q", what, n.Text)
	}
	return duration
}

// jsonMap returns a map of JSON values, which is nil only if n is.
func (d *decoder) jsonMap(n *configtree.Node, what string) map[string]any {
	if n == nil {
		return nil
	}
	if n.Kind != configtree.Map {
		d.mistyped(n, what, "a map", "")
		return map[string]any{}
	}
	m, _ := d.jsonValue(n, 1).(map[string]any)
	return m
}

func (d *decoder) jsonValue(n *configtree.Node, depth int) any {
	if depth > jsonval.MaxDepth {
		d.fail(n, "", "this value is %v", jsonval.ErrTooDeep)
		return nil
	}
	switch n.Kind {
	case configtree.Map:
		m := make(map[string]any, len(n.Keys))
		for i, key := range n.Keys {
			m[key.Text] = d.jsonValue(n.Items[i], depth+1)
		}
		return m
	case configtree.List:
		list := make([]any, len(n.Items))
		for i, item := range n.Items {
			list[i] = d.jsonValue(item, depth+1)
		}
		return list
	case configtree.String:
		return d.text(n, "")
	case configtree.Number:
		return d.number(n)
	case configtree.Bool:
		return d.boolean(n, "", false)
	}
	// A null in a delta deletes, so a value that was only left out is not one.
	if n.Kind == configtree.Invalid || n.Text == "" {
		d.fail(n, "write null if that is meant; inside { }, quote a value that holds a comma", "a value is missing")
	}
	return nil
}
