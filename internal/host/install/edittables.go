package install

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/celgate/celgate/internal/encoding/jsonval"
)

// emptyListWas marks a line `hooks = []` that had to make way for tables.
const emptyListWas = "# celgate, was: "

// hookTables returns the new text of a TOML file that has a [[hooks]] table for each hook.
//
// A host may write such a file anew and lose its comments, so celgate's tables are
// known by their commands and not by a mark. Parsing the result proves that nothing else changed.
func (e edit) hookTables(text string) (string, error) {
	before, err := decodeTOML(text)
	if err != nil {
		return "", err
	}
	wanted, _ := decodeTOML(e.appendTables(""))
	ours, theirs := e.splitTables(before)
	if wantedTables, _ := e.splitTables(wanted); reflect.DeepEqual(ours, wantedTables) {
		return text, nil
	}

	text = e.cutTables(text)
	if len(e.wanted) > 0 {
		if list, ok := before["hooks"].([]any); ok && len(list) == 0 {
			text = regexp.MustCompile(`(?m)^[ \t]*hooks[ \t]*=[ \t]*\[[ \t]*\]`).ReplaceAllString(text, emptyListWas+"$0")
		}
		text = e.appendTables(text)
	} else if theirs["hooks"] == nil {
		text = strings.ReplaceAll(text, emptyListWas, "")
	}
	after, err := decodeTOML(text)
	if ours, rest := e.splitTables(after); err != nil || len(ours) != len(e.wanted) || !sameTOML(theirs, rest) {
		return "", errors.New("celgate's hooks cannot be changed without changing other settings: write each hook as a [[hooks]] table")
	}
	return text, nil
}

// sameTOML compares by text, under which nan equals itself.
func sameTOML(a, b map[string]any) bool { return fmt.Sprintf("%#v", a) == fmt.Sprintf("%#v", b) }

// splitTables returns celgate's hooks, and the settings without them.
func (e edit) splitTables(values map[string]any) (ours []any, theirs map[string]any) {
	theirs = maps.Clone(values)
	tables, isList := values["hooks"].([]any)
	if !isList {
		return nil, theirs
	}
	var others []any
	for _, table := range tables {
		if toHandler(table).RunsCelgate(e.binary) {
			ours = append(ours, table)
		} else {
			others = append(others, table)
		}
	}
	if theirs["hooks"] = others; others == nil {
		delete(theirs, "hooks")
	}
	return ours, theirs
}

// appendTables puts the tables before the text's last line ending, or lack of one, so that cutting them restores it.
func (e edit) appendTables(text string) string {
	var tables string
	for _, w := range e.wanted {
		command, _ := jsonval.Marshal(w.handler.Command) // a JSON string is a TOML string
		tables += fmt.Sprintf("\n\n[[hooks]]\nevent = %q\ncommand = %s\ntimeout = %v", w.event, command, w.handler.Timeout)
	}
	if text == "" {
		return strings.TrimPrefix(tables, "\n\n") + "\n"
	}
	body := trimLineEnding(text)
	return body + strings.ReplaceAll(tables, "\n", newlineOf(text)) + text[len(body):]
}

// cutTables removes celgate's tables, each with the blank line before it.
func (e edit) cutTables(text string) string {
	for _, table := range slices.Backward(tableSpans(text)) {
		values, _ := decodeTOML(text[table.start:table.end])
		if ours, _ := e.splitTables(values); ours == nil {
			continue
		}
		head, tail := trimLineEnding(trimLineEnding(text[:table.start])), text[table.end:]
		if table.start == 0 {
			tail = strings.TrimLeft(tail, "\r\n")
		}
		text = head + tail
	}
	return text
}

func trimLineEnding(text string) string {
	if rest, ok := strings.CutSuffix(text, "\n"); ok {
		return strings.TrimSuffix(rest, "\r")
	}
	return text
}

// A span runs from the start of a table's heading to the end of the line that has its last value.
type span struct{ start, end int }

// tableSpans finds the tables of a valid file.
func tableSpans(text string) (spans []span) {
	lineEnd := func(r unstable.Range) int {
		end := int(r.Offset + r.Length)
		return end + strings.IndexAny(text[end:]+"\n", "\r\n")
	}
	var p unstable.Parser
	for p.Reset([]byte(text)); p.NextExpression(); {
		if node := p.Expression(); node.Kind != unstable.KeyValue {
			key := node.Child().Raw
			spans = append(spans, span{strings.LastIndexByte(text[:key.Offset], '\n') + 1, lineEnd(key)})
		} else if len(spans) > 0 {
			spans[len(spans)-1].end = lineEnd(node.Raw)
		}
	}
	return spans
}
