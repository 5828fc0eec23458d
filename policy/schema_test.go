package policy_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"gopkg.in/yaml.v3"

	"github.com/celgate/celgate/compile"
	"github.com/celgate/celgate/internal/events"
	"github.com/celgate/celgate/policy"
)

// readSchema returns the schema, and a function that validates YAML with it.
func readSchema(t *testing.T) (*jsonschema.Schema, func(text []byte) error) {
	t.Helper()
	schema := new(jsonschema.Schema)
	if err := json.Unmarshal(read(t, "../schema/policy.schema.json"), schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return schema, func(text []byte) error {
		var value any
		if err := yaml.Unmarshal(text, &value); err != nil {
			t.Fatal(err)
		}
		data, err := json.Marshal(value) // YAML has times, and JSON none
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(data, &value); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(value)
	}
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestSchemaAndManualListTheLoadersKeys(t *testing.T) {
	schema, _ := readSchema(t)
	manual := string(read(t, "../docs/policy.md"))
	for name, keys := range policy.SchemaKeys {
		definition := schema
		if name != "" {
			definition = schema.Definitions[name]
		}
		if diff := cmp.Diff(slices.Sorted(slices.Values(keys)), slices.Sorted(maps.Keys(definition.Properties))); diff != "" {
			t.Errorf("the keys of %q (-loader +schema):\n%s", name, diff)
		}
		for _, key := range keys {
			if !strings.Contains(manual, "`"+key+"`") {
				t.Errorf("docs/policy.md does not mention the key %s", key)
			}
		}
	}
	var builtin []any
	for _, event := range events.Builtin {
		builtin = append(builtin, event.Name)
	}
	if diff := cmp.Diff(builtin, schema.Definitions["eventName"].AnyOf[0].Enum); diff != "" {
		t.Errorf("the events (-loader +schema):\n%s", diff)
	}
}

func TestSchemaAcceptsOurPolicies(t *testing.T) {
	_, validate := readSchema(t)
	names := []string{"testdata/everything.yaml"}
	for _, root := range []string{"builtin", "../examples"} {
		if err := filepath.WalkDir(root, func(name string, _ fs.DirEntry, err error) error {
			if filepath.Ext(name) == ".yaml" {
				if _, err := policy.Load(name); err == nil { // the rest are suites and other programs' files
					names = append(names, name)
				}
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
	if len(names) < 3 {
		t.Fatalf("found only %v", names)
	}
	for _, name := range names {
		if err := validate(read(t, name)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// Each key is tried with a value of each type. The loader is the more generous,
// since it reads any scalar as text, but an editor must not pass what it refuses.
func TestSchemaRefusesWhatTheLoaderDoes(t *testing.T) {
	_, validate := readSchema(t)
	loads := func(text string) bool {
		p, _ := policy.Parse("p.yaml", []byte(text)) // compiling reports its faults
		_, err := compile.Policy(p)
		return err == nil
	}
	var texts []string
	for _, value := range []string{"null", "false", "1.5", "[[]]", "{x: [1]}"} {
		for _, key := range policy.SchemaKeys[""][1:] { // the first, $schema, is for editors
			texts = append(texts, "{"+key+": "+value+"}")
		}
		for _, key := range policy.SchemaKeys["hook"] {
			texts = append(texts, "hooks: [{<<: {event: stop, command: x}, "+key+": "+value+"}]", "hooks: [{<<: {event: stop}, "+key+": "+value+"}]")
		}
	}
	for _, text := range texts {
		if validate([]byte(text)) == nil && !loads(text) {
			t.Errorf("only the schema accepts %s", text)
		}
	}
	for setting, valid := range map[string]bool{
		"mode: shadow": true, "mode: audit": false, "on_error: stop": true, "on_error: allow": false,
		"protocol: ai-memory": true, "protocol: codex": false, "timeout: 1m1.5s": true, "timeout: '30'": false,
		"priority: -2147483648": true, "priority: 2147483648": false, "deny: Twice.": false, "when: x": false,
	} {
		text := "hooks: [{event: stop, command: x, " + setting + "}]"
		if err := validate([]byte(text)); (err == nil) != valid || loads(text) != valid {
			t.Errorf("%s: the schema says %v and the loader %v, want %v", setting, err, loads(text), valid)
		}
	}
}
