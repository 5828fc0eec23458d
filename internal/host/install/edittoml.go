package install

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/celgate/celgate/internal/encoding/jsonval"
	"github.com/celgate/celgate/internal/host/settings"
)

// No TOML library writes a file back as it found it, so the hooks go in a
// marked block of text, and parsing the result proves that nothing else changed.
const (
	blockStart = "# celgate: begin. Written by `celgate install`, removed by `celgate uninstall`."
	blockEnd   = "# celgate: end."
	pinMark    = " # celgate"
	pinWas     = pinMark + ", was: "
)

// toml returns the new text of Codex's managed file, which is empty if nothing is left.
func (e edit) toml(text string) (string, error) {
	before, err := decodeTOML(text)
	if err != nil {
		return "", err
	}
	newline := newlineOf(text)
	head, tail, err := cutBlock(text, newline)
	if err != nil {
		return "", err
	}

	var candidates []string
	if len(e.wanted) == 0 {
		if !strings.Contains(text, blockStart) && !strings.Contains(text, pinMark) {
			return text, nil
		}
		if tail == "" && strings.HasSuffix(head, "\n"+newline) {
			head = strings.TrimSuffix(head, newline)
		}
		candidates = []string{unpin(head + tail)}
	} else {
		if head != "" && !strings.Contains(text, blockStart) {
			if !strings.HasSuffix(head, "\n") {
				head += newline
			}
			head += newline
		}
		block := func(pin string) string {
			return head + strings.ReplaceAll(blockStart+"\n"+pin+e.tables()+blockEnd+"\n", "\n", newline) + tail
		}
		candidates = slices.Concat([]string{block(""), block("[features]\nhooks = true\n\n")}, pinnings(block(""), newline))
	}
	for _, candidate := range candidates {
		after, err := decodeTOML(candidate)
		pinned := settings.Lookup(after, e.pin.Path...) == true
		if err == nil && (pinned || len(e.wanted) == 0) && reflect.DeepEqual(e.theirs(before), e.theirs(after)) {
			return candidate, nil
		}
	}
	return "", errors.New("celgate's block cannot be changed without changing other settings: " +
		"write hooks and features as [tables], not inline, and keep other settings out of the block")
}

func decodeTOML(text string) (map[string]any, error) {
	decoded := map[string]any{}
	err := toml.Unmarshal([]byte(text), &decoded)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		return nil, fmt.Errorf("line %d, column %d: %s", line, column, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return decoded, err
}

// cutBlock returns the text before and after celgate's block.
func cutBlock(text, newline string) (head, tail string, err error) {
	head, rest, found := strings.Cut(text, blockStart)
	if !found {
		return text, "", nil
	}
	if _, tail, found = strings.Cut(rest, blockEnd); !found {
		return "", "", fmt.Errorf("celgate's block has lost its last line, %q", blockEnd)
	}
	return head, strings.TrimPrefix(tail, newline), nil
}

func (e edit) tables() string {
	var tables []string
	for _, w := range e.wanted {
		command, _ := jsonval.Marshal(w.handler.Command) // a JSON string is a TOML string
		table := fmt.Sprintf("[[hooks.%[1]s]]\n[[hooks.%[1]s.hooks]]\ntype = \"command\"\ncommand = %s\ntimeout = %v\n",
			w.event, command, w.handler.Timeout)
		if w.handler.OnFailure != "" {
			table += fmt.Sprintf("onFailure = %q\n", w.handler.OnFailure)
		}
		tables = append(tables, table)
	}
	return strings.Join(tables, "\n")
}

// pinnings returns the one-line changes that might set features.hooks in a
// file that has the table already. Only a parser can tell which one does.
func pinnings(text, newline string) (candidates []string) {
	lines := strings.SplitAfter(text, "\n")
	with := func(i int, line string) string {
		return strings.Join(lines[:i], "") + line + strings.Join(lines[i+1:], "")
	}
	for i, line := range lines {
		key, _, _ := strings.Cut(line, "=")
		switch bare := strings.NewReplacer(" ", "", "\t", "", `"`, "", "'", "").Replace(key); {
		case strings.HasPrefix(bare, "[features]"):
			candidates = append(candidates, with(i, line+"hooks = true"+pinMark+newline))
		case bare == "hooks", bare == "features.hooks":
			candidates = append(candidates, with(i, key+"= true"+pinWas+line))
		}
	}
	return append(candidates, "features.hooks = true"+pinMark+newline+text)
}

// unpin undoes a pinning.
func unpin(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		if _, was, ok := strings.Cut(line, "= true"+pinWas); ok {
			b.WriteString(was)
		} else if !strings.HasSuffix(strings.TrimSpace(line), "hooks = true"+pinMark) {
			b.WriteString(line)
		}
	}
	return b.String()
}

// theirs returns the settings without celgate's hooks and the pin.
func (e edit) theirs(values map[string]any) map[string]any {
	values = maps.Clone(values)
	prune := func(name string, change func(table map[string]any)) {
		if table, ok := values[name].(map[string]any); ok {
			table = maps.Clone(table)
			change(table)
			if values[name] = table; len(table) == 0 {
				delete(values, name)
			}
		}
	}
	prune("features", func(features map[string]any) { delete(features, "hooks") })
	prune("hooks", func(hooks map[string]any) {
		for event, value := range hooks {
			groups, ok := value.([]any)
			if !ok {
				continue
			}
			groups = slices.DeleteFunc(slices.Clone(groups), func(g any) bool {
				handlers, _ := settings.Lookup(g, "hooks").([]any)
				return len(handlers) == 1 && toHandler(handlers[0]).RunsCelgate(e.binary)
			})
			if hooks[event] = groups; len(groups) == 0 {
				delete(hooks, event)
			}
		}
	})
	return values
}
