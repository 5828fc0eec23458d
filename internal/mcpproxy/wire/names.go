package wire

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Go's encoding/json, and libraries in other languages, match a key in any case.
// To them {"name": "a", "Name": "b"} names b, and {"Arguments": …} has arguments.

// The keys that the proxy reads, of a message and of its body.
var (
	envelopeNames = []string{"jsonrpc", "id", "method", "params", "result", "error"}
	bodyNames     = []string{
		"_meta", "name", "arguments", "uri", "requestState", "inputResponses", "inputRequests", "instructions", "tools", "nextCursor",
		"content", "structuredContent", "isError", "contents", "messages", "resultType", "task", "tasks", "taskId", "status", "statusMessage",
		"result", "error",
	}
)

// checkNames refuses two keys that differ only in case, and a known key in another case.
func (o Object) checkNames(known []string) error {
	names := make([]string, 0, 8)
	for _, m := range o {
		if err := CheckSpelling(m.name, known); err != nil {
			return err
		}
		names = append(names, m.name)
	}
	return checkDistinct(names)
}

// CheckSpelling refuses a name that differs only in case from one of the known ones, without being one.
func CheckSpelling(name string, known []string) (err error) {
	for _, want := range known {
		if name == want {
			return nil
		}
		if strings.EqualFold(name, want) {
			err = Errorf(InvalidRequest, "%q differs only in case from %q", name, want)
		}
	}
	return err
}

// CheckArguments refuses a JSON value that has, at any depth, two keys that differ
// only in case, or a key that so differs from one in its schema. The schema may be nil.
func CheckArguments(value any, schema map[string]any) error {
	switch value := value.(type) {
	case []any:
		items, _ := schema["items"].(map[string]any)
		for _, item := range value {
			if err := CheckArguments(item, items); err != nil {
				return err
			}
		}
	case map[string]any:
		properties, _ := schema["properties"].(map[string]any)
		names := make([]string, 0, 8)
		for name, item := range value {
			property, declared := properties[name].(map[string]any)
			if !declared && len(properties) > 0 {
				if err := CheckSpelling(name, slices.Collect(maps.Keys(properties))); err != nil {
					return err
				}
			}
			if err := CheckArguments(item, property); err != nil {
				return err
			}
			names = append(names, name)
		}
		return checkDistinct(names)
	}
	return nil
}

func checkDistinct(names []string) error {
	seen := make(map[string]string, min(len(names), 8))
	for _, name := range names {
		folded := strings.Map(foldCase, name)
		if other, taken := seen[folded]; taken {
			return Errorf(InvalidRequest, "the keys %q and %q differ only in case", min(name, other), max(name, other))
		}
		seen[folded] = name
	}
	return nil
}

// foldCase gives one letter for all of its cases, odd ones such as the Kelvin sign and the long s included.
func foldCase(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }
